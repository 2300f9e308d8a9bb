"""What every table must pass, from a file or from a frame. A refusal names the row and the column."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import calendar, option
from rademacher._core.phrases import quoted
from rademacher._tables.codes import without_codes
from rademacher._tables.grid import Column, Grid
from rademacher._tables.options import Reading

KEEP_SHARED = "keep only the items that every model has with " + option("shared_items", True)


def checked_numbers(
    grid: Grid, values: NDArray[Any], names: list[str], reading: Reading, *, missing: bool, aside: bool = False
) -> NDArray[Any]:
    """With NaN for the codes that mean missing. No cell may be infinite, or absent unless `missing`."""
    require_finite(grid, values, names, missing=missing, aside=aside)
    blanked = without_codes(values, names, grid, reading)
    if not missing and blanked is not values:
        row, at = np.argwhere(np.isnan(blanked))[0]
        code = f"{values[row, at]:g}"
        advice = "Give " + option("not_na", code) + " if it is a value, or delete the row"
        grid.refuse(row, names[at], f"is {code}, a code for missing. " + advice, "ambiguous")
    return blanked


def require_finite(
    grid: Grid, values: NDArray[Any], names: list[str], *, missing: bool, aside: bool = False
) -> None:
    if (is_bad := np.isinf(values) if missing else ~np.isfinite(values)).any():
        at = int(is_bad[row := int(is_bad.any(axis=1).argmax())].argmax())
        problem = "is missing. Fill it in"
        if np.isinf(cell := values[row, at]):
            problem = f"is {quoted(cell)}, not a finite number. Correct it"
        exclude = " with " + option("exclude") if grid.is_file else ""
        advice = "or delete the row" if aside else "delete the row, or leave out the column" + exclude
        if grid.are_items and not aside and np.isnan(cell):
            advice = KEEP_SHARED + ", or leave out the model" + exclude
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
    is_disordered = calendar.is_dated(dates) and not dates.is_monotonic_increasing
    if not (is_disordered and (sort or dates.is_monotonic_decreasing)):
        return frame, np.arange(len(frame))
    how = "ran newest first" if dates.is_monotonic_decreasing else "were not in order of date"
    grid.info("sorted_by_date", f"The rows {how}, and now run oldest first.")
    rows = dates.argsort(kind="stable")
    return frame.iloc[rows], rows
