"""A number on its way to the page, which never travels without its kind."""

from dataclasses import dataclass
from typing import Any

from rademacher._display.layout import figure

Answer = dict[str, Any]
_DECIMALS = 10  # beyond these, equal scores can differ by rounding


@dataclass(frozen=True)
class Shown:
    """The page prints `text`, and uses `value` only to place a mark."""

    label: str
    text: str
    kind: str
    how: str
    value: float | None = None
    formula: str = ""  # in symbols, and after " = " with the numbers put in


def shown(label: str, value: float, kind: str, how: str, formula: str = "") -> Shown:
    return Shown(label, figure(value, up=kind == "certified"), kind, how, value, formula)


def rounded(value: float) -> float:
    return round(value, _DECIMALS) + 0.0  # which turns −0 into 0
