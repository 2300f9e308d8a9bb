"""How an option is declared. Its check, its flag, its field in the explorer and its name in messages follow."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np

from rademacher._core import InputError, option, options

# What a user gave, by each option's name. One that was left out is absent, so the call's default holds.
Given = dict[str, Any]
Place = Literal["main", "more", "reading", "report", "run"]
_PERCENT = re.compile(r"\s*([-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+))\s*%\s*")


class Kind:
    """What an option takes, with the check that needs no data. A dataclass for each would slow every start."""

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


class Paragraphs(Text):
    """A blank line starts a new one. In the explorer, every line does."""


class Input(Text):
    """It may name a file to read, as PATH or PATH:PART. No output replaces that file."""


class SecondFile(Input):
    """The path of a table that goes beside the first. The explorer sends both."""


class Column(Kind):
    """A column of the table, whose role is the option's name. A front end gives it as `Columns`."""


class Series(Column):
    """A column of this file or of another, or one number for every row."""

    def __init__(self, *, may_be_rate: bool = True) -> None:
        self.may_be_rate = may_be_rate  # a yearly one, such as 5%


def yearly_rate(given: object) -> float | None:
    found = _PERCENT.fullmatch(given) if isinstance(given, str) else None
    return float(found[1].replace(",", ".")) / 100 if found else None


class SeveralColumns(Column):
    """A flag parts their names with commas."""

    repeats = True


class Factors(SeveralColumns):
    """Those of this file or of another."""

    repeats = False


class PythonOnly(Kind):
    """It has no flag and no field."""


@dataclass(frozen=True)
class Columns:
    """The columns that a front end's user named, which are not taken for a number or a path again."""

    names: tuple[str, ...]  # all of another file's, if there are none
    path: str | None = None  # of another file

    def __str__(self) -> str:
        return ":".join(filter(None, [self.path, ",".join(self.names)]))


@dataclass(frozen=True)
class Field:
    """How the explorer shows an option."""

    label: str
    place: Place = "more"
    _: KW_ONLY
    note: str = ""
    blank: str = ""  # what it shows until it is set, if not the default
    words: Mapping[Any, str] = field(default_factory=dict)  # for the values that do not explain themselves
    offers: Sequence[str] | Mapping[str, Sequence[str]] = ()  # texts to choose from, perhaps under headings
    offers_columns: bool = False
    name: str = ""  # in the page's address, if not the option's
    is_about_file: bool = True  # and so is cleared for another file
    is_private: bool = False  # it quotes the file, and so stays out of the address
    changes_reading: bool = False  # as every column does
    is_required: bool = False  # though the flag is not


@dataclass(frozen=True)
class Option:
    """Its default is in the call's signature, and its full description in the call's docstring."""

    name: str
    kind: Kind
    help: str = ""
    field: Field | None = None
    _: KW_ONLY
    flag: str = ""  # the name with hyphens, unless given
    alias: str = ""
    metavar: str | None = None
    usual: str = ""  # what happens without it, where the default does not say
    needs: tuple[str, ...] = ()  # other options, which a front end then asks for
    is_required: bool = False
    is_keyword: bool = True  # False if only the front ends have it
    takes_objects: bool = False  # as a keyword, besides what its flag takes. The call then checks it
    is_recorded: bool = True  # in the result's provenance

    def __post_init__(self) -> None:
        object.__setattr__(self, "flag", self.flag or "--" + self.name.replace("_", "-"))

    def without_it(self, default: object) -> str:
        """In words, given the default in the call's signature."""
        is_plain = isinstance(default, str | int | float) and not isinstance(default, bool)
        return self.usual or (str(default) if is_plain else "")

    def flag_words(self, value: Any = None, spell: Callable[[Any], str] = str) -> list[str]:
        """What gives it that value on the command line. None is the flag alone."""
        if value is False:
            return [getattr(self.kind, "off", "") or "--no-" + self.flag.removeprefix("--")]
        if value is None or value is True:
            return [self.flag]
        words = map(spell, value if isinstance(value, tuple) else [value])
        if getattr(self.kind, "repeats", False):
            return [part for word in words for part in (self.flag, word)]
        return [self.flag, *words]


class Options:
    """In the order of the command's help and of the explorer's form."""

    def __init__(self, *declared: Option) -> None:
        self.by_name = {one.name: one for one in declared}
        assert len(self.by_name) == len(declared), "An option is declared twice."

    def __iter__(self) -> Iterator[Option]:
        return iter(self.by_name.values())

    def checked(self, values: Mapping[str, Any], defaults: Mapping[str, Any]) -> Given:
        """Each keyword that is in `defaults`, as its kind takes it. None stays, if it is the default."""
        found = dict(values)
        for name, value in values.items():
            is_unset = value is None and defaults.get(name) is None
            if name in defaults and not is_unset and not self.by_name[name].takes_objects:
                found[name] = self.by_name[name].kind.checked(name, value)
        return found

    def accepted(self, given: Given) -> Given:
        """What a front end was given, checked before any file is read."""
        for name in given:
            if not all(other in given for other in self.by_name[name].needs):
                first, *rest = map(option, self.by_name[name].needs)
                needed = sum((" and " + other for other in rest), first)
                raise InputError(option(name) + " needs " + needed + ".", code="conflicting_options")
        return {name: self.by_name[name].kind.checked(name, value) for name, value in given.items()}

    def keywords(self, given: Given) -> Given:
        """Those that a front end hands to the call, with columns by name as in Python."""
        found = {name: value for name, value in given.items() if self.by_name[name].is_keyword}
        for name, value in found.items():
            if isinstance(value, Columns):
                is_list = isinstance(self.by_name[name].kind, SeveralColumns)
                found[name] = list(value.names) if is_list else str(value)
        return found
