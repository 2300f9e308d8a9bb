"""The kinds of value that an option can take, each with the check that needs no data."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher._core import options

_PERCENT = re.compile(r"\s*([-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+))\s*%\s*")


class Kind:
    """These are plain classes, as each dataclass adds a millisecond to every start."""

    def checked(self, name: str, value: Any) -> Any:
        return value


class Number(Kind):
    def __init__(
        self, low: float = -math.inf, high: float = math.inf, *, hint: str = "", may_be_infinite: bool = False
    ) -> None:
        self.low, self.high, self.hint, self.may_be_infinite = low, high, hint, may_be_infinite

    def checked(self, name: str, value: Any) -> float:
        if self.may_be_infinite and value == math.inf:
            return math.inf
        return options.number(name, value, self.low, self.high, self.hint)


class Chance(Number):
    """δ, which is neither 0 nor 1."""

    def checked(self, name: str, value: Any) -> float:
        return options.failure_chance(value)


class WholeNumber(Kind):
    def __init__(self, low: int, high: int | None = None) -> None:
        self.low, self.high = low, high

    def checked(self, name: str, value: Any) -> int:
        return options.whole_number(name, value, self.low, self.high)


class Range(Kind):
    """The lowest and the highest."""


class Switch(Kind):
    """`off` is the flag for False. One that `is_strict` refuses 1, 0 and None, which could mislead."""

    def __init__(self, *, off: str = "", is_strict: bool = False, hint: str = "") -> None:
        self.off, self.is_strict, self.hint = off, is_strict, hint

    def checked(self, name: str, value: Any) -> bool:
        if self.is_strict and not isinstance(value, bool | np.bool_):
            options.refuse(name, f"True or False, not {value!r:.60}. {self.hint}".strip())
        return options.switch(name, value)


class Requirement(Switch):
    """With this flag, the command exits 1 unless its result meets it."""

    def __init__(self, is_met: Callable[[Any], object]) -> None:
        super().__init__()
        self.is_met = is_met


class Choice(Kind):
    def __init__(self, choices: Collection[str]) -> None:
        self.choices = choices

    def checked(self, name: str, value: Any) -> str:
        return options.one_of(name, value, self.choices)


class Text(Kind):
    """Its flag takes so many `words`, and may be given again if it `repeats`."""

    def __init__(self, *, repeats: bool = False, words: int = 1) -> None:
        self.repeats, self.words = repeats, words


class Input(Text):
    """It may name a file to read, as PATH or PATH:PART. No output replaces that file."""


class Column(Kind):
    """A column of the table, whose role is the option's name. A front end gives it as `Columns`."""


class Series(Column):
    """A column of this file or of another, or one number for every row."""

    def __init__(self, *, may_be_rate: bool = True) -> None:
        self.may_be_rate = may_be_rate  # a yearly one, such as 5%


def yearly_rate(given: object) -> float | None:
    found = _PERCENT.fullmatch(given) if isinstance(given, str) else None
    return float(found[1].replace(",", ".")) / 100 if found else None


class Factors(Column):
    """Several columns, of this file or of another."""


class PythonOnly(Kind):
    """It has no flag and no field."""


@dataclass(frozen=True)
class Columns:
    """The columns that a front end's user named, which are not taken for a number or a path again."""

    names: tuple[str, ...]  # all of another file's, if there are none
    path: str | None = None  # of another file

    def __str__(self) -> str:
        return ":".join(filter(None, [self.path, ",".join(self.names)]))
