"""Thousands of moving-average and momentum rules on the Nasdaq index, 1999 to 2018. Needs arch, for the prices.

python examples/trading_rules.py
"""

import itertools

import pandas as pd
from arch.data import nasdaq

import rademacher as rd

prices = nasdaq.load()["Adj Close"]
market = prices.pct_change()
windows = range(2, 251, 4)
averages = {days: prices.rolling(days).mean() for days in windows}

trends = {
    f"average {fast}/{slow}": averages[fast] - averages[slow]
    for fast, slow in itertools.combinations(windows, 2)
}
for days, skipped in itertools.product(range(2, 251), (0, 5, 10, 21)):
    trends[f"momentum {days} skip {skipped}"] = prices.diff(days).shift(skipped)
signals = pd.DataFrame(trends)

# Hold the index the day after an uptrend, and otherwise cash. A rule has no return until it has a signal.
held = (signals > 0).where(signals.notna()).astype(float).shift()
returns = held.mul(market, axis=0)

print(rd.audit(returns, rng=0), end="\n\n")
print(rd.audit(returns, benchmark=market, rng=0))
