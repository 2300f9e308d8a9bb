"""The market test on simulated prices: false alarms and power, the count of trials, and the cost of noise.

Name the parts to run, among errors, panels, trials and cost. A number is the runs for each rate of false
alarms: 2,000 by default, with a quarter as many for panels and for power.

Rules that are long or flat share half of their variance with the market, so in theory 100 of them are worth 17
trials. The cost leaves out the checks that are made once. NumPy's logarithm is faster with AVX-512, which
raises its ratios.
"""

import sys
import time
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
from markdown_tables import heading, row

import rademacher as rd
from rademacher._questions.market_test.markets import NoiseMarkets
from rademacher._questions.market_test.prices import Prices

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
import prices as simulated

N_DAYS, N_DRAWS = 1200, 99


def by_noise_markets(research, prices, seed):
    return rd.market_test(research, prices, n_draws=N_DRAWS, early_stop=True, rng=seed).significant


def by_permuted_returns(research, prices, seed):
    rng, score, n_reached = np.random.default_rng(seed), research(prices), 0
    ratios = prices[1:] / prices[:-1]
    for _ in range(N_DRAWS):
        n_reached += research(np.append(prices[0], rng.permutation(ratios)).cumprod()) >= score
        if n_reached + 1 > 0.05 * (N_DRAWS + 1):
            return False
    return True


def errors(runs):
    heading("Prices", "Search", "Noise markets", "Permuted returns")
    laws = [
        ("GARCH", simulated.garch, runs),
        ("Heavy-tailed, volatile GARCH", simulated.wild_garch, runs),
        ("Asymmetric GARCH", simulated.asymmetric_garch, runs),
        ("AR(0.2), for power", simulated.trending, runs // 4),
    ]
    for law, draw, count in laws:
        markets = draw(np.random.default_rng(0), N_DAYS + 1, count).T.copy()
        for name, search in simulated.SEARCHES.items():
            rates = [
                np.mean([test(search, prices, seed) for seed, prices in enumerate(markets)])
                for test in (by_noise_markets, by_permuted_returns)
            ]
            row(law, name, *(f"{rate:.1%}" for rate in rates))


def panels(runs):
    heading("Assets", "Days looked back", "Momentum", "Reversal", "Reversal, by the p-value alone")
    for width, days, count in ((50, 5, runs), (50, 100, runs), (200, 100, runs // 4)):
        rng, found = np.random.default_rng(0), []
        for seed in range(count):
            prices = simulated.garch_panel(rng, N_DAYS, width)
            options = {"metric": "score", "n_draws": 19, "early_stop": True, "rng": seed}
            momentum, reversal = (
                rd.market_test(simulated.cross_section(days, side), prices, **options) for side in (1, -1)
            )
            found.append([momentum.significant, reversal.significant, reversal.p_value <= 0.05])
        row(str(width), str(days), *(f"{rate:.1%}" for rate in np.mean(found, axis=0)))


def rounded(count):
    return f"{count:.0e}" if count > 1e5 else f"{float(f'{count:.2g}'):,g}"


def trials(runs=20):
    heading("Research", "No drift", "Sharpe ratio of 1.3", "Called look-ahead")
    processes = {
        **{f"Independent rules: {n:,}": simulated.independent_rules(n, N_DAYS) for n in (1, 10, 100, 1000)},
        "100 such rules, each long or flat": simulated.independent_rules(100, N_DAYS, exposure=1),
        "Buy-and-hold": simulated.buy_and_hold,
        **{f"{name} search": search for name, search in simulated.SEARCHES.items()},
        "Regression on 10 lags, scored on later days": simulated.fitted(10, in_sample=False),
        "The same, scored in sample": simulated.fitted(10, in_sample=True),
        "200-day average, not delayed": simulated.undelayed_average(200),
        "100-day average, not delayed": simulated.undelayed_average(100),
        "50-day average, not delayed": simulated.undelayed_average(50),
        "20-day average, not delayed": simulated.undelayed_average(20),
        "The sign of today's return": simulated.peeking,
    }
    for name, research in processes.items():
        found, rng = [], np.random.default_rng(0)
        for drift in (0, 0.0008):
            markets = [simulated.walk(rng, N_DAYS, drift=drift) for _ in range(runs)]
            found.append([rd.market_test(research, prices, n_draws=199, rng=rng) for prices in markets])
        spans = (np.quantile([result.trials for result in one], [0, 0.5, 1]) for one in found)
        cells = ["{1} ({0} to {2})".format(*map(rounded, span)) for span in spans]
        n_named = sum(note.code == "look_ahead" for one in found for result in one for note in result.notes)
        row(name, *cells, f"{n_named} of {2 * runs}")


def seconds(work, n_cells):
    repeats = max(1, 10**6 // n_cells)
    return min(timeit.repeat(work, number=repeats, repeat=7, timer=time.process_time)) / repeats


def noise_seconds(table):
    """From drawing the coins to the table that the research gets."""
    checked = Prices(table)
    markets, batch = NoiseMarkets(checked), max(1, 10**5 // table.size)

    def draw():
        for coins in markets.coins(0, 0, batch):
            checked.container.filled(markets.flipped(coins))

    return seconds(draw, table.size * batch) / batch


def cost():
    heading("Prices", "Copy and logarithm", "Noise market", "Ratio")
    rng = np.random.default_rng(0)
    panel = simulated.dated(simulated.walk(rng, 5000, 500))
    several = {f"T{at}": simulated.bars(rng, 2500) for at in range(100)}
    tables = {
        "Array of 1,200": simulated.walk(rng, 1200),
        "Series of 1,200": simulated.dated(simulated.walk(rng, 1200)),
        "Array of a million": simulated.walk(rng, 10**6, drift=0),
        "5,000 days × 500 assets": panel,
        "The same, starting on different days": panel.mask(
            np.arange(5000)[:, None] < rng.integers(0, 4000, 500)
        ),
        "1,200 bars with volume": simulated.bars(rng, 1200),
        "2,500 bars × 100 assets": pd.concat(several, axis=1),
        "The same, with a row for each date and asset": pd.concat(several).swaplevel().sort_index(),
    }
    for name, table in tables.items():
        table = table.copy()  # which joins its blocks
        plain, noise = seconds(lambda table=table: np.log(table.copy()), table.size), noise_seconds(table)
        row(name, f"{plain * 1e3:.3g} ms", f"{noise * 1e3:.3g} ms", f"{noise / plain:.1f}")


if __name__ == "__main__":
    words = sys.argv[1:]
    n_runs = next((int(word) for word in words if word.isdigit()), 2000)
    parts = {
        "errors": lambda: errors(n_runs),
        "panels": lambda: panels(n_runs // 4),
        "trials": trials,
        "cost": cost,
    }
    for part in [word for word in words if word in parts] or parts:
        parts[part]()
