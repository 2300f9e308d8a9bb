"""From every candidate's pseudo-values to the figures for the best one."""

import math
from dataclasses import dataclass

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.digests import digest
from rademacher._core.labels import Codes
from rademacher._searches.correction import correct, evenness, lower_limit
from rademacher._searches.fit_noise import refit_margin
from rademacher._searches.refits import Refits
from rademacher._searches.splits import Splits
from rademacher._searches.ties import are_tied, leads_clearly

_ROUNDING = 1e-12
# With more, a fit that learnt nothing tilts against each small fold left out, and its rival looks a winner.
MOST_FOLDS = 10
_FEW_DEGREES = 8  # chooses a note, and moves no figure


@dataclass(frozen=True, eq=False)
class Winner:
    best: int
    score: float
    corrected: float
    lower: float  # −∞ if nothing shows how the score varies
    has_outliers: bool  # whether a few units make most of the best score's variance
    is_unstable: bool  # whether its folds' scores vary more than their rows explain
    leads: bool  # by a two-sided test against every other
    is_clear: bool  # a claim at delta, which being alone in `tied` is not: either of two equals could be
    tied: Codes  # the best first
    level: Codes  # all that have the best score
    stderrs: FloatArray  # these two are NaN for a candidate that failed
    shares: FloatArray
    draws: FloatArray


def judge(
    refits: Refits,
    own_best: int | None,
    splits: Splits,
    score_range: tuple[float, float],
    delta: float,
    n_draws: int,
    run: _engine.Run,
) -> Winner:
    best = _best(refits.scores, own_best)
    # The best comes first, so that it wins the resamples in which others only equal it.
    ranked = np.argsort(-refits.scores, kind="stable")[: len(refits.scores) - len(refits.failed)]
    ranked = np.r_[best, ranked[ranked != best]]
    values, score = refits.values[ranked], float(refits.scores[best])
    # A candidate that failed in one run may not in the next, and stored draws are then of no use.
    key = digest(values)[:16]
    # A share cannot hide a huge loss, but any other score can, and then a few units set its spread.
    support = float(refits.supports[best])
    spread_freedom = evenness(values[0]) if support == math.inf else math.inf
    correction = correct(
        values, min(splits.effective_units - 1, spread_freedom), delta, n_draws, run, f"winners {key}"
    )
    fold_scores = refits.fold_scores[ranked]
    is_tied = are_tied(values, fold_scores, delta, n_draws, run, f"ties {key} {delta}")

    lowest, highest = score_range
    corrected = max(score - correction.optimism, lowest)
    fold_variance = float(correction.stderrs[0]) ** 2 * splits.folds_a_repeat
    from_fits = refit_margin(fold_scores[0], fold_variance, delta)
    lower = lower_limit(corrected, math.hypot(correction.margin, from_fits), highest, support, delta)
    leads = len(values) > 1 and not is_tied[1:].any() and leads_clearly(values, fold_scores, delta)
    stderrs, shares = np.full((2, len(refits.scores)), np.nan)
    stderrs[ranked], shares[ranked] = correction.stderrs, correction.shares
    draws = correction.draws
    draws.flags.writeable = False
    return Winner(
        best=best,
        score=score,
        corrected=corrected,
        lower=max(lower, lowest),
        has_outliers=spread_freedom < min(_FEW_DEGREES, len(values[0]) / 4),
        is_unstable=from_fits > _ROUNDING * abs(score),
        leads=leads,
        is_clear=leads and splits.folds_a_repeat <= MOST_FOLDS,
        tied=ranked[is_tied],
        level=ranked[np.isclose(refits.scores[ranked], score, rtol=_ROUNDING, atol=0)],
        stderrs=stderrs,
        shares=shares,
        draws=draws,
    )


def _best(scores: FloatArray, own_best: int | None) -> int:
    """Among equals the first, as in scikit-learn, unless the search has chosen another."""
    best = int(np.nanargmax(scores))
    if own_best is not None and math.isclose(scores[own_best], scores[best], rel_tol=_ROUNDING):
        return own_best
    return best
