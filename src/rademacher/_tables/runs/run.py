"""One model's run of one task, as every tool's reader gives it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rademacher._core import FloatArray, Note
from rademacher._core.labels import folded
from rademacher._tables.options import Reading

NO_FILTER = "none"


class Choice(NamedTuple):
    score: str
    filter: str = NO_FILTER


@dataclass(frozen=True, kw_only=True)
class Wanted:
    tasks: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)

    def allows(self, choice: Choice) -> bool:
        return is_among(choice.score, self.scores) and is_among(choice.filter, self.filters)


@dataclass(kw_only=True)
class Scores:
    """One value a sample, with NaN for none. An item comes once for each of its repeats."""

    items: list[Any] = field(default_factory=list)
    values: Sequence[float] | FloatArray = field(default_factory=list)
    reported: float | None = None  # the tool's own mean
    higher_is_better: bool | None = None


@dataclass(kw_only=True)
class Samples:
    scores: dict[Choice, Scores] = field(default_factory=dict)
    offered: list[Choice] = field(default_factory=list)  # with those that were not wanted, and so not kept
    unusable: dict[str, str] = field(default_factory=dict)  # why, by the score's name
    n_errors: int = 0
    marks: dict[Any, tuple[Any, ...]] = field(default_factory=dict)  # any one of which shows which item it is
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Run:
    model: str
    task: str  # empty if the tool does not say
    source: str
    load: Callable[[], Samples]
    time: str = ""  # which sorts as the runs were made
    failure: str = ""  # why it did not finish
    settings: Mapping[str, Any] = field(default_factory=dict)


def is_among(name: str, wanted: Sequence[str]) -> bool:
    """Anything is among nothing in particular."""
    return not wanted or folded(name) in map(folded, wanted)
