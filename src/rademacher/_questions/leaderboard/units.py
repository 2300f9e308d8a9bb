"""One reading of how a table's rows depend on each other, and the designs that follow from it."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from rademacher._core import FloatArray, InputError, Note, doubt
from rademacher._core.labels import Codes, meetings
from rademacher._core.phrases import quoted
from rademacher._inference.designs.blocks import (
    Blocks,
    blocks_for,
    blocks_for_gaps,
    blocks_for_panel,
    blocks_of,
    checked_block,
)
from rademacher._inference.designs.clusters import FEWEST_UNITS, Averages, Design, like, with_mean_one
from rademacher._inference.designs.folds import as_folds

FEWEST_AVERAGES = 2  # folds or seeds, which need no resampling
PERSISTENT = doubt(
    "too_persistent",
    "Each period's scores are so like the last that the table is worth only a few independent periods. If "
    "these are running totals, give each period's own score.",
    "the scores drift too slowly to be judged",
)


class Crossing(NamedTuple):
    """Labels that run across the units, such as folds that hold a part of each group."""

    codes: Codes
    folds: float | None = None  # in a repeat, if they are folds


@dataclass(frozen=True, eq=False, kw_only=True)
class Units:
    codes: Codes  # each row's unit
    weights: FloatArray  # of the rows, with a mean of 1 in each benchmark
    benchmarks: Codes
    benchmark_names: tuple[str, ...] = ()
    n_items: int
    n_groups: int | None = None
    dates: Codes | None = None  # each row's place among them. They go in blocks, across any groups
    block: int | None = None
    folds: float | None = None  # in a repeat, if the units are folds
    are_seeds: bool = False  # each unit is one seed's run
    are_averages: bool = False
    seeds: Codes | None = None  # of the rows, if each model's are measured on their own
    data_sets: Codes | None = None  # of the rows, if those are ranked or trimmed in place of a mean
    crossings: tuple[Crossing, ...] = ()
    doubt: Note | None = None  # why there can be no verdict
    notes: tuple[Note, ...] = ()

    @property
    def folds_a_repeat(self) -> int | None:
        folds = self.folds or max((each.folds or 0 for each in self.crossings), default=0)
        return round(folds) or None

    def crossed_with(self, codes: Codes, folds: float | None = None) -> Self:
        return replace(self, crossings=(*self.crossings, Crossing(codes, folds)))

    def of_rows(self, rows: Codes) -> Self:
        codes = _renumbered(self.codes[rows])
        present, benchmarks = np.unique(self.benchmarks[rows], return_inverse=True)
        n_units = int(codes.max()) + 1
        return replace(
            self,
            codes=codes,
            weights=with_mean_one(self.weights[rows], benchmarks),
            benchmarks=benchmarks,
            benchmark_names=self.benchmark_names and tuple(self.benchmark_names[at] for at in present),
            n_items=-(-len(rows) * self.n_items // len(self.codes)) if self.n_groups else n_units,
            n_groups=self.n_groups and n_units,
            dates=None if self.dates is None else _renumbered(self.dates[rows]),
            seeds=None if self.seeds is None else self.seeds[rows],
            data_sets=None if self.data_sets is None else _renumbered(self.data_sets[rows]),
            crossings=tuple(each._replace(codes=_renumbered(each.codes[rows])) for each in self.crossings),
        )

    def design(self, codes: Codes | None = None) -> Design:
        """As if the units, or these in their place, were independent."""
        units = self.codes if codes is None else codes
        return Design(units=units, weights=self.weights, strata=self.benchmarks, n_items=self.n_items)

    def designs(self, influence: FloatArray) -> tuple[list[Design], list[Design]]:
        """For the gaps between models, and for each model's own score. Those in a list are crossed.

        What the models share cancels in their gaps, so each of the two gets the blocks that it needs.
        """
        first = _of_kind(self.design(), self.folds, are_averages=self.are_averages)
        others = [_of_kind(self.design(codes), folds, are_averages=True) for codes, folds in self.crossings]
        if self.dates is None:
            return [first, *others], [first, *others]
        groups, (for_gaps, for_own) = [first] if self.n_groups else [], self._blocks(self.dates, influence)
        return [*groups, for_gaps, *others], [*groups, for_own, *others]

    def _blocks(self, dates: Codes, influence: FloatArray) -> tuple[Design, Design]:
        """A given `block` is taken on trust."""
        periods, n_dates = self.design(dates), int(dates.max()) + 1
        if self.block is not None:
            given = blocks_of(periods, 1 if self.block == 1 else checked_block(self.block, n_dates))
            return given, given
        if self.n_groups:
            return blocks_for_panel(periods, influence)
        return blocks_for_gaps(periods, influence), blocks_for(periods, influence)


def _renumbered(codes: Codes) -> Codes:
    return np.unique(codes, return_inverse=True)[1]


def _of_kind(design: Design, folds: float | None, *, are_averages: bool) -> Design:
    return as_folds(design, folds) if folds else like(Averages, design) if are_averages else design


def fewest_in_a_benchmark(codes: Codes, benchmarks: Codes) -> tuple[int, int]:
    """The least number of different codes in any, and which that is."""
    counts = np.bincount(benchmarks[np.unique(meetings(benchmarks, codes), return_index=True)[1]])
    return int(counts.min()), int(counts.argmin())


def with_blocks(units: Units, designs: list[Design]) -> Units:
    for blocks in (each for each in designs if isinstance(each, Blocks)):
        reason = PERSISTENT if blocks.is_too_persistent else units.doubt
        units = replace(units, codes=designs[0].units, block=blocks.length, doubt=reason)
    require_enough(units)
    return units


def require_enough(units: Units) -> None:
    """Averages are enough as they are, unless they are all the noise that there is to see."""
    fewest = FEWEST_AVERAGES if units.folds or units.are_seeds else 1 if units.are_averages else FEWEST_UNITS
    kinds = {"groups": units.n_groups, "folds": units.folds, "seeds": units.are_seeds, "blocks": units.block}
    kind = next((name for name, is_so in kinds.items() if is_so), "items")
    count, at = fewest_in_a_benchmark(units.codes, units.benchmarks)
    if count < fewest:
        names = units.benchmark_names
        where = f" in the benchmark {quoted(names[at])}" if len(names) > 1 else ""
        raise InputError(
            f"There are {count} {kind}{where}, and it takes {fewest} to see how {kind} vary.",
            code="too_little_data",
        )
