"""The inner loops of a noise market. They multiply, so that no price needs a logarithm or an exponential."""

import math

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.compiling import kernel
from rademacher._core.labels import Codes

# 1 to flip, or 0. Booleans would compile to a branch, which the processor guesses wrong half of the time.
Flips = NDArray[np.uint8]


@kernel
def flip_moves(
    mirrors: FloatArray, log_mirrors: FloatArray, bounds: Codes, flipped: Flips, factors: FloatArray
) -> None:
    """Fills in what each real price is multiplied by. A series ends on 1, and so keeps its drift.

    `mirrors` has the factor that flips each move, or 0 where there is no move.
    """
    for asset in range(len(factors)):
        for ticker in range(len(bounds) - 1):
            rows = slice(bounds[ticker], bounds[ticker + 1])
            mirror, log_mirror, flip = mirrors[asset, rows], log_mirrors[asset, rows], flipped[rows]
            gained, n_moves = 0.0, 0
            for at in range(len(flip)):
                gained += log_mirror[at] * flip[at]
                n_moves += mirror[at] != 0
            share, factor, out = math.exp(-gained / max(n_moves, 1)), 1.0, factors[asset, rows]
            for at in range(len(flip)):
                if mirror[at] != 0:
                    factor *= share * (mirror[at] * flip[at] + (1.0 - flip[at]))
                out[at] = factor


@kernel
def join_legs(bodies: FloatArray, gaps: FloatArray, bounds: Codes) -> None:
    """Turns each leg's own factors into those at the close and at the open."""
    for asset in range(len(bodies)):
        for ticker in range(len(bounds) - 1):
            rows = slice(bounds[ticker], bounds[ticker + 1])
            body, gap, before = bodies[asset, rows], gaps[asset, rows], 1.0
            for at in range(len(body)):
                body[at], gap[at], before = gap[at] * body[at], gap[at] * before, body[at]


@kernel
def scale(real: FloatArray, factors: FloatArray, sources: Codes, prices: FloatArray) -> None:
    for column in range(len(real)):
        before, factor, after = real[column], factors[sources[column]], prices[column]
        for at in range(len(after)):
            after[at] = before[at] * factor[at]


@kernel
def mirror_wicks(real: FloatArray, bars: Codes, flipped: Flips, prices: FloatArray) -> None:
    """Sets each high and low beyond the new open and close. A bar that lacks a column has its close there."""
    for opening, high, low, close in bars:
        for at in range(len(flipped)):
            top, bottom = _ends(real[opening, at], real[close, at])
            above, below = real[high, at] / top, bottom / real[low, at]
            above, below = above if above > 1 else 1.0, below if below > 1 else 1.0
            flip = flipped[at]
            above, below = below * flip + above * (1.0 - flip), above * flip + below * (1.0 - flip)
            top, bottom = _ends(prices[opening, at], prices[close, at])
            if high != close and not math.isnan(top + real[high, at]):
                prices[high, at] = top * above
            if low != close and not math.isnan(top + real[low, at]):
                prices[low, at] = bottom / below


@kernel
def _ends(opening: float, close: float) -> tuple[float, float]:
    """The higher and the lower, of those that are there."""
    opening, close = close if math.isnan(opening) else opening, opening if math.isnan(close) else close
    return max(opening, close), min(opening, close)
