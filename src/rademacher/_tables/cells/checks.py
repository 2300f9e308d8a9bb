"""What every table must pass, from a file or from a frame. A refusal names the row and the column."""

from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import FloatArray, calendar, fault, option
from rademacher._core.messages import see
from rademacher._core.phrases import counted, listed, quoted
from rademacher._tables.grid import Column, Grid, without
from rademacher._tables.options import Reading

KEEP_SHARED = "keep only the items that every model has with " + option("shared_items", True)
OR_RANK = ". If the items are data sets, give " + option("aggregate", "rank")
# Numbers that stand for a missing value.
_CODES = (-99.99, -999.0, -999.99, -9999.0, -9999.99, -99999.0, -999999.0)
_AMONG_SMALL_VALUES = (-99.0, -99.9, 999.0, 9999.0, 99999.0, 999999.0)
KNOWN_CODES = (*_CODES, *_AMONG_SMALL_VALUES)
_APART = 10  # a code is this many times the others. Or it would pass for the worst of some losses in dollars
_LOWEST_RETURN = -105  # in percent. A loss of 100% may stand beside -99.99
_AS_FRACTION = -0.9999  # -99.99%, which may also be a real loss
# These are kept, with a note if they lie far from the column's other values.
_SUSPECTS = (*KNOWN_CODES, _AS_FRACTION, -9.0, -9.99, -66.0, -77.0, -88.0, 99.0, 99.99, 999.99)
_FAR = 3  # times the largest of the others
_OFTEN = 3


def as_floats(
    grid: Grid, names: list[str], reading: Reading, *, missing: bool, aside: bool = False
) -> NDArray[Any]:
    """With NaN for the codes that mean missing. No cell may be infinite, or absent unless `missing`."""
    values = None if grid.is_file or aside else _own_numbers(grid, names)
    if values is None:
        values = grid.frame[names].to_numpy(float, copy=True)
    require_finite(grid, values, names, missing=missing, aside=aside)
    blanked = without_codes(values, names, grid, reading)
    if not missing and blanked is not values:
        row, at = np.argwhere(np.isnan(blanked))[0]
        code = f"{values[row, at]:g}"
        advice = "Give " + option("not_na", code) + " if it is a value, or delete the row"
        grid.refuse(row, names[at], f"is {code}, a code for missing. " + advice, "ambiguous")
    return blanked


def _own_numbers(grid: Grid, names: list[str]) -> NDArray[Any] | None:
    """A frame's, uncopied and unconverted, if they are of one type. In pandas 2, to select would be to copy."""
    cells = grid.frame.copy(deep=False)
    for name in without(grid.names, names):
        del cells[name]
    return cells.to_numpy() if cells.columns.tolist() == names and len(set(cells.dtypes)) == 1 else None


def require_finite(
    grid: Grid, values: NDArray[Any], names: list[str], *, missing: bool, aside: bool = False
) -> None:
    if (is_bad := np.isinf(values) if missing else ~np.isfinite(values)).any():
        at = int(is_bad[row := int(is_bad.any(axis=1).argmax())].argmax())
        problem = "is missing. Fill it in"
        if np.isinf(cell := values[row, at]):
            problem = f"is {quoted(cell)}, not a finite number. Correct it"
        exclude = grid.with_option("exclude")
        advice = "or delete the row" if aside else "delete the row, or leave out the column" + exclude
        if grid.are_items and not aside and np.isnan(cell):
            advice = KEEP_SHARED + ", or leave out the model" + exclude + (OR_RANK if grid.holds_scores else "")
        grid.refuse(row, names[at], f"{problem}, " + advice)


def require_filled(grid: Grid, column: Column) -> None:
    if column.hasnans:
        may_read_na = grid.is_file and column.dtype.kind == "O"
        keep = ". If it reads NA and that is a label, give " + option("not_na", "NA") if may_read_na else ""
        grid.refuse(int(column.isna().argmax()), column.name, "is missing. Fill it in or delete the row" + keep)


def require_labels(grid: Grid, column: Column) -> None:
    """Each row must have a date or a label of its own."""
    require_filled(grid, column)
    if not column.is_unique:
        label = column.iloc[row := int(column.duplicated().argmax())]
        problem = f"repeats {quoted(calendar.spelt(label))} from {grid.place(int((column == label).argmax()))}"
        others = ", or leave out the column with " + option("exclude") + " if it does not label the rows. "
        others += "A long table needs a column each for item, candidate and value: give " + option("long")
        grid.refuse(row, column.name, f"{problem}. Delete one row" + (others if grid.is_file else ""))


