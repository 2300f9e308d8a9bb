"""A first pass over the returns: each strategy's moments and serial dependence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._inference import dependence
from rademacher._questions.audit.own_returns import is_spaced
from rademacher._questions.audit.returns import Returns


@dataclass(frozen=True, eq=False)
class Summary:
    """One entry a strategy, in per-period units."""

    n: NDArray[np.intp]
    mean: FloatArray
    deviation: FloatArray
    sharpe: FloatArray  # NaN for a constant
    betas: FloatArray  # one column a factor
    n_active: NDArray[np.intp]  # periods with an excess return other than zero
    win_rate: FloatArray  # the share of those that gain
    dependence: dependence.Dependence
    spaced: NDArray[np.bool_]  # most of its returns are more than a row apart
    persistent: NDArray[np.bool_]


def summarised(returns: Returns) -> Summary:
    correlations, parts = dependence.Correlations(), []
    for tile in returns.tiles():
        spaced = np.zeros(len(tile.n), np.bool_) if tile.present is None else is_spaced(tile.present)
        persistence = np.where(spaced, 0, dependence.persistence(tile.z, tile.n))
        # What may be set aside must not lengthen the others' blocks.
        correlations.add(tile.z, tile.n, ~spaced & (persistence <= dependence.SUSPECT))
        gains = tile.active & (tile.z > -(tile.mean / np.where(tile.deviation > 0, tile.deviation, 1))[:, None])
        counts = np.count_nonzero(tile.active, axis=1), np.count_nonzero(gains, axis=1)
        parts.append((tile.n, tile.mean, tile.deviation, tile.betas, *counts, spaced, persistence))
    columns = map(np.concatenate, zip(*parts, strict=True))
    n, mean, deviation, betas, n_active, n_gains, spaced, persistence = columns
    sharpe = mean / np.where(deviation > 0, deviation, np.nan)
    found, persistent = correlations.dependence(), dependence.too_persistent(persistence)
    win_rate = n_gains / np.maximum(n_active, 1)
    return Summary(n, mean, deviation, sharpe, betas, n_active, win_rate, found, spaced, persistent)
