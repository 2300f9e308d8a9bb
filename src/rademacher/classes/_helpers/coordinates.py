"""Features whose sizes matter, and not only their order."""

import math

import numpy as np

from rademacher._core import FloatArray, InputError, options
from rademacher._core.arrays import Matrix

_LARGEST, _SMALLEST = 1e50, 1e-50  # two such factors can still be squared


def as_floats(matrix: Matrix) -> FloatArray:
    """A copy, so that the caller may go on to change theirs."""
    values = np.array(matrix.values, dtype=np.float64, order="C")
    size = max(-float(values.min()), float(values.max()))
    if not math.isfinite(size):
        matrix.require_finite()
    if matrix.values.dtype.kind in "iu" and size >= 2**53:
        raise InputError(
            f"{matrix.what} has integers too large for floating point to tell apart (2^53 or more). Subtract "
            "a fixed number from them.",
            code="bad_value",
        )
    require_moderate(size, f"The largest value in {matrix.what}")
    return values


def require_moderate(size: float, what: str) -> None:
    """Squares that overflow, or underflow to zero, would give a false limit."""
    if size > _LARGEST or 0 < size < _SMALLEST:
        raise InputError(
            f"{what} is {size:.3g} in size, outside {_SMALLEST:g} to {_LARGEST:g}. Rescale it.",
            code="bad_value",
        )


def checked_size(name: str, value: object) -> float:
    """A radius or a Lipschitz constant."""
    size = options.number(name, value, 0)
    require_moderate(size, name)
    return size
