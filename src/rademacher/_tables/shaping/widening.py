"""A long table made wide, with a row for each date or item and a column for each candidate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, fault
from rademacher._core.labels import Codes, bare, first_rows
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Repeats
from rademacher._tables.cells.checks import KEEP_SHARED, require_filled, require_finite, without_codes
from rademacher._tables.cells.text import require_numbers, whole_if_possible
from rademacher._tables.grid import Grid, find_name, require_shape, without
from rademacher._tables.options import Reading
from rademacher._tables.roles.assignment import Roles
from rademacher._tables.roles.long import Long, name_the_columns
from rademacher._tables.shaping.repeats import (
    means_by,
    note_averaged,
    refuse_repeat,
    require_repeats,
    run_columns,
    unlike_rows,
)


class Wide(NamedTuple):
    grid: Grid
    names: list[str]  # of the candidates to use
    aside: list[str]
    repeats: Repeats | None = None


def widened(roles: Roles, long: Long, reading: Reading, *, missing: bool) -> Wide:
    grid, structure, within = roles.grid, roles.structure, roles.within
    for name in (long.key, long.candidate):
        require_filled(grid, grid.frame[name])
    require_numbers(grid, [long.value], reading)
    may_lack = missing or bool(reading.columns or reading.exclude)
    require_finite(grid, grid.frame[[long.value]].to_numpy(float), [long.value], missing=may_lack)
    seeds = grid.present(roles.named.get("seeds", ()))
    aside = [name for names in roles.named.values() for name in names]
    if set(seeds).isdisjoint([long.key, *within]):  # they go with the repeats, and not with the rows
        aside = without(aside, roles.named.get("seeds", ()) if seeds else ())
    frame = grid.frame
    items, rows, columns = (
        structure.codes(long.key),
        structure.codes(long.key, *within),
        structure.codes(long.candidate),
    )
    keys = pd.Index(frame[long.key].iloc[first_rows(items)])
    found = pd.Index(whole_if_possible(frame[long.candidate].iloc[first_rows(columns)]))
    _refuse_two_spellings(grid, long.candidate, columns, found, items)
    _refuse_two_spellings(grid, long.key, items, keys, columns)
    every, firsts = list(map(str, found)), first_rows(rows)

    def candidates_among(names: Sequence[str]) -> list[str]:
        return [find_name(name, every, grid.source, "column or candidate") for name in grid.absent(names)]

    set_aside = candidates_among(aside)
    left_out = {*candidates_among(reading.exclude), *set_aside}
    names = [name for name in dict.fromkeys(candidates_among(reading.columns) or every) if name not in left_out]
    if not names:
        raise fault(grid.source, f"has no candidates left to use. It has {listed(every, 6)}", "bad_shape")
    require_shape(len(firsts), len(every), grid.source, reading.max_cells)
    beside = list(dict.fromkeys([long.key, *grid.present(aside), *roles.found]))
    values = np.full((len(firsts), len(every)), np.nan)
    scores, counters, repeats = frame[long.value].to_numpy(float), list[str](), None
    if structure.are_unique(long.key, *within, long.candidate):
        values[rows, columns] = scores
    else:
        counters = _counters(roles, long, reading, beside + within, without(seeds, beside))
        scores = without_codes(scores[:, None], [long.value], grid, reading)[:, 0]
        note_averaged(grid, structure.codes(long.key, *within, long.candidate), scores, long.key, counters)
        if runs := _runs(roles, long, counters, seeds):
            every_run = _by_run(roles, long, runs, scores)
            rows_of, columns_of, scores = every_run.rows, every_run.columns, every_run.values
            places = pd.Index(names).get_indexer(pd.Index(every))[columns_of]
            repeats = every_run._replace(columns=places).taken(np.flatnonzero(places >= 0))
        else:
            rows_of, columns_of = rows, columns
        values = means_by(rows_of * len(every) + columns_of, scores, values.size)[0].reshape(values.shape)
    wide = pd.DataFrame(values, frame.index[firsts], every, copy=False)[[*names, *dict.fromkeys(set_aside)]]
    if not missing and wide.isna().any(axis=None):
        row, column = np.argwhere(wide.isna().to_numpy())[0]
        _refuse_gap(grid, long, int(firsts[row]), wide.columns[column])
    for name in without(beside[1:], roles.found):
        if unlike := unlike_rows(grid, name, rows):
            problem = f"differs from {grid.place(unlike[0])}, which has the same {quoted(long.key)}"
            grid.refuse(unlike[1], name, f"{problem}. Make them agree")
    unused = [name for name in grid.names if name not in (*long, *beside, *within, *counters)]
    grid.info(
        "long_table",
        f"Read as a long table, with a row for each {quoted(long.key)}, a column for each "
        f"{quoted(long.candidate)} and the values in {quoted(long.value)}"
        f"{', leaving out ' + listed(unused, 6) if unused else ''}" + grid.see("long"),
    )
    return Wide(
        replace(grid, frame=pd.concat([frame[beside].iloc[firsts], wide], axis=1)), names, aside, repeats
    )


def _counters(roles: Roles, long: Long, reading: Reading, used: list[str], seeds: list[str]) -> list[str]:
    """The columns that number the repeats, if those can be averaged."""
    grid, pairs = roles.grid, roles.structure.codes(long.key, *roles.within, long.candidate)
    way_out = ". If the columns are mistaken, " + name_the_columns(grid)
    # The mean of several runs' returns would be a portfolio, with a better Sharpe ratio than any of them.
    if roles.dates and not (grid.are_items or (roles.key_may_repeat and roles.having("seed"))):
        refuse_repeat(grid, pairs, long.key, long.candidate, "Keep one row for each" + way_out)
    used = [*long, *used, *grid.present(reading.exclude)]
    return require_repeats(grid, pairs, long.key, long.candidate, used, way_out, seeds)


def _runs(roles: Roles, long: Long, counters: list[str], seeds: list[str]) -> list[str]:
    """Those that say which run made a value. A run spans the items, and its samples count as one."""
    structure, cell = roles.structure, [long.key, *roles.within, long.candidate]

    def spans_items(name: str) -> bool:
        return structure.count(*cell, name) >= structure.count(*cell) + structure.count(long.candidate, name)

    found = [
        name for name in counters if roles.assigned.get(name, ("seed",))[0] == "seed" and spans_items(name)
    ]
    return run_columns(found, seeds)


def _by_run(roles: Roles, long: Long, runs: list[str], scores: FloatArray) -> Repeats:
    structure, row = roles.structure, [long.key, *roles.within]
    if structure.are_unique(*row, long.candidate, *runs):
        firsts = np.arange(len(scores))
    else:
        codes = structure.codes(*row, long.candidate, *runs)
        scores, firsts = means_by(codes, scores)[0], first_rows(codes)
    # In order of their labels, so that two tables of the same runs number them alike.
    seeds = np.asarray(roles.grid.frame.groupby(runs, dropna=False).ngroup(), np.intp)
    rows, columns = structure.codes(*row), structure.codes(long.candidate)
    every = Repeats(" and ".join(runs), rows[firsts], columns[firsts], seeds[firsts], scores)
    return every.taken(np.flatnonzero(~np.isnan(scores)))


def _refuse_gap(grid: Grid, long: Long, row: int, candidate: str) -> NoReturn:
    pair = f"{quoted(candidate)} and the {quoted(long.key)} of {grid.place(row)}"
    advice: Words = "Add it, " + KEEP_SHARED + "," if grid.are_items else "Add it,"
    advice += " or leave out that candidate" + grid.with_option("exclude")
    problem = f"has no {quoted(long.value)} for {pair}, {quoted(grid.frame[long.key].iloc[row])}. "
    raise fault(grid.source, problem + advice, "bad_value")


def _refuse_two_spellings(
    grid: Grid, name: str, codes: Codes, labels: "pd.Index[Any]", partners: Codes
) -> None:
    """Labels that differ by a slip alone, and fill each other's gaps, would split one in two."""
    if labels.dtype.kind != "O":
        return
    merged = pd.factorize(labels.map(bare))[0]
    if merged.max() + 1 == len(labels):
        return
    sizes = pd.Series(merged[codes] * (partners.max() + 1) + partners).value_counts()
    apart = pd.Series(codes * (partners.max() + 1) + partners).value_counts()
    if sizes.max() == apart.max():
        later = int(pd.Index(merged).duplicated().argmax())
        earlier = int((merged == merged[later]).argmax())
        other = f"{grid.place(int((codes == earlier).argmax()))} has {quoted(labels[earlier])}"
        problem = f"is {quoted(labels[later])}, while {other}. Spell them alike, or further apart"
        grid.refuse(int((codes == later).argmax()), name, problem, "ambiguous")
