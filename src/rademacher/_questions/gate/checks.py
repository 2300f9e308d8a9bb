"""One score's gaps to the baseline, overall and on each slice, by the leaderboard's pair test."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note
from rademacher._inference.designs.clusters import FEW_UNITS, FEWEST_UNITS, Design
from rademacher._inference.pair_test import gaps_to
from rademacher._inference.statistics.estimates import Estimates, Statistic
from rademacher._questions.gate import slicing
from rademacher._questions.gate.memory import Memory
from rademacher._questions.gate.scores import Score, are_averages
from rademacher._questions.gate.shape import Gains, Shape
from rademacher._questions.gate.slicing import OVERALL, Slice
from rademacher._questions.leaderboard import diagnostics, estimation, readings
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.labelled import labelled_rows
from rademacher._questions.leaderboard.units import Units, require_enough, with_blocks


@dataclass(frozen=True, eq=False, kw_only=True)
class Check:
    """Of one slice, or of all the rows."""

    name: str
    entries: Entries  # of those rows
    scores: FloatArray  # of each model, or NaN if these rows give none
    gains: Gains | None = None  # of each model on the baseline. None if no test can be made
    scale: float = 1.0  # of the gains' figures
    largest_drops: FloatArray | None = None  # of each model, on any item of the whole table
    share: float | None = None  # of its score and model's part of delta, if that is fixed in advance

    @property
    def n_items(self) -> int:
        """That a test rests on. Beside a judge, those are the ones that people labelled."""
        n_items, human = self.entries.units.n_items, self.entries.human
        return n_items if human is None else round(n_items * np.isfinite(human[0]).mean())

    @property
    def growth_needed(self) -> float:
        """Over 1 if the items are too few: a test may show a drop, but they may have missed one."""
        metric, predictions = self.entries.metric, self.entries.predictions
        if are_averages(self.entries.units):
            return 0
        n_rarest = int(metric.rarest(predictions.y).sum()) if metric and predictions else self.n_items
        return FEW_UNITS / max(min(self.n_items, n_rarest), 1)

    def unseen_drop(self, model: int, level: float) -> float:
        """The rule of three: how far its mean could fall by drops that all these items happened to miss."""
        return 0 if self.largest_drops is None else -math.log(level) * self.largest_drops[model] / self.n_items

    def with_shape(self, shape: Shape, scale: float) -> Self:
        if self.gains is None:
            return self
        n_units = min(self.n_items, self.entries.units.design().effective_size)
        gains = shape.lent_to(self.gains, scale, self.n_items, n_units)
        return replace(self, gains=gains, largest_drops=shape.largest_drops)


@dataclass(frozen=True, eq=False)
class Checks:
    """Under one reading of the rows."""

    score: Score
    each: list[Check]  # the overall one comes first
    reason: Note | None  # why there can be no verdict
    notes: tuple[Note, ...] = ()
    has_seeds: bool = False


class Checker:
    """For a single look."""

    def __init__(self, score: Score, n_resamples: int | None, run: _engine.Run) -> None:
        self.score, self._n_resamples, self._run = score, n_resamples, run
        self._statistic = self._statistic_of(score.entries)
        self._has_seeds = bool(estimation.runs_of(score.entries, self._statistic))
        self._residuals = slicing.residuals(self._statistic.influence, score.slices)

    def readings(self, delta: float) -> Iterator[readings.Reading]:
        """The more cautious ones."""
        entries = self.score.entries
        yield from entries.readings
        # To try groups on weak evidence costs a whole table little, but may leave a slice with too few.
        found = readings.of_labels(entries.units, entries.layout, self._residuals, delta)
        yield from (reading for reading in found if reading.is_likely or not self.score.slices)

    def under(self, units: Units) -> Checks:
        score, entries = self.score, replace(self.score.entries, units=units)
        designs = units.designs(self._statistic.influence)[0]
        whole, paired = self._check(OVERALL, entries, self._statistic, designs)
        assert whole.gains is not None
        scores = (
            self._statistic.influence if entries.human is None else entries.human[:, labelled_rows(entries)]
        )
        shape = Shape.of(whole.gains, whole.n_items, scores, score)
        memory = Memory.of(units, self._residuals - self._residuals[score.baseline])
        parts = (self._of_slice(one, own, memory) for one, own in slicing.entries_of(entries, score.slices))
        each = [check.with_shape(shape, check.scale) for check in (whole, *parts)]
        reason = whole.entries.units.doubt
        if entries.predictions and entries.has_function:
            reason = diagnostics.against_direction(entries.predictions, whole.scores, score.direction) or reason
        notes = (*paired.notes, *diagnostics.about_units(paired, whole.entries.units))
        return Checks(score, each, reason, notes, self._has_seeds)

    def _statistic_of(self, entries: Entries) -> Statistic:
        return estimation.statistics(entries, self._run, self._n_resamples)[0]

    def _check(
        self, name: str, entries: Entries, statistic: Statistic, designs: list[Design]
    ) -> tuple[Check, Estimates]:
        entries = replace(entries, units=with_blocks(entries.units, designs))
        # The whole table has settled whether its samples differ as seeds do.
        as_seeds = replace(entries, layout=replace(entries.layout, may_be_samples=False))
        runs = estimation.runs_of(as_seeds, statistic) if self._has_seeds else []
        paired = estimation.estimates(statistic, designs, designs, runs)[0]
        gains = gaps_to(paired.oriented(self.score.direction), self.score.baseline)
        return Check(name=name, entries=entries, scores=paired.scores, gains=gains, scale=paired.scale), paired

    def _of_slice(self, one: Slice, entries: Entries, memory: Memory | None) -> Check:
        dates = entries.units.dates
        if dates is None or dates.max() + 1 >= FEWEST_UNITS:
            # The whole table was not refused, so all that a slice can lack is rows, or one of the classes.
            with suppress(InputError):
                require_enough(entries.units)
                statistic = self._statistic_of(entries)
                designs = entries.units.designs(statistic.influence)[0]
                designs = [memory.lent_to(each, one.rows) for each in designs] if memory else designs
                check = self._check(one.name, entries, statistic, designs)[0]
                if not check.entries.units.doubt:
                    return check
        return Check(name=one.name, entries=entries, scores=scores_alone(entries))


def scores_alone(entries: Entries) -> FloatArray:
    predictions, metric, weights = entries.predictions, entries.metric, entries.units.weights
    if predictions is None and entries.human is None and not entries.aggregate:
        return np.asarray(np.average(entries.values, axis=1, weights=weights))
    if predictions is None or metric is None or entries.aggregate:
        return np.full(len(entries.names), np.nan)
    return np.array(
        [metric.weighted(predictions.y, one, weights[None])[0] for one in predictions.columns.values()]
    )
