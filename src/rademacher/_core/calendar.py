"""How many periods make a year, and which row of one series goes with which row of another."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.messages import InputError

if TYPE_CHECKING:
    import pandas as pd

_YEAR = 365.25
_USUAL_RATES = (1, 2, 4, 12, 26, 52, 252, 365)
_NEAR = 0.05
SHORTEST_MONTH = 27
_LONG_WEEKEND = 4  # days


def is_dated(labels: "pd.Index[Any] | None") -> bool:
    return labels is not None and labels.dtype.kind == "M"


def day_numbers(dates: "pd.Index[Any]") -> NDArray[np.int64]:
    """Each row's day on its own clock, counted from 1970."""
    import pandas as pd

    return pd.DatetimeIndex(dates).tz_localize(None).to_numpy().astype("datetime64[D]").astype(np.int64)


def years(dates: "pd.Index[Any]") -> NDArray[np.float64]:
    """Since the first."""
    import pandas as pd

    return np.asarray((dates - dates[0]) / pd.Timedelta(days=_YEAR), np.float64)


def periods_per_year(dates: "pd.Index[Any]") -> float | None:
    """Rows a day times days a year, so that nights and weekends do not count as trading time."""
    days, rows = np.unique(day_numbers(dates), return_counts=True)
    return _rate(days, rows) if len(days) > 1 else None


def pause_factor(dates: "pd.Index[Any]") -> float:
    """How many times more periods a year there are, if the long pauses in the dates do not count."""
    gaps = np.diff(np.unique(day_numbers(dates))).astype(np.int64)
    usual = float(np.median(gaps))
    return float(gaps.sum() / np.where(gaps > usual + max(usual / 2, _LONG_WEEKEND), usual, gaps).sum())


def own_periods_per_year(days: NDArray[np.int64], rows: NDArray[np.intp]) -> float | None:
    """For one series in a table, which has this many `rows` on each of the table's `days`.

    In a daily table its calendar is the days of the week that it keeps, so a pause does not lower its rate.
    """
    own = np.flatnonzero(rows)
    if len(own) < 2:
        return None
    span = days[own[0] : own[-1] + 1]
    counts = np.bincount(days[own] % 7, minlength=7)
    is_kept = 2 * counts >= counts.max()  # a stray Saturday is no calendar
    kept = span[is_kept[span % 7]]
    return _rate(kept, rows[own]) if len(kept) > 1 else None


def _rate(days: NDArray[np.int64], rows: NDArray[np.intp]) -> float:
    rate = _YEAR * (len(days) - 1) / (days[-1] - days[0])
    if days[-1] - days[0] < _YEAR and np.median(np.diff(days)) == 1:  # too short for holidays to even out
        rate = 365 if ((days + 3) % 7 == 5).any() else 252 if ((days + 3) % 7 < 5).all() else rate
    rate = next((usual for usual in _USUAL_RATES if abs(rate / usual - 1) < _NEAR), rate)
    whole_days = rows[1:-1] if len(rows) > 2 else rows.max(keepdims=True)
    usual_day, mean_day = np.median(whole_days), whole_days.mean()
    return float(round(rate * (usual_day if abs(usual_day / mean_day - 1) < _NEAR else mean_day), 2))


def spelt(label: Any) -> str:
    return str(label).removesuffix(" 00:00:00")


def places(wanted: "pd.Index[Any]", offered: "pd.Index[Any]", what: str) -> NDArray[np.intp]:
    """Where each wanted label is among those offered, or −1. Monthly series match by month, daily by day."""
    import pandas as pd

    if not (is_dated(wanted) and is_dated(offered)):
        return offered.get_indexer(wanted)
    days = [day_numbers(labels) for labels in (wanted, offered)]
    zoned = [pd.DatetimeIndex(labels).tz is not None for labels in (wanted, offered)]
    gap = min(np.diff(np.sort(each)).min(initial=10**6) for each in days)
    if gap >= 1:
        months = [each.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) for each in days]
        by_month = gap >= SHORTEST_MONTH and all(len(set(each)) == len(each) for each in months)
        own, other = months if by_month else days
        by_calendar = pd.Index(other).get_indexer(pd.Index(own))
        # One instant can fall on two days in two zones.
        exact = offered.get_indexer(wanted) if all(zoned) else by_calendar
        return exact if ((exact >= 0) & (exact != by_calendar)).any() else by_calendar
    if any(zoned) and not all(zoned):
        raise InputError(
            f"Only one of the returns and {what} has a time zone. Give both one, or neither.", code="mismatch"
        )
    return offered.get_indexer(wanted)
