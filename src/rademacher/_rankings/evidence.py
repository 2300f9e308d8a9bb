"""Everything that a leaderboard finds from the scores and its draws, with one entry a model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray, Note
from rademacher._core.arrays import fingerprint
from rademacher._core.learners import one_thread
from rademacher._engine import p_values
from rademacher._rankings import diagnostics, intervals, standings
from rademacher._rankings.entries import Entries
from rademacher._rankings.function_scores import against_direction
from rademacher._rankings.normal_draws import draw_normal
from rademacher._rankings.resampling import resample
from rademacher._rankings.scores import Scores, combined
from rademacher._rankings.units import Units


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    scores: Scores
    ranked: NDArray[np.intp]
    columns: dict[str, Any]  # of the result's table
    is_tied: NDArray[np.bool_]
    winner: str | None
    luck: FloatArray  # one entry a draw
    optimism: float
    by_benchmark: dict[str, FloatArray]
    winners: dict[str, str | None]
    withheld: Note | None  # why no model is said to win
    notes: tuple[Note, ...]


def weigh(
    entries: Entries, direction: int, baseline: int | None, delta: float, n_draws: int, run: _engine.Run
) -> Evidence:
    units, metric, series = entries.units, entries.metric, _series(entries.units)
    parts, notes = entries.by_benchmark(series, run)
    scores, withheld = combined(parts, units), entries.stated_direction or units.doubt
    if entries.predictions and not metric:
        withheld = against_direction(entries.predictions, scores.means, direction) or withheld
    with one_thread():
        ranks = standings.ranks(scores, direction, delta)
        if scores.basis == "items":
            resampled = resample(scores, direction, series, n_draws, run)
        else:
            resampled = draw_normal(scores, direction, ranks.p_strongest, series, n_draws, run)
        gaps = (
            {}
            if baseline is None
            else standings.against_baseline(scores, baseline, delta, series, n_draws, run)
        )
        leader = standings.clear_leader(scores, direction, delta)
        each = {name: part for name, (_, part) in zip(units.benchmark_names, parts, strict=False)}
        winners = {
            name: standings.clear_leader(part, direction, delta / len(each)) for name, part in each.items()
        }
    alone = scores if units.own_inflation == 1 else replace(scores, sums=scores.sums * units.own_inflation**0.5)
    limits, is_widened = intervals.limits(
        alone, resampled, delta, metric=metric, may_certify=units.are_independent
    )

    is_beaten = p_values.is_significant(resampled.p_best, n_draws, delta)
    return Evidence(
        scores=scores,
        ranked=np.argsort(-direction * scores.levels, kind="stable"),
        columns={
            "score": scores.means,
            **limits,
            "p_value": resampled.p_best,
            "rank_lower": np.where(is_beaten, ranks.lower, 1),
            "rank_upper": ranks.upper,
            **gaps,
        },
        is_tied=~is_beaten,
        winner=leader if np.count_nonzero(~is_beaten) == 1 and not withheld else None,
        luck=resampled.luck,
        optimism=max(0.0, float(np.nanmean(resampled.optimism))),
        by_benchmark={name: part.means for name, part in each.items()},
        winners=dict.fromkeys(winners) if withheld else winners,
        withheld=withheld,
        notes=(
            *entries.notes,
            *filter(None, [withheld]),
            *notes,
            *diagnostics.about_units(scores, units),
            *diagnostics.about_intervals(scores, limits["lower"], limits["upper"]),
            *diagnostics.about_outliers(scores, is_widened, resampled.is_fragile & is_beaten),
        ),
    )


def _series(units: Units) -> str:
    """The draws' name in a checkpoint. Its hash of the input covers the groups, but no other kind of unit."""
    if (units.n_groups or units.are_rows) and not (units.folds or units.block or units.benchmark_names):
        return "draws"
    codes = np.array([units.codes, units.benchmarks], "<i8")
    return "draws " + fingerprint(f"{units.folds} {units.inflation:.6g}", codes)
