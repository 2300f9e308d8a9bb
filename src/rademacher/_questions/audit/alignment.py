"""Other series, put on the strategies' periods."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, calendar, doubt, fault, option
from rademacher._core.table import Table

if TYPE_CHECKING:
    import pandas as pd

OTHER_FREQUENCY = 1.5  # a seven-day week has 1.4 times the rows of a five-day one
_TOLERATED_SHARE = 0.02  # of the periods
_LONG_WEEKEND = 4  # days


def by_position(returns: Table, other: Table, what: str) -> tuple[NDArray[np.intp], list[Note]]:
    """The place among the other table's rows of each row of the returns. Rows pair off as they were given."""
    n_rows = len(returns.frame)
    if len(other.frame) != n_rows:
        sizes = f"has {len(other.frame):,} rows and returns has {n_rows:,}"
        raise fault(option(what), f"{sizes}. Give both dates, or give them the same rows", "mismatch")
    notes = []
    if returns.labels is not None or other.labels is not None:
        message = f"Only one of returns and {what} has dates, so their rows were matched by position."
        notes.append(doubt("matched_by_position", message, f"the rows of {what} were matched by position"))
    return np.argsort(other.rows)[returns.rows], notes


def by_label(returns: Table, other: Table, what: str, *, is_level: bool) -> tuple[FloatArray, NDArray[np.intp]]:
    """The other table's series, one a row, and the place in them of each row of the returns, or −1."""
    series, own = other.frame, returns.frame.index
    if not series.index.is_unique:
        label = calendar.spelt(series.index[series.index.duplicated()][0])
        raise fault(option(what), f"has more than one row for {label}. Give one row a period", "bad_value")
    if series.index.dtype.kind in "iuf":
        series = series.sort_index()
    places = calendar.places(own, series.index, what)
    if is_level:
        _require_same_days(own[places >= 0], series.index[places[places >= 0]], what)
    return series.to_numpy(np.float64).T, places


def are_far_apart(own: "pd.Index[Any]", matched: "pd.Index[Any]") -> NDArray[np.bool_]:
    """A return belongs to its whole month, but a level only to its day."""
    if not (calendar.is_dated(own) and calendar.is_dated(matched)):
        return np.zeros(len(own), np.bool_)
    return np.asarray(abs(calendar.day_numbers(own) - calendar.day_numbers(matched)) > _LONG_WEEKEND)


def _require_same_days(own: "pd.Index[Any]", matched: "pd.Index[Any]", what: str) -> None:
    if (far := are_far_apart(own, matched)).any():
        raise InputError(
            f"The strategies' level of {calendar.spelt(own[far][0])} would be matched with the {what}'s of "
            f"{calendar.spelt(matched[far][0])}, so their returns would cover other days. Give levels on the "
            "same dates.",
            code="mismatch",
        )


def check_skipped(
    values: FloatArray, matched: NDArray[np.intp], used: NDArray[np.intp], what: str
) -> list[Note]:
    """Rows that fall between the strategies' periods would be lost.

    They are never compounded, since nothing says whether they are decimals, percent or logarithms. `matched`
    has the places in `values` of all the table's rows, and `used` of those that hold a return.
    """
    if len(used) < 2:
        return []
    used = np.unique(used)
    is_lost = np.isfinite(values) & (values != 0)
    is_lost[: used[0]] = is_lost[used[-1] :] = is_lost[used] = False
    # One long pause is one gap, whereas every weekend or month is another.
    n_gaps = np.count_nonzero(np.diff(is_lost.cumsum()[used]))
    is_lost[matched] = False
    n_unmatched = int(is_lost.sum())
    if len(used) + n_unmatched > OTHER_FREQUENCY * len(used):
        raise InputError(
            f"{what} has {len(used) + n_unmatched:,} rows over the span in which returns has {len(used):,}, so "
            "its periods are shorter. Compound it to the same periods first.",
            code="mismatch",
        )
    if n_gaps > max(1, _TOLERATED_SHARE * len(used)):
        raise InputError(
            f"Before {n_gaps:,} of the {len(used):,} periods, {what} has returns on rows where the strategies "
            "have none, such as weekends, and those would be lost. Compound it to the same periods first. If "
            "the strategies were out of the market then, give them 0 there, or leave those rows out of both.",
            code="mismatch",
        )
    message = f"{what} has {n_unmatched:,} rows between those of the returns, which were not used."
    brief = f"{n_unmatched:,} of the rows of {what} matched no date"
    return [doubt("unmatched_dates", message, brief)] if n_unmatched else []
