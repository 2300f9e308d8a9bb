"""The returns of several tables together, with each distinct strategy once and under a name of its own."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import InputError, Note, calendar, info
from rademacher._core.digests import digest
from rademacher._core.messages import prefixed
from rademacher._core.phrases import listed, owners, quoted
from rademacher._core.table import Assigned, Table
from rademacher._questions.audit import alignment
from rademacher._questions.audit.family.dates import SharedDates, shared_dates
from rademacher._questions.audit.family.members import Member, in_percent, members_of
from rademacher._questions.audit.family.repeats import Column, Strategy, distinct
from rademacher._questions.audit.own_returns import Form
from rademacher._questions.audit.returns import Given, Returns, is_nothing
from rademacher._questions.audit.storage import Record, Staggered

_Members = Mapping[str, Member]
_OF_EACH_TABLE = ("cash_flows", "turnover", "costs")  # a column of these is about its own table's strategies
_SHARED_ROLES = ("date", "item", "companion", "unused")


def joined(whole: Table, tables: Mapping[str, Table], given: Given, *, shows_means: bool) -> Returns:
    """`whole` has the family's source, and the notes on its choice of files."""
    members, given = members_of(tables, given)
    dates = shared_dates({name: one.table.frame.index for name, one in members.items()})
    members = dict(sorted(members.items(), key=lambda pair: _place(pair[0], pair[1], dates)))
    percent = set(in_percent(members))
    if percent and (shows_means or given.depends_on_units):
        raise _mixed_units(members, percent)
    if given.form.is_differenced and given.benchmark is not None:
        _require_same_days(members, dates)

    columns = [one for name in members for one in _columns(name, members[name], dates, name in percent)]
    # A curve with deposits cannot be told by its growth, so its levels themselves must agree.
    strategies = distinct(columns, given.form if is_nothing(given.cash_flows) else Form())
    repeated = _rename_namesakes(strategies)
    own = {name: getattr(given, name) for name in _OF_EACH_TABLE if isinstance(getattr(given, name), str)}
    by_strategy: dict[str, Any] = {
        name: _by_strategy(one, strategies, members, dates) for name, one in own.items()
    }
    given = replace(given, **by_strategy)

    storage = Staggered([one.record for one in strategies], len(dates.labels))
    returns = Returns(_frame_of(whole, members, dates, storage.names, set(own.values())), given, storage)
    # The tables' gaps were counted in each, and another's dates are no gap.
    shared = [note for note in returns.notes if note.code != "gaps_in_levels"]
    returns.notes = [*_about_members(members, shared), *shared, *_about_repeats(members, strategies, repeated)]
    return returns


def _place(name: str, member: Member, dates: SharedDates) -> tuple[Any, ...]:
    """A frame in a list is named for its position, which must change nothing. So what it holds comes first."""
    frame = member.table.frame
    contents = frame.columns.tolist(), digest(frame.to_numpy(np.float64))
    return dates.rows[name][0], name * member.table.is_file, contents, name


def _mixed_units(members: _Members, percent: set[str]) -> InputError:
    others = sorted(members.keys() - percent)
    return InputError(
        f"The returns look like percent in {listed(sorted(percent), 3, str)}, and like decimals in "
        f"{listed(others, 3, str)}. Then no one benchmark, rate, cost or mean suits them all. Divide the first "
        "by 100 or, if their units are the same, put them in one table.",
        code="mismatch",
    )


def _require_same_days(members: _Members, dates: SharedDates) -> None:
    for name, member in members.items():
        own = member.table.frame.index
        if alignment.are_far_apart(own, dates.labels[dates.rows[name]]).any():
            raise InputError(
                f"The levels of {name} are from other days of each period than those of other tables, so no "
                "one benchmark covers the same days as both. Give levels on the same dates.",
                code="mismatch",
            )


