"""How many draws to make, and whether another seed could put a p-value on the other side of delta.

A p-value is settled once an exact binomial test puts the one that endless draws would give on one side of
delta. The draws double until all are settled. Each look settles on the wrong side with a chance of at most
RISK, so a run that stops before its cap agrees with endless draws, but for that chance at each look.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note, doubt, option, options
from rademacher._core.phrases import listed, named
from rademacher._engine import p_values

RISK = 0.001
_USUAL_DRAWS = 1999
_BEYOND_THE_QUANTILE = 20
_MOST_DOUBLINGS = 5
_MOST_WORK = 2e9  # about a second or two
_MOST_LISTED = 30
_Found = TypeVar("_Found")


class DrawCount(NamedTuple):
    first: int
    may_double: bool

    def looks(self, work: float) -> list[int]:
        """The numbers of draws at which to look. `work` is that of one draw, in units of about a nanosecond.

        It comes from the table's shape and never from a clock, so that the seed alone decides a result.
        """
        doubled = [((self.first + 1) << times) - 1 for times in range(self.may_double * _MOST_DOUBLINGS + 1)]
        affordable = [n for times, n in enumerate(doubled) if times < 2 or n * work <= _MOST_WORK]
        return [n for n in affordable if n <= _engine.MOST_DRAWS]

    def settle(self, read: Callable[[int], _Found], is_open: Callable[[_Found], object], work: float) -> _Found:
        """What `read` finds at the first look that leaves nothing open, or else at the last."""
        for n_draws in self.looks(work):
            if not is_open(found := read(n_draws)):
                break
        return found


def draw_count(n_draws: int | None, delta: float, *, sides: int = 1) -> DrawCount:
    least = sides * _BEYOND_THE_QUANTILE / _engine.MOST_DRAWS
    options.number("delta", delta, least, 0.5, "For 95% confidence, give 0.05.")
    if n_draws is None:
        return DrawCount(max(_USUAL_DRAWS, math.ceil(sides * _BEYOND_THE_QUANTILE / delta) - 1), True)
    if not p_values.allowance(n_draws, delta / sides):
        raise InputError(
            f"{n_draws:,} draws are too few for delta = {delta:g}. Give " + option("n_draws") + " of at least "
            f"{math.ceil(sides / delta) - 1:,}, or leave it out.",
            code="bad_option",
        )
    return DrawCount(n_draws, False)


def unsettled_range(n_draws: int, delta: float) -> tuple[float, float]:
    """A p-value above the first of these, and up to the second, could be on either side of `delta`.

    One that no draw reached is settled: with so few draws that it may be wrong, the other seeds will say so.
    """
    from scipy.special import bdtr

    low, high = (
        bisect_left(range(n_draws), chance, key=lambda n_reached: float(bdtr(n_reached, n_draws, delta)))
        for chance in (RISK, 1 - RISK)
    )
    return max(low, 1) / (n_draws + 1), min(high + 1, n_draws) / (n_draws + 1)


def is_borderline(found: FloatArray, n_draws: int, delta: float) -> NDArray[np.bool_]:
    low, high = unsettled_range(n_draws, delta)
    return (low < found) & (found <= high)


def borderline_note(names: Sequence[str], claim: str, n_draws: int | None) -> Note:
    """`claim` may say what is unsettled, as in "for the tied set". `n_draws` is None if more cannot help."""
    claim = f" {claim}".rstrip()
    more = "" if n_draws is None else ", and " + option("n_draws") + f" above {n_draws:,} may"
    return doubt(
        "close_call",
        f"Another seed could change the standing of {listed(names, _MOST_LISTED)}{claim}. More data would "
        "settle that" + more + ".",
        f"{named(names)} {'is' if len(names) == 1 else 'are'} borderline{claim}",
    )
