"""A long table made wide, with a row for each date or item and a column for each candidate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, NoReturn

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, fault
from rademacher._core.labels import bare, places_within
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Repeats
from rademacher._tables.cells.checks import KEEP_SHARED, OR_RANK, require_filled, require_finite, without_codes
from rademacher._tables.cells.text import require_numbers, whole_if_possible
from rademacher._tables.grid import Grid, find_name, require_shape, without
from rademacher._tables.options import Reading
from rademacher._tables.roles.assignment import Roles
from rademacher._tables.roles.long import Long, name_the_columns
from rademacher._tables.roles.structure import Structure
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


def widened(roles: Roles, long: Long, reading: Reading, *, missing: bool, keeps_runs: bool) -> Wide:
    grid, structure, frame = roles.grid, roles.structure, roles.grid.frame
    for name in (long.key, long.candidate):
        require_filled(grid, frame[name])
    require_numbers(grid, [long.value], reading)
    may_lack = missing or bool(reading.columns or reading.exclude)
    require_finite(grid, frame[[long.value]].to_numpy(float), [long.value], missing=may_lack)
    _refuse_two_spellings(structure, long.candidate, long.key)
    _refuse_two_spellings(structure, long.key, long.candidate)
    every = list(map(str, whole_if_possible(frame[long.candidate].iloc[structure.firsts(long.candidate)])))
    rows, firsts = structure.codes(*roles.row), structure.firsts(*roles.row)
    # Seeds go with the repeats, unless they keep the rows apart.
    seeds = without(grid.present(roles.named.get("seeds", ())), roles.row)
    aside = [
        name for given_as, names in roles.named.items() for name in names if given_as != "seeds" or not seeds
    ]

    def candidates_among(names: Sequence[str]) -> list[str]:
        return [find_name(name, every, grid.source, "column or candidate") for name in grid.absent(names)]

    set_aside = candidates_among(aside)
    left_out = {*candidates_among(reading.exclude), *set_aside}
    names = [name for name in dict.fromkeys(candidates_among(reading.columns) or every) if name not in left_out]
    if not names:
        raise fault(grid.source, f"has no candidates left to use. It has {listed(every, 6)}", "bad_shape")
    require_shape(len(firsts), len(every), grid.source, reading.max_cells)
    beside = list(dict.fromkeys([long.key, *grid.present(aside), *roles.found]))
    counters = _counters(roles, long, reading, beside, seeds)
    values, repeats = _cells(roles, long, reading, counters, seeds, keeps_runs)
    if repeats:
        places = pd.Index(names).get_indexer(pd.Index(every))[repeats.columns]
        repeats = repeats._replace(columns=places).taken(np.flatnonzero(places >= 0))
    wide = pd.DataFrame(values, frame.index[firsts], every, copy=False)[[*names, *dict.fromkeys(set_aside)]]
    if not missing and wide.isna().any(axis=None):
        row, column = np.argwhere(wide.isna().to_numpy())[0]
        _refuse_gap(grid, long, int(firsts[row]), wide.columns[column])
    for name in without(beside[1:], roles.found):
        if unlike := unlike_rows(grid, name, rows):
            problem = f"differs from {grid.place(unlike[0])}, which has the same {quoted(long.key)}"
            grid.refuse(unlike[1], name, f"{problem}. Make them agree")
    unused = [name for name in grid.names if name not in (*long, *beside, *roles.within, *(counters or ()))]
    grid.info(
        "long_table",
        f"Read as a long table, with a row for each {quoted(long.key)}, a column for each "
        f"{quoted(long.candidate)} and the values in {quoted(long.value)}"
        f"{', leaving out ' + listed(unused, 6) if unused else ''}" + grid.see("long"),
    )
    whole = pd.concat([frame[beside].iloc[firsts], wide], axis=1)
    return Wide(replace(grid, frame=whole), names, aside, repeats)


def _counters(
    roles: Roles, long: Long, reading: Reading, used: list[str], seeds: list[str]
) -> list[str] | None:
    """The columns that number the repeats, or None if there are no repeats."""
    grid, structure = roles.grid, roles.structure
    if structure.are_unique(*roles.row, long.candidate):
        return None
    way_out = ". If the columns are mistaken, " + name_the_columns(grid)
    # The mean of several runs' returns would be a portfolio, with a better Sharpe ratio than any of them.
    if roles.dates and not (grid.are_items or (roles.key_may_repeat and roles.having("seed"))):
        pairs = structure.codes(*roles.row, long.candidate)
        refuse_repeat(grid, pairs, long.key, long.candidate, "Keep one row for each" + way_out)
    used = [*long, *used, *roles.within, *grid.present(reading.exclude)]
    return require_repeats(structure, roles.row, long.candidate, used, way_out, seeds)


def _cells(
    roles: Roles, long: Long, reading: Reading, counters: list[str] | None, seeds: list[str], keeps_runs: bool
) -> tuple[FloatArray, Repeats | None]:
    """With a column for every candidate. A run's samples count as one."""
    grid, structure, cell = roles.grid, roles.structure, [*roles.row, long.candidate]
    rows, columns = structure.codes(*roles.row), structure.codes(long.candidate)
    scores, shape = grid.frame[long.value].to_numpy(float), (rows.max() + 1, columns.max() + 1)
    if counters is None:
        values = np.full(shape, np.nan)
        values[rows, columns] = scores
        return values, None
    scores, repeats = without_codes(scores[:, None], [long.value], grid, reading)[:, 0], None
    note_averaged(grid, structure.codes(*cell), scores, long.key, counters, are_kept=keeps_runs)
    if runs := run_columns([name for name in counters if _numbers_runs(roles, long, name)], seeds):
        scores, firsts = means_by(structure.codes(*cell, *runs), scores)[0], structure.firsts(*cell, *runs)
        rows, columns = rows[firsts], columns[firsts]
        # In order of their labels, so that two tables of the same runs number them alike.
        codes = np.asarray(grid.frame.groupby(runs, dropna=False).ngroup(), np.intp)[firsts]
        repeats = Repeats(" and ".join(runs), rows, columns, codes, scores)
    elif keeps_runs:
        repeats = Repeats("sample", rows, columns, places_within(structure.codes(*cell)), scores)
    repeats = repeats and repeats.taken(np.flatnonzero(~np.isnan(scores)))
    return means_by(rows * shape[1] + columns, scores, shape[0] * shape[1])[0].reshape(shape), repeats


