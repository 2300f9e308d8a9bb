"""One score's gaps to the baseline, overall and on each slice, by the leaderboard's pair test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note
from rademacher._inference.crossed.seeds import Runs
from rademacher._inference.designs.clusters import FEW_UNITS, FEWEST_UNITS
from rademacher._inference.gaps import Gaps
from rademacher._inference.pair_test import gaps_to
from rademacher._inference.sign_flips import FlippedGaps
from rademacher._inference.statistics.estimates import Estimates, Statistic
from rademacher._questions.gate import slicing
from rademacher._questions.gate.scores import Score
from rademacher._questions.gate.slicing import OVERALL, Slice
from rademacher._questions.leaderboard import diagnostics, estimation, readings
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.units import Units, require_enough, with_blocks


@dataclass(frozen=True, eq=False, kw_only=True)
class Check:
    """Of one slice, or of all the rows."""

    name: str
    n_items: int
    scores: FloatArray  # of each model, or NaN if these rows give none
    gains: Gaps | FlippedGaps | None = None  # on the baseline, over `scale`. None if no test can be made
    scale: float = 1.0
    is_small: bool = True  # then a test may show a drop, but the rows may have missed one


@dataclass(frozen=True, eq=False)
class Checks:
    """Under one reading of the rows."""

    score: Score
    units: Units
    each: list[Check]  # the overall one comes first
    reason: Note | None  # why there can be no verdict
    notes: tuple[Note, ...]
    has_seeds: bool


class Checker:
    def __init__(self, score: Score, n_resamples: int | None, run: _engine.Run) -> None:
        self.score, self.slices = score, slicing.slices_of(score.entries.layout)
        self._n_resamples, self._run = n_resamples, run
        self._statistic = self._statistic_of(score.entries)
        self._runs = estimation.runs_of(score.entries, self._statistic)
        influence = self._statistic.influence
        self._largest_change = float(np.abs(influence - influence[score.baseline]).max() or np.ptp(influence))

    def readings(self, delta: float) -> Iterator[readings.Reading]:
        """The more cautious ones. What the named slices explain is no sign of groups."""
        entries, residuals = self.score.entries, self._statistic.influence.copy()
        for one in self.slices:
            residuals[:, one.rows] -= residuals[:, one.rows].mean(axis=1, keepdims=True)
        yield from entries.readings
        # To try groups on weak evidence costs a whole table little, but may leave a slice with too few.
        found = readings.of_labels(entries.units, entries.layout, residuals, delta)
        yield from (reading for reading in found if reading.is_likely or not self.slices)

    def under(self, units: Units) -> Checks:
        entries = self.score.entries
        paired, used = self._estimates(self._statistic, units, self._runs)
        reason = used.doubt
        if entries.predictions and entries.has_function:
            reason = (
                diagnostics.against_direction(entries.predictions, paired.scores, self.score.direction)
                or reason
            )
        columns = {one.column.title: one.column for one in self.slices}
        within = {
            title: slicing.within_each(column, units, entries.layout) for title, column in columns.items()
        }
        each = [
            self._check(OVERALL, entries, used, self._statistic, paired),
            *(self._of_slice(one, within[one.column.title]) for one in self.slices),
        ]
        notes = (*paired.notes, *diagnostics.about_units(paired, used))
        return Checks(self.score, used, each, reason, notes, bool(self._runs))

    def _statistic_of(self, entries: Entries) -> Statistic:
        return estimation.statistics(entries, self._run, self._n_resamples)[0]

    def _estimates(self, statistic: Statistic, units: Units, runs: list[Runs]) -> tuple[Estimates, Units]:
        designs = units.designs(statistic.influence)[0]
        return estimation.estimates(statistic, designs, designs, runs)[0], with_blocks(units, designs)

    def _of_slice(self, one: Slice, units: Units) -> Check:
        entries = slicing.entries_of(self.score.entries, units, one.rows)
        own, runs = entries.units, slicing.runs_within(self._runs, one.rows, len(units.codes))
        untested = Check(name=one.name, n_items=own.n_items, scores=_scores_alone(entries))
        if own.dates is not None and own.dates.max() + 1 < FEWEST_UNITS:
            return untested
        try:
            require_enough(own)
            statistic = self._statistic_of(entries)
            paired, own = self._estimates(statistic, own, runs)
        except InputError:  # the whole table passed, so what is lacking is rows, or one of the classes
            return untested
        return untested if own.doubt else self._check(one.name, entries, own, statistic, paired)

    def _check(
        self, name: str, entries: Entries, units: Units, statistic: Statistic, paired: Estimates
    ) -> Check:
        n_telling, baseline = units.n_items, self.score.baseline
        if entries.metric and entries.predictions:
            n_telling = min(n_telling, int(entries.metric.rarest(entries.predictions.y).sum()))
        is_unchanged = (statistic.influence == statistic.influence[baseline]).all(axis=1)
        is_unchanged[baseline] = False
        if is_unchanged.any():  # these rows show no change at all, so the whole table says how large one can be
            sizes = is_unchanged * self._largest_change / paired.scale / units.n_items
            paired = replace(paired, failure_sizes=np.maximum(paired.failure_sizes, sizes), row_ranks=None)
        return Check(
            name=name,
            n_items=units.n_items,
            scores=paired.scores,
            gains=gaps_to(paired.oriented(self.score.direction), baseline),
            scale=paired.scale,
            is_small=n_telling < FEW_UNITS and not (units.are_averages or units.are_seeds or _are_folds(units)),
        )


def _are_folds(units: Units) -> bool:
    """Whether each row is a whole fold's score."""
    return bool(units.folds) and not units.n_groups


def _scores_alone(entries: Entries) -> FloatArray:
    predictions, metric, weights = entries.predictions, entries.metric, entries.units.weights
    if predictions is None:
        return np.asarray(np.average(entries.values, axis=1, weights=weights))
    if metric is None:
        return np.full(len(entries.names), np.nan)
    return np.array(
        [metric.weighted(predictions.y, one, weights[None])[0] for one in predictions.columns.values()]
    )
