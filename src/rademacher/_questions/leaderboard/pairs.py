"""Every pair of the leading models: its gap, limits, adjusted p-value, and the gap that it would show."""

from dataclasses import replace

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference import contrasts
from rademacher._inference.differences import tiles
from rademacher._inference.gaps import Gaps
from rademacher._inference.pair_test import gaps_from
from rademacher._inference.statistics.estimates import Estimates
from rademacher._questions.leaderboard.comparison import Comparison, Goal, Look
from rademacher._results.consistency import Rules

PAIR_COLUMNS = ("a", "b", "gap", "lower", "upper", "p_value", "detectable")
Pair = dict[str, float | str]
_ROUNDING = 1e-12
_JUST_ABOVE_ZERO = 1e-3  # as a share of the gap


def pairs_among(
    models: Codes, names: list[str], comparison: Comparison, look: Look, goal: Goal
) -> tuple[Pair, ...]:
    """`models` are in order, from the leader down. A pair is told apart just if the ranks count it so."""
    if len(models) == 1:
        return ()
    ahead, behind = in_order(models)
    paired, outcome, n_limits = comparison.paired, look.outcome, len(names) * (len(names) - 1)
    gaps, level = _gaps(paired, ahead, behind), contrasts.joint_level(look.of_any_pair, n_limits, goal.delta)
    p_values = contrasts.joint_p_values(gaps.p_values(), look.of_any_pair, n_limits)
    gap, least, most, detectable = paired.scale * np.array(
        [gaps.gap, *gaps.limits(level), gaps.detectable(level)]
    )
    if look.of_any_gap is not None and outcome.gains is not None:
        level = contrasts.joint_level(look.of_any_gap, 2 * (len(names) - 1), goal.delta)
        p_against = comparison.p_against_baseline(look.of_any_gap)
        for is_with, others, sign in (behind == goal.baseline, ahead, 1), (ahead == goal.baseline, behind, -1):
            least[is_with], most[is_with] = sign * outcome.gains[1:, others[is_with]][::sign]
            p_values[is_with] = p_against[::sign][0, others[is_with]]
            detectable[is_with] = paired.scale * gaps.detectable(level)[is_with]

    of_leader = ahead == models[0]
    p_values[of_leader] = np.minimum(p_values[of_leader], np.delete(outcome.p_best, models[0]).max())
    p_values = np.maximum(p_values, outcome.p_best[behind])
    # A winner needs less of a lead than limits on every pair do. Its limits then show the side, and no more.
    is_apart = p_values <= goal.delta * (1 + _ROUNDING)
    least = np.where(is_apart, np.where(least > 0, least, _JUST_ABOVE_ZERO * gap), np.minimum(least, 0))
    return records(names, ahead, behind, np.array([gap, least, most, p_values, detectable]), goal.direction)


def in_order(models: Codes) -> tuple[Codes, Codes]:
    """The earlier model of each pair, and the later."""
    earlier, later = np.triu_indices(len(models), 1)
    return models[earlier], models[later]


def records(
    names: list[str], ahead: Codes, behind: Codes, figures: FloatArray, direction: int
) -> tuple[Pair, ...]:
    """`figures` has a row for each column of numbers, with the gaps and limits as if higher were better."""
    gap, *limits = direction * figures[:3] + 0.0
    by_pair = np.array([gap, *limits[::direction], *figures[3:]]).T.tolist()
    return tuple(
        dict(zip(PAIR_COLUMNS, (names[a], names[b], *own), strict=True))
        for a, b, own in zip(ahead, behind, by_pair, strict=True)
    )


def withdrawn(pairs: tuple[Pair, ...]) -> tuple[Pair, ...]:
    return tuple(
        pair | {"lower": -np.inf, "upper": np.inf, "p_value": 1.0, "detectable": np.inf} for pair in pairs
    )


def rules_of_pairs(pairs: tuple[Pair, ...], models: set[str]) -> Rules:
    for pair in pairs:
        yield tuple(pair) == PAIR_COLUMNS, "a pair lacks a figure, or has one too many"
        a, b, *figures = pair.values()
        yield {a, b} <= models, "a name in pairs is not in its table"
        yield not any(isinstance(figure, str) for figure in figures), "a pair's figures are not all numbers"


def _gaps(paired: Estimates, ahead: Codes, behind: Codes) -> Gaps:
    """One entry a pair. Only the tiles that hold one are worked out."""
    found: dict[str, FloatArray] = {}
    for rows in tiles(*paired.sums.shape):
        if (is_in := (rows.start <= behind) & (behind < rows.stop)).any():
            for name, tile in vars(gaps := gaps_from(paired, rows)).items():
                if np.ndim(tile):
                    of_pairs = found.setdefault(name, np.empty(len(ahead)))
                    of_pairs[is_in] = tile[behind[is_in] - rows.start, ahead[is_in]]
    return replace(gaps, **found)  # type: ignore[arg-type]
