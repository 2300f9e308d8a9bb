"""One model's run of one task, as every tool's reader gives it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rademacher._core import FloatArray, Note
from rademacher._core.labels import Codes, folded
from rademacher._core.table import Role
from rademacher._tables.options import Reading

NO_FILTER = "none"
Marks = dict[Any, tuple[Any, ...]]  # by item: hashes of its question, the fullest first, or None if unknown


class Choice(NamedTuple):
    score: str
    filter: str = NO_FILTER


@dataclass(frozen=True, kw_only=True)
class Wanted:
    tasks: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    scores_beside: tuple[str, ...] = ()  # that are read on their own, perhaps from other tasks
    filters: tuple[str, ...] = ()
    keys: Mapping[str, str] = field(
        default_factory=dict
    )  # of the items' metadata, by the option that names each
    total: int | None = None
    reading: Reading = field(default_factory=Reading)
    may_lack: bool = True  # whether a model may have no score for an item

    def allows(self, choice: Choice) -> bool:
        return is_among(choice.score, self.scores) and is_among(choice.filter, self.filters)

    def key_of(self, name: str) -> list[str]:
        """The one that this option names, or none."""
        return [self.keys[name]] if name in self.keys else []

    def names(self, key: str) -> bool:
        return bool(self.keys) and is_among(key, list(self.keys.values()))


@dataclass(kw_only=True)
class Scores:
    """One value a sample, with NaN for none. An item comes once for each of its repeats."""

    items: list[Any]
    values: Sequence[float] | FloatArray
    higher_is_better: bool | None = None
    errors: Sequence[tuple[Any, bool]] = ()  # the item of each sample that errored, and whether it has a score
    seeds: tuple[str, Codes] | None = None  # what numbers the repeats, and each sample's number
    # How the tool came by its own mean, if not with each item counting equally.
    reported: float | None = None
    rounding: float = 1e-9
    weights: Sequence[float] | FloatArray | None = None
    strata: str | None = None  # the key of the metadata whose values count equally
    omits_zeros: bool = False  # then an item that is not listed has failed
    total: int | None = None  # of the items, with those


@dataclass(kw_only=True)
class Samples:
    scores: dict[Choice, Scores] = field(default_factory=dict)
    offered: list[Choice] = field(default_factory=list)  # with those that were not wanted, and so not kept
    headline: Choice | None = None  # the one that the tool goes by
    unusable: dict[str, str] = field(default_factory=dict)  # why, by the score's name
    marks: Marks = field(default_factory=dict)
    closer_marks: Callable[[], Marks] | None = None  # if `marks` may differ although the questions do not
    metadata: dict[str, dict[Any, Any]] = field(default_factory=dict)  # by key and item. Empty if not read
    roles: dict[str, Role] = field(default_factory=dict)  # of the keys that no option need name
    notes: list[Note] = field(default_factory=list)

    def offer(self, choice: Choice, scores: Scores) -> None:
        self.offered.append(choice)
        self.scores[choice] = scores


@dataclass(frozen=True, eq=False)
class Group:
    """Tasks that the tool scores as one. With nothing `reported`, it is only a name for them."""

    tasks: tuple[str, ...]
    reported: dict[Choice, float]
    unweighted: frozenset[Choice]  # those that are the plain mean of its tasks' scores


@dataclass(frozen=True, kw_only=True, eq=False)
class Run:
    model: str
    task: str  # empty if the tool does not say
    source: str
    load: Callable[[], Samples]
    time: str = ""  # which sorts as the runs were made
    failure: str = ""  # why it did not finish
    n_items: float = 0  # in the whole task, or infinity if unknown. A run with fewer may be a part of another
    settings: Mapping[str, Any] = field(default_factory=dict)  # which another model would not share
    conditions: Mapping[str, Any] = field(default_factory=dict)  # which should be the same for every model
    groups: Mapping[str, Group] = field(default_factory=dict)


def is_among(name: str, wanted: Sequence[str]) -> bool:
    """Anything is among nothing in particular."""
    return not wanted or folded(name) in map(folded, wanted)
