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
        parts.append((tile.n, tile.mean, tile.deviation, tile.betas, spaced, persistence))
    n, mean, deviation, betas, spaced, persistence = map(np.concatenate, zip(*parts, strict=True))
    sharpe = mean / np.where(deviation > 0, deviation, np.nan)
    found = correlations.dependence()
    return Summary(n, mean, deviation, sharpe, betas, found, spaced, dependence.too_persistent(persistence))
