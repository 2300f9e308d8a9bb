"""Exact mean of two-way thresholds with ties: the chance that a walk stays inside a corridor."""

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.vectors import kernel


@kernel
def _step(old: NDArray[np.float64], new: NDArray[np.float64], law: NDArray[np.float64]) -> None:
    """Move every column's walk by a sum of coins with this law. What leaves the rows is lost."""
    height, width = old.shape
    coins = len(law) - 1
    for to in range(height):
        target = new[to]
        target[:] = 0.0
        for heads in range(max(0, (coins - to + 1) // 2), min(coins, (height - 1 - to + coins) // 2) + 1):
            source, chance = old[to + 2 * heads - coins], law[heads]
            for column in range(width):
                target[column] += chance * source[column]


@kernel
def walk(state: NDArray[np.float64], sizes: NDArray[np.int64], laws: NDArray[np.float64]) -> None:
    """Move `state` by one step a group. `laws` holds the groups' laws end to end."""
    old, new = state.copy(), state
    if len(sizes) % 2 == 0:
        old, new = new, old  # so that the last step lands in `state`
    at = 0
    for size in sizes:
        _step(old, new, laws[at : at + size + 1])
        old, new = new, old
        at += size + 1
