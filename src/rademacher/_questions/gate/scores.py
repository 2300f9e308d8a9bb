"""The one score or several that a gate is given, each as a leaderboard's entries."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rademacher._core import InputError, fault, option, options
from rademacher._core.labels import matching
from rademacher._core.messages import words_of
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Table
from rademacher._metrics import is_loss, named
from rademacher._questions.gate.options import OPTIONS
from rademacher._questions.gate.slicing import Slice, as_labels, slices_of
from rademacher._questions.leaderboard.claims import baseline_place
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.judge import if_random
from rademacher._questions.leaderboard.units import Units


@dataclass(frozen=True, eq=False)
class Score:
    name: str
    entries: Entries
    baseline: int
    margin: float | None

    @cached_property
    def slices(self) -> list[Slice]:
        return slices_of(self.entries)

    @property
    def direction(self) -> int:
        return 1 if self.entries.higher_is_better else -1

    @property
    def is_mean(self) -> bool:
        """Of a score for each item, and not of averages such as those of folds."""
        entries = self.entries
        is_by_row = entries.predictions is None or bool(entries.metric and entries.metric.is_mean)
        return is_by_row and not (entries.aggregate or are_averages(entries.units))

    @cached_property
    def widest_gap(self) -> float:
        """That its range allows."""
        entries = self.entries
        if entries.aggregate and entries.aggregate.is_rank:
            return len(entries.names) - 1
        if entries.metric:
            return entries.metric.highest - entries.metric.lowest
        return 1 if entries.is_zero_one else math.inf

    @property
    def challengers(self) -> list[int]:
        return [at for at in range(len(self.entries.names)) if at != self.baseline]


def are_averages(units: Units) -> bool:
    return bool(units.are_averages or units.are_seeds or (units.folds and not units.n_groups))


def checked_scores(
    table: Any,
    read: Callable[..., Entries],
    *,
    has_truth: bool,
    scoring: Any,
    baseline: object,
    margin: Any,
    higher_is_better: Any,
    human: Any,
) -> list[Score]:
    """`read` takes a table, its `scoring` or its `score`, `higher_is_better` and `human`."""
    parts = _parts(table, _by_name(scoring), has_truth=has_truth)
    names = [name for name in parts if name]
    margins, directions = (
        _for_each("margin", margin, names),
        _for_each("higher_is_better", higher_is_better, names),
    )
    _require_one_direction(higher_is_better, [] if has_truth else names)
    labels = _labels_by_score(human, names)
    scores = []
    for name, (data, choice) in parts.items():
        direction = directions(name)
        if direction is None and not choice and is_loss(name):  # a dict's key, which the reader does not see
            direction = False
        keywords = {"scoring": None, **choice, "higher_is_better": direction, "human": labels(name)}
        try:
            entries = read(data, **keywords)
        except InputError as error:
            raise (error if has_truth or name else with_way_to_several(error)) from None
        entries = replace(if_random(as_labels(entries)), layout=entries.layout)
        if margin is not None and margins(name) is None:
            raise InputError(
                option("margin") + f" has none for {quoted(name)}. Give each score one.", code="bad_option"
            )
        own = entries.predictions.name if entries.predictions else entries.score_name
        if entries.aggregate:
            own = "mean rank" if entries.aggregate.is_rank else "interquartile mean"
        scores.append(
            Score(name or own or "score", entries, baseline_place(baseline, entries.names), margins(name))
        )
    return scores


def _by_name(scoring: Any) -> dict[str, Any]:
    if isinstance(scoring, Mapping):
        return {str(name): one for name, one in scoring.items()}
    several = scoring if isinstance(scoring, list | tuple) else [] if scoring is None else [scoring]
    by_name: dict[str, Any] = {}
    for one in several:
        name = one if isinstance(one, str) else getattr(one, "__name__", "score")
        if by_name.setdefault(name, one) != one:
            options.refuse("scoring", f"a dict by name, as two of its functions are called {quoted(name)}.")
    return by_name


def _parts(table: Any, scoring: dict[str, Any], *, has_truth: bool) -> dict[str, tuple[Any, dict[str, Any]]]:
    """By each score's name, if it has one: its table, and the keyword that chooses it there."""
    if not has_truth and _is_by_score(table, scoring):
        frames = {str(name): frame for name, frame in table.items()}
        return {name: (frames[_find(name, list(frames), "scoring")], {}) for name in scoring or frames}
    are_columns = not has_truth and all(isinstance(one, str) for one in scoring.values())
    keyword = "score" if are_columns else "scoring"
    return {name: (table, {keyword: one}) for name, one in scoring.items()} or {"": (table, {})}


