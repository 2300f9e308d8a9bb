"""A search's audit, shown."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rademacher._core.phrases import counted
from rademacher._display.figures.canvas import GREEN, Mark
from rademacher._display.figures.histogram import histogram, score_mark
from rademacher._display.figures.intervals import intervals
from rademacher._display.layout import Paragraph, cell, confidence, figure, table
from rademacher._display.ranking import TIED_OR_BEATEN, Column, Part, Ranking, column, first_place, standings
from rademacher._display.view import Figure, View, register
from rademacher._display.withheld import scores_alone
from rademacher._questions.audit_search.result import SearchAudit

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def _opening(result: SearchAudit) -> str:
    return f"{_candidates(result)}, on {_rows_used(result)}, with {result.folds}."


def _numbers(result: SearchAudit) -> Iterator[Part]:
    yield Paragraph(f"{_opening(result)} {result.n_draws:,} draws, seed {result.seed}.")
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
    yield Paragraph(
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


def _marks(result: SearchAudit) -> Iterator[Mark]:
    yield Mark(result.corrected, f"Corrected {figure(result.corrected)}\n(estimate)", GREEN)
    if math.isfinite(result.lower):
        label = f"{confidence(result.delta)} lower limit {figure(result.lower, down=True)}\n(asymptotic)"
        yield Mark(result.lower, label, style=":")


def _draw_candidates(ax: "Axes", result: SearchAudit) -> None:
    scored = _ranked(result).dropna(subset="score")
    spans = scored.assign(lower=scored["score"] - scored["stderr"], upper=scored["score"] + scored["stderr"])
    title = "Candidates, each with one standard error"
    intervals(ax, spans, result.tied, TIED_OR_BEATEN, title, result.scoring, _marks(result))


def _draw_winners(ax: "Axes", result: SearchAudit) -> None:
    marks = score_mark(f"Best {result.scoring}", result.score), *_marks(result)
    title = "Each resample's winner, on the rows left out"
    histogram(ax, result.draws, marks, title, result.scoring, unit="resamples")


VIEW: View[SearchAudit] = View(
    title="Search audit",
    numbers=_numbers,
    kinds=lambda result: {"exact", "asymptotic", "estimate"},
    figures={
        "winners": Figure(
            _draw_winners,
            "In each resample the best candidate is chosen on some rows and scored on the others. The bars "
            "are those scores. The gap from the best score to the corrected one is the luck of the search.",
        ),
        "candidates": Figure(
            _draw_candidates,
            "A dot is a candidate's cross-validated score, and its line is one standard error each way. "
            "Filled dots could be the best.",
        ),
    },
    details=_details,
    subject=lambda result: {"Searched": f"{_candidates(result)}, by {result.scoring}"},
    rows=_rows_used,
    passed=lambda result: first_place(len(result.table), result.tied, result.winner),
)
_WITHHELD = scores_alone(
    VIEW,
    nouns=("candidate", "candidates"),
    opening=_opening,
    scores=lambda result: _ranked(result)["score"],
    score_name=lambda result: result.scoring,
    caption="A dot is a candidate's cross-validated score. Any gap between two may be luck.",
)
register(SearchAudit, VIEW, withheld=_WITHHELD)
