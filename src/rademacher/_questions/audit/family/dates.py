"""One list of dates for several tables, and each table's rows in it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import InputError, calendar, option
from rademacher._core.phrases import counted
from rademacher._questions.audit.alignment import OTHER_FREQUENCY

_Labels = Mapping[str, "pd.Index[Any]"]  # by table
_Keys = NDArray[Any]
_MONTHS = {"year": 12, "quarter": 3, "month": 1}
_PERIODS = (*_MONTHS, "week", "day")  # rows match by the longest of these in which no table has two
_APART = " Audit them apart, and count the strategies of the others with " + option("trials") + "."


class SharedDates(NamedTuple):
    labels: "pd.Index[Any]"
    rows: dict[str, NDArray[np.intp]]  # by table


def shared_dates(labels: _Labels) -> SharedDates:
    """Where tables label one period differently, as by a month's first and last days, the latest stands."""
    dated = [name for name, own in labels.items() if calendar.is_dated(own)]
    if not dated:
        return _without_dates(labels)
    if undated := next((name for name in labels if not calendar.is_dated(labels[name])), None):
        raise InputError(
            f"{undated} has no dates and {dated[0]} has, so they cannot be lined up. Give it dates or, if it "
            "holds no strategies, leave it out.",
            code="mismatch",
        )
    _require_one_frequency(labels)
    stamps = {name: pd.DatetimeIndex(own) for name, own in labels.items()}
    has_one_zone = len({str(own.tz) for own in stamps.values()}) == 1
    days = [calendar.day_numbers(own) for own in stamps.values()]
    for period in _PERIODS:
        if all(np.diff(_numbered(own, period)).all() for own in days):
            clocks = stamps if has_one_zone else {name: own.tz_localize(None) for name, own in stamps.items()}
            shared = _merged(clocks, [_numbered(own, period) for own in days])
            return _evenly_labelled(shared) if period in _MONTHS else shared
    if not has_one_zone:
        stamps = {name: _in_utc(own, name) for name, own in stamps.items()}
    instants = [own if own.tz is None else own.tz_convert(None) for own in stamps.values()]
    return _merged(stamps, [own.to_numpy() for own in instants])


def _numbered(days: _Keys, period: str) -> _Keys:
    if period in _MONTHS:
        return days.astype("M8[D]").astype("M8[M]").astype(np.int64) // _MONTHS[period]
    return (days + 3) // 7 if period == "week" else days  # 1970 began on a Thursday


def _merged(labels: _Labels, keys: list[_Keys]) -> SharedDates:
    first, *others = labels.values()
    every, places = first.append(others), np.unique(np.concatenate(keys), return_inverse=True)[1]
    order = np.lexsort((every.argsort().argsort(), places))
    is_latest = np.r_[np.diff(places[order]) > 0, True]
    rows = np.split(places, np.cumsum([len(each) for each in keys])[:-1])
    return SharedDates(every[order[is_latest]], dict(zip(labels, rows, strict=True)))


def _evenly_labelled(shared: SharedDates) -> SharedDates:
    """The last day of one month before the first of the next would not be matched with a benchmark by month."""
    if np.diff(calendar.day_numbers(shared.labels)).min() >= calendar.SHORTEST_MONTH:
        return shared
    return shared._replace(labels=pd.DatetimeIndex(shared.labels) + pd.offsets.MonthEnd(0))


def _in_utc(stamps: pd.DatetimeIndex, name: str) -> pd.DatetimeIndex:
    if stamps.tz is None:
        problem = f"{name} has no time zone, and other tables have. Give them all one, or none."
        raise InputError(problem, code="mismatch")
    return stamps.tz_convert("UTC")


def _require_one_frequency(labels: _Labels) -> None:
    gaps = {name: pd.Timedelta(own.to_series().diff().median()) for name, own in labels.items()}
    finest, coarsest = min(gaps, key=gaps.__getitem__), max(gaps, key=gaps.__getitem__)
    if gaps[coarsest] > OTHER_FREQUENCY * gaps[finest]:
        long, short = (_spelt(gaps[name]) for name in (coarsest, finest))
        problem = f"The tables' periods differ: rows are {long} apart in {coarsest}, and {short} in {finest}."
        raise InputError(problem + _APART, code="mismatch")


def _spelt(gap: pd.Timedelta) -> str:
    return counted(gap.days, "day") if gap.days else str(gap.to_pytimedelta())


def _without_dates(labels: _Labels) -> SharedDates:
    """Rows match by their numbers, which start at 0 if they have none. Any other labels must be the same."""
    (first, usual), *_ = labels.items()
    if all(own.equals(usual) for own in labels.values()):
        return SharedDates(usual, dict.fromkeys(labels, np.arange(len(usual))))
    for name, own in labels.items():
        if own.dtype.kind not in "iuf" or not own.is_monotonic_increasing:
            other = first if name != first else next(one for one in labels if not labels[one].equals(own))
            raise InputError(
                f"The rows of {name} and {other} have different labels, which are no dates, so they cannot be "
                "lined up. Give each table dates, or number its rows upwards.",
                code="mismatch",
            )
    return _merged(labels, [own.to_numpy() for own in labels.values()])
