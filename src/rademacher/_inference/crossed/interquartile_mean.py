"""The mean of the middle half of a candidate's runs, pooled over all tasks (Agarwal and others, 2021).

It varies as a mean of the runs would if the outer ones were drawn in to the quartiles, and all were then
stretched for the share that was trimmed (Yuen, 1974). So those stand in for the runs, whatever the design.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.crossed.seeds import Runs
from rademacher._inference.designs.clusters import Design
from rademacher._inference.statistics.estimates import Estimates, of_rows, stratified
from rademacher._inference.statistics.mean_rank import means_within

_ROUNDING = 1e-12


class InterquartileMean:
    def __init__(self, runs: Sequence[Runs], tasks: Codes, weights: FloatArray) -> None:
        """`tasks` and `weights` are of the rows. A task keeps its weight, however many runs it has."""
        self._range = float(np.ptp(np.concatenate([own.scores for own in runs])))
        self.runs, self.influence = list[Runs](), np.empty((len(runs), len(tasks)))
        for own, influence in zip(runs, self.influence, strict=True):
            task, shares = tasks[own.rows], weights[own.rows] / np.bincount(own.rows)[own.rows]
            shares *= np.bincount(tasks, weights)[task] / np.bincount(task, shares)[task]
            scores = _stand_ins(own.scores, shares / shares.sum())
            self.runs.append(own._replace(scores=scores, most_dof=_n_kept(len(scores)) - 1))
            influence[:] = means_within(scores[None], task, shares)[0, tasks]  # for the rows that it lacks
            influence[own.rows] = means_within(scores[None], own.rows, shares)[0, own.rows]

    def estimate(self, design: Design) -> Estimates:
        scale = float(np.abs(self.influence).max()) or 1.0
        found = stratified(design, lambda rows, own: of_rows(self.influence[:, rows] / scale, own, scale=scale))
        n_kept = np.array([_n_kept(len(own.scores)) for own in self.runs])
        # If the middle runs are all alike, they show nothing of how near the others are to joining them.
        is_flat = np.array([not np.ptp(own.scores) for own in self.runs])
        return replace(
            found,
            dof=min(found.dof, n_kept.min() - 1),
            strata=(),  # a task's own mean of the stand-ins is no score
            failure_sizes=is_flat * (np.ptp(found.values) or self._range / scale) / n_kept,
            lacks_interval=is_flat,
        )


def _n_kept(n: int) -> int:
    """A quarter is rounded down, as SciPy's trim_mean does."""
    return n - 2 * (n // 4)


def _stand_ins(scores: FloatArray, shares: FloatArray) -> FloatArray:
    """Their mean by these `shares` is the interquartile mean."""
    n, n_kept, order = len(scores), _n_kept(len(scores)), scores.argsort()
    trimmed = (n - n_kept) / (2 * n)
    kept = np.diff(shares[order].cumsum().clip(trimmed, 1 - trimmed), prepend=trimmed)
    middle, kept = scores[order][kept > _ROUNDING], kept[kept > _ROUNDING]
    above = scores.clip(middle[0], middle[-1]) - middle[0]
    stretch = (n * (n - 1) / max(n_kept * (n_kept - 1), 1)) ** 0.5
    return np.asarray(
        middle[0] + np.average(middle - middle[0], weights=kept) + stretch * (above - shares @ above)
    )
