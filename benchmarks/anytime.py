"""False verdicts and power of `leaderboard` when a growing table is looked at again and again.

    python benchmarks/anytime.py designs [RUNS] [WORD ...]
    python benchmarks/anytime.py stopping | every_row | new_models | order | published | cost

designs     Both calls look ten times up to 1,000 rows, on the simulated tables of tests/helpers/streams.py. A
            false verdict is any model beaten among equals, at any look. Equal models take RUNS streams (400 by
            default), and the default call and power an eighth as many. Words choose the tables. Of ten equal
            models the default call keeps any one in its tied set, and does not promise to keep them all.
stopping    The rows at which a gap of 8 points with 20% disagreement is found, and how well they were foreseen.
every_row   The test alone, on one gap, after every row of very long streams.
new_models  A model is added at every second look, which the guarantee does not cover.
order       How often the check of the rows' order ever fires, on random streams and on sorted ones.
published   The two models of docs/anytime.md, in many random orders. PUBLISHED_DATA names their folder.
cost        CPU time.

With no word, all but `published` are run.
"""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from markdown_tables import heading, row

import rademacher as rd
from rademacher._inference.anytime import boundary
from rademacher._inference.anytime.running_gaps import RunningGaps
from rademacher._inference.designs.clusters import independent
from rademacher._inference.pair_test import gaps_from, gaps_to
from rademacher._inference.statistics.mean import Mean
from rademacher._questions.leaderboard.anytime import standings
from rademacher._questions.leaderboard.anytime.stream import statistic_of, stream_of
from rademacher._questions.leaderboard.anytime.withholding import reason_to_withhold

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
from streams import N_ROWS, STREAMS, entries_of, right_or_wrong

LOOKS = range(50, N_ROWS + 1, 50)
FEWER_LOOKS = (25, 50, 100, 150, 200, 300, 400, 600, 800, 1000)
without_figure = mock.patch.object(standings, "_path", mock.Mock(return_value=None))  # most of a call's time


def boards(table, looks=LOOKS, **options):
    for n in looks:
        try:
            yield rd.leaderboard(table.iloc[:n], **options)
        except rd.InputError as error:
            if error.code != "too_little_data":
                raise


def may_claim(entries):
    """Whether some gap passes the boundary. To make the whole call at every look is far slower."""
    n, width = len(entries.units.codes), len(entries.names)
    as_rows = statistic_of(entries)[0].estimate(replace(entries.units, n_items=n).design(np.arange(n)))
    if gaps_from(as_rows, slice(None)).p_values().min() > 0.01:
        return False
    stream = stream_of(entries)
    return any(stream.gaps_to(at).p_values().min() <= 0.06 / (width * (width - 1)) for at in range(width))


def first_claim(table, options, looks, of_winner):
    """The rows at the first look that beats any model, or that names this winner."""
    if "anytime" in options:
        entries = entries_of(table, options)
        looks = (n for n in looks if may_claim(entries.of_rows(np.arange(n))))
    for n in looks:
        for board in boards(table, [n], **options):
            if board.winner == of_winner if of_winner else len(board.tied) < len(board.table):
                return n
    return np.inf


def first_claims(draw, lead, n_runs, looks=FEWER_LOOKS, **more):
    streams = (draw(np.random.default_rng([seed, bool(lead)]), lead) for seed in range(n_runs))
    return np.array([first_claim(table, options | more, looks, lead and "a") for table, options in streams])


def found(rows):
    return f"{np.isfinite(rows).mean():.0%}, by {np.quantile(rows, 0.5, method='lower'):,.0f}"


