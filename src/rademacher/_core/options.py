"""Checks on scalar arguments. `name` is the keyword, and `label` is for a value that is not one."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NoReturn, TypeVar

import numpy as np

from rademacher._core.messages import InputError, fault, option

_Choice = TypeVar("_Choice", bound=str)


def number(
    name: str,
    value: object,
    low: float = -math.inf,
    high: float = math.inf,
    hint: str = "",
    *,
    label: str | None = None,
) -> float:
    """`value` as a finite float from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        refuse(name, f"a finite number, not {value!r}.", label)
    if not low <= float(value) <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        refuse(name, f"{allowed}, not {float(value):g}. {hint}".strip(), label)
    return float(value)


def whole_number(
    name: str, value: object, low: int, high: int | None = None, *, label: str | None = None
) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        refuse(name, f"a whole number, not {value!r}.", label)
    if int(value) < low or (high is not None and int(value) > high):
        allowed = f"at least {low:,}" if high is None else f"between {low:,} and {high:,}"
        refuse(name, f"{allowed}, not {int(value):,}.", label)
    return int(value)


def checked_range(name: str, ends: Any) -> tuple[float, float]:
    try:
        first, second = ends
    except (TypeError, ValueError):
        refuse(name, f"a pair (lowest, highest), not {ends!r:.60}.")
    low, high = (number(name, end, -1e100, 1e100) for end in (first, second))
    if high - low < 1e-100:
        problem = f"must run from lowest to highest, not from {low:g} to {high:g}"
        raise fault(option(name), problem, "bad_option")
    return low, high


def failure_chance(delta: object) -> float:
    value = number("delta", delta)
    if not 1e-300 < value < 1:
        refuse("delta", f"above 0 and below 1, not {value:g}. For 95% confidence, give 0.05.")
    return value


def switch(name: str, value: object) -> bool:
    """On or off. 1, 0 and None will do, but a word such as "no" would count as on."""
    if value is not None and not (isinstance(value, Real | np.bool_) and value in (0, 1)):
        refuse(name, f"True or False, not {value!r:.60}.")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[_Choice], *, label: str | None = None) -> _Choice:
    """The choice that `value` spells, in any letter case."""
    by_spelling = {choice.casefold(): choice for choice in choices}
    if not isinstance(value, str) or value.casefold() not in by_spelling:
        refuse(name, f"one of {', '.join(map(repr, choices))}, not {value!r}.", label)
    return by_spelling[value.casefold()]


def refuse(name: str, allowed: str, label: str | None = None) -> NoReturn:
    raise InputError((label or option(name)) + f" must be {allowed}", code="bad_option")
