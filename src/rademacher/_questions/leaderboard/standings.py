"""What follows from the gaps: each model's ranks, its place against a baseline, and a clear leader."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, option
from rademacher._core.label_spelling import matching
from rademacher._core.phrases import listed, quoted
from rademacher._questions.leaderboard.differences import tiles
from rademacher._questions.leaderboard.gaps import gaps_from
from rademacher._questions.leaderboard.scores import Scores


@dataclass(frozen=True, eq=False)
class Ranks:
    lower: NDArray[np.int64]
    upper: NDArray[np.int64]
    p_strongest: FloatArray  # each model's least p-value against any one rival


def ranks(scores: Scores, direction: int, delta: float) -> Ranks:
    """A model's rank lies below all that surely beat it, and above all that it surely beats."""
    n_models = len(scores.names)
    level = delta / max(n_models * (n_models - 1), 1)
    n_above, n_below = np.zeros((2, n_models), np.int64)
    p_strongest = np.empty(n_models)
    for rows in tiles(*scores.sums.shape):
        p_values = gaps_from(scores, rows).p_values(direction)
        n_above[rows], p_strongest[rows] = (p_values <= level).sum(axis=1), p_values.min(axis=1)
        n_below += (p_values <= level).sum(axis=0)
    return Ranks(1 + n_above, n_models - n_below, p_strongest)


def baseline_place(baseline: object, names: list[str]) -> int:
    if len(found := matching(str(baseline), names)) != 1:
        raise InputError(
            f"There is no model {quoted(baseline)} to be the " + option("baseline") + f". The models are "
            f"{listed(names, 12)}.",
            code="bad_option",
        )
    if len(names) == 1:
        raise InputError(
            f"{quoted(baseline)} is the only model. Give another to set against the "
            + option("baseline")
            + ".",
            code="too_little_data",
        )
    return names.index(found[0])


def against_baseline(scores: Scores, baseline: int, level: float) -> dict[str, FloatArray]:
    """Each model less the baseline. Each limit is wrong with the chance `level`."""
    gaps = gaps_from(scores, slice(baseline, baseline + 1))
    columns = scores.scale * np.concatenate([gaps.gap, *gaps.limits(level)])
    columns[:, baseline] = 0
    return dict(zip(("gap", "gap_lower", "gap_upper"), columns, strict=True))


def clear_leader(scores: Scores, direction: int, delta: float) -> str | None:
    """The leader, if a two-sided test sets it apart from every rival.

    Picking the leader from the data costs no more than that, for any number of rivals (Sood, 2025).
    """
    leader = int((direction * scores.levels).argmax())
    p_values = np.delete(gaps_from(scores, slice(leader, leader + 1)).p_values(-direction), leader)
    return scores.names[leader] if len(p_values) and p_values.max() <= delta / 2 else None


def gap_errors(scores: Scores, models: NDArray[np.intp]) -> FloatArray:
    """The standard error of each pair's gap, in the order (1, 0), (2, 0), (2, 1), (3, 0), …"""
    chosen = {name: getattr(scores, name)[models] for name in ("sums", "levels", "steps", "reaches")}
    errors = gaps_from(replace(scores, places=None, **chosen), slice(None)).error
    return scores.scale * errors[np.tril_indices(len(models), -1)]
