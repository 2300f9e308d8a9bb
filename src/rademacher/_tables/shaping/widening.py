"""A long table made wide, with a row for each date or item and a column for each candidate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from rademacher._core import FloatArray
from rademacher._core.labels import Codes, bare, matching
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._tables.cells import checks
from rademacher._tables.cells.checks import without_codes
from rademacher._tables.cells.numbers import refuse_text, whole_if_possible
from rademacher._tables.grid import Grid, find_name
from rademacher._tables.options import Purpose, Reading
from rademacher._tables.roles.assign import Roles
from rademacher._tables.roles.long import Long, name_the_columns
from rademacher._tables.roles.repeats import joint_codes, names_folds, repeat_columns
from rademacher._tables.shaping import repeated_rows
from rademacher._tables.source import fault, require_shape


def widened(roles: Roles, long: Long, reading: Reading, purpose: Purpose) -> tuple[Grid, list[str], list[str]]:
    """The wide grid, the names of the candidates to use, and those of the columns to set aside."""
    grid, missing = roles.grid, purpose.missing
    _require_cells(grid, long, reading, missing=missing or bool(reading.columns or reading.exclude))
    named = {**purpose.named, **_as_columns(grid, purpose.values)}
    aside = [name for names in named.values() for name in names]
    # Rows that differ in these stay apart, though they share a key. The mean of several runs' predictions would
    # be a better model than any of them, and the first fold of one repeat is not the first of another.
    within = grid.present(named.get("benchmarks", ()))
    if purpose.has_truth or names_folds(long.key, grid.frame[long.key]):
        within += repeat_columns(grid, [*long, *grid.present(reading.exclude)])
    frame = grid.frame
    items, keys = pd.factorize(frame[long.key])
    rows = joint_codes(grid, within, items)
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
    beside = list(dict.fromkeys([long.key, *grid.present(aside)]))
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
        f"{', leaving out ' + listed(unused, 6) if unused else ''}" + grid.see("long"),
    )
    return replace(grid, frame=pd.concat([frame[beside].iloc[first_rows], wide], axis=1)), names, aside


def array_name(option: str) -> str:
    """Of the column that an option's array becomes, if it has a value for each row of a long frame."""
    return f"the {option}"


def _as_columns(grid: Grid, values: Mapping[str, Any]) -> dict[str, list[str]]:
    named = {}
    for name, given in values.items():
        if np.asarray(given, object).shape == (len(grid.frame),):
            column = pd.Series(np.asarray(given), grid.frame.index, name=array_name(name))
            grid.frame[column.name] = grid.originals[array_name(name)] = column
            named[name] = [array_name(name)]
    return named


def _require_cells(grid: Grid, long: Long, reading: Reading, *, missing: bool) -> None:
    for name in (long.key, long.candidate):
        checks.require_filled(grid, grid.frame[name])
    if grid.frame[long.value].dtype.kind == "O":
        refuse_text(grid, long.value, reading, "delete the row")
    checks.require_finite(grid, grid.frame[[long.value]].to_numpy(float), [long.value], missing=missing)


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
    used = [*long, *used, *grid.present(reading.exclude)]
    counters = repeated_rows.require_repeats(grid, pairs, long.key, long.candidate, used, way_out)
    values = without_codes(values[:, None], [long.value], grid, reading)[:, 0]
    return places, repeated_rows.averaged(grid, pairs, values, long.key, counters), counters


def _refuse_gap(grid: Grid, long: Long, row: int, candidate: str) -> NoReturn:
    pair = f"{quoted(candidate)} and the {quoted(long.key)} of {grid.place(row)}"
    advice: Words = "Add it, " + checks.KEEP_SHARED + "," if grid.are_items else "Add it,"
    advice += " or leave out that candidate" + grid.with_option("exclude")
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
