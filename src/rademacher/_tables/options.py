"""What a user can say about a table, and what a question wants of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from rademacher._core.labels import matching
from rademacher._core.options import refuse
from rademacher._core.table import Assigned
from rademacher._options import Choice, Field, Kind, Option, Options, Switch, Text, WholeNumber

MAX_CELLS = 250_000_000
DECIMAL_MARKS = {"point": ".", "comma": ","}
_LIST = Text(repeats=True)


def _option(name: str, kind: Kind, help: str, blank: str = "", **more: Any) -> Option:
    flag = Option(name, kind, **more).flag
    field = Field(flag, "reading", blank=blank, changes_reading=True)
    return Option(name, kind, help, field, is_keyword=False, **more)


# The explorer labels each with its flag.
READING = Options(
    _option("columns", _LIST, "Use this column.", flag="--column", metavar="NAME"),
    _option("exclude", _LIST, "Leave out this column.", metavar="NAME"),
    _option("text", _LIST, "Keep this column as text.", metavar="NAME"),
    _option("na", _LIST, "Read this as missing."),
    _option("not_na", _LIST, "Keep this, such as -999 or NA."),
    _option(
        "long",
        Text(words=3),
        "The columns of a long table.",
        "item\ncandidate\nvalue",
        metavar="ITEM CANDIDATE VALUE",
        usual="found",
    ),
    _option("index", Text(), "The column of dates or items.", metavar="NAME", usual="found"),
    _option(
        "sheet",
        Text(),
        "A workbook's sheet, by name or number.",
        "first",
        metavar="NAME",
        usual="the first with values",
    ),
    _option("table", WholeNumber(1), "Which of several stacked tables.", metavar="N", usual="1"),
    _option("skip", WholeNumber(0), "Lines above the table.", metavar="N", usual="found"),
    _option(
        "header",
        Switch(off="--no-header", is_strict=True, hint="To pass lines, use skip."),
        "Whether the first row holds names.",
        "found",
    ),
    _option(
        "transpose",
        Switch(off="--no-transpose", is_strict=True),
        "Whether the candidates are the rows.",
        "not said",
    ),
    _option("dates", Choice(("day-first", "month-first", "year-first")), "How to read 01/02/2024.", "found"),
    _option("decimal", Choice(DECIMAL_MARKS), "The decimal mark.", "found"),
    Option("max_cells", WholeNumber(1), "Refuse more.", metavar="N", usual=f"{MAX_CELLS:,}", is_keyword=False),
)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Each field is named as its flag is."""

    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    index: str | None = None
    long: tuple[str, ...] | None = None
    transpose: bool | None = None
    text: tuple[str, ...] = ()
    sheet: str | None = None
    table: int | None = None
    skip: int | None = None
    header: bool | None = None
    dates: str | None = None
    decimal: str | None = None
    na: tuple[str, ...] = ()
    not_na: tuple[str, ...] = ()
    max_cells: int = MAX_CELLS

    def __post_init__(self) -> None:
        for name, value in READING.checked(vars(self), defaults=vars(Reading)).items():
            object.__setattr__(self, name, value)
        if self.long is not None and len(self.long) != 3:
            refuse("long", "three columns: the date or item, the candidate and the value.")


@dataclass(frozen=True, eq=False)
class Purpose:
    """What a question makes of a table. Items may share a label, and cases have a model's features.

    The rows are "any" in a frame that is read for a question yet to be asked.
    """

    rows: Literal["periods", "items", "any", "cases"] = "periods"
    named: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the columns that each option names
    _: KW_ONLY
    values: Mapping[str, Any] = field(default_factory=dict)  # of options given an array with a value a row
    known: Mapping[str, Assigned] = field(default_factory=dict)  # roles that were settled in reading its file
    truth: Any = None  # the true values, in any order, if they came as an array
    score: str | None = None  # the one to read, if a long table may have several
    missing: bool = False  # whether a candidate may lack a value or, among cases, a column that is named
    keeps_runs: bool = False  # whether a long table's repeats are all wanted, even if they are no seeds
    are_amounts: bool = False  # as cash flows are, whose dates may repeat like items, but which are no scores
    numeric: bool = False  # whether every feature must be a number

    @property
    def aside(self) -> list[str]:
        return [name for names in self.named.values() for name in names]

    @property
    def may_be_items(self) -> bool:
        return self.rows in ("items", "any")

    @property
    def has_truth(self) -> bool:
        """Then the candidates' columns hold predictions, perhaps in the words of the true values."""
        return "y" in self.named or self.truth is not None


@dataclass(frozen=True)
class Needs:
    """Which of a file's columns the user named, and which are left out and so may cause no error."""

    named: set[str]  # as a candidate, the index, a part of a long table or a column set aside
    excluded: set[str]
    spare: set[str]  # the excluded, and those not chosen, which may still turn out to label the rows

    @classmethod
    def of(cls, names: Sequence[str], reading: Reading, aside: Sequence[str]) -> "Needs":
        def present(given: Iterable[str]) -> set[str]:
            return {found for name in given for found in matching(name, names)}

        with_roles = present([*aside, *(reading.long or ()), *filter(None, [reading.index])])
        excluded, chosen = present(reading.exclude) - with_roles, present(reading.columns)
        named = (with_roles | chosen) - excluded
        return cls(named, excluded, set(names) - named if chosen else excluded)


def slices_key(title: str) -> str:
    """Each column of slices goes through the reader as if it had an option of its own."""
    return f"slices[{title!r}]"


def option_of(key: str) -> str:
    return key.partition("[")[0]


def each(given: object) -> tuple[str, ...]:
    """One name or cell, or several, as a tuple of text."""
    if given is None:
        return ()
    return tuple(map(str, given if isinstance(given, Iterable) and not isinstance(given, str) else [given]))
