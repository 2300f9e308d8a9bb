"""Which models tie with the best, and how much of the winner's score is luck?"""

import numpy as np

from rademacher import _engine
from rademacher._bootstrap.draw_count import enough_draws
from rademacher._core import options
from rademacher._core.types import Candidates, Cells, Labels
from rademacher._engine import p_values
from rademacher._rankings import diagnostics, intervals
from rademacher._rankings.resampling import resample
from rademacher._rankings.scores import Scores, checked_scores
from rademacher._results import Leaderboard
from rademacher._results.result import by_name

_FIXED_SIZES = (
    "The groups' sizes are fixed: every interval, certified or not, is for the score expected of groups of "
    "just these sizes. If size goes with score, another draw of sizes can have a true score outside them."
)


def leaderboard(
    scores: Candidates,
    *,
    higher_is_better: bool = True,
    groups: Labels | str | None = None,
    not_na: Cells = (),
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Leaderboard:
    """Put intervals on every model's mean score, and find those that could be the best.

    Parameters
    ----------
    scores : table
        One row an item and one column a model: 0 or 1, or any real score.
    higher_is_better : bool
        False for losses.
    groups : labels or str, optional
        The source, subject or topic of each item, or the name of the column that holds it. Items of one group
        may depend on each other. Every item still counts equally in a score.
    not_na : float or list of float, optional
        Numbers to keep that would otherwise be refused as codes for missing, such as -999.
    delta : float
        The chance that an interval misses its score, and that the tied set misses the best model.
    n_draws : int, optional
        1,999 by default, or more if `delta` needs them.
    rng, n_jobs, checkpoint, progress
        As for `complexity`.

    Returns
    -------
    Leaderboard
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws = enough_draws(n_draws, delta, sides=2)
    if not isinstance(higher_is_better, bool | np.bool_):  # None must not turn the ranking upside down
        options.refuse("higher_is_better", f"True or False, not {higher_is_better!r:.60}.")

    items, direction = checked_scores(scores, groups, not_na), 1 if higher_is_better else -1
    run.resume(
        checkpoint, lambda: {"question": "leaderboard", "data": items.input_hash, "direction": str(direction)}
    )
    resampled = resample(items, direction, n_draws, run)
    limits, is_widened = intervals.limits(items, resampled, delta)
    is_beaten = p_values.is_significant(resampled.p_best, n_draws, delta)

    ranked = np.argsort(-direction * items.levels, kind="stable")
    tied = tuple(items.names[at] for at in ranked[~is_beaten[ranked]])
    draws = resampled.luck
    draws.flags.writeable = False
    has_rivals = len(ranked) > 1
    return Leaderboard(
        verdict=_verdict(tied, len(ranked)),
        best=tied[0],
        score=float(items.means[ranked[0]]),
        tied=tied,
        optimism=max(0.0, float(np.nanmean(resampled.optimism))) if has_rivals else 0.0,
        complexity=max(0.0, float(draws.mean())) if has_rivals else 0.0,
        stderr=float((draws / items.scale).std(ddof=1) * items.scale / n_draws**0.5) if has_rivals else 0.0,
        kind="asymptotic",
        table=by_name({"score": items.means, **limits, "p_value": resampled.p_best}, items.names),
        higher_is_better=bool(higher_is_better),
        n=items.n,
        n_groups=len(items.sizes) if items.grouped else None,
        n_draws=n_draws,
        delta=delta,
        assumptions=_assumptions(items, has_groups=groups is not None),
        seed=run.seed,
        input_hash=items.input_hash,
        draws=draws,
        notes=(
            *items.notes,
            *diagnostics.about_intervals(items, limits["lower"], limits["upper"]),
            *diagnostics.about_outliers(items, is_widened, resampled.is_fragile & is_beaten),
        ),
    )


def _assumptions(items: Scores, *, has_groups: bool) -> tuple[str, ...]:
    always = (
        f"The {'groups' if items.grouped else 'items'} are independent draws from the kind you care about.",
        "The table holds every model that was tried, and none was trained or tuned on these items.",
    )
    return (*always, _FIXED_SIZES) if has_groups else always


def _verdict(tied: tuple[str, ...], n_models: int) -> str:
    if n_models == 1:
        return f"{tied[0]} has no rival to be compared with."
    if len(tied) == 1:
        return f"{tied[0]} is the clear winner: every other model is beaten by more than luck explains."
    share = f"{len(tied):,} of the {n_models:,} models"
    return f"No clear winner: {tied[0]} leads, but any of {share} could be the best."
