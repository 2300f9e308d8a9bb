"""A number on its way to the page, which never travels without its kind."""

from dataclasses import dataclass
from typing import Any

from rademacher._questions.bound import Bound
from rademacher._views.layout import figure
from rademacher._views.text import _TERMS

Answer = dict[str, Any]


@dataclass(frozen=True)
class Shown:
    """The page prints `text`, and uses `value` only to place a mark."""

    label: str
    text: str
    kind: str
    how: str
    value: float | None = None


def shown(label: str, value: float, kind: str, how: str) -> Shown:
    return Shown(label, figure(value, up=kind == "certified"), kind, how, value)


def terms(limit: Bound, kinds: dict[str, str]) -> list[Shown]:
    """A term that `kinds` does not name is a closed form."""
    return [
        shown(_TERMS[name][0].capitalize(), value, kinds.get(name, "exact"), _TERMS[name][1])
        for name, value in limit.terms.items()
    ]
