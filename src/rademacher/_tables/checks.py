"""Refusals of cells that are missing, infinite or repeated, by line and column."""

import numpy as np

from rademacher._core import FloatArray
from rademacher._tables.grid import Grid
from rademacher._tables.infer.long import LONG_FLAG
from rademacher._tables.phrases import quoted


def require_finite(
    values: FloatArray, names: list[str], grid: Grid, *, missing: bool, aside: bool = False
) -> int:
    """Gives the number of missing cells, which are allowed only if `missing`."""
    if (is_finite := np.isfinite(values)).all():
        return 0
    if (is_bad := np.isinf(values) if missing else ~is_finite).any():
        row = int(is_bad.any(axis=1).argmax())
        name = names[int(is_bad[row].argmax())]
        advice = "or delete the row" if aside else "delete the row, or leave out the column with --exclude"
        if np.isinf(cell := grid.frame[name].iloc[row]):
            grid.refuse(row, name, f"is {quoted(cell)}, not a finite number. Correct it, {advice}")
        if np.isnan(cell):
            grid.refuse(row, name, f"is missing. Fill it in, {advice}")
        grid.refuse(
            row, name, f"is {cell:g}, a code for missing. Give --not-na {cell:g} if it is a value, {advice}"
        )
    return int(is_finite.size - is_finite.sum())


def require_filled(grid: Grid, name: str) -> None:
    if (is_missing := grid.frame[name].isna().to_numpy()).any():
        advice = "Fill it in or delete the row"
        if grid.frame[name].dtype.kind == "O":
            advice += ". If it reads NA and that is a label, give --not-na NA"
        grid.refuse(int(is_missing.argmax()), name, f"is missing. {advice}")


def require_distinct(grid: Grid, name: str) -> None:
    column = grid.frame[name]
    if (repeats := column.duplicated().to_numpy()).any():
        row = int(repeats.argmax())
        earlier = grid.place(int((column == column.iloc[row]).to_numpy().argmax()))
        grid.refuse(
            row,
            name,
            f"repeats {quoted(str(column.iloc[row]).removesuffix(' 00:00:00'))} from {earlier}. Delete one "
            f"row, or --exclude the column if it does not label them. A long table needs a column each "
            f"for item, candidate and value: give {LONG_FLAG}",
        )
