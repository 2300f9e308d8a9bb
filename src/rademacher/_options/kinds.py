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
    def checked(self, name: str, value: Any) -> Any:
        return value


@dataclass(frozen=True)
class Number(Kind):
    low: float = -math.inf
    high: float = math.inf
    hint: str = ""
    may_be_infinite: bool = False

    def checked(self, name: str, value: Any) -> float:
        if self.may_be_infinite and value == math.inf:
            return math.inf
        return options.number(name, value, self.low, self.high, self.hint)


class Chance(Number):
    """δ, which is neither 0 nor 1."""

    def checked(self, name: str, value: Any) -> float:
        return options.failure_chance(value)


@dataclass(frozen=True)
class WholeNumber(Kind):
    low: int
    high: int | None = None

    def checked(self, name: str, value: Any) -> int:
        return options.whole_number(name, value, self.low, self.high)


class Range(Kind):
    """The lowest and the highest."""


@dataclass(frozen=True, kw_only=True)
class Switch(Kind):
    off: str = ""  # the flag for False, where that is not the default
    is_strict: bool = False  # whether 1, 0 and None are refused, as they could mean something else
    hint: str = ""

    def checked(self, name: str, value: Any) -> bool:
        if self.is_strict and not isinstance(value, bool | np.bool_):
            options.refuse(name, f"True or False, not {value!r:.60}. {self.hint}".strip())
        return options.switch(name, value)


@dataclass(frozen=True)
class Requirement(Switch):
    """With this flag, the command exits 1 unless its result meets it."""

    is_met: Callable[[Any], object]


@dataclass(frozen=True)
class Choice(Kind):
    choices: Collection[str]

    def checked(self, name: str, value: Any) -> str:
        return options.one_of(name, value, self.choices)


@dataclass(frozen=True, kw_only=True)
class Text(Kind):
    repeats: bool = False  # whether the flag may be given again
    words: int = 1  # after one flag


class Input(Text):
    """It may name a file to read, as PATH or PATH:PART. No output replaces that file."""


class Column(Kind):
    """A column of the table, whose role is the option's name. A front end gives it as `Columns`."""


@dataclass(frozen=True, kw_only=True)
class Series(Column):
    """A column of this file or of another, or one number for every row."""

    may_be_rate: bool = True  # a yearly one, such as 5%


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
