"""How much a score varies from one fit to the next. The folds show it, and resampled rows cannot."""

import math

from rademacher._core import FloatArray

_BY_CHANCE = 0.01  # how often the folds of a steady fit are taken to vary too much
# A few folds often show less variance than there is. With no other witness, the rows get only half their own.
_LEAST_FROM_ROWS = 0.5


def refit_margin(fold_scores: FloatArray, fold_variance: float, delta: float, visible: float = 1.0) -> float:
    """How far below the folds' mean one more fit may score. The rows alone give a fold `fold_variance`.

    `visible` is the share of a fit's loss that shows on its training rows, and so is allowed for elsewhere.
    """
    from scipy.special import stdtrit

    if not (excess := _excess(fold_scores, fold_variance, visible)):
        return 0.0
    n_folds = len(fold_scores)
    return -float(stdtrit(n_folds - 1, delta)) * math.sqrt(excess * (1 + 1 / n_folds))


def _excess(fold_scores: FloatArray, fold_variance: float, visible: float) -> float:
    """The folds' variance beyond what is put down to their rows: at most all that those are likely to give."""
    from scipy.special import chdtri

    if not (dof := len(fold_scores) - 1):
        return 0.0
    from_rows = visible * chdtri(dof, _BY_CHANCE) / dof + (1 - visible) * _LEAST_FROM_ROWS
    return max(0.0, float(fold_scores.var(ddof=1) - fold_variance * from_rows))
