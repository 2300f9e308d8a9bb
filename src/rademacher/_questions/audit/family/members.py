"""Each table of a family, checked as it would be alone, and put in the form and units of the rest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, doubt, info, option
from rademacher._core.messages import words_of
from rademacher._core.table import Table
from rademacher._questions.audit.mismatches import OTHER_UNITS
from rademacher._questions.audit.own_returns import look_like_percent, moments
from rademacher._questions.audit.returns import Given, Returns


@dataclass(frozen=True, eq=False)
class Member:
    table: Table  # without the columns that options name
    is_ruined: NDArray[np.bool_]
    periods_per_year: FloatArray | None
    deviation: float  # of the typical strategy
    looks_like_percent: bool


def members_of(tables: Mapping[str, Table], given: Given) -> tuple[dict[str, Member], Given]:
    """With the options that hold for them together, since curves among returns become returns."""
    curves = [name for name, table in tables.items() if given.levels and not _holds_returns(table)]
    is_mixed = 0 < len(curves) < len(tables)
    together = replace(given, levels=None, cash_flows=None, cumulative=False) if is_mixed else given
    members = {}
    for name, table in tables.items():
        with _naming(name):
            if is_mixed and name in curves:
                table, is_ruined = _as_returns(table, given)
                members[name] = replace(_member(table, together), is_ruined=is_ruined)
            else:
                members[name] = _member(table, together)
    return members, together


def in_percent(members: Mapping[str, Member]) -> list[str]:
    """Those that are plainly so, beside others that are not."""
    decimals = [one.deviation for one in members.values() if one.deviation and not one.looks_like_percent]
    least = OTHER_UNITS * np.median(decimals) if decimals else np.inf
    return [name for name, one in members.items() if one.looks_like_percent and one.deviation >= least]


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In {name}: " + words_of(error), code=error.code) from None


def _holds_returns(table: Table) -> bool:
    """No level climbs back from below zero again and again."""
    cells = table.frame.to_numpy()
    return bool(np.median(((cells[:-1] < 0) & (cells[1:] >= 0)).sum(axis=0)) > 1)


def _as_returns(table: Table, given: Given) -> tuple[Table, NDArray[np.bool_]]:
    own = Returns(table, Given(levels=True, cash_flows=given.cash_flows, cumulative=given.cumulative)).own
    table = own.table.of_rows(np.flatnonzero(own.used))
    series = np.concatenate([own.series(at) for at in own.spans()])
    frame = type(table.frame)(series.T, table.frame.index, own.names)
    notes = (*table.notes, *own.notes, _about_conversion(given))
    return replace(table, frame=frame, notes=notes), own.is_ruined


def _about_conversion(given: Given) -> Note:
    message = "The equity curves were turned into returns, which is what the other tables hold."
    if given.cash_flows is not None:
        return info("levels_converted", message)
    advice = " Give any deposits as " + option("cash_flows") + ", or say with " + option("cash_flows", 0)
    brief = "any deposits would count as returns"
    return doubt("levels_converted", message + advice + " that there were none.", brief)


def _member(table: Table, given: Given) -> Member:
    # What may be given by the family's own names is checked once they are known.
    flows = given.cash_flows if isinstance(given.cash_flows, str | None) else 0
    alone = Returns(table, replace(given, cash_flows=flows, turnover=None, costs=None))
    own, rates = alone.own, alone.own.periods_per_year()
    mean, deviation = (float(np.median(abs(each))) for each in moments(own)[:2])
    is_percent = not own.form.is_differenced and look_like_percent(mean, deviation, alone.periods_per_year)
    checked = replace(own.table, notes=tuple(alone.notes))
    return Member(checked, own.is_ruined, rates[1] if rates else None, deviation, bool(is_percent))
