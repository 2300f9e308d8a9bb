"""How many periods are kept together, in audits, dated leaderboards and block shuffles.

Blocks of length b miss the covariance across their edges. As a share of what they show of a mean's variance,
that is about L/b, where L is the correlation length.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher._core import InputError, option, options

FEWEST_BLOCKS = 10  # in a strategy's own history, or it is not tested
USUAL_BLOCKS = 14  # a chosen block leaves at least this many
_MISSED_SHARE = 0.04  # of a mean's variance


def block_length(
    correlation_length: ArrayLike,
    n: ArrayLike,
    *,
    shortest: ArrayLike = 1,
    fewest: int = USUAL_BLOCKS,
) -> NDArray[np.intp]:
    """Cuts `n` periods into as many blocks as miss no more than they should, but into `fewest` at least."""
    needed = np.maximum(np.divide(correlation_length, _MISSED_SHARE), np.maximum(shortest, 1))
    n_blocks = np.maximum(np.floor(np.divide(n, needed)), fewest)
    return np.asarray(np.maximum(np.floor_divide(n, n_blocks), 1), np.intp)


def block_starts(n: int, block: int) -> NDArray[np.intp]:
    """Spare rows are spread over the blocks, so every row is used."""
    count = n // block
    return np.arange(count) * n // count


def checked_block(given: object, n: int) -> int:
    block = options.whole_number("block", given, 1)
    if block > (longest := n // FEWEST_BLOCKS):
        raise InputError(
            f"Blocks of {block:,} leave too few in {n:,} periods. Give a "
            + option("block")
            + f" of at most {longest:,}, or none.",
            code="too_little_data",
        )
    return block
