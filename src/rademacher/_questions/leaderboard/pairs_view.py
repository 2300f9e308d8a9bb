"""A leaderboard's pairs, as a table and as a critical-difference diagram."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rademacher._display.figures.critical_difference import critical_difference
from rademacher._display.figures.intervals import MOST_NAMED
from rademacher._display.layout import Paragraph, confidence, figure
from rademacher._display.ranking import USUAL_ROWS, Column, Part, Ranking, column, span
from rademacher._questions.leaderboard.result import Leaderboard

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

CAPTION = (
    "Each line runs from a model's name to its score. A thick bar joins neighbours of which no two are told "
    "apart. Blue models could be the best. Each pair has its own test, and so its own critical difference."
)


def _about_detectable(result: Leaderboard) -> Iterator[Part]:
    if (pair := result._main_pair()) is None:
        return
    between, gap = f"between {pair['a']} and {pair['b']}", float(pair["detectable"])
    if gap < math.inf:
        yield Paragraph(f"A true gap of {figure(gap)} {between} would be shown 80% of the time (estimate).")
    else:
        yield Paragraph(f"This table is too small to be likely to show any gap {between}.")


def pairs_table(result: Leaderboard) -> Iterator[Part]:
    if not result._pairs:
        return
    pairs = _among_the_best(result, USUAL_ROWS)
    which = "Every pair" if len(result.table) <= USUAL_ROWS else f"The pairs among the best {USUAL_ROWS}"
    yield Paragraph(
        f"{which}, with limits that hold all at once with {confidence(result.delta)} confidence, and p-values "
        f"that are adjusted to match ({result.kind})."
    )
    columns = [
        Column("less", lambda row: row["b"], is_text=True),
        column("gap", "gap"),
        span("limits of the gap", "lower", "upper"),
        column("p-value", "p_value"),
    ]
    standings = ["better" if is_apart else "undecided" for is_apart in _are_apart(pairs)]
    yield from ("", Ranking("model", pairs.set_index("a"), columns, standings), "")
    if set(pairs["b"]) - set(pairs["b"][_are_apart(pairs).to_numpy()]) - set(result.tied):
        yield Paragraph("A model can be beaten though its pairs are undecided: it takes more to say by whom.")
    yield from _about_detectable(result)


def draw_critical_difference(ax: "Axes", result: Leaderboard, quantity: str) -> None:
    scores, pairs = result._ranked()["score"].iloc[:MOST_NAMED], _among_the_best(result, MOST_NAMED)
    a, b = (scores.index.get_indexer(pairs.set_index(side).index) for side in "ab")
    are_apart = np.zeros((len(scores), len(scores)), np.bool_)
    are_apart[a, b] = _are_apart(pairs)
    which = "" if len(scores) == len(result.table) else f" of the best {len(scores)} models"
    title = f"Critical-difference diagram{which}, at {confidence(result.delta)} confidence"
    critical_difference(ax, scores, are_apart, result.tied, title, quantity)


def _among_the_best(result: Leaderboard, count: int) -> "pd.DataFrame":
    pairs, best = result.pairs, result._ranked().index[:count]
    return pairs[pairs["a"].isin(best) & pairs["b"].isin(best)]


def _are_apart(pairs: "pd.DataFrame") -> "pd.Series[bool]":
    return (pairs["lower"] > 0) | (pairs["upper"] < 0)