@without_figure
def designs(*words):
    runs = next((int(word) for word in words if word.isdigit()), 400)
    words = [word for word in words if not word.isdigit()] or [""]
    heading("Table", "False, anytime", "False, default", "Lead", "Found, anytime", "Found, default")
    for name, (draw, lead) in STREAMS.items():
        if any(word in name for word in words):
            calls = {"anytime": True}, {"rng": 0, "n_draws": 199}
            false = (first_claims(draw, 0, n, **more) for n, more in zip((runs, runs // 8), calls, strict=True))
            power = (found(first_claims(draw, lead, runs // 8, **more)) for more in calls)
            row(name, *(f"{np.isfinite(each).mean():.1%}" for each in false), f"{lead:g}", *power)


@without_figure
def stopping(runs=200):
    rows = first_claims(STREAMS["0/1 scores"][0], 0.08, int(runs), LOOKS, anytime=True)
    print(f"Found {found(rows)} rows at the median, and {np.mean(rows <= 350):.0%} by 350, in {runs} streams.")
    typical = pd.DataFrame(np.repeat([[1, 0], [0, 1], [1, 1]], [14, 6, 80], axis=0))
    foreseen = 100 + rd.leaderboard(typical, anytime=True, block=1).rows_needed
    print(f"A typical first 100 rows foresee {foreseen:,.0f}.")


def is_claimed(gap):
    """By the t boundary with its guards. Bets would only lower the rate."""
    estimates = Mean(np.array([np.maximum(gap, 0), np.maximum(-gap, 0)])).estimate(independent(len(gap)))
    return any(RunningGaps((gaps_to(estimates, at),), len(gap)).p_values().min() <= 0.025 for at in (0, 1))


def every_row(runs=600, n_rows=20_000):
    """Every row is a look. A gap is tested only where the plain boundary is crossed, as any claim needs."""
    rng, n = np.random.default_rng(0), np.arange(1, int(n_rows) + 1)
    critical, once = boundary.critical_value(0.025, n, n - 1), np.where(n < 30, np.inf, 1.96)
    gaps = {
        "0/1, 20% disagreement": lambda: rng.choice([-1.0, 0, 1], len(n), p=[0.1, 0.8, 0.1]),
        "Normal": lambda: rng.normal(size=len(n)),
        "Lognormal": lambda: rng.lognormal(size=len(n)) - np.exp(0.5),
    }
    heading("Gap", "Ever false", "Ever false, t-test")
    for name, draw in gaps.items():
        ever = []
        for _ in range(int(runs)):
            means = (x := draw()).cumsum() / n
            t = np.abs(means) * np.sqrt((n - 1) / np.maximum((x * x).cumsum() / n - means**2, 1e-300))
            ever.append([any(is_claimed(x[:rows]) for rows in n[t > critical]), (t > once).any()])
        row(name, *(f"{rate:.1%}" for rate in np.mean(ever, axis=0)))


@without_figure
def new_models(runs=200):
    def is_ever_false(table):
        entries = entries_of(table, {})
        for at, n in enumerate(LOOKS):
            width, first = 2 + at // 2, entries.of_rows(np.arange(n))
            is_near = may_claim(replace(first, names=first.names[:width], values=first.values[:width]))
            if is_near and len(rd.leaderboard(table.iloc[:n, :width], anytime=True).tied) < width:
                return True
        return False

    tables = (right_or_wrong(np.random.default_rng(seed), 0, width=11) for seed in range(int(runs)))
    print(f"From 2 equal models to 11: {np.mean(list(map(is_ever_false, tables))):.1%} of {runs} ever false.")


def is_withheld(entries, n):
    labels, slices = entries.layout.labels[:n], {name: each[:n] for name, each in entries.layout.slices.items()}
    layout = replace(entries.layout, labels=labels, slices=slices)
    return reason_to_withhold(replace(entries.of_rows(np.arange(n)), layout=layout)) is not None


def order(runs=300):
    def draw(rng):
        tasks = rng.integers(12, size=N_ROWS)
        table = right_or_wrong(rng, rng.choice([-0.1, 0.1], 12)[tasks])
        table.index = [f"task{task}-{at}" for at, task in enumerate(tasks)]
        return table.assign(level=np.array(["easy", "medium", "hard"])[tasks % 3]), tasks

    orders = {
        "Random": lambda table, tasks: table,
        "By task, in the names": lambda table, tasks: table.iloc[tasks.argsort(kind="stable"), :2],
        "By task, unlabelled": lambda table, tasks: pd.DataFrame(table.to_numpy()[tasks.argsort(), :2] * 1.0),
        "By a column of labels": lambda table, tasks: table.sort_values("level", kind="stable"),
        "By difficulty": lambda table, tasks: table.iloc[np.argsort(table["a"] + table["m1"], kind="stable")],
    }
    heading("Order", "Ever withheld", "First, median")
    for name, arrange in orders.items():
        rows = []
        for seed in range(int(runs) if name == "Random" else int(runs) // 10):
            entries = entries_of(arrange(*draw(np.random.default_rng(seed))), {})
            rows.append(next((n for n in LOOKS if is_withheld(entries, n)), np.inf))
        row(name, f"{np.isfinite(rows).mean():.1%}", f"{np.quantile(rows, 0.5, method='lower'):,.0f}")


@without_figure
def published(runs=100):
    path = Path(os.environ["PUBLISHED_DATA"], "swebench_verified_bash_only.csv")
    results = rd.read_table(path)
    pair = results.filter(regex="_(gpt-5|gemini-2.5-pro)$")
    rows = []
    for seed in range(int(runs)):
        looks = boards(pair.sample(frac=1, random_state=seed), range(50, 501, 50), anytime=True)
        rows.append(next((board.n for board in looks if board.stop), np.inf))
    print(f"{pair.mean().to_dict()}: stopped in {found(rows)} of 500 items at the median, in {runs} orders.")


def cost():
    heading("Models", "Rows", "CPU seconds")
    for width, n in (2, 1000), (2, 1000), (2, 100_000), (50, 1000), (50, 10_000), (50, 100_000):
        table, start = right_or_wrong(np.random.default_rng(0), 0, n, width), time.process_time()
        rd.leaderboard(table, anytime=True)
        row(f"{width}", f"{n:,}", f"{time.process_time() - start:.2f}")


if __name__ == "__main__":
    PARTS = {each.__name__: each for each in (designs, stopping, every_row, new_models, order, published, cost)}
    for part in sys.argv[1:2] or [name for name in PARTS if name != "published"]:
        PARTS[part](*sys.argv[2:])
