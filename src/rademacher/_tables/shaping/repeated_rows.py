"""Several rows for one item and candidate are seeds, epochs or samples, or else are refused."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import FloatArray, option
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Table
from rademacher._tables.grid import Grid
from rademacher._tables.names import REPEAT_NAME
from rademacher._tables.roles.repeats import names_folds
from rademacher._tables.source import fault

Codes = NDArray[np.intp]
_COUNTER_NAME = re.compile(
    rf"(?i)(random[ _])?({REPEAT_NAME.pattern})([ _]?number)?|random[ _]state"
    r"|(completion|generation|response)[ _]?(id|idx|index)"
)
_SETTING_NAME = re.compile(
    r"(?i)(metric|measure|scorer|filter|split|benchmark|task|dataset|subset|suite)[ _]?(name|id)?"
)


def counts_repeats(name: str) -> bool:
    return bool(_COUNTER_NAME.fullmatch(name))


def repeat_columns(grid: Grid, used: Sequence[str]) -> list[str]:
    others = [name for name in grid.names if name not in used]
    return [name for name in others if counts_repeats(name) or names_folds(name, grid.frame[name])]


def joint_codes(grid: Grid, codes: Codes, names: Sequence[str]) -> Codes:
    """One code for each mix of `codes` and these columns, in the order met."""
    for name in names:
        own, labels = pd.factorize(grid.frame[name], use_na_sentinel=False)
        codes = pd.factorize(codes * len(labels) + own)[0]
    return codes


def require_repeats(
    grid: Grid, pairs: Codes, key: str, candidate: str | None, used: Sequence[str], way_out: Words
) -> list[str]:
    """Gives the columns that number the repeats. A mean over measures, splits or tasks would be no score."""
    if names_folds(key, grid.frame[key]):
        relabel = "Folds of different repeats test other rows, so give each repeat's folds their own labels"
        refuse_repeat(grid, pairs, key, candidate, relabel + way_out)
    counters = repeat_columns(grid, used)
    for name in filter(_SETTING_NAME.fullmatch, grid.names):  # a run's id may change with these
        if name not in (*used, *counters):
            _require_one_setting(grid, pairs, key, name)
    codes = joint_codes(grid, pairs, counters)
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


def refuse_repeat(grid: Grid, codes: Codes, key: str, candidate: str | None, advice: Words) -> None:
    """One model's own table has no column of candidates."""
    row = int(pd.Index(codes).duplicated().argmax())
    earlier = grid.place(int((codes == codes[row]).argmax()))
    name, where = (candidate, f" for the {quoted(key)} of") if candidate else (key, ", as in")
    grid.refuse(row, name, f"is {quoted(grid.frame[name].iloc[row])} again{where} {earlier}. " + advice)


def _require_one_setting(grid: Grid, codes: Codes, key: str, name: str) -> None:
    own = pd.factorize(grid.frame[name])[0]
    first_rows = np.unique(codes, return_index=True)[1]
    if (differs := own != own[first_rows][codes]).any():
        row = int(differs.argmax())
        first, cells = int(first_rows[codes[row]]), grid.frame[name]
        problem = (
            f"is {quoted(cells.iloc[row])}, while {grid.place(first)} has {quoted(cells.iloc[first])} for the "
            f"same {quoted(key)} and candidate. "
        )
        advice: Words = "If these are different measures, keep the rows of one. "
        if grid.are_items:
            advice += "If they are benchmarks, give " + option("benchmarks", name) + ". "
        leave_out = " with " + option("exclude", name) if grid.is_file else ""
        grid.refuse(
            row, name, problem + advice + "To average them, leave out the column" + leave_out, "ambiguous"
        )


def averaged(grid: Grid, pairs: Codes, values: FloatArray, key: str, counters: list[str]) -> FloatArray:
    """The mean for each code, over the repeats that have a value."""
    (means, counts), sizes = means_by(pairs, values), np.bincount(pairs)
    how_many = f"{sizes.max():,}" if sizes.min() == sizes.max() else f"{sizes.min():,} to {sizes.max():,}"
    by = f" by {listed(counters)}" if counters else ""
    grid.info("repeats_averaged", f"Each {quoted(key)} has {how_many} repeats{by}, which were averaged.")
    if n_empty := int((sizes - counts)[counts > 0].sum()):
        message = f"The means leave out {n_empty:,} of the repeats, which have no value."
        grid.doubt("empty_repeats", message, f"{n_empty:,} of the repeats had no value")
    return means


def refuse_averaged(table: Table, what: str) -> None:
    """Only scores can be averaged, and a frame may have been read before its use was known."""
    if any(note.code == "repeats_averaged" for note in table.notes):
        problem = f"holds means over repeats. Averaged {what} are better than those of any one run"
        raise fault(table.source, f"{problem}. Keep one repeat, or make each a candidate", "unsupported")


def means_by(codes: Codes, values: FloatArray) -> tuple[FloatArray, Codes]:
    """The mean of each code's values, or NaN if it has none, and their number."""
    is_filled = ~np.isnan(values)
    counts = np.bincount(codes, is_filled).astype(np.intp)
    sums, means = np.bincount(codes, np.where(is_filled, values, 0)), np.full(len(counts), np.nan)
    np.divide(sums, counts, out=means, where=counts > 0)
    return means, counts
