"""One option, and a question's table of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from rademacher._core import InputError, option
from rademacher._options.kinds import Columns, Factors, Kind

# What a user gave, by each option's name. One that was left out is absent, so the call's default holds.
Given = dict[str, Any]
Place = Literal["main", "more", "reading", "run"]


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
    is_negation: bool = False  # a switch that is on for False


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

    def flag_words(self, value: Any = None) -> list[str]:
        """What gives it that value on the command line. None is the flag alone."""
        if value is False:
            return [getattr(self.kind, "off", "") or "--no-" + self.flag.removeprefix("--")]
        if value is None or value is True:
            return [self.flag]
        if not isinstance(value, tuple):
            return [self.flag, str(value)]
        if getattr(self.kind, "repeats", False):
            return [word for one in value for word in (self.flag, str(one))]
        return [self.flag, *map(str, value)]


class Options:
    """In the order of the command's help and of the explorer's form."""

    def __init__(self, *options: Option) -> None:
        self.by_name = {one.name: one for one in options}
        assert len(self.by_name) == len(options), "An option is declared twice."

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
                found[name] = list(value.names) if isinstance(self.by_name[name].kind, Factors) else str(value)
        return found
