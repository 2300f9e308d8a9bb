"""A leaderboard, shown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._core.phrases import counted
from rademacher._results import Leaderboard
from rademacher._views.candidates import USUAL_ROWS, cell, rest
from rademacher._views.figures.canvas import BLUE, VERMILION, frame, key, mark
from rademacher._views.figures.histogram import histogram
from rademacher._views.figures.intervals import intervals
from rademacher._views.layout import Block, confidence, figure, paragraph, table, with_error
from rademacher._views.view import Kind, View

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def _numbers(result: Leaderboard) -> Iterator[Block]:
    level, models = confidence(result.delta), result.table
    groups = f" in {result.n_groups:,} groups" if result.n_groups else ""
    yield paragraph(
        f"Leaderboard of {counted(len(models), 'model')} on {result.n:,} items{groups}. "
        f"{'Higher' if result.higher_is_better else 'Lower'} is better. "
        f"{result.n_draws:,} draws, seed {result.seed}."
    )
    yield table(
        [
            ("Best score", figure(result.score), "exact, on these items"),
            ("Optimism", figure(result.optimism), "estimate: how much of it is luck, given the real gaps"),
            (
                "Complexity",
                with_error(result.complexity, result.stderr),
                "sampled: how much would be, if all were equally good",
            ),
        ]
    )
    rows = _rows(result)
    yield ""
    yield table(rows, right=range(1, len(rows[0]) - 1), headings=1)
    yield from rest(len(models))
    meaning = (
        f"The intervals hold all at once, and the tied set holds the truly best model, each with {level} "
        "confidence (asymptotic). Ties come from comparing models item by item, which can separate two whose "
        "intervals overlap."
    )
    if _is_certified(result):
        scope = (
            "for the score expected of groups of just these sizes"
            if result.n_groups
            else "if the items are independent draws"
        )
        meaning += f" The certified intervals hold all at once at any sample size, {scope}."
    yield paragraph(meaning)


def _rows(result: Leaderboard) -> list[list[str]]:
    limits = {"interval": ("lower", "upper")}
    if _is_certified(result):
        limits["certified"] = "certified_lower", "certified_upper"
    rows = [["", "score", *limits, "p_value", ""]]
    for name, row in _ranked(result).head(USUAL_ROWS).iterrows():
        spans = [f"{cell(row[low], down=True)} to {cell(row[high], up=True)}" for low, high in limits.values()]
        standing = "tied" if name in result.tied else ""
        rows.append([str(name), figure(row["score"]), *spans, figure(row["p_value"]), standing])
    return rows


def _ranked(result: Leaderboard) -> "pd.DataFrame":
    return result.table.sort_values("score", ascending=not result.higher_is_better, kind="stable")


def _is_certified(result: Leaderboard) -> bool:
    return "certified_lower" in result.table


def _kinds(result: Leaderboard) -> set[Kind]:
    always: set[Kind] = {"exact", "sampled", "asymptotic", "estimate"}
    return always | {"certified"} if _is_certified(result) else always


def _draw_candidates(ax: "Axes", result: Leaderboard) -> None:
    title = f"Models, with simultaneous {confidence(result.delta)} intervals"
    quantity = f"score ({'higher' if result.higher_is_better else 'lower'} is better)"
    intervals(ax, _ranked(result), result.tied, ("could be the best", "beaten"), title, quantity)
    key(ax)


def _draw_noise(ax: "Axes", result: Leaderboard) -> None:
    histogram(ax, result.draws)
    mark(ax, result.complexity, f"Complexity {figure(result.complexity)}\n(sampled)", VERMILION, "--")
    mark(ax, result.optimism, f"Optimism {figure(result.optimism)}\n(estimate)", BLUE)
    frame(ax, "The winner's luck", "the luckiest model's gain, if all were equally good", "draws")
    key(ax)


VIEW: View[Leaderboard] = View(
    title="Leaderboard",
    verdict=lambda result: result.verdict,
    numbers=_numbers,
    kinds=_kinds,
    figures={"candidates": _draw_candidates, "noise": _draw_noise},
    assumptions=lambda result: result.assumptions,
)