def _is_by_score(table: Any, scoring: dict[str, Any]) -> bool:
    """Tables of the same items, or with the names of scores, are scores. Any others are benchmarks."""
    if not (isinstance(table, Mapping) and table):
        return False
    frames = [one.frame if isinstance(one, Table) else one for one in table.values()]
    if not all(hasattr(frame, "columns") for frame in frames):
        return False
    names = list(map(str, table))
    if scoring or any(isinstance(one, Table) for one in table.values()):
        return not scoring or any(matching(name, names) for name in scoring)
    items = {frozenset(getattr(frame, "index", range(len(frame)))) for frame in frames}
    return len(items) == 1 or any(map(names_a_score, names))


def names_a_score(name: str) -> bool:
    return bool(is_loss(name) or named(name))


def _for_each(keyword: str, given: Any, names: list[str]) -> Callable[[str], Any]:
    """An option holds one value for every score, or a dict by their names."""

    def checked(value: Any) -> Any:
        return None if value is None else OPTIONS.by_name[keyword].kind.checked(keyword, value)

    if not isinstance(given, Mapping):
        value = checked(given)
        return lambda name: value
    if not names:
        raise InputError(
            option(keyword) + " goes by the names of scores. Give those as " + option("scoring") + ".",
            code="conflicting_options",
        )
    return {_find(str(name), names, keyword): checked(value) for name, value in given.items()}.get


def _require_one_direction(given: Any, names: list[str]) -> None:
    """One that was meant for a loss must not turn the accuracy beside it upside down."""
    if given is None or isinstance(given, Mapping) or len(names) < 2:
        return
    against = [name for name in names if names_a_score(name) and is_loss(name) == bool(given)]
    if 0 < len(against) < len(names):
        problem = (
            f" would hold for {listed(against)} too, which seems to run the other way. Name each loss with "
        )
        advice = option("losses") + " or, in Python, give a dict by score."
        raise InputError(option("higher_is_better", given) + problem + advice, code="conflicting_options")


def _labels_by_score(human: Any, names: list[str]) -> Callable[[str], Any]:
    is_by_score = isinstance(human, Mapping) and any(matching(str(key), names) for key in human)
    if is_by_score:
        return {_find(str(name), names, "human"): labels for name, labels in human.items()}.get
    if human is not None and len(names) > 1:
        advice = "Check that score on its own or, in Python, give a dict of tables by score"
        raise fault(
            option("human"),
            f"has the labels of one score, and there are several. {advice}",
            "conflicting_options",
        )
    return lambda name: human


def _find(name: str, names: list[str], keyword: str) -> str:
    if len(found := matching(name, names)) != 1:
        problem = f" names {quoted(name)}, and the scores are {listed(names, 12)}."
        raise InputError(option(keyword) + problem, code="bad_option")
    return found[0]


def with_way_to_several(error: InputError) -> InputError:
    """The reader asks for one score where it finds several, and a gate can take them all."""
    if error.code != "ambiguous" or error.option not in ("columns", "long", "benchmarks"):
        return error
    advice = "If the table holds several scores, name each with " + option("scoring") + ". Otherwise: "
    return InputError(advice + words_of(error), code=error.code)
