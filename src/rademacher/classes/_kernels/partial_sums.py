"""Sampled sup of a real class. Six rows have 64 signed sums, so one look-up replaces six products.

Each draw is added up in one fixed order, so unlike a BLAS product it does not vary with the batch.
"""

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.vectors import add, aligned, kernel, load, maximum, splat, store, subtract

TILE = 8
_ROWS = 6
_TABLES = 8  # 32 kB together, to stay in the first-level cache
_BLOCK = _ROWS * _TABLES
_TABLE_SIZE = TILE << _ROWS


@kernel
def raise_to_best(
    most: NDArray[np.float64], matrix: NDArray[np.float64], packed_signs: NDArray[np.uint8]
) -> None:
    """`most` is (draw, TILE): the largest signed sum in each lane.

    If `matrix` has under TILE columns, the lanes past them hold rubbish and TILE cells past its end are read.
    """
    n_draws, n_columns = len(packed_signs), matrix.shape[1]
    entries = _table_entries(packed_signs, len(matrix))
    tables = aligned(np.empty(_TABLES * _TABLE_SIZE + 8), _TABLES * _TABLE_SIZE)
    sums = aligned(np.empty(n_draws * TILE + 8), n_draws * TILE)
    best = most.reshape(-1)
    for column in range(0, n_columns, TILE):
        sums[:] = 0.0
        for block in range(len(entries)):
            _fill_tables(tables, matrix, block * _BLOCK, max(0, min(column, n_columns - TILE)))
            chosen = entries[block].view(np.int64)  # loads are the bottleneck, so one fetches four entries
            for draw in range(n_draws):
                total = load(sums, draw * TILE, TILE)
                for four in range(_TABLES // 4):
                    places = chosen[np.uint64(draw * (_TABLES // 4) + four)]
                    for table in range(4):
                        total = add(total, load(tables, (places >> 16 * table) & 0xFFFF, TILE))
                store(sums, draw * TILE, total)
        for at in range(0, n_draws * TILE, TILE):
            store(best, at, maximum(load(best, at, TILE), load(sums, at, TILE)))


@kernel
def _table_entries(packed_signs: NDArray[np.uint8], n: int) -> NDArray[np.uint16]:
    n_draws, n_bytes = packed_signs.shape
    entries = np.empty((-(-n // _BLOCK), n_draws * _TABLES), np.uint16)
    for draw in range(n_draws):
        for block in range(len(entries)):
            first_byte = block * _BLOCK // 8
            bits = np.int64(0)
            for byte in range(min(_BLOCK // 8, n_bytes - first_byte)):
                bits |= np.int64(packed_signs[draw, first_byte + byte]) << (8 * byte)
            for table in range(_TABLES):
                pattern = (bits >> (_ROWS * table)) & ((1 << _ROWS) - 1)
                entries[block, draw * _TABLES + table] = table * _TABLE_SIZE + pattern * TILE
    return entries


@kernel
def _fill_tables(tables: NDArray[np.float64], matrix: NDArray[np.float64], row: int, column: int) -> None:
    n, n_columns = matrix.shape
    cells = matrix.reshape(-1)
    zeros = splat(0.0, TILE)
    for base in range(0, _TABLES * _TABLE_SIZE, _TABLE_SIZE):
        store(tables, base, zeros)
        for bit in range(_ROWS):
            values = load(cells, row * n_columns + column, TILE) if row < n else zeros
            for at in range(base, base + (TILE << bit), TILE):
                so_far = load(tables, at, TILE)
                store(tables, at + (TILE << bit), add(so_far, values))
                store(tables, at, subtract(so_far, values))
            row += 1
