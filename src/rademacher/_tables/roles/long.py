"""A long table has a row for each date or item and candidate. This finds its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from rademacher._core import fault, option
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._metrics import is_loss, named
from rademacher._tables.cells.text import is_whole
from rademacher._tables.grid import Grid, without
from rademacher._tables.names import (
    CANDIDATE_NAME,
    GROUP_NAME,
    MODEL_NAME,
    RUN_NAME,
    SERIES_NAME,
    SETTING_NAME,
    SOME_ID_NAME,
    VALUE_NAME,
    counts_repeats,
    is_id_name,
    names_groups,
    names_rows,
)
from rademacher._tables.options import Purpose
from rademacher._tables.roles.labels import (
    finest_periods,
    holds_words,
    named_labels,
    named_weights,
    names_folds,
    numbers_periods,
    repeat_columns,
)
from rademacher._tables.roles.structure import Structure

_IF_WIDE = "If the columns of numbers are the candidates, "


class Long(NamedTuple):
    key: str
    candidate: str
    value: str


def name_the_columns(grid: Grid) -> Words:
    if grid.is_file or grid.are_items:
        return (
            "give " + option("long") + ", naming the columns of the date or item, the candidate and the value"
        )
    return "keep three, named 'date', 'strategy' and 'return', or pivot the frame"


def is_stated_wide(grid: Grid, names: list[str]) -> bool:
    """A frame with an index and nothing but numbers is wide, unless its names say otherwise."""
    columns = without(names, grid.levels)
    if grid.candidates.issuperset(columns) and not grid.levels:
        return True
    if not grid.levels or set(columns) & set(grid.names_of("O")):
        return False
    if len(columns) == 1:
        return len(grid.levels) == 1 or not any(map(CANDIDATE_NAME.fullmatch, grid.levels))
    return not (any(map(MODEL_NAME.fullmatch, columns)) and any(map(VALUE_NAME.fullmatch, columns)))


def find_long(
    structure: Structure,
    names: list[str],
    purpose: Purpose,
    given: str | None,
    dates: str | None,
    chosen: list[str],
) -> Long | None:
    """Among the `names` that have no role yet. The user may have `given` the key, and `chosen` the values."""
    grid, open_names = structure.grid, set(names)
    texts = [name for name in grid.names_of("O") if name in open_names and holds_words(grid, name)]
    words = [name for name in texts if not structure.are_unique(name)]
    if len(names) < 2 or not (words or len(names) == 2 or any(map(CANDIDATE_NAME.fullmatch, names))):
        return None
    seeds = grid.present(purpose.named.get("seeds", ()))
    counters = list(dict.fromkeys(seeds + repeat_columns(grid, without(grid.names, names))))
    return _Search(structure, purpose, names, texts, words, counters, seeds).long(given, dates, chosen)


@dataclass(eq=False)
class _Search:
    structure: Structure
    purpose: Purpose
    names: list[str]
    texts: list[str]
    words: list[str]  # the texts that repeat
    counters: list[str]  # of repeats or folds
    seeds: list[str]  # as the user named them

    def long(self, given: str | None, dates: str | None, chosen: list[str]) -> Long | None:
        candidate = self._named_candidate(given or dates)
        item = None if given else self._named_item(candidate)
        candidate = candidate or self._crossed_candidate(list(filter(None, [given, dates, item])))
        if not (candidate or given or dates or item):
            candidate = self._seeded_candidate()
        if candidate is None:
            self._refuse_if_nameless()
            return None
        if (key := given or self._key(candidate, dates)) is None:
            if candidate in self.texts and not (chosen or any(map(self._labels_each_row, self.names))):
                _refuse_if_itemless(self.structure, candidate)
            return None

        return self._with_values(key, candidate, chosen)

    def _with_values(self, key: str, candidate: str, chosen: list[str]) -> Long | None:
        structure, grid = self.structure, self.structure.grid
        counters = without(self.counters, [key, candidate])
        numbers = [name for name in without(self.names, [key, candidate, *self.texts]) if not names_rows(name)]
        has_own_labels = any(names_rows(name) and structure.are_unique(name) for name in self.texts)
        is_sure = CANDIDATE_NAME.fullmatch(candidate) and structure.are_unique(key, candidate, *counters)
        may_be_stacked = len(numbers) == 1 and candidate in self.texts
        if (has_own_labels and not is_sure) or (
            structure.are_unique(key) and not (may_be_stacked or key in self.counters)
        ):
            return None
        sizes = [name for name in named_weights(grid, numbers) if structure.is_constant(name, [key])]
        measures = without(numbers, [*counters, *sizes, *named_labels(grid, numbers)])
        value = _only(chosen) or _only(numbers) or _only(list(filter(VALUE_NAME.fullmatch, numbers)))
        value = value or _only(measures)
        if self._is_wide_after_all(key, candidate, value, measures):
            return None
        return Long(key, candidate, value or _refuse_values(grid, key, candidate, measures, sizes))

    def _repeats(self, name: str) -> bool:
        if name in self.texts:
            return name in self.words
        return is_whole(self.structure.grid.frame[name]) and not self.structure.are_unique(name)

    def _labels_each_row(self, name: str) -> bool:
        is_label = name in self.texts or is_whole(self.structure.grid.frame[name])
        return is_label and self.structure.are_unique(name)

    def _named_candidate(self, key: str | None) -> str | None:
        """A model goes before its runs and its series, an id before a name, and text before numbers."""
        structure = self.structure

        def rank(name: str) -> tuple[bool, ...]:
            is_less_sure = counts_repeats(name), bool(SERIES_NAME.fullmatch(name))
            return (
                structure.count(name) == 1,
                *is_less_sure,
                not SOME_ID_NAME.fullmatch(name),
                name not in self.texts,
            )

        called = [name for name in self.names if CANDIDATE_NAME.fullmatch(name) and self._repeats(name)]
        found = min(called, key=rank, default=None)
        if found is None or found in self.texts or (key is not None and not structure.are_unique(key)):
            return found
        return found if structure.grid.frame[found].max() > 1 else None  # or else it is a column of 0/1 scores

    def _named_item(self, candidate: str | None, *others: str | None) -> str | None:
        """Every candidate has the items, which outnumber their benchmarks. An id goes before a name."""
        structure = self.structure

        def rank(name: str) -> tuple[int, ...]:
            is_counter = counts_repeats(name) and "sample" not in name.casefold()  # which may be the item
            is_shared = candidate is None or structure.count(name, candidate) > structure.count(name)
            return (
                is_counter,
                not is_shared,
                -structure.count(name),
                not SOME_ID_NAME.fullmatch(name),
                name not in self.texts,
            )

        called = [
            name
            for name in self.names
            if name not in (candidate, *others) and names_rows(name) and self._repeats(name)
        ]
        if any(map(self._are_folds, self.counters)):  # then a repeat_id counts the cross-validations
            called = [name for name in called if name not in self.counters or "sample" in name.casefold()]
        return min(filter(structure.sorts_rows, called), key=rank, default=None)

    def _are_folds(self, name: str) -> bool:
        return names_folds(name, self.structure.grid.frame[name])

    def _crossed_candidate(self, keys: list[str]) -> str | None:
        """The one column that makes a grid with the dates or the items, whatever it is called."""
        labels = self.words or [
            name for name in self.names if len(self.names) - len(keys) < 2 and self._repeats(name)
        ]
        for key in keys:
            found = [name for name in labels if name != key and self._make_a_grid(key, name, keys)]
            found = without(found, self.counters) or found
            found = [name for name in found if not names_groups(name)] or found
            if candidate := _only(self.structure.finest(found)):
                return candidate
        return None

    def _seeded_candidate(self) -> str | None:
        """With nothing else that could name the rows, the one column of words that has a row for each seed."""
        seeds = self.seeds or list(filter(RUN_NAME.fullmatch, self.counters))
        word = _only([name for name in without(self.words, self.counters) if self.structure.sorts_rows(name)])
        if not (seeds and word) or names_groups(word) or SETTING_NAME.fullmatch(word):
            return None
        return word if self.structure.are_unique(word, *seeds) else None

    def _make_a_grid(self, key: str, name: str, more: Sequence[str] = ()) -> bool:
        """Numbers make one by chance more easily than words do."""
        structure = self.structure
        if not structure.is_crossed(name, [key]):
            return False
        is_unique = structure.are_unique(key, name, *more, *self.counters)
        coverage = structure.coverage(key, name)
        return (is_unique or coverage == 1) if name in self.texts else (is_unique and coverage > 1 / 2)

    def _key(self, candidate: str, dates: str | None) -> str | None:
        """A time stamp only says when a row was written, if the items need none or the models share none."""
        structure = self.structure
        periods = dates or finest_periods(structure, self.names)
        item = self._named_item(candidate, periods)
        if periods is None:
            benchmarks = structure.grid.present(self.purpose.named.get("benchmarks", ()))
            return item or self._crossed_item(candidate) or _only(benchmarks if self.purpose.keeps_runs else [])
        if not self.purpose.may_be_items:
            return dates or self._named_item(candidate) or periods
        if item is None or not is_id_name(item):
            item = _only(self._one_a_candidate(self.words, candidate))
        if item is None:
            return dates or self._named_item(candidate) or periods
        if structure.count(periods, item) == structure.count(periods) == structure.count(item):
            return periods
        if self._one_a_candidate([item], candidate):
            return item
        return (
            periods
            if structure.count(candidate) == 1 or structure.is_crossed(candidate, [periods, item])
            else item
        )

    def _one_a_candidate(self, names: list[str], candidate: str) -> list[str]:
        """Those of which a candidate has each label once, or once in each repeat."""
        counters = list(filter(self.structure.sorts_rows, self.counters))
        return [
            name
            for name in names
            if name != candidate and self.structure.are_unique(name, candidate, *counters)
        ]

    def _crossed_item(self, candidate: str) -> str | None:
        """The finest labels that the candidates share, whatever they are called. Failing those, the seeds."""
        structure = self.structure
        labels = [name for name in without(self.names, [candidate, *self.counters]) if self._repeats(name)]
        words = [name for name in labels if name in self.texts and not structure.is_constant(name, [candidate])]
        if item := _only(structure.finest(self._one_a_candidate(words, candidate) or words)):
            return item
        numbers = [name for name in without(labels, self.texts) if self._make_a_grid(name, candidate)]
        if item := _only([name for name in numbers if structure.coverage(name, candidate) > 1 / 2]):
            return item
        # Folds go before the seeds that they are repeated with.
        counters = [
            name for name in without(self.counters, [candidate]) if not structure.is_constant(name, [candidate])
        ]
        counters.sort(
            key=lambda name: (not self._are_folds(name), name not in self.seeds, not RUN_NAME.fullmatch(name))
        )
        if counters and not words:
            return counters[0]
        return None if words else _only([name for name in labels if structure.are_unique(name, candidate)])

    def _is_wide_after_all(self, key: str, candidate: str, value: str | None, measures: list[str]) -> bool:
        """A wide table may have a row for each item and seed, or for each date and shop."""
        structure, grid = self.structure, self.structure.grid
        is_loose = not CANDIDATE_NAME.fullmatch(candidate) or (
            grid.are_items and SERIES_NAME.fullmatch(candidate)
        )
        is_panel = GROUP_NAME.fullmatch(candidate) or (is_loose and _is_period(grid, key))
        is_seeded = candidate in self.counters or (is_loose and key in self.counters)
        if not (self.purpose.may_be_items and (is_panel or is_seeded)):
            return False
        truths = grid.present(self.purpose.named.get("y", ()))
        if not all(structure.is_constant(truth, [key]) for truth in truths):
            return True
        return value is None and not any(map(_names_a_score, measures))

    def _refuse_if_nameless(self) -> None:
        structure, names = self.structure, without(self.names, self.counters if len(self.names) > 3 else ())
        words = [name for name in self.words if name in names and structure.sorts_rows(name)]
        if len(names) != 3 or not words or structure.are_unique(words[0], *self.counters):
            return  # the last is a wide table, with a row for each repeat of an item
        for other in without(names, words[:1]):
            if (
                self._repeats(other)
                and structure.are_unique(words[0], other, *self.counters)
                and self._make_a_grid(words[0], other)
            ):
                pair = f"{quoted(words[0])} and {quoted(other)}"
                problem = f"has a row for each {pair}, and either could be the candidates. To say which, "
                raise fault(structure.grid.source, problem + name_the_columns(structure.grid), "ambiguous")


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _is_period(grid: Grid, name: str) -> bool:
    return grid.frame[name].dtype.kind == "M" or numbers_periods(grid, name)


def _names_a_score(name: str) -> bool:
    return bool(VALUE_NAME.fullmatch(name) or is_loss(name) or named(name))


def _refuse_if_itemless(structure: Structure, candidate: str) -> None:
    """Or the measures, such as accuracy and seconds, would be ranked as models."""
    grid = structure.grid
    if MODEL_NAME.fullmatch(candidate) and structure.count(candidate) > 1:
        problem = f"has several rows for each {quoted(candidate)}, but no one column of items"
        advice = "To say which, " + name_the_columns(grid) + f". {_IF_WIDE}give that column another name"
        raise fault(grid.source, f"{problem}. " + advice, "ambiguous")


def _refuse_values(grid: Grid, key: str, candidate: str, numbers: list[str], sizes: list[str]) -> NoReturn:
    among = f" among {listed(numbers, 6)}" if numbers else ""
    problem = f"has a row for each {quoted(key)} and {quoted(candidate)}, but no one column of values{among}"
    advice = "Name it with " + option("columns") + ", or " if grid.is_file else "To say which, "
    advice += name_the_columns(grid)
    if sizes and grid.are_items:
        advice += ". To weigh a rate by its item's size, add " + option("weights", sizes[0])
    if grid.are_items and _is_period(grid, key):
        advice += f". {_IF_WIDE}give " + option("groups", candidate) + " or " + option("benchmarks", candidate)
    elif grid.are_items and not MODEL_NAME.fullmatch(candidate):
        advice += f". {_IF_WIDE}give " + option("groups", key)
    raise fault(grid.source, f"{problem}. " + advice, "ambiguous")
