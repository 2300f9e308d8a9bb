"""The items on which a model's score differs from the baseline's."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes, first_rows, meetings
from rademacher._core.row_layout import codes_of
from rademacher._questions.gate.scores import Score
from rademacher._questions.gate.slicing import OVERALL, Slice
from rademacher._questions.leaderboard.entries import Entries

MOST_LISTED = 10_000  # of one model and score, so that a result does not grow with the table
_ROUNDING = 1e-12


class Flips(NamedTuple):
    counts: dict[str, dict[str, float]]  # by slice, as columns of the result's table
    listed: list[dict[str, Any]]


def flips_of(score: Score, model: int, failing: set[str]) -> Flips:
    """Those that got worse come first, and of those the ones in `failing` slices, the largest at the top."""
    entries, every = score.entries, {OVERALL: np.arange(score.entries.layout.n_rows)}
    every |= {one.name: one.rows for one in score.slices}
    if (found := _row_scores(entries, [score.baseline, model])) is None:
        return Flips({name: {"n_worse": np.nan, "n_better": np.nan} for name in every}, [])
    items = _items(entries)
    old, new = (np.bincount(items, row) / np.bincount(items) for row in found[0])
    gains = found[1] * np.where(np.isclose(new, old, rtol=_ROUNDING, atol=0), 0, np.nan_to_num(new - old))
    members = {name: np.unique(items[rows]) for name, rows in every.items()}
    counts = {
        name: {"n_worse": (gains[own] < 0).sum().item(), "n_better": (gains[own] > 0).sum().item()}
        for name, own in members.items()
    }
    is_failing = np.zeros(len(gains), np.bool_)
    for name in failing - {OVERALL}:
        is_failing[members[name]] = True
    order = np.lexsort((-np.abs(gains), ~is_failing, gains > 0))
    order = order[gains[order] != 0][:MOST_LISTED]
    rows = first_rows(items)[order]
    listed = [
        {
            "name": name,
            "slice": where,
            "model": entries.names[model],
            "scoring": score.name,
            "baseline": float(old[item]),
            "score": float(new[item]),
            "worse": bool(gains[item] < 0),
        }
        for item, name, where in zip(order, _labels(entries, rows), _places(score.slices, rows), strict=True)
    ]
    return Flips(counts, listed)


def _row_scores(entries: Entries, models: list[int]) -> tuple[FloatArray, int] | None:
    """With their direction. A score such as AUC has none, and a score of labels goes by which are right."""
    direction, metric = 1 if (entries.aggregate or entries).higher_is_better else -1, entries.metric
    if entries.predictions is None:
        return entries.values[models], direction
    y, columns = entries.predictions.y, [entries.predictions.columns[entries.names[at]] for at in models]
    if metric and metric.is_mean:
        return np.array([metric.by_row(y, column) for column in columns]), direction
    if metric and metric.reads == "labels":
        return np.array([column == y for column in columns], np.float64), 1
    return None


def _items(entries: Entries) -> Codes:
    """The repeats of an item count as one, within a slice."""
    layout = entries.layout
    if entries.units.n_items == layout.n_rows:
        return np.arange(layout.n_rows)
    return reduce(
        meetings, [layout.benchmarks, *(one.codes for one in layout.named_slices)], codes_of(layout.labels)
    )


def _labels(entries: Entries, rows: Codes) -> Iterator[str]:
    for label in entries.layout.labels[rows]:
        parts = label if isinstance(label, tuple) else (label,)
        yield ", ".join(str(part).removesuffix(" 00:00:00") for part in parts)


def _places(slices: list[Slice], rows: Codes) -> list[str]:
    """The slices that each of these rows is in."""
    names: list[list[str]] = [[] for _ in rows]
    for one in slices:
        for at in np.flatnonzero(np.isin(rows, one.rows)):
            names[at].append(one.name)
    return ["; ".join(each) for each in names]
