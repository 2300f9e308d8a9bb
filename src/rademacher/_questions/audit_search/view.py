"""A search's audit, shown."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rademacher._core.phrases import counted
from rademacher._display.candidates import (
    Column,
    Part,
    Ranking,
    cell,
    column,
    first_place,
    scores_alone,
    standings,
)
from rademacher._display.figures.canvas import BLUE, GREEN, VERMILION, frame, key, mark
from rademacher._display.figures.histogram import histogram
from rademacher._display.figures.intervals import MOST_NAMED, intervals
from rademacher._display.figures.scores import bare_scores
from rademacher._display.layout import confidence, figure, paragraph, table
from rademacher._display.view import View
from rademacher._questions.audit_search.result import SearchAudit

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def _numbers(result: SearchAudit) -> Iterator[Part]:
    if result.withheld:
        yield paragraph(f"{_candidates(result)}, on {_rows_used(result)}, with {result.folds}.")
        yield from ("", scores_alone("candidate", result.scoring, _ranked(result)["score"]))
        return
    yield paragraph(
        f"{_candidates(result)}, on {_rows_used(result)}, with {result.folds}. {result.n_draws:,} draws, "
        f"seed {result.seed}."
    )
    limit = f"asymptotic: a {confidence(result.delta)} limit for its fit to all the rows, and no guarantee"
    yield table(
        [
            (f"Best {result.scoring}", figure(result.score), "exact: the mean over these folds"),
            ("Corrected", cell(result.corrected), "estimate: what the best candidate would score on new rows"),
            ("Lower limit", cell(result.lower, down=True), limit),
        ]
    )
    yield ""
    ranked = _ranked(result)
    wins = Column("resamples won", lambda row: "" if math.isnan(row["wins"]) else f"{row['wins']:.0%}")
    standing = standings(ranked.index, result.tied, result.winner)
    words = np.where(ranked["score"].isna(), "failed", standing)
    columns = [column(result.scoring, "score"), column("standard error", "stderr"), wins]
    yield Ranking("candidate", ranked, columns, words.tolist())


def _details(result: SearchAudit) -> Iterator[Part]:
    if result.withheld:
        return
    yield paragraph(
        "A resample that candidates share counts as won by each. The tied set holds the truly best one about "
        f"{confidence(result.delta)} of the time. Ties come from comparing candidates on the same rows, which "
        "can separate two whose scores are within a standard error."
    )


def _candidates(result: SearchAudit) -> str:
    return f"{counted(len(result.table), 'candidate')} from {result.search}"


def _rows_used(result: SearchAudit) -> str:
    return f"{result.n:,} rows" + (f" in {result.n_groups:,} groups" if result.n_groups else "")


def _ranked(result: SearchAudit) -> "pd.DataFrame":
    """The best first, even among equals, and those that failed last."""
    scores = np.where(result.table.index == result.best, np.inf, result.table["score"])
    return result.table.iloc[np.argsort(-scores, kind="stable")]


def _mark_figures(ax: "Axes", result: SearchAudit, *, level: bool = False) -> None:
    mark(ax, result.corrected, f"Corrected {figure(result.corrected)}\n(estimate)", GREEN, "--", level=level)
    if math.isfinite(result.lower):
        label = f"{confidence(result.delta)} lower limit {figure(result.lower, down=True)}\n(asymptotic)"
        mark(ax, result.lower, label, VERMILION, ":", level=level)


def _draw_candidates(ax: "Axes", result: SearchAudit) -> None:
    scored = _ranked(result).dropna(subset="score")
    spans = scored.assign(lower=scored["score"] - scored["stderr"], upper=scored["score"] + scored["stderr"])
    title = "Candidates, each with one standard error"
    intervals(ax, spans, result.tied, ("could be the best", "beaten"), title, result.scoring)
    _mark_figures(ax, result, level=len(scored) > MOST_NAMED)
    key(ax)


def _draw_winners(ax: "Axes", result: SearchAudit) -> None:
    histogram(ax, result.draws, "resamples")
    mark(ax, result.score, f"Best {result.scoring} {figure(result.score)}", BLUE)
    _mark_figures(ax, result)
    frame(ax, "Each resample's winner, on the rows left out", result.scoring, "resamples")
    key(ax)


def _draw_scores(ax: "Axes", result: SearchAudit) -> None:
    bare_scores(ax, _ranked(result)["score"].dropna(), "Candidates", result.scoring)


def _passed(result: SearchAudit) -> dict[str, str]:
    if result.withheld:
        return {"Winner": "no verdict"}
    return first_place(len(result.table), result.tied, result.winner)


VIEW: View[SearchAudit] = View(
    title="Search audit",
    verdict=lambda result: result.verdict,
    numbers=_numbers,
    kinds=lambda result: {"exact"} if result.withheld else {"exact", "asymptotic", "estimate"},
    figures={"winners": _draw_winners, "candidates": _draw_candidates, "scores": _draw_scores},
    captions={
        "winners": "In each resample the best candidate is chosen on some rows and scored on the others. The "
        "bars are those scores. The gap from the best score to the corrected one is the luck of the search.",
        "candidates": "A dot is a candidate's cross-validated score, and its line is one standard error each "
        "way. Filled dots could be the best.",
        "scores": "A dot is a candidate's cross-validated score. Any gap between two may be luck.",
    },
    details=_details,
    subject=lambda result: {"Searched": f"{_candidates(result)}, by {result.scoring}"},
    rows=_rows_used,
    passed=_passed,
    has_figure=lambda result, name: result.withheld == (name == "scores"),
    assumptions=lambda result: () if result.withheld else result.assumptions,
)
