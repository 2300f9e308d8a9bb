"""A long table made wide, with a row for each date or item and a column for each candidate.

Several rows for one item and candidate are seeds, epochs or samples, or else are refused.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, fault, option
from rademacher._core.labels import Codes, bare, first_rows
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._tables.cells.checks import KEEP_SHARED, require_filled, require_finite, without_codes
from rademacher._tables.cells.text import require_numbers, whole_if_possible
from rademacher._tables.grid import Grid, find_name, require_shape
from rademacher._tables.names import SETTING_NAME
from rademacher._tables.options import Purpose, Reading
from rademacher._tables.roles.assign import Roles
from rademacher._tables.roles.labels import joint_codes, names_folds, repeat_columns
from rademacher._tables.roles.long import Long, name_the_columns


def widened(roles: Roles, long: Long, reading: Reading, purpose: Purpose) -> tuple[Grid, list[str], list[str]]:
    """The wide grid, the names of the candidates to use, and those of the columns to set aside."""
    grid, missing = roles.grid, purpose.missing
    for name in (long.key, long.candidate):
        require_filled(grid, grid.frame[name])
    require_numbers(grid, [long.value], reading)
    may_lack = missing or bool(reading.columns or reading.exclude)
    require_finite(grid, grid.frame[[long.value]].to_numpy(float), [long.value], missing=may_lack)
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
    every, firsts = list(map(str, found)), first_rows(rows)

    def candidates_among(names: Sequence[str]) -> list[str]:
        return [find_name(name, every, grid.source, "column or candidate") for name in grid.absent(names)]

    set_aside = candidates_among(aside)
    left_out = {*candidates_among(reading.exclude), *set_aside}
    names = [name for name in dict.fromkeys(candidates_among(reading.columns) or every) if name not in left_out]
    if not names:
        raise fault(grid.source, f"has no candidates left to use. It has {listed(every, 6)}", "bad_shape")
    require_shape(len(firsts), len(every), grid.source, reading.max_cells)
    beside = list(dict.fromkeys([long.key, *grid.present(aside)]))
    values = np.full((len(firsts), len(every)), np.nan)
    places, scores, counters = _one_a_pair(grid, long, reading, rows * len(every) + columns, beside + within)
    values.ravel()[places] = scores
    wide = pd.DataFrame(values, frame.index[firsts], every, copy=False)[[*names, *dict.fromkeys(set_aside)]]
    if not missing and wide.isna().any(axis=None):
        row, column = np.argwhere(wide.isna().to_numpy())[0]
        _refuse_gap(grid, long, int(firsts[row]), wide.columns[column])
    for name in beside[1:]:
        if unlike := _unlike_rows(grid, name, rows):
            problem = f"differs from {grid.place(unlike[0])}, which has the same {quoted(long.key)}"
            grid.refuse(unlike[1], name, f"{problem}. Make them agree")
    unused = [name for name in grid.names if name not in (*long, *beside, *within, *counters)]
    grid.info(
        "long_table",
        f"Read as a long table, with a row for each {quoted(long.key)}, a column for each "
        f"{quoted(long.candidate)} and the values in {quoted(long.value)}"
        f"{', leaving out ' + listed(unused, 6) if unused else ''}" + grid.see("long"),
    )
    return replace(grid, frame=pd.concat([frame[beside].iloc[firsts], wide], axis=1)), names, aside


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
        _refuse_repeat(grid, pairs, long.key, long.candidate, "Keep one row for each" + way_out)
    used = [*long, *used, *grid.present(reading.exclude)]
    counters = require_repeats(grid, pairs, long.key, long.candidate, used, way_out)
    values = without_codes(values[:, None], [long.value], grid, reading)[:, 0]
    return places, _averaged(grid, pairs, values, long.key, counters), counters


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


def require_repeats(
    grid: Grid, pairs: Codes, key: str, candidate: str | None, used: Sequence[str], way_out: Words
) -> list[str]:
    """Gives the columns that number the repeats. A mean over measures, splits or tasks would be no score."""
    if names_folds(key, grid.frame[key]):
        relabel = "Folds of different repeats test other rows, so give each repeat's folds their own labels"
        _refuse_repeat(grid, pairs, key, candidate, relabel + way_out)
    counters = repeat_columns(grid, used)
    for name in filter(SETTING_NAME.fullmatch, grid.names):  # a run's id may change with these
        if name not in (*used, *counters):
            _require_one_setting(grid, pairs, key, name)
    codes = joint_codes(grid, counters, pairs)
    sizes = np.bincount(codes)
    if sizes.max() == 1:
        return counters
    for name in grid.names:
        if name not in (*used, *counters) and grid.frame[name].nunique() <= sizes.max():
            _require_one_setting(grid, codes, key, name)
    if counters or sizes.min() == 1:
        advice = "Keep one row for each, or number the repeats in a column 'seed'" + way_out
        _refuse_repeat(grid, codes, key, candidate, advice)
    return []


def _refuse_repeat(grid: Grid, codes: Codes, key: str, candidate: str | None, advice: Words) -> None:
    """One model's own table has no column of candidates."""
    row = int(pd.Index(codes).duplicated().argmax())
    earlier = grid.place(int((codes == codes[row]).argmax()))
    name, where = (candidate, f" for the {quoted(key)} of") if candidate else (key, ", as in")
    grid.refuse(row, name, f"is {quoted(grid.frame[name].iloc[row])} again{where} {earlier}. " + advice)


