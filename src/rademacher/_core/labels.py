"""Labels and groups in, whole-number codes out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.label_spelling import composed
from rademacher._core.messages import InputError

Codes = NDArray[np.intp]


def as_codes(column: Any, what: str, n: int | None = None) -> tuple[Codes, list[Any]]:
    """For each row the place of its value among the distinct values, and those values in order."""
    import pandas as pd

    values = np.asarray(column)
    if values.dtype.kind in "US":
        values = np.asarray(column, dtype=object)  # NumPy would spell a NaN among text as "nan"
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(
            f"The {what}s must be one column, not an array of shape {values.shape}.", code="bad_shape"
        )
    if n is not None and len(values) != n:
        raise InputError(
            f"There are {len(values):,} {what}s for {n:,} rows. Give one {what} for each row.", code="mismatch"
        )
    codes, found = pd.factorize(values, sort=True)
    if (codes < 0).any():
        raise InputError(
            f"The {what} at row {codes.argmin()} (counting from 0) is missing. Fill it in or leave out the "
            "row.",
            code="bad_value",
        )
    labels = [value.item() if isinstance(value, np.generic) else value for value in found.tolist()]
    if values.dtype.kind in "OT":  # one text in two Unicode forms is one label
        merged = pd.factorize(np.fromiter(map(composed, labels), object, len(labels)))[0]
        return merged[codes], [labels[at] for at in first_rows(merged)]
    return codes, labels


def first_rows(codes: Codes) -> Codes:
    """The first row with each code."""
    return np.unique(codes, return_index=True)[1]


def rarest_code(codes: Codes) -> int:
    """Of those that occur. The first, if several are as rare."""
    counts = np.bincount(codes)
    return int(np.where(counts > 0, counts, np.inf).argmin())


def is_monotone(codes: Codes) -> bool:
    steps = np.diff(codes)
    return bool((steps >= 0).all() or (steps <= 0).all())


def is_constant_within(values: NDArray[Any], groups: Codes) -> bool:
    return bool((values == values[first_rows(groups)][groups]).all())


def two_classes(y: Any) -> tuple[list[Any], NDArray[np.int8]]:
    """The two labels in order, and −1 or +1 for each row."""
    codes, labels = as_codes(y, "label")
    if len(labels) != 2:
        shown = ", ".join(f"{label!r:.30}" for label in labels[:5]) + (", …" if len(labels) > 5 else "")
        raise InputError(
            f"The labels must take two values and they take {len(labels):,} ({shown}). "
            "Recode them as one class against the rest.",
            code="bad_value",
        )
    return labels, (2 * codes - 1).astype(np.int8)
