"""Draws times a matrix, rounded in the same way whatever else is in the batch."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.learners import one_thread

# BLAS adds up in an order that depends on the shapes, so every product has this many draws. Its kernels'
# tiles divide it, which leaves no draw to the code for the edges. Its threads would cut the block at other
# places, so there is only one.
BLOCK = 192
_STRIP = 256
_DEPTH = 8192  # rows at a time, which bounds the memory that the draws take as floats


def block_products(draws: NDArray[Any], matrix: FloatArray) -> Iterator[FloatArray]:
    """The product, some draws at a time."""
    n = len(matrix)
    floats = np.zeros((BLOCK, min(n, _DEPTH)))
    for first in range(0, len(draws), BLOCK):
        block = draws[first : first + BLOCK]
        total = None
        for top in range(0, n, _DEPTH):
            part = matrix[top : top + _DEPTH]
            floats[: len(block), : len(part)] = block[:, top : top + _DEPTH]
            with one_thread():
                sums = floats[:, : len(part)] @ part
            total = sums if total is None else np.add(total, sums, out=total)
        assert total is not None
        yield total[: len(block)]


def quadratic_forms(draws: NDArray[Any], symmetric: FloatArray) -> FloatArray:
    """σᵀKσ for each draw σ, from the blocks of K on and below its diagonal."""
    n, forms = len(symmetric), np.empty(len(draws))
    floats = np.zeros((BLOCK, n))
    for first in range(0, len(draws), BLOCK):
        block, total = draws[first : first + BLOCK], np.zeros(BLOCK)
        floats[: len(block)] = block
        for top in range(0, n, _STRIP):
            strip = slice(top, top + _STRIP)
            with one_thread():
                sums = floats[:, strip] @ symmetric[strip, strip]
                if top:
                    sums += 2 * (floats[:, :top] @ symmetric[strip, :top].T)
            total += (sums * floats[:, strip]).sum(axis=1)
        forms[first : first + BLOCK] = total[: len(block)]
    return forms


def product(draws: NDArray[Any], matrix: FloatArray) -> FloatArray:
    return np.concatenate(list(block_products(draws, matrix)))
