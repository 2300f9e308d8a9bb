"""Exact mean of a ±1 class: a distance transform of the cube of sign patterns.

A pattern's bits are split three ways. The lowest 6 pick a vector lane, the next `table_bits` pick a row of
a table that stays in cache, and the rest (the slice) are fixed while that table is solved.
"""

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.vectors import (
    add,
    aligned,
    differing_bits,
    kernel,
    load,
    minimum,
    splat,
    store,
)

_LANES = 64
_FAR = 100  # above any distance, and one more still fits a signed byte


@kernel
def total_distance(codes: NDArray[np.int64], table_bits: int, first_slice: int, stop_slice: int) -> int:
    """Sum, over every pattern in the slices, of the Hamming distance to the nearest of `codes`."""
    size = _LANES << table_bits
    table = aligned(np.full(size + 64, _FAR, np.int8), size)
    between_lanes = aligned(np.empty(_LANES * _LANES + 64, np.int8), _LANES * _LANES)
    for pair in range(_LANES * _LANES):
        between_lanes[pair] = differing_bits(pair // _LANES, pair % _LANES)

    total = 0
    for fixed in range(first_slice, stop_slice):
        for code in codes:
            row = code & (size - _LANES)
            to_slice = splat(np.int8(differing_bits(code >> (6 + table_bits), fixed)), _LANES)
            seeded = add(load(between_lanes, (code & (_LANES - 1)) * _LANES, _LANES), to_slice)
            store(table, row, minimum(seeded, load(table, row, _LANES)))
        stride = _LANES
        while stride * 4 <= size:
            _relax_two_bits(table, stride)
            stride *= 4
        if stride < size:
            # An odd bit is left. Relaxing its neighbour again changes nothing.
            _relax_two_bits(table, stride // 2)
        total += _sum_and_clear(table)
    return total


@kernel
def _relax_two_bits(table: NDArray[np.int8], stride: int) -> None:
    one = splat(np.int8(1), _LANES)
    for quarter in range(0, len(table) // 4, _LANES):
        at = 4 * quarter - 3 * (quarter & (stride - 1))
        a, b = load(table, at, _LANES), load(table, at + stride, _LANES)
        c, d = load(table, at + 2 * stride, _LANES), load(table, at + 3 * stride, _LANES)
        a, b = minimum(a, add(b, one)), minimum(b, add(a, one))
        c, d = minimum(c, add(d, one)), minimum(d, add(c, one))
        store(table, at, minimum(a, add(c, one)))
        store(table, at + stride, minimum(b, add(d, one)))
        store(table, at + 2 * stride, minimum(c, add(a, one)))
        store(table, at + 3 * stride, minimum(d, add(b, one)))


@kernel
def _sum_and_clear(table: NDArray[np.int8]) -> int:
    words = table.view(np.int64)
    total = 0
    for start in range(0, len(words), 32):
        # Eight bytes a word add up in four 16-bit fields: at most 64 distances of at most 64 in each.
        fields = 0
        for word in words[start : start + 32]:
            fields += (word + (word >> 8)) & 0x00FF00FF00FF00FF
        total += (fields * 0x0001000100010001) >> 48
    table[:] = _FAR
    return total
