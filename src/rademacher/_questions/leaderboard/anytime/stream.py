"""A table's scores and gaps, with limits that hold however often it is looked at as it grows.

One reading of the rows is settled in advance, and its boundary holds throughout: the items or groups as units,
and dates in blocks that no later row can move. The others can only widen its limits.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference import intervals
from rademacher._inference.anytime.betting import Bets
from rademacher._inference.anytime.boundary import growing_blocks
from rademacher._inference.anytime.running_gaps import RunningGaps
from rademacher._inference.designs.blocks import Blocks
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._inference.gaps import Gaps
from rademacher._inference.pair_test import gaps_from_zero, gaps_to
from rademacher._inference.sign_flips import FlippedGaps
from rademacher._inference.statistics.estimates import Estimates, Statistic
from rademacher._inference.statistics.jackknife import Jackknife
from rademacher._inference.statistics.mean import Mean
from rademacher._questions.leaderboard import estimation
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.units import Units, fewest_in_a_benchmark


@dataclass(frozen=True, eq=False, kw_only=True)
class Stream:
    paired: tuple[Estimates, ...]  # under each reading
    own: tuple[Estimates, ...]
    n_scores: float  # that a model has, counting every sample of an item
    is_short: bool  # the rows do not yet show how they vary
    is_too_persistent: bool
    shares: FloatArray | None  # the scores of independent items, if they lie from 0 to 1 and can be bet on

    def gaps_to(self, model: int) -> RunningGaps:
        """Each model less this one, in the score's units."""
        unflipped = (replace(each, has_unit_gaps=False) for each in self.paired)  # sign flips hold for one look
        readings = tuple(self._reading(gaps_to(each, model)) for each in unflipped)
        bets = None if self.shares is None else Bets.on(self.shares - self.shares[model])
        gaps = RunningGaps(readings, self.n_scores, self.paired[0].scale, bets)
        # Only 0 and 1 declare a range. Other scores get the bets as a guard against failures not yet seen.
        return replace(gaps, kind="certified") if bets and self.paired[0].is_zero_one else gaps

    def intervals(self, level: float, entries: Entries) -> intervals.Limits:
        readings = tuple(self._reading(gaps_from_zero(each)) for each in self.own)
        found = RunningGaps(readings, self.n_scores).limits(level)
        lower, upper = intervals.in_score_units(self.own[0], found, level, entries.metric)
        if self.shares is not None:
            bets = Bets.on(2 * self.shares - 1)
            lower = np.minimum(lower, (1 + bets.lower_limits(level)) / 2)
            upper = np.maximum(upper, (1 - bets.reversed().lower_limits(level)) / 2)
        return (lower.clip(0, 1), upper.clip(0, 1)) if entries.is_zero_one else (lower, upper)

    def benchmarks(self) -> list["Stream"]:
        """Each alone, if there are several."""
        strata = zip(*(each.strata for each in self.paired), strict=True)
        return [
            replace(self, paired=each, own=each, n_scores=self.n_scores * each[0].n / self.paired[0].n)
            for each in strata
        ]

    def _reading(self, gaps: Gaps | FlippedGaps) -> Gaps:
        assert isinstance(gaps, Gaps)
        flat: dict[str, Any] = {name: each.ravel() for name, each in vars(gaps).items() if np.ndim(each)}
        return replace(gaps, **flat | {"dof": flat["dof"] * (not self.is_short)})


def stream_of(entries: Entries) -> Stream:
    units, (statistic, is_defined) = entries.units, statistic_of(entries)
    readings = [settled := _in_fixed_blocks(units)]
    of_dates = [each.codes for each in settled.crossings[len(units.crossings) :]]
    n_units = min(fewest_in_a_benchmark(codes, units.benchmarks)[0] for codes in (settled.codes, *of_dates))
    is_short = n_units < FEWEST_UNITS or not is_defined
    n_rows = len(units.codes)
    if not (is_plain := not settled.crossings and settled.codes.max() + 1 == n_rows):
        # While a few groups fill, their own variance is now and then far too small by chance.
        readings.append(replace(settled, codes=np.arange(n_rows), n_items=n_rows, crossings=()))
    if units.dates is not None and units.block is None and not is_short:
        readings.append(units)  # in blocks that suit the dependence seen so far
    designs = [each.designs(statistic.influence) for each in readings]
    paired, own = zip(*(estimation.estimates(statistic, *each, []) for each in designs), strict=True)
    repeats, n_models = entries.layout.repeats, len(entries.names)
    n_samples = len(repeats.values) / (n_models * entries.layout.n_rows) if repeats else 1
    are_items = entries.layout.groups is None and not repeats and (units.dates is None or units.block == 1)
    is_in_range = paired[0].is_mean and statistic.influence.min() >= 0 and statistic.influence.max() <= 1
    may_bet = are_items and is_plain and paired[0].is_plain and is_in_range
    return Stream(
        paired=paired,
        own=own,
        n_scores=n_rows * n_samples,
        is_short=is_short,
        is_too_persistent=any(isinstance(each, Blocks) and each.is_too_persistent for each in designs[-1][0]),
        shares=statistic.influence if may_bet else None,
    )


def statistic_of(entries: Entries) -> tuple[Statistic, bool]:
    """And whether every model has a score on these rows. One that has none gets 0, and no limits."""
    if (predictions := entries.predictions) is None:
        return Mean(entries.values), True
    metric = entries.metric
    assert metric is not None
    columns, strata = list(predictions.columns.values()), entries.units.benchmarks
    found = Jackknife(metric, predictions.y, columns, strata)
    is_defined = bool(np.isfinite(found.influence).all())
    return found if is_defined and not metric.is_mean else Mean(np.nan_to_num(found.influence)), is_defined


def _in_fixed_blocks(units: Units) -> Units:
    if (dates := units.dates) is None:
        return units
    blocks: Codes = growing_blocks(dates) if units.block is None else dates // units.block
    undated = replace(units, dates=None, block=None)
    return undated.crossed_with(blocks) if units.n_groups else replace(undated, codes=blocks)
