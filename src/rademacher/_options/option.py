"""One option, and a question's table of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from rademacher._options.kinds import Kind, Switch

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

    def flag_words(self, value: Any = None) -> list[str]:
        """What gives it that value on the command line. None is the flag alone."""
        if value is False and isinstance(self.kind, Switch):
            return [self.kind.off or "--no-" + self.flag.removeprefix("--")]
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
        self.by_name = {option.name: option for option in options}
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
