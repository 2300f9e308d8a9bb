"""Each strategy's own block, and the few lengths at which the strategies are resampled."""

import numpy as np
from numpy.typing import NDArray

from rademacher._inference.autocorrelation import correlation_length
from rademacher._inference.block_length import block_length
from rademacher._questions.audit.summary import Summary

_FEWEST_RESAMPLED = 40  # with fewer, a resampled t has heavier tails than the real one
_LADDER = 4  # each rung over the one below. Few rungs keep most strategies, and so their correlations, together
_MOST_OVER_OWN = 2  # a rung over a strategy's own block


def own_blocks(summary: Summary) -> NDArray[np.intp]:
    # Even with no dependence to be seen, short blocks cost little and absorb what is too weak to detect.
    return block_length(
        correlation_length(summary.dependence.sure), summary.n, shortest=np.cbrt(summary.n).round()
    )


def rungs_of(blocks: NDArray[np.intp], n: NDArray[np.intp], n_periods: int) -> NDArray[np.intp]:
    """The ladder hangs from the block of a whole, independent history, so no strategy can move it."""
    usual = max(1, min(round(np.cbrt(n_periods)), n_periods // _FEWEST_RESAMPLED))
    wanted = np.minimum(blocks, np.maximum(n // _FEWEST_RESAMPLED, 1))
    steps = np.floor(np.log(_MOST_OVER_OWN * wanted / usual) / np.log(_LADDER))
    return np.asarray(np.maximum(usual * float(_LADDER) ** steps, 1), np.intp)
