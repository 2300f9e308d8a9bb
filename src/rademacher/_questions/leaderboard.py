"""Which models tie with the best, and how much of the winner's score is luck?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._bootstrap.draw_count import enough_draws
from rademacher._core import FloatArray, InputError, Note, options
from rademacher._engine import p_values
from rademacher._rankings import intervals
from rademacher._rankings.scores import Items, checked_items
from rademacher._results.result import Result
from rademacher._tables import frames

if TYPE_CHECKING:
    import pandas as pd

_FIXED_SIZES = (
    "The groups' sizes are fixed: every interval, certified or not, is for the score expected of groups of "
    "just these sizes. If size goes with score, another draw of sizes can have a true score outside them."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Leaderboard(Result):
    """Models scored on the same items. docs/leaderboards.md describes each field."""

    question = "leaderboard"

    verdict: str
    best: str
    score: float
    tied: tuple[str, ...]
    optimism: float
    complexity: float
    stderr: float
    kind: Literal["asymptotic"]
    table: "pd.DataFrame"
    higher_is_better: bool
    n: int
    n_groups: int | None
    n_draws: int
    delta: float
    assumptions: tuple[str, ...]
    seed: int
    input_hash: str
    draws: FloatArray


def leaderboard(
    scores: Any,
    *,
    higher_is_better: bool = True,
    groups: Any = None,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Leaderboard:
    """Put intervals on every model's mean score, and find those that could be the best.

    Args:
        scores: One row an item and one column a model: 0 or 1, or any real score.
        higher_is_better: False for losses.
        groups: The source, subject or topic of each item, or the name of the column that holds it. Items of
            one group may depend on each other. Every item still counts equally in a score.
        n_draws: 1,999 by default, or more if `delta` needs them.
        rng, n_jobs, checkpoint, progress: As for `complexity`.
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws = enough_draws(n_draws, delta, sides=2)
    if not isinstance(higher_is_better, bool | np.bool_):
        raise InputError(f"higher_is_better must be True or False, not {higher_is_better!r:.60}.")
    items, direction = checked_items(scores, groups), 1 if higher_is_better else -1
    run.resume(
        checkpoint, lambda: {"question": "leaderboard", "data": items.input_hash, "direction": str(direction)}
    )
    outcome = intervals.standings(items, direction, n_draws, run)

    columns, is_widened = {"score": items.means}, np.zeros(len(items.names), np.bool_)
    if items.is_binary:
        critical = p_values.hurdle(np.maximum(outcome.highest, outcome.lowest), delta)
        columns["lower"], columns["upper"] = intervals.rate_limits(items, critical, delta)
        if items.is_zero_one:
            columns["certified_lower"], columns["certified_upper"] = intervals.certified_limits(items, delta)
    else:
        highest, lowest = (p_values.hurdle(side, delta / 2) for side in (outcome.highest, outcome.lowest))
        limits, is_widened = intervals.bootstrap_limits(items, highest, lowest, delta)
        columns["lower"], columns["upper"] = limits
    columns["p_value"] = outcome.p_best

    ranked = np.argsort(-direction * items.levels, kind="stable")
    ties = outcome.p_best > p_values.allowance(n_draws, delta) / (n_draws + 1)
    tied = tuple(items.names[at] for at in ranked[ties[ranked]])
    draws = outcome.luck
    draws.flags.writeable = False
    has_rivals = len(ranked) > 1
    return Leaderboard(
        verdict=_verdict(tied, len(ranked)),
        best=tied[0],
        score=float(items.means[ranked[0]]),
        tied=tied,
        optimism=max(0.0, float(np.nanmean(outcome.optimism))) if has_rivals else 0.0,
        complexity=max(0.0, float(draws.mean())) if has_rivals else 0.0,
        stderr=float((draws / items.scale).std(ddof=1) * items.scale / n_draws**0.5) if has_rivals else 0.0,
        kind="asymptotic",
        table=frames.by_name(columns, items.names),
        higher_is_better=bool(higher_is_better),
        n=items.n,
        n_groups=len(items.sizes) if items.grouped else None,
        n_draws=n_draws,
        delta=delta,
        assumptions=(
            f"The {'groups' if items.grouped else 'items'} are independent draws from the kind you care about.",
            "The table holds every model that was tried, and none was trained or tuned on these items.",
            *[_FIXED_SIZES] * (groups is not None),
        ),
        seed=run.seed,
        input_hash=items.input_hash,
        draws=draws,
        notes=(
            *frames.reading_notes(scores),
            *items.notes,
            *_notes(items, columns["lower"], columns["upper"]),
            *_rare_notes(items, is_widened, outcome.is_fragile & ~ties),
        ),
    )


def _verdict(tied: tuple[str, ...], n_models: int) -> str:
    if n_models == 1:
        return f"{tied[0]} has no rival to be compared with."
    if len(tied) == 1:
        return f"{tied[0]} is the clear winner: every other model is beaten by more than luck explains."
    share = f"{len(tied):,} of the {n_models:,} models"
    return f"No clear winner: {tied[0]} leads, but any of {share} could be the best."


def _notes(items: Items, lower: FloatArray, upper: FloatArray) -> Iterator[Note]:
    worth = intervals.effective_groups(items)
    if worth < intervals.FEW_UNITS and items.grouped:
        yield Note(
            "few_groups",
            f"The {len(items.sizes):,} groups are worth about {worth:.0f} of equal size. So few say little "
            "of how groups vary: the intervals are wide and rough, and few models can be told apart.",
        )
    elif worth < intervals.FEW_UNITS and not items.is_binary:
        yield Note("few_items", f"With only {items.n} items the intervals and the tied set are rough.")
    if items.is_binary and not items.is_zero_one:
        yield Note(
            "two_values",
            f"Every score is {items.origin:g} or {items.origin + items.scale:g}, and the intervals take it "
            "that no other is possible. For a certificate, declare that by giving the scores as 0 and 1.",
        )
    if items.lacks_interval.any():
        yield Note(
            "no_interval",
            f"No interval for {_some(items, items.lacks_interval)}: the score is the same almost everywhere, "
            "which shows too little of the exceptions. If scores mean right or wrong, give them as 1 or 0.",
        )
    if not (np.isfinite(lower) & np.isfinite(upper) | items.lacks_interval).all():
        yield Note("unbounded", "Resamples of so few distinct scores often do not vary, so limits are missing.")


def _rare_notes(items: Items, is_widened: NDArray[np.bool_], is_doubtful: NDArray[np.bool_]) -> Iterator[Note]:
    if is_widened.any():
        yield Note(
            "rare_scores",
            "Some models have a few scores far from their usual ones. The items may have missed those of "
            f"{_some(items, is_widened)}, whose intervals are widened for that.",
        )
    if is_doubtful.any():
        yield Note(
            "skewed_rivals",
            f"The tied set leaves out {_some(items, is_doubtful)} for rivals whose scores are skewed or vary "
            "far more. If they have rare large losses that the items missed, a steadier model is left out more "
            "often than delta allows.",
        )


def _some(items: Items, chosen: NDArray[np.bool_]) -> str:
    return frames.some(items.names[at] for at in np.flatnonzero(chosen))
