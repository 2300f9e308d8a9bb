"""A long table made wide, with a row for each date or item and a column for each candidate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, option
from rademacher._core.label_spelling import bare, matching
from rademacher._core.messages import Words, see
from rademacher._core.phrases import listed, quoted
from rademacher._tables.cells import checks
from rademacher._tables.cells.checks import without_codes
from rademacher._tables.cells.numbers import whole_if_possible
from rademacher._tables.columns import present
from rademacher._tables.grid import Grid, find_name
from rademacher._tables.options import Reading
from rademacher._tables.roles.long import Long, name_the_columns
from rademacher._tables.shaping import repeated_rows
from rademacher._tables.shaping.repeated_rows import Codes
from rademacher._tables.source import fault, require_shape


def widened(
    grid: Grid, long: Long, reading: Reading, aside: list[str], within: list[str], *, missing: bool
) -> tuple[Grid, list[str]]:
    """The key, the columns set aside and the candidates, and the names of the candidates to use.

    Rows that differ in a column of `within` stay apart, though they share a key.
    """
    frame = grid.frame
    items, keys = pd.factorize(frame[long.key])
    rows = repeated_rows.joint_codes(grid, items, within)
    columns, found = pd.factorize(whole_if_possible(frame[long.candidate]))
    _refuse_two_spellings(grid, long.candidate, columns, found, items)
    _refuse_two_spellings(grid, long.key, items, keys, columns)
    every, first_rows = list(map(str, found)), np.unique(rows, return_index=True)[1]

    def candidates_among(names: Sequence[str]) -> list[str]:
        others = [name for name in names if not matching(name, grid.names)]
        return [find_name(name, every, grid.source, "column or candidate") for name in others]

    set_aside = candidates_among(aside)
    left_out = {*candidates_among(reading.exclude), *set_aside}
    names = [name for name in dict.fromkeys(candidates_among(reading.columns) or every) if name not in left_out]
    if not names:
        raise fault(grid.source, f"has no candidates left to use. It has {listed(every, 6)}", "bad_shape")
    require_shape(len(first_rows), len(every), grid.source, reading.max_cells)
    beside = list(dict.fromkeys([long.key, *present(grid, aside)]))
    values = np.full((len(first_rows), len(every)), np.nan)
    places, scores, counters = _one_a_pair(grid, long, reading, rows * len(every) + columns, beside + within)
    values.ravel()[places] = scores
    wide = pd.DataFrame(values, frame.index[first_rows], every, copy=False)[[*names, *dict.fromkeys(set_aside)]]
    if not missing and wide.isna().any(axis=None):
        row, column = np.argwhere(wide.isna().to_numpy())[0]
        _refuse_gap(grid, long, int(first_rows[row]), wide.columns[column])
    for name in beside[1:]:
        _require_one_value(grid, name, long.key, first_rows[rows])
    unused = [name for name in grid.names if name not in (*long, *beside, *within, *counters)]
    grid.info(
        "long_table",
        f"Read as a long table, with a row for each {quoted(long.key)}, a column for each "
        f"{quoted(long.candidate)} and the values in {quoted(long.value)}"
        f"{', leaving out ' + listed(unused, 6) if unused else ''}" + (see("long") if grid.is_file else "."),
    )
    return replace(grid, frame=pd.concat([frame[beside].iloc[first_rows], wide], axis=1)), names


def _one_a_pair(
    grid: Grid, long: Long, reading: Reading, places: Codes, used: list[str]
) -> tuple[Codes, FloatArray, list[str]]:
    """Each place in the wide table, its value, and the columns that numbered its repeats."""
    values = grid.frame[long.value].to_numpy(float)
    if pd.Index(places).is_unique:
        return places, values, []
    pairs, places = pd.factorize(places)
    way_out = ". If the columns are mistaken, " + name_the_columns(grid)
    # The mean of several runs' returns would be a portfolio, with a better Sharpe ratio than any of them.
    if grid.frame[long.key].dtype.kind == "M" and not grid.are_items:
        repeated_rows.refuse_repeat(grid, pairs, long.key, long.candidate, "Keep one row for each" + way_out)
    used = [*long, *used, *present(grid, reading.exclude)]
    counters = repeated_rows.require_repeats(grid, pairs, long.key, long.candidate, used, way_out)
    values = without_codes(values[:, None], [long.value], grid, reading)[:, 0]
    return places, repeated_rows.averaged(grid, pairs, values, long.key, counters), counters


def _refuse_gap(grid: Grid, long: Long, row: int, candidate: str) -> NoReturn:
    pair = f"{quoted(candidate)} and the {quoted(long.key)} of {grid.place(row)}"
    advice: Words = "Add it, " + checks.KEEP_SHARED + "," if grid.are_items else "Add it,"
    advice += " or leave out that candidate" + (" with " + option("exclude") if grid.is_file else "")
    problem = f"has no {quoted(long.value)} for {pair}, {quoted(grid.frame[long.key].iloc[row])}. "
    raise fault(grid.source, problem + advice, "bad_value")


def _require_one_value(grid: Grid, name: str, key: str, first_rows: Codes) -> None:
    codes = pd.factorize(grid.frame[name])[0]
    if (differs := codes != codes[first_rows]).any():
        row = int(differs.argmax())
        problem = f"differs from {grid.place(first_rows[row])}, which has the same {quoted(key)}"
        grid.refuse(row, name, f"{problem}. Make them agree")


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