def _numbers_runs(roles: Roles, long: Long, name: str) -> bool:
    """A run spans the items, as a fold of each data set or a seed for each row does not."""
    count, cell = roles.structure.count, [*roles.row, long.candidate]
    return name in roles.having("seed") and count(*cell, name) >= count(*cell) + count(long.candidate, name)


def _refuse_gap(grid: Grid, long: Long, row: int, candidate: str) -> NoReturn:
    pair = f"{quoted(candidate)} and the {quoted(long.key)} of {grid.place(row)}"
    advice: Words = "Add it, " + KEEP_SHARED + "," if grid.are_items else "Add it,"
    advice += " or leave out that candidate" + grid.with_option("exclude")
    advice += OR_RANK if grid.holds_scores else ""
    problem = f"has no {quoted(long.value)} for {pair}, {quoted(grid.frame[long.key].iloc[row])}. "
    raise fault(grid.source, problem + advice, "bad_value")


def _refuse_two_spellings(structure: Structure, name: str, partner: str) -> None:
    """Labels that differ by a slip alone, and fill each other's gaps, would split one in two."""
    grid = structure.grid
    if grid.frame[name].dtype.kind != "O":
        return
    labels = pd.Index(grid.frame[name].iloc[structure.firsts(name)])
    codes, partners = structure.codes(name), structure.codes(partner)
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
