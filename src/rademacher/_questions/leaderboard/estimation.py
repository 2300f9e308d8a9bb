"""The models' scores with all of their noise, under one reading of the rows."""

from dataclasses import replace

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, InputError
from rademacher._core.phrases import quoted
from rademacher._inference.crossed.interquartile_mean import InterquartileMean
from rademacher._inference.crossed.seeds import Runs, seeds_of, with_seeds
from rademacher._inference.crossed.two_way import crossed_with
from rademacher._inference.designs.clusters import Design
from rademacher._inference.statistics.estimates import Estimates, Statistic
from rademacher._inference.statistics.mean import Mean
from rademacher._inference.statistics.mean_rank import MeanRank
from rademacher._questions.leaderboard import aggregates, judge
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.judge_designs import refuse_seeds

_NOT_FIXED = 0.001  # the p-value at which the scores overrule a name such as "sample"


def statistics(entries: Entries, run: _engine.Run, n_resamples: int | None = None) -> list[Statistic]:
    """A second is the same with more resamples, for when the first leaves a claim borderline."""
    if entries.human is not None:
        return [judge.corrected(entries)]
    if (predictions := entries.predictions) is None:
        return [_aggregated(entries, entries.values) if entries.aggregate else Mean(entries.values)]
    from rademacher._inference.statistics import jackknife, user_function

    y, columns, strata = predictions.y, list(predictions.columns.values()), entries.units.benchmarks
    if entries.aggregate and entries.metric and not entries.metric.is_mean:
        strata = np.unique(np.asarray(entries.units.data_sets), return_inverse=True)[1]
    if (metric := entries.metric) is None:
        assert callable(predictions.scoring)
        counts = n_resamples or user_function.N_RESAMPLES, user_function.MORE_RESAMPLES
        return [user_function.UserFunction(predictions.scoring, y, predictions.columns, run, n) for n in counts]
    statistic: Statistic = jackknife.Jackknife(metric, y, columns, strata)
    if (is_undefined := np.isnan(statistic.influence).any(axis=1)).any():
        raise InputError(
            f"The column {quoted(entries.names[is_undefined.argmax()])} has no {metric.name} on these "
            "rows, or none without one of them. Leave it out, or give more rows.",
            code="too_little_data",
        )
    if entries.aggregate:
        return [_aggregated(entries, statistic.influence)]
    return [Mean(statistic.influence) if metric.is_mean else statistic]


def _aggregated(entries: Entries, scores: FloatArray) -> Statistic:
    assert entries.aggregate is not None
    return aggregates.statistic(entries.aggregate, scores, entries.layout, entries.units)


def runs_of(entries: Entries, statistic: Statistic) -> list[Runs]:
    """Each model's scores by seed. Samples of a fixed model count as seeds only if they differ like them."""
    units = entries.units
    if isinstance(statistic, MeanRank):
        runs = aggregates.runs_in(entries.values, entries.layout)
        has_seeds = any(own.seeds.any() for own in runs) and all(len(own.rows) for own in runs)
        if entries.predictions or units.data_sets is None or not has_seeds:
            return []
        runs = aggregates.in_ranks(runs, units.data_sets)
    elif entries.layout.repeats:
        runs = (
            statistic.runs
            if isinstance(statistic, InterquartileMean)
            else aggregates.runs_in(entries.values, entries.layout)
        )
    elif units.seeds is not None:
        runs = [Runs(np.arange(len(scores)), units.seeds, scores) for scores in statistic.influence]
    else:
        return []
    seeds = seeds_of(runs, units.codes, units.weights)
    is_needed = not entries.layout.may_be_samples or units.are_averages or seeds.p_value() <= _NOT_FIXED
    if not (is_needed and seeds.counts.max() > 1):
        return []
    return runs if entries.human is None else refuse_seeds()


def estimates(
    statistic: Statistic, for_gaps: list[Design], for_own: list[Design], runs: list[Runs]
) -> tuple[Estimates, Estimates]:
    """For the gaps between models, and for each model's own score."""
    paired = _estimated(statistic, for_gaps, runs)
    if all(one is other for one, other in zip(for_gaps, for_own, strict=True)):
        return paired, paired
    if paired.sources or not np.array_equal(for_own[0].units, for_gaps[0].units):
        return paired, _estimated(statistic, for_own, runs)
    ratio = for_own[0].inflation / for_gaps[0].inflation
    return paired, paired if ratio == 1 else replace(paired, sums=paired.sums * ratio**0.5)


def _estimated(statistic: Statistic, designs: list[Design], runs: list[Runs]) -> Estimates:
    found = statistic.estimate(designs[0])
    for other in designs[1:]:
        found = crossed_with(found, statistic, designs[0], other)
    return with_seeds(found, designs[0], runs) if runs else found
