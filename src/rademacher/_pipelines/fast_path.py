"""Cross-validation for a block of draws at once, from one fit a fold."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._pipelines import scores
from rademacher._pipelines.linear_smoothers import Smoother, fit_smoother, is_linear_in_labels
from rademacher._pipelines.null_labels import Relabeller, Relabelling
from rademacher._pipelines.refit import CrossValidated
from rademacher._pipelines.rows import Rows, take

_MOST_CELLS = 1 << 27  # a gigabyte in the maps of all the folds
_BLOCK_CELLS = 1 << 21
_MOST_IN_BLOCK = 64


@dataclass(frozen=True, eq=False)
class FastPath:
    rows: Rows
    scoring: str
    folds: list[tuple[Codes, Codes, Smoother]]

    @property
    def block(self) -> int:
        """Draws in one product. Its rounding depends on its shape, so the data alone set that."""
        cells = self.rows.n * (self.rows.n_classes if self.rows.classify else 1)
        return max(1, min(_MOST_IN_BLOCK, _BLOCK_CELLS // cells))

    @property
    def operations_per_draw(self) -> float:
        products = sum(factor.size for *_, smoother in self.folds for factor in smoother.factors)
        outputs = self.rows.n_classes - 1 if self.rows.classify else 1
        return float(outputs * (products / 10 + len(self.folds) * (10 * self.rows.n + 1000)))

    def scores(self, draws: Relabelling) -> FloatArray:
        """NaN for a draw that rounding could decide, or that only a plain fit can score."""
        rows = self.rows
        labels = (rows.codes if rows.classify else rows.values)[draws.sources.T]
        labels = np.ascontiguousarray(labels if draws.signs is None else labels * draws.signs.T)
        weights = np.ones(rows.n) if rows.weights is None else rows.weights
        score: Callable[..., FloatArray] = self._of_classes if rows.classify else self._of_numbers
        found = [
            score(labels[train], labels[test], weights[test], smooth) for train, test, smooth in self.folds
        ]
        return np.asarray(np.mean(found, axis=0))

    def _of_numbers(
        self, train: FloatArray, test: FloatArray, weights: FloatArray, smooth: Smoother
    ) -> FloatArray:
        outputs = smooth(train)
        found = scores.OF_NUMBERS[self.scoring](test, outputs, weights)
        if self.scoring == "sharpe":
            found[abs(outputs).min(axis=0) < max(smooth.rounding, 1e-12) * abs(train).max()] = np.nan
        return found

    def _of_classes(self, train: Codes, test: Codes, weights: FloatArray, smooth: Smoother) -> FloatArray:
        classes = range(self.rows.n_classes)
        if len(classes) == 2:
            margins = smooth(2.0 * train - 1)
            if self.scoring == "roc_auc":
                outputs, gaps = margins, np.diff(np.sort(margins, axis=0), axis=0, prepend=-np.inf)
            else:
                outputs, gaps = (margins > 0).astype(np.intp), abs(margins)
        else:
            votes = np.array([smooth((train == code).astype(np.float64)) for code in classes])
            outputs, ranked = votes.argmax(axis=0), np.sort(votes, axis=0)
            gaps = ranked[-1] - ranked[-2]
        found = scores.OF_CLASSES[self.scoring](test, outputs, weights)
        found[gaps.min(axis=0) < smooth.rounding] = np.nan
        for code in classes:
            found[~(train == code).any(axis=0)] = np.nan
        return found


def find_fast_path(pipeline: CrossValidated, relabeller: Relabeller, run_seed: int) -> FastPath | None:
    refit, rows = pipeline.refit, relabeller.rows
    known = scores.OF_CLASSES if rows.classify else scores.OF_NUMBERS
    if not (
        pipeline.folds.fixed
        and pipeline.scoring in known
        and not (pipeline.own_scorer or refit.params or refit.config["enable_metadata_routing"])
        and not relabeller.weights_follow
        and rows.values.ndim == 1
        and is_linear_in_labels(refit.learner.estimator)
    ):
        return None
    folds, cells = [], 0.0
    for train, test in pipeline.splits(rows.y, run_seed, run_seed):
        smoother = fit_smoother(
            refit.learner.fresh(run_seed),
            refit.features(train, train),
            refit.features(test, train),
            take(rows.values, train),
            None if rows.weights is None else rows.weights[train],
        )
        cells += rows.n + sum(factor.size for factor in smoother.factors) if smoother else math.inf
        if smoother is None or cells > _MOST_CELLS:
            return None
        folds.append((train, test, smoother))
    return FastPath(rows, pipeline.scoring, folds)
