"""How many draws a quantile needs."""

import math

from rademacher import _engine
from rademacher._core import InputError, option, options
from rademacher._engine import p_values

_USUAL_DRAWS = 1999
_BEYOND_THE_QUANTILE = 20


def enough_draws(n_draws: int | None, delta: float, *, sides: int = 1) -> int:
    least = sides * _BEYOND_THE_QUANTILE / _engine.MOST_DRAWS
    options.number("delta", delta, least, 0.5, "For 95% confidence, give 0.05.")
    if n_draws is None:
        return max(_USUAL_DRAWS, math.ceil(sides * _BEYOND_THE_QUANTILE / delta) - 1)
    if not p_values.allowance(n_draws, delta / sides):
        raise InputError(
            f"{n_draws:,} draws are too few for delta = {delta:g}. Give " + option("n_draws") + " of at least "
            f"{math.ceil(sides / delta) - 1:,}, or leave it out.",
            code="bad_option",
        )
    return n_draws
