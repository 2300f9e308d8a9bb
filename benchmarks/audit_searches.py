"""`audit` on a part of a search, at every look, and on many files. The returns are simulated.

python benchmarks/audit_searches.py [trials] [anytime] [together] [files] [RUNS]
"""

import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from markdown_tables import heading, row

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
import markets
from markets import RETURNS, best_of, is_ever_found

KINDS = ("normal", "Student t3", "negative lognormal", "rare crashes", "AR(1) at 0.3")
LAWS = {kind: RETURNS[kind] for kind in KINDS} | {"GJR-GARCH": markets.leverage_effect}
DAILY, MONTHLY = range(21, 757, 21), range(12, 241, 6)


def share(found):
    return f"{np.mean(list(found)):.1%}"


def trials(n_runs, n=500):
    """The best 10 of 1,000. For power, one of those kept gives way to a strategy with a true t of 5."""
    heading("Returns", "False", "Found")
    related = markets.common_factor
    cases = [(name, law, 1000) for name, law in LAWS.items()] + [("one common factor", related, 1000)]
    # As the market test counts them: by the median of the best t.
    cases += [("the same, as 17 trials", related, 17)]
    for name, law, count in cases:
        rng, false, found = np.random.default_rng(1), [], []
        for run in range(n_runs):
            kept, real = best_of(law, rng, n)
            false.append(bool(rd.audit(kept, trials=count, n_draws=199, rng=rng).survivors))
            if run % 4 == 0:
                kept[:, 0] = real + 5 / n**0.5
                found.append("0" in rd.audit(kept, trials=count, n_draws=199, rng=rng).survivors)
        row(name, share(false), share(found))


def anytime(n_runs):
    """A look every 21 of 756 days, or every 6 of 240 months. The real one has an annual ratio of 2, or 1."""
    heading("Returns", "False", "Found")
    late = markets.one_more_every(63)
    cases = [(name, law, 1, DAILY, {}) for name, law in LAWS.items()] + [
        ("10, skew with AR(1)", RETURNS["skew with AR(1)"], 10, DAILY, {}),
        ("10, one starting each quarter", late, 10, DAILY, {}),
        ("against a benchmark", markets.common_factor, 2, DAILY, {"benchmark": "1"}),
        ("monthly, normal", RETURNS["normal"], 1, MONTHLY, {}),
        ("monthly, skew with AR(1)", RETURNS["skew with AR(1)"], 1, MONTHLY, {}),
    ]
    for name, law, width, looks, options in cases:
        rng, edge = np.random.default_rng(2), np.eye(width)[0] * (2 / 252**0.5 if looks is DAILY else 12**-0.5)
        false = (is_ever_found(law(rng, looks[-1], width), looks, **options) for _ in range(n_runs))
        n_real = n_runs if name == "normal" else n_runs // 5
        found = (
            is_ever_found(law(rng, looks[-1], width) + edge, looks[::-1], **options) for _ in range(n_real)
        )
        row(name, share(false), share(found))


def together(n_runs):
    """The best 10 of 1,000 chosen afresh at each of four looks, and 20 tables of 5 that barely overlap."""
    dates, law = pd.bdate_range("1990-01-01", periods=5000), RETURNS["negative lognormal"]

    def best_at_each_look(rng, t):
        tried = law(rng, 500, 1000) + np.eye(1, 1000) * t / 500**0.5
        kept = (markets.luckiest(tried[:n]) for n in (60, 120, 250, 500))
        return any(rd.audit(each, trials=1000, anytime=True).survivors for each in kept)

    def staggered(rng, t):
        tables = [pd.DataFrame(law(rng, 250, 5), dates[245 * at :][:250]) for at in range(20)]
        tables[0][0] += t / 250**0.5
        return bool(rd.audit(tables, n_draws=199, rng=rng).survivors)

    cases, rng = (
        {"`trials` with `anytime`": best_at_each_look, "20 tables": staggered},
        np.random.default_rng(3),
    )
    false = [share(survives(rng, 0) for _ in range(n_runs)) for survives in cases.values()]
    heading("Negative lognormal returns", "False", "Found, with a true t of 7")
    for (name, survives), rate in zip(cases.items(), false, strict=True):
        rng = np.random.default_rng(4)
        row(name, rate, share(survives(rng, 7) for _ in range(n_runs // 5)))


def files(_):
    """Each has 5 strategies over 60 days, and shares 5 days with the next. Memory is for the frames."""
    heading("Files", "From the folder", "From frames", "Peak memory")
    rng, dates = np.random.default_rng(0), pd.bdate_range("1800-01-01", periods=55_005, name="date")
    frames = [
        pd.DataFrame(rng.normal(0, 0.01, (60, 5)), dates[55 * at :][:60], [*"abcde"]) for at in range(1000)
    ]
    rd.audit(frames[:2])
    for count in (100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            for at, frame in enumerate(frames[:count]):
                frame.to_csv(Path(folder, f"{at}.csv"))
            taken = [seconds(data) for data in (folder, frames[:count])]
        tracemalloc.start()
        seconds(frames[:count])
        row(f"{count:,}", *taken, f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


def seconds(data):
    start = time.process_time()
    rd.audit(data, n_draws=1999, rng=0)
    return f"{time.process_time() - start:.1f} s"


if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 400)
    parts = trials, anytime, together, files
    for part in [table for table in parts if table.__name__ in sys.argv] or parts:
        part(runs)
