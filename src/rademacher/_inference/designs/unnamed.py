"""Whether a column of labels that nobody named could hold clusters: do the gaps vary between its values?"""

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.designs.clusters import Design

_POWER_SPENT = 0.04  # at most, by all the harmless columns of a table together
_ROUNDING = 1e-12
_STEPS = 500


def p_value_of(labels: Codes, design: Design, influence: FloatArray) -> float:
    """For "the labels explain nothing of the gaps". They number the design's units, which count equally here.

    It is an F-test on each candidate's gap to the mean of all, and on those pooled, after Bonferroni.
    """
    from scipy.special import fdtrc

    gaps = influence / (np.abs(influence).max() or 1.0)
    gaps = (gaps - gaps.mean(axis=0))[: 1 if len(gaps) == 2 else None] if len(gaps) > 1 else gaps
    for at in range(design.n_strata):
        rows = design.strata == at
        gaps[:, rows] -= np.average(gaps[:, rows], axis=1, weights=design.weights[rows])[:, None]
    sums = design.sums(gaps * design.weights)
    sums = sums[np.abs(sums).max(axis=1) > _ROUNDING]
    counts = np.bincount(labels)
    between_dof, within_dof = len(counts) - 1, len(labels) - len(counts)
    if not len(sums) or min(between_dof, within_dof) < 1:
        return 1.0
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    explained = np.array([(np.bincount(labels, row) ** 2 / counts).sum() for row in sums])

    def tail(share: float, n_series: float) -> float:
        ratio = share / max(1 - share, _ROUNDING) * within_dof / between_dof
        return float(fdtrc(between_dof * n_series, within_dof * n_series, ratio))

    if len(sums) == 1:
        return tail(explained[0], 1)
    products = sums @ sums.T if len(sums) < sums.shape[1] else sums.T @ sums
    n_independent = len(sums) ** 2 / float((products**2).sum())
    return 2 * min(len(sums) * tail(explained.max(), 1), tail(explained.mean(), n_independent))


def level_for(n_values: int, n_columns: int, delta: float) -> float:
    """The p-value up to which a column is tried as the groups: the largest that costs a harmless one little.

    Trying many values as groups costs little power, so they are tried on weak evidence, which catches the
    mild clusters that a test at delta misses.
    """
    from scipy.special import chdtri, ndtr, ndtri, stdtrit

    dof, z = n_values - 1, -ndtri(delta / 2)
    levels = (np.arange(_STEPS) + 0.5) / _STEPS / 2  # at 0.5 the gaps vary no more than chance would have it
    hurdles = np.maximum(-stdtrit(dof, delta / 2) * np.sqrt(chdtri(dof, levels) / dof), z)
    true_gaps = z + np.linspace(0, 3, 13)[:, None]
    costs = (ndtr(hurdles - true_gaps) - ndtr(z - true_gaps)).cumsum(axis=1).max(axis=0) / _STEPS / 2
    allowed = _POWER_SPENT / n_columns
    return max(allowed, float(levels[costs <= allowed].max(initial=0)))
