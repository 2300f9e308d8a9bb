"""Several rows for one item and candidate are seeds, epochs or samples, or else are refused."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, option
from rademacher._core.labels import Codes, first_rows
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._tables.grid import Grid
from rademacher._tables.names import RUN_NAME, SEED_NAME, SETTING_NAME
from rademacher._tables.roles.labels import names_folds, repeat_columns
from rademacher._tables.roles.structure import Structure


def require_repeats(
    structure: Structure,
    row: Sequence[str],
    candidate: str | None,
    used: Sequence[str],
    way_out: Words,
    seeds: Sequence[str],
) -> list[str]:
    """Gives the columns that number the repeats. A mean over measures, splits or tasks would be no score.

    `row` is the key, and then any columns that keep the rows apart beside it.
    """
    grid, key, cell = structure.grid, row[0], [*row, *filter(None, [candidate])]
    pairs = structure.codes(*cell)
    if names_folds(key, grid.frame[key]):
        relabel = "Folds of different repeats test other rows, so give each repeat's folds their own labels"
        refuse_repeat(grid, pairs, key, candidate, relabel + way_out)
    counters = list(dict.fromkeys([*seeds, *repeat_columns(grid, used)]))
    for name in filter(SETTING_NAME.fullmatch, grid.names):  # a run's id may change with these
        if name not in (*used, *counters):
            _require_one_setting(grid, pairs, key, name)
    codes = structure.codes(*cell, *counters)
    sizes = np.bincount(codes)
    if sizes.max() == 1:
        return counters
    for name in grid.names:
        if name not in (*used, *counters) and grid.frame[name].nunique() <= sizes.max():
            _require_one_setting(grid, codes, key, name)
    if counters or sizes.min() == 1:
        advice = "Keep one row for each, or number the repeats in a column 'seed'" + way_out
        refuse_repeat(grid, codes, key, candidate, advice)
    return []


def run_columns(counters: list[str], seeds: Sequence[str]) -> list[str]:
    """Of the `counters` that span the items, those that number training runs. The user named the `seeds`."""
    if seeds:
        return [name for name in counters if name in seeds]
    return list(filter(SEED_NAME.fullmatch, counters)) or list(filter(RUN_NAME.fullmatch, counters)) or counters


def refuse_repeat(grid: Grid, codes: Codes, key: str, candidate: str | None, advice: Words) -> None:
    """One model's own table has no column of candidates."""
    row = int(pd.Index(codes).duplicated().argmax())
    earlier = grid.place(int((codes == codes[row]).argmax()))
    name, where = (candidate, f" for the {quoted(key)} of") if candidate else (key, ", as in")
    grid.refuse(row, name, f"is {quoted(grid.frame[name].iloc[row])} again{where} {earlier}. " + advice)


def unlike_rows(grid: Grid, name: str, codes: Codes) -> tuple[int, int] | None:
    """The first two rows that share a code and differ in this column."""
    own, firsts = pd.factorize(grid.frame[name])[0], first_rows(codes)[codes]
    later = np.flatnonzero(own != own[firsts])
    return (int(firsts[later[0]]), int(later[0])) if len(later) else None


def _require_one_setting(grid: Grid, codes: Codes, key: str, name: str) -> None:
    if unlike := unlike_rows(grid, name, codes):
        (first, row), cells = unlike, grid.frame[name]
        problem = (
            f"is {quoted(cells.iloc[row])}, while {grid.place(first)} has {quoted(cells.iloc[first])} for the "
            f"same {quoted(key)} and candidate. "
        )
        advice: Words = "If these are different measures, keep the rows of one. "
        if grid.are_items:
            advice += "If they are benchmarks, give " + option("benchmarks", name) + ". "
        way = "give " + option("seeds", name) if grid.are_items else "call the column 'seed'"
        grid.refuse(row, name, problem + advice + "If they are repeats, " + way, "ambiguous")


def note_averaged(
    grid: Grid, pairs: Codes, values: FloatArray, key: str, counters: list[str], *, are_kept: bool
) -> None:
    counts, sizes = means_by(pairs, values)[1], np.bincount(pairs)
    how_many = f"{sizes.max():,}" if sizes.min() == sizes.max() else f"{sizes.min():,} to {sizes.max():,}"
    by = f" by {listed(counters)}" if counters else ""
    fate = "" if are_kept else ", which were averaged"
    grid.info("repeats_averaged", f"Each {quoted(key)} has {how_many} repeats{by}{fate}.")
    if n_empty := int((sizes - counts)[counts > 0].sum()):
        message = f"The means leave out {n_empty:,} of the repeats, which have no value."
        grid.doubt("empty_repeats", message, f"{n_empty:,} of the repeats had no value")


def means_by(codes: Codes, values: FloatArray, n_codes: int = 0) -> tuple[FloatArray, Codes]:
    """The mean of each code's values, or NaN if it has none, and their number."""
    is_filled = ~np.isnan(values)
    counts = np.bincount(codes, is_filled, n_codes).astype(np.intp)
    sums, means = np.bincount(codes, np.where(is_filled, values, 0), n_codes), np.full(len(counts), np.nan)
    np.divide(sums, counts, out=means, where=counts > 0)
    return means, counts