def _columns(label: str, member: Member, dates: SharedDates, is_percent: bool) -> Iterator[Column]:
    rows, frame, rates = dates.rows[label], member.table.frame, member.periods_per_year
    for at, (name, cells) in enumerate(zip(frame.columns, frame.to_numpy(np.float64).T, strict=True)):
        is_blank = np.isnan(cells)
        kept = slice(1) if is_blank.all() else ~is_blank if is_blank.any() else slice(None)
        rate = None if rates is None else float(rates[at])
        record = Record(name, rows[kept], cells[kept], rate, bool(member.is_ruined[at]))
        yield Column(label, record, 100 if is_percent else 1)


def _rename_namesakes(strategies: list[Strategy]) -> list[str]:
    """Adds their tables' names to theirs, in place, and gives the names that were shared."""
    repeated: list[str] = []
    while shared := [name for name, n in Counter(one.record.name for one in strategies).items() if n > 1]:
        repeated, is_shared = repeated + shared, set(shared).__contains__
        for one in strategies:
            if is_shared(one.record.name):
                one.record = replace(one.record, name=f"{one.record.name} ({one.latest.table})")
    return repeated


def _by_strategy(name: str, strategies: list[Strategy], members: _Members, dates: SharedDates) -> pd.DataFrame:
    """Each strategy's copy of the column of this name, from the tables that it is in."""
    cells = np.full((len(dates.labels), len(strategies)), np.nan)
    for at, strategy in enumerate(strategies):
        for column in reversed(strategy.columns):
            cells[dates.rows[column.table], at] = members[column.table].table.aside[name]
    return pd.DataFrame(cells, dates.labels, [one.record.name for one in strategies])


def _frame_of(whole: Table, members: _Members, dates: SharedDates, names: list[str], apart: set[str]) -> Table:
    """The dates, the roles and the columns that options name, other than those `apart`. It has no cells."""
    tables = [one.table for one in members.values()]
    roles = {name: one for table in tables for name, one in table.roles.items() if one.role in _SHARED_ROLES}
    return Table(
        pd.DataFrame(index=dates.labels),
        whole.source,
        whole.notes,
        np.arange(len(dates.labels)),
        roles | dict.fromkeys(names, Assigned("score", "structure")),
        {name: _agreed(name, members, dates) for name in tables[0].aside if name not in apart},
        is_file=whole.is_file,
    )


def _agreed(name: str, members: _Members, dates: SharedDates) -> "pd.Series[float]":
    """A benchmark, rate or factor that each table has as a column."""
    values, sources = np.full(len(dates.labels), np.nan), np.full(len(dates.labels), "", object)
    for label, member in members.items():
        if name not in member.table.aside:
            continue
        own = member.table.aside[name].to_numpy(np.float64)
        rows, own = dates.rows[label][~np.isnan(own)], own[~np.isnan(own)]
        if (differs := abs(values[rows] - own) > 1e-4 * abs(own).max(initial=0)).any():
            row = rows[differs.argmax()]
            raise InputError(
                f"{quoted(name)} differs between {sources[row]} and {label}, first at "
                f"{calendar.spelt(dates.labels[row])}. Give it as one series, apart from the tables.",
                code="mismatch",
            )
        values[rows], sources[rows] = own, label
    return pd.Series(values, dates.labels, name=name)


def _about_members(members: _Members, said: list[Note]) -> Iterator[Note]:
    for note, names in owners({name: dict.fromkeys(one.table.notes) for name, one in members.items()}).items():
        if note not in said:
            yield prefixed(f"In {listed(names, 3, str)}: ", note)


def _about_repeats(members: _Members, strategies: list[Strategy], repeated: list[str]) -> Iterator[Note]:
    n_columns = sum(len(one.columns) for one in strategies)
    message = f"{len(members):,} tables hold {n_columns:,} columns."
    if n_columns > len(strategies):
        message += f" Those that agree wherever they overlap count once, which leaves {len(strategies):,}."
    aliases = dict.fromkeys(
        f"{quoted(column.record.name)} is {quoted(one.record.name)}"
        for one in strategies
        for column in one.columns
        if column.record.name != one.latest.record.name
    )
    yield info("several_tables", message + f" {listed(aliases, 3, str)}." * bool(aliases))
    if repeated:
        yield info(
            "repeated_names",
            f"Strategies that differ, or share no dates, are named {listed(repeated)}. Each is a try of its "
            "own, and has its table in its name.",
        )
