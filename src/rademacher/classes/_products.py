"""Draws times a matrix, rounded in the same way whatever else is in the batch."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

# BLAS adds up in an order that depends on the shapes, so every product has this many draws. Its kernels'
# tiles divide it, which leaves no draw to the code for the edges.
BLOCK = 192
_DEPTH = 1024  # rows at a time, so that the draws' floats stay in cache


def block_products(draws: NDArray[Any], matrix: FloatArray) -> Iterator[tuple[slice, FloatArray]]:
    """Some of the draws, and their product with the matrix."""
    n = len(matrix)
    floats = np.zeros((BLOCK, min(n, _DEPTH)))
    for first in range(0, len(draws), BLOCK):
        block = draws[first : first + BLOCK]
        total = None
        for top in range(0, n, _DEPTH):
            part = matrix[top : top + _DEPTH]
            floats[: len(block), : len(part)] = block[:, top : top + _DEPTH]
            sums = floats[:, : len(part)] @ part
            total = sums if total is None else np.add(total, sums, out=total)
        assert total is not None
        yield slice(first, first + BLOCK), total[: len(block)]


def product(draws: NDArray[Any], matrix: FloatArray) -> FloatArray:
    return np.concatenate([sums for _, sums in block_products(draws, matrix)])