def _unlike_rows(grid: Grid, name: str, codes: Codes) -> tuple[int, int] | None:
    """The first two rows that share a code and differ in this column."""
    own, firsts = pd.factorize(grid.frame[name])[0], first_rows(codes)[codes]
    later = np.flatnonzero(own != own[firsts])
    return (int(firsts[later[0]]), int(later[0])) if len(later) else None


def _require_one_setting(grid: Grid, codes: Codes, key: str, name: str) -> None:
    if unlike := _unlike_rows(grid, name, codes):
        (first, row), cells = unlike, grid.frame[name]
        problem = (
            f"is {quoted(cells.iloc[row])}, while {grid.place(first)} has {quoted(cells.iloc[first])} for the "
            f"same {quoted(key)} and candidate. "
        )
        advice: Words = "If these are different measures, keep the rows of one. "
        if grid.are_items:
            advice += "If they are benchmarks, give " + option("benchmarks", name) + ". "
        leave_out = grid.with_option("exclude", name)
        grid.refuse(
            row, name, problem + advice + "To average them, leave out the column" + leave_out, "ambiguous"
        )


def _averaged(grid: Grid, pairs: Codes, values: FloatArray, key: str, counters: list[str]) -> FloatArray:
    """The mean for each code, over the repeats that have a value."""
    (means, counts), sizes = means_by(pairs, values), np.bincount(pairs)
    how_many = f"{sizes.max():,}" if sizes.min() == sizes.max() else f"{sizes.min():,} to {sizes.max():,}"
    by = f" by {listed(counters)}" if counters else ""
    grid.info("repeats_averaged", f"Each {quoted(key)} has {how_many} repeats{by}, which were averaged.")
    if n_empty := int((sizes - counts)[counts > 0].sum()):
        message = f"The means leave out {n_empty:,} of the repeats, which have no value."
        grid.doubt("empty_repeats", message, f"{n_empty:,} of the repeats had no value")
    return means


def means_by(codes: Codes, values: FloatArray) -> tuple[FloatArray, Codes]:
    """The mean of each code's values, or NaN if it has none, and their number."""
    is_filled = ~np.isnan(values)
    counts = np.bincount(codes, is_filled).astype(np.intp)
    sums, means = np.bincount(codes, np.where(is_filled, values, 0)), np.full(len(counts), np.nan)
    np.divide(sums, counts, out=means, where=counts > 0)
    return means, counts
