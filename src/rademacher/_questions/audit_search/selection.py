"""From every candidate's pseudo-values to the figures for the best one."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.digests import digest
from rademacher._core.labels import Codes
from rademacher._inference.borderline import DrawCount
from rademacher._inference.designs.blocks import Blocks
from rademacher._inference.max_t import METHOD
from rademacher._inference.pair_test import gaps_from_zero
from rademacher._questions.audit_search.correction import correct
from rademacher._questions.audit_search.final_fit import FinalFit
from rademacher._questions.audit_search.fit_noise import refit_margin
from rademacher._questions.audit_search.limit import Scale, student
from rademacher._questions.audit_search.pseudo_values import cross_validated
from rademacher._questions.audit_search.refits import Refits
from rademacher._questions.audit_search.splits import Splits
from rademacher._questions.audit_search.ties import ties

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
    weak_fit: float | None  # the estimate for the fit to all the rows, if that is below the folds' limit
    has_outliers: bool  # whether a few units make most of the best score's variance
    is_unstable: bool  # whether its folds' scores vary more than their rows explain
    leads: bool  # by a two-sided test against every other
    tied: Codes  # the best first. It is alone only if it is the clear winner, or has no rival
    borderline: Codes  # those that another seed could move into or out of `tied`
    level: Codes  # all that have the best score
    stderrs: FloatArray  # these two are NaN for a candidate that failed
    shares: FloatArray
    draws: FloatArray
    blocks: Blocks | None  # if the rows are a series

    @property
    def is_clear(self) -> bool:
        return self.leads and len(self.tied) == 1

    def with_no_limit(self) -> "Winner":
        return replace(self, lower=-math.inf)

    def with_no_claim(self) -> "Winner":
        """Every candidate that has a score could be the best."""
        scored = np.flatnonzero(~np.isnan(self.stderrs))
        tied = np.r_[self.best, scored[scored != self.best]]
        return replace(
            self.with_no_limit(),
            corrected=math.nan,
            leads=False,
            tied=tied,
            borderline=tied[:0],
            shares=np.full(len(self.shares), np.nan),
        )


def best_of(scores: FloatArray, own_best: int | None) -> int:
    """Among equals the first, as in scikit-learn, unless the search has chosen another."""
    best = int(np.nanargmax(scores))
    if own_best is not None and math.isclose(scores[own_best], scores[best], rel_tol=_ROUNDING):
        return own_best
    return best


def select(
    refits: Refits,
    best: int,
    final: FinalFit,
    splits: Splits,
    run: _engine.Run,
    *,
    score_range: tuple[float, float],
    n_reachable: float | None,
    delta: float,
    count: DrawCount,
) -> Winner:
    """`n_reachable` is how many candidates a search that adapts could have chosen from."""
    ranked = np.argsort(-refits.scores, kind="stable")[: len(refits.scores) - len(refits.failed)]
    ranked = np.r_[best, ranked[ranked != best]]
    values, fold_scores, score = refits.values[ranked], refits.fold_scores[ranked], float(refits.scores[best])
    bias = refits.scores[ranked] - values.mean(axis=1)
    bias[bias <= _ROUNDING * np.abs(values).max(axis=1)] = 0
    estimates = cross_validated(values + bias[:, None], fold_scores, splits)
    # A candidate that failed in one run may not in the next, and stored draws are then of no use.
    key = digest(values)[:16]
    found = ties(
        replace(estimates.paired, threshold_bias=bias),
        delta,
        count,
        run,
        f"{METHOD}: ties {key} {delta}",
        n_reachable,
    )
    leads = len(values) > 1 and not found.tied[1:].any()
    found.tied[found.runner_up] |= leads and splits.folds_a_repeat > MOST_FOLDS

    # A share cannot hide a huge loss, but any other score can, and then a few units set its spread.
    scale = Scale(*score_range, float(refits.supports[best]))
    own = estimates.own
    dof = float(gaps_from_zero(own).dof[0]) if scale.support == math.inf else own.dof
    correction = correct(own, dof, delta, found.n_draws, run, f"{METHOD}: winners {key}")
    stderr = float(correction.stderrs[0])

    # Some scores, such as average precision, KS and RMSE, are higher on a few rows than on many.
    from_small_folds = score - final.pooled if final.pooled < score else float(bias[0])
    luck = correction.optimism + from_small_folds
    corrected = max(score - luck, scale.lowest)
    # One limit is for any fit like those of the folds, and one for the very fit to all the rows.
    fold_variance = stderr**2 * splits.folds_a_repeat
    from_fits = refit_margin(fold_scores[0], fold_variance, delta, final.visible)
    by_folds = scale.limit(corrected, math.hypot(correction.margin, from_fits), delta)
    lower = -math.inf
    if final.model is not None:
        margin = math.hypot(correction.margin, student(final.stderr, final.dof, delta))
        lower = min(by_folds, scale.limit(final.score - luck, margin, delta))
    if n_reachable is not None:
        # Bonferroni's limits hold for every reachable candidate at once, and so however one was found.
        level = delta / n_reachable
        lower = min(lower, scale.limit(score - from_small_folds, student(stderr, dof, level), level))

    stderrs, shares = np.full((2, len(refits.scores)), np.nan)
    stderrs[ranked], shares[ranked] = correction.stderrs, correction.shares
    draws = correction.draws
    draws.flags.writeable = False
    return Winner(
        best=best,
        score=score,
        corrected=corrected,
        lower=lower,
        weak_fit=max(final.score - luck, scale.lowest) if final.score - luck < by_folds else None,
        has_outliers=dof < min(_FEW_DEGREES, own.dof / 4),
        is_unstable=refit_margin(fold_scores[0], fold_variance, delta) > _ROUNDING * abs(score),
        leads=leads,
        tied=ranked[found.tied],
        borderline=ranked[found.borderline],
        level=ranked[np.isclose(refits.scores[ranked], score, rtol=_ROUNDING, atol=0)],
        stderrs=stderrs,
        shares=shares,
        draws=draws,
        blocks=estimates.blocks,
    )
