"""The formula behind each bound and ceiling: in symbols, and then with the numbers put in.

The library works out the figures. A test works each of these out again, and compares.
"""

from math import comb

import rademacher as rd
from rademacher._explorer.shown import rounded
from rademacher._questions.bound.result import RowsNeeded

_LUCK = "3√(ln(2/δ) / 2n)"


def _short(value: float) -> str:
    return f"{rounded(value):.6g}".replace("-", "−")


def _luck(n: int, delta: float) -> str:
    return f"3√(ln(2/{delta:g}) / {2 * n:,})"


def massart(n_hypotheses: int, n: int) -> str:
    return f"√(2 ln(N) / n) = √(2 ln({n_hypotheses:,}) / {n})"


def sauer(vc_dimension: int, n: int) -> str:
    labellings = sum(comb(n, size) for size in range(vc_dimension + 1))
    return f"min(1, √(2 ln(C(n,0) + … + C(n,d)) / n)) = min(1, √(2 ln({labellings:,}) / {n}))"


def norm_ball(radius: float, length: float, n: int) -> str:
    return f"BX / √n = {radius:g} × {length:g} / √({n:,})"


def upper_limit(result: rd.Complexity) -> str:
    numbers = f"{_short(result.value)} + √(2 ln(1/{result.delta:g}) / ({result.n} × {result.n_draws:,}))"
    if result.upper in (0, 1):
        return f"mean + √(2 ln(1/δ) / nm), kept from 0 to 1 = min(1, max(0, {numbers}))"
    return f"mean + √(2 ln(1/δ) / nm) = {numbers}"


def gap(limit: rd.Bound, n_draws: int) -> str:
    """With very few draws, their own error widens the last term."""
    symbol, fit = "max(0, mean)" if n_draws else "R", _short(limit.terms["complexity"])
    if "sampling" not in limit.terms:
        return f"{symbol} + {_LUCK} = {fit} + {_luck(limit.n, limit.delta)}"
    numbers = f"{fit} + √((9/2 + 8/{n_draws}) × ln(1/{limit.delta:g}) / {limit.n})"
    return f"{symbol} + √((9/2 + 8/m) × ln(1/δ) / n) = {numbers}"


def noise_fit(accuracy: float) -> str:
    return f"2 × accuracy − 1 = 2 × {accuracy:g} − 1"


def luck(n: int, delta: float) -> str:
    return f"{_LUCK} = {_luck(n, delta)}"


def textbook(limit: rd.Bound) -> str:
    numbers = f"{limit.train_error:g} + {_short(limit.terms['complexity'])} + {_luck(limit.n, limit.delta)}"
    return f"error + R + {_LUCK} = {numbers}"


def rows_if_fixed(limit: rd.Bound, needed: RowsNeeded) -> str:
    symbols = "9 ln(2/δ) / 2(goal − error − R)²"
    if needed.fixed is None:
        return f"{symbols}, if the goal is above error + R"
    room = f"{needed.goal:g} − {limit.train_error:g} − {_short(limit.terms['complexity'])}"
    return f"{symbols} = 9 ln(2/{limit.delta:g}) / (2({room})²)"


def rows_if_falling(limit: rd.Bound, needed: RowsNeeded) -> str:
    symbols = "(R√n + 3√(ln(2/δ) / 2))² / (goal − error)²"
    if needed.projected is None:
        return f"{symbols}, if the goal is above the error"
    width = f"{_short(limit.terms['complexity'])}√({limit.n:,}) + {_luck(1, limit.delta)}"
    return f"{symbols} = ({width})² / ({needed.goal:g} − {limit.train_error:g})²"
