"""Checks on scalar arguments."""

import math
from collections.abc import Collection
from numbers import Integral, Real

from rademacher._core.messages import InputError


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf, hint: str = "") -> float:
    """`value` as a finite float from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    if not low <= float(value) <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise InputError(f"{name} must be {allowed}, not {float(value):g}. {hint}".strip())
    return float(value)


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    if int(value) < low or (high is not None and int(value) > high):
        allowed = f"at least {low:,}" if high is None else f"between {low:,} and {high:,}"
        raise InputError(f"{name} must be {allowed}, not {int(value):,}.")
    return int(value)


def failure_chance(delta: object) -> float:
    value = number("delta", delta)
    if not 1e-300 < value < 1:
        raise InputError(f"delta must be above 0 and below 1, not {value:g}. For 95% confidence, give 0.05.")
    return value


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """The choice that `value` spells, in any letter case."""
    for choice in choices:
        if isinstance(value, str) and value.casefold() == choice.casefold():
            return choice
    raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