def oldest_first(grid: Grid, frame: pd.DataFrame, *, sort: bool) -> tuple[pd.DataFrame, NDArray[np.intp]]:
    """With each row's old place. Rows that run newest first are turned round, and if `sort` any are sorted."""
    dates = frame.index
    is_disordered = calendar.is_dated(dates) and not (dates.is_monotonic_increasing or dates.hasnans)
    if not (is_disordered and (sort or dates.is_monotonic_decreasing)):
        return frame, np.arange(len(frame))
    how = "ran newest first" if dates.is_monotonic_decreasing else "were not in order of date"
    grid.info("sorted_by_date", f"The rows {how}, and now run oldest first.")
    rows = dates.argsort(kind="stable")
    return frame.iloc[rows], rows


def without_codes(values: NDArray[Any], names: list[str], grid: Grid, reading: Reading) -> NDArray[Any]:
    """`values` itself if it holds no code, or else a copy with NaN for them. Each choice leaves a note."""
    given, kept = numbers_among(reading.na), numbers_among(reading.not_na)
    usual = _single(np.array(_SUSPECTS))
    lowest, highest = _single(np.fmin.reduce(values)), _single(np.fmax.reduce(values))
    is_suspect = (lowest <= -99) | (highest >= 999) | np.isin([lowest, highest], usual).any(axis=0)
    blanked, counts, doubted = values, Counter[float](), defaultdict[float, list[str]](list)
    for at in range(len(names)) if given else np.flatnonzero(is_suspect).tolist():
        single = _single(column := values[:, at].astype(float))
        found = {code: cells for code in _SUSPECTS if (cells := single == np.float32(code)).any()}
        found |= {code: cells for code in given if code not in found and (cells := column == code).any()}
        others = column[~np.logical_or.reduce([np.isnan(column), *found.values()])]
        for code, cells in found.items():
            is_code = code in given or _is_code(code, cells.sum() >= _OFTEN, others)
            if is_code and (code in given or code not in kept):
                blanked = values.astype(float) if blanked is values else blanked
                blanked[cells, at] = np.nan
                counts[code] += int(cells.sum())
            elif is_code:
                grid.info("kept_code", f"{code:g} was kept as a number, as " + option("not_na") + " asks.")
            elif code not in kept and _is_doubtful(code, cells.sum() >= _OFTEN, others):
                doubted[code].append(names[at])
    for code, count in counts.items():
        undo = "." if code in given else see("not_na", f"{code:g}")
        grid.doubt(
            "missing_code",
            f"Read {code:g} as missing in {counted(count, 'cell')}" + undo,
            f"{code:g} was read as missing" * (code not in given),
        )
    for code, where in doubted.items():
        as_gap = "give " + option("na", f"{code:g}") if grid.is_file else "replace it with NaN"
        is_outlier = np.count_nonzero(values == code) == 1 and (values % 1 > 0).any()  # as real scores may have
        if grid.holds_scores and not is_outlier:  # one such cell can decide a mean
            problem = f"has {code:g} in {listed(where, 6)}, far from the other values. If it means missing, "
            advice = as_gap + ", and " + KEEP_SHARED + ". If not, give " + option("not_na", f"{code:g}")
            raise fault(grid.source, problem + advice, "ambiguous")
        message = f"{code:g} in {listed(where, 6)} was kept as a number. If it means missing, "
        grid.doubt("possible_missing_code", message + as_gap + ".", f"{code:g} may mean missing")
    return blanked


def _single(values: NDArray[Any]) -> NDArray[np.float32]:
    """The file may have held -99.99 in single precision, or divided it by 100."""
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _is_code(code: float, recurs: bool, others: FloatArray) -> bool:
    if code == _AS_FRACTION:
        return bool(recurs and len(others) and others.min() > 0.95 * code)
    if code in _CODES:
        return bool((others > min(code / _APART, _LOWEST_RETURN)).all())
    return bool(code in _AMONG_SMALL_VALUES and len(others) and _APART * np.abs(others).max() < abs(code))


def _is_doubtful(code: float, recurs: bool, others: FloatArray) -> bool:
    is_far = len(others) >= _OFTEN and _FAR * np.abs(others).max() < abs(code)
    return bool(is_far or (code in _CODES and (recurs or (others > code).all())))


def numbers_among(words: tuple[str, ...]) -> list[float]:
    numbers = []
    for word in words:
        with suppress(ValueError):
            numbers.append(float(word.replace(",", ".")))
    return numbers
