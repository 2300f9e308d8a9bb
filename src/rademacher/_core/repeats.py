"""Rows that are copies of one another, in a table of any kind."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.digests import digest
from rademacher._core.messages import Note, Words, doubt


def row_hashes(X: Any) -> NDArray[np.int64]:
    """Equal for equal rows, and comparable between tables with the same columns within one process."""
    if hasattr(X, "tocsr"):
        rows = X.tocsr().sorted_indices().astype(float)
        columns = rows.indices.astype(np.int64)
        spans = map(slice, rows.indptr[:-1], rows.indptr[1:])
        return np.array([hash((columns[span].tobytes(), rows.data[span].tobytes())) for span in spans])
    if isinstance(X, list | tuple) and not isinstance(X[0], list | tuple | np.ndarray):
        return np.array([hash(row if isinstance(row, str) else digest(row)) for row in X])
    table = X if isinstance(X, list | tuple) else np.asarray(X)
    return np.array([_hash_of(np.asarray(row)) for row in table])


def _hash_of(row: NDArray[Any]) -> int:
    return hash(row.astype(float).tobytes() if row.dtype.kind in "biuf" else repr(row.tolist()))


def count_repeats(hashes: NDArray[np.int64]) -> int:
    return len(hashes) - len(np.unique(hashes))


def repeated_rows_note(repeats: int, n: int, advice: Words) -> tuple[Note, ...]:
    message = (
        f"{repeats:,} of {n:,} rows repeat another row's features. If they are copies of one subject and not "
        "chance, the rows are not independent and "
    )
    return (doubt("repeated_rows", message + advice + ".", "some rows repeat"),) if repeats else ()
