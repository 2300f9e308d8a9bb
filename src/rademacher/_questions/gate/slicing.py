"""The parts of a table that a gate checks, and each as a table of its own."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rademacher._core import FloatArray, InputError, option
from rademacher._core.labels import Codes, is_constant_within, meetings
from rademacher._core.phrases import quoted
from rademacher._core.row_layout import Layout, Slices, codes_of
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.units import Units

OVERALL = "overall"
MOST_SLICES = 1_000


class Slice(NamedTuple):
    name: str
    rows: Codes
    column: Slices


def slices_of(entries: Entries) -> list[Slice]:
    """Each benchmark is one too. A set of rows is checked once, however many columns give it."""
    layout = entries.layout
    columns = list(layout.named_slices)
    if len(entries.units.benchmark_names) > 1:
        columns.append(Slices("benchmark", layout.benchmarks, layout.benchmark_names))
    _require_few(columns)
    found: dict[bytes, Slice] = {}
    for column in columns:
        order, ends = column.codes.argsort(kind="stable"), np.bincount(column.codes).cumsum()
        for name, rows in zip(column.names, np.split(order, ends[:-1]), strict=True):
            if len(rows) < layout.n_rows:
                found.setdefault(rows.tobytes(), Slice(name, rows, column))
    slices = list(found.values())
    if len({one.column.title for one in slices}) > 1 or any(one.name == OVERALL for one in slices):
        return [one._replace(name=f"{one.column.title}={one.name}") for one in slices]
    return slices


def _require_few(columns: list[Slices]) -> None:
    if sum(len(column.names) for column in columns) > MOST_SLICES:
        finest = max(columns, key=lambda column: len(column.names))
        raise InputError(
            f"{quoted(finest.title)} has {len(finest.names):,} values, and a gate checks at most "
            f"{MOST_SLICES:,} slices. Put its values in bands, or leave it out of " + option("slices") + ".",
            code="too_large",
        )


def as_labels(entries: Entries) -> Entries:
    """With its slices among the columns that show whether rows or people's labels were drawn at random."""
    layout = entries.layout
    named = {one.title: one.codes for one in layout.named_slices}
    return replace(entries, layout=replace(layout, slices=layout.slices | named))


def residuals(influence: FloatArray, slices: list[Slice]) -> FloatArray:
    """What the named slices explain is no sign of dependence."""
    left = influence.copy()
    for one in slices:
        left[:, one.rows] -= left[:, one.rows].mean(axis=1, keepdims=True)
    return left


def entries_of(entries: Entries, slices: list[Slice]) -> Iterator[tuple[Slice, Entries]]:
    """Within a slice, items count equally whatever their benchmark.

    Beside a judge the benchmarks stay apart, as people may have labelled each at its own rate.
    """
    for _, of_column in groupby(slices, lambda one: one.column.title):
        own = list(of_column)
        units = _within_each(own[0].column, entries.units, entries.layout)
        if entries.human is None:
            units = replace(units, benchmarks=0 * units.benchmarks, benchmark_names=())
        yield from ((one, replace(entries, units=units).of_rows(one.rows)) for one in own)


def _within_each(column: Slices, units: Units, layout: Layout) -> Units:
    """What the column itself settles is no noise within one of its slices, as when it slices by the groups."""
    if units.n_groups and not units.folds and is_constant_within(units.codes, column.codes):
        items = meetings(units.benchmarks, codes_of(layout.labels))
        units = replace(units, codes=items, n_items=int(items.max()) + 1, n_groups=None)
    if units.dates is not None and is_constant_within(units.dates, column.codes):
        own = units.codes if units.n_groups else np.arange(len(units.codes))
        units = replace(units, codes=own, dates=None, block=None)
    crossings = (each for each in units.crossings if not is_constant_within(each.codes, column.codes))
    return replace(units, crossings=tuple(crossings))
