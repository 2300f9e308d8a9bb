"""The probability of backtest overfitting, by combinatorially symmetric cross-validation."""

import math
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._questions.audit.returns import Returns, Tile

_MOST_SLICES = 16
_TILE_CELLS = 1 << 16
_NO_SPREAD = 1e-8


def overfitting(returns: Returns, tested: NDArray[np.bool_]) -> tuple[float, int]:
    """Bailey, Borwein, López de Prado and Zhu's probability, and the number of splits it is counted over.

    The history is cut into slices. For each way to take half of them, the best Sharpe ratio on that half is
    ranked on the other. A winner at the median counts as half overfitted.
    """
    n_slices = min(_MOST_SLICES, returns.n // 4 * 2)
    edges = np.arange(n_slices + 1) * returns.n // n_slices
    moments = np.concatenate([_slice_moments(tile, tested[tile.at], edges) for tile in returns.tiles()], 2)
    # Each split that holds slice 0 is paired with its mirror image.
    splits = [(0, *others) for others in combinations(range(1, n_slices), n_slices // 2 - 1)]
    halves = np.zeros((len(splits), n_slices))
    np.put_along_axis(halves, np.array(splits), 1, axis=1)
    step, below, n_splits = max(1, _TILE_CELLS // moments.shape[2]), 0.0, 0
    whole = moments.sum(axis=1, keepdims=True)
    for top in range(0, len(halves), step):
        part = halves[top : top + step] @ moments
        one, other = _sharpe(part), _sharpe(whole - part)
        absent = np.isnan(one + other)
        ranked = (~absent).sum(axis=1) > 1
        one[absent] = other[absent] = np.nan
        for chosen_on, judged_on in ((one[ranked], other[ranked]), (other[ranked], one[ranked])):
            winner = np.take_along_axis(judged_on, np.nanargmax(chosen_on, axis=1)[:, None], axis=1)
            lead = (judged_on < winner).sum(axis=1) - (judged_on > winner).sum(axis=1)
            below += float(((1 - np.sign(lead)) / 2).sum())
            n_splits += len(lead)
    return (below / n_splits if n_splits else math.nan), n_splits


def _slice_moments(tile: Tile, kept: NDArray[np.bool_], edges: NDArray[np.intp]) -> FloatArray:
    present = np.ones_like(tile.z[kept]) if tile.present is None else tile.present[kept].astype(float)
    values = tile.z[kept] + (tile.mean[kept] / tile.deviation[kept])[:, None] * present
    cells, cuts = np.stack([present, values, values**2]), (edges - tile.window.start).clip(0)
    return np.stack([cells[..., start:stop].sum(axis=2) for start, stop in pairwise(cuts)], axis=1)


def _sharpe(moments: FloatArray) -> FloatArray:
    """NaN where a strategy has too few periods in the half, and 0 where it stood still."""
    n, total, squares = moments
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = total / n
        variance = (squares - mean * total) / (n - 1)
        return np.where(n < 2, np.nan, np.where(variance > _NO_SPREAD, mean / np.sqrt(variance), 0))
