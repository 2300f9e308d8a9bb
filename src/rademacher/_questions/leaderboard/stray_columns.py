"""Columns of a leaderboard that may not be a model's scores."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, doubt, option
from rademacher._core.phrases import listed, no_candidate
from rademacher._tables.names import may_hold_ids

_FEWEST_COUNTED = 10
_IF_A_MODEL = " If it is a model, name it as the " + option("baseline") + "."
Stray = tuple[Note, list[int]]  # with the places of the columns, if the sign is a strong one


def stray_notes(values: FloatArray, names: list[str], *, may_be_shares: bool) -> Iterator[Stray]:
    """One row a model. A column whose name and values both say it labels the items is refused."""
    if len(names) < 2:
        return
    lows, highs = values.min(axis=1), values.max(axis=1)
    has_two = ((values == lows[:, None]) | (values == highs[:, None])).all(axis=1)
    is_counted = np.zeros(len(names), np.bool_)
    for at in np.flatnonzero(~has_two & (values == values.round()).all(axis=1)):
        if may_hold_ids(names[at]):
            raise InputError(
                f"The column {names[at]!r:.60} looks like the items' ids, not a model's scores. Make it the "
                "index or the groups, or leave it out. If it is a model, rename it.",
                code="ambiguous",
            )
        is_counted[at] = _counts_rows(values[at])
    if is_counted.any():
        problem = "runs like row numbers. If it labels the items, make it the index."
        yield _stray("id_column", names, is_counted, problem, is_strong=True)
    ends = Counter(zip(lows[has_two & (lows < highs)], highs[has_two & (lows < highs)], strict=True))
    for (low, high), _ in ends.most_common(1):
        is_usual = has_two & np.isin(lows, (low, high)) & np.isin(highs, (low, high))
        if 2 * is_usual.sum() >= len(names):
            is_off = ((lows < low) | (highs > high)) & ~is_counted
            yield from _about_range(names, is_off, low, high, is_strong=is_usual.sum() > 1)
            return
    if may_be_shares and 2 * np.count_nonzero((lows >= 0) & (highs <= 1)) >= len(names):
        yield from _about_range(names, (values.mean(axis=1) > 1) & ~is_counted, 0, 1, is_strong=False)


def _about_range(
    names: list[str], is_off: NDArray[np.bool_], low: float, high: float, *, is_strong: bool
) -> Iterator[Stray]:
    if is_off.any():
        problem = (
            f"goes outside the {low:g} and {high:g} that the others score. If it is no score, leave it out."
        )
        yield _stray(
            "odd_column", names, is_off, f"{problem} If it is in other units, convert it.", is_strong=is_strong
        )


def _stray(code: str, names: list[str], chosen: NDArray[np.bool_], problem: str, *, is_strong: bool) -> Stray:
    places = np.flatnonzero(chosen).tolist()
    found = [names[at] for at in places]
    message = f"{listed(found)} {problem}" + (_IF_A_MODEL if is_strong else "")
    return doubt(code, message, no_candidate(found)), places if is_strong else []


def _counts_rows(column: FloatArray) -> bool:
    """Whether whole numbers run one way with no repeat, or are consecutive in some order."""
    if len(column) < _FEWEST_COUNTED:
        return False
    steps = np.diff(column)
    return bool((steps > 0).all() or (steps < 0).all() or (np.diff(np.sort(column)) == 1).all())
