"""A candidate's cross-validated score, as the mean of one number for each unit.

A search maximises the mean of its folds' scores, which for AUC, F1 or R² is not the score of the pooled
predictions. Each unit's effect on that very mean is found by leaving it out, whatever the score and the folds.
For accuracy on equal folds, these pseudo-values are just each row's 0 or 1. Resampling them is a matrix
product, and no resample can leave a fold without a class.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, learners
from rademacher._core.labels import Codes, rarest_code
from rademacher._inference.designs.clusters import kish_count
from rademacher._metrics.kolmogorov_smirnov import KolmogorovSmirnov
from rademacher._pipelines.fast import stand_ins
from rademacher._pipelines.metric_scorer import MetricScorer
from rademacher._pipelines.refit import Refit
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.unsupervised import FeatureCache, exact_key
from rademacher._questions.audit_search.fold_scores import AnyScorer, BuiltIn
from rademacher._questions.audit_search.splits import Splits

_LARGEST = 1e100  # its square must not overflow


class Scored(NamedTuple):
    score: float
    support: float  # as for one fold, but of them all
    fold_scores: FloatArray
    values: FloatArray  # one for each unit. Their mean is the score, less any bias from picking a threshold


@dataclass(frozen=True, eq=False)
class Jackknife:
    rows: Rows
    splits: Splits
    scorer: BuiltIn | AnyScorer
    params: Mapping[str, Any] | None
    seed: int
    kept: FeatureCache = field(default_factory=FeatureCache)

    def sped_up(self, refit: Refit) -> Refit:
        """With a stand-in, if one matches a plain fit to the first fold. A user's scorer may look inside."""
        if isinstance(self.scorer, AnyScorer) and self.scorer.is_own:
            return refit
        return stand_ins.checked(refit, lambda on_trial: next(self._fitted_folds(on_trial)), exactly=True)

    def _fitted_folds(self, refit: Refit) -> Iterator[tuple[Any, Any]]:
        from sklearn import config_context

        learners.seed_globals(self.seed)
        seeded = refit.learner.fresh(self.seed)
        # Candidates share the unsupervised transformers that they start with. Another scorer may look inside.
        steps = exact_key(refit.leading_steps)
        kept = self.kept if steps and isinstance(self.scorer, BuiltIn) else None
        for at, fold in enumerate(self.splits.folds):
            with config_context(**refit.config):
                model = refit.on_fold(seeded, self.rows.y, fold, self.rows.weights, kept, (steps, at))
            yield model

    def scored(self, estimator: Any) -> Scored:
        refit, folds = self.sped_up(Refit(estimator, self.rows, self.params)), self.splits.folds
        scores, support, bias = np.empty(len(folds)), 0.0, 0.0
        # Summed over the folds that test a unit: what it adds to each one's score, and its weight in each.
        added, weight = np.zeros((2, self.splits.n_units))
        for at, model in enumerate(self._fitted_folds(refit)):
            test = folds[at][1]
            present, units = np.unique(self.splits.units[test], return_inverse=True)
            fold = self.scorer.of_fold(*model, test, units)
            if len(folds) == 1 and np.isnan(fold.left_out).any():
                raise ValueError("the score rests on one row or group, without which it is undefined")
            # A unit that a fold's score cannot do without has all of its weight.
            leverage = np.where(np.isnan(fold.left_out), 1, fold.leverage)
            beyond_the_fold = np.nan_to_num(fold.score - fold.left_out) * (1 - leverage)
            added[present] += beyond_the_fold + leverage * fold.score
            weight[present] += leverage
            scores[at], support = fold.score, support + fold.support
            bias += self._threshold_bias(*model, test) / len(folds)

        effects = (added - weight * scores.mean()) * self.splits.n_units / len(folds)
        values = scores.mean() + effects - effects.mean() - bias
        if not abs(values).max() < _LARGEST:
            raise ValueError(f"it diverged, to a score of {scores.mean():.3g}")
        if np.isfinite(support):
            # Repeated folds test the same rows again, and a group's rows may all go wrong together.
            support *= self._independent_share() / self.splits.n_repeats
        return Scored(float(scores.mean()), support, scores, values)

    def _threshold_bias(self, fitted: Any, X: Any, test: Codes) -> float:
        """The rows of a group are taken to vary as one."""
        scorer, rows = self.scorer.scorer, self.rows
        if not (isinstance(scorer, MetricScorer) and isinstance(scorer.metric, KolmogorovSmirnov)):
            return 0.0
        sizes = np.bincount(rows.units[test], None if rows.weights is None else rows.weights[test])
        y, prediction = scorer.truth(rows.values[test]), scorer.prediction(fitted, X, len(test))
        return scorer.metric.threshold_bias(y, prediction, len(test) / kish_count(sizes.astype(np.float64)))

    def deciding_units(self) -> float:
        """Kish's count of the rows or groups that hold the rows on which the score most depends."""
        rows, deciding = self.rows, self._deciding_rows()
        weights = np.ones(rows.n) if rows.weights is None else rows.weights
        sizes = np.bincount(rows.units, weights * deciding)
        return kish_count(sizes.astype(np.float64)) if sizes.any() else 1.0

    def _independent_share(self) -> float:
        return self.deciding_units() / float(self._deciding_rows().sum())

    def _deciding_rows(self) -> NDArray[np.bool_]:
        is_tested = self.splits.units >= 0
        if not self.scorer.is_by_class:
            return is_tested
        return np.asarray(is_tested & (self.rows.codes == rarest_code(self.rows.codes[is_tested])))
