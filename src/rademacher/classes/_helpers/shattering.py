"""The VC dimension of a small binary class on its sample."""

import math
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from rademacher._core.bits import pack_across
from rademacher._core.contracts import SMALL_JOB


def vc_dimension(labels: NDArray[np.bool_]) -> int | None:
    """The most rows that the distinct columns label in every way, or None if the search could be long."""
    # A shattered set holds no constant row, and no two rows that are equal or opposite.
    labels = labels ^ labels[:, :1]
    keys = (words.tobytes() for words in pack_across(labels))
    labels = labels[[row for key, row in dict(zip(keys, range(len(labels)), strict=True)).items() if any(key)]]
    n, width = labels.shape
    most = min(n, width.bit_length() - 1)
    if width * sum(math.comb(n, size) for size in range(most + 1)) > SMALL_JOB:
        return None
    return next((size for size in range(most) if not _shatters_some(labels, size + 1)), most)


def _shatters_some(labels: NDArray[np.bool_], size: int) -> bool:
    subsets = combinations(range(len(labels)), size)
    while batch := list(islice(subsets, 1 + 2**16 // labels.shape[1])):
        codes = np.zeros((len(batch), labels.shape[1]), np.intp)
        for rows in np.array(batch).T:
            codes += codes + labels[rows]
        seen = np.zeros((len(batch), 1 << size), np.bool_)
        np.put_along_axis(seen, codes, True, axis=1)
        if seen.all(axis=1).any():
            return True
    return False
