"""The best candidate fitted to all the rows, and how that one fit compares with those of the folds.

A learner such as the perceptron ends well or badly by chance, so the folds' fits say little about the last one.
A bad fit is bad on its training rows too, unless it has learnt them by heart. So its true score is estimated as
its training score, less the folds' mean gap between their training and test scores.

A full tree or a nearest neighbour is perfect on its training rows however it ends. So the less of a learner's
loss shows there, the more of the folds' variance is put down to the fit. That widens a forest's limit too.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher._core import learners
from rademacher._core.labels import Codes
from rademacher._pipelines import attempts
from rademacher._pipelines.pooling import OutOfFold
from rademacher._pipelines.refit import Refit
from rademacher._pipelines.rows import take
from rademacher._questions.audit_search.jackknife import Jackknife

_BUNDLES = 10  # left out in turn. A slow scorer is called for each, and Student's t pays for so few


@dataclass(frozen=True, eq=False)
class FinalFit:
    model: Any = None  # None if it failed
    score: float = math.nan  # the estimate of its true score, with the luck of the search still in it
    stderr: float = math.nan  # of its lead over the folds' fits on their training rows
    dof: int = 1  # of that standard error
    pooled: float = math.nan  # the score of all the folds' predictions together, if it was asked for
    visible: float = 1.0  # the share of the folds' test loss that shows on their training rows
    failure: str = ""


def final_fit(estimator: Any, jackknife: Jackknife, *, pool: bool) -> FinalFit:
    """It fits the folds again, since neither workers nor a checkpoint keep their models."""
    from sklearn import config_context

    refit = Refit(estimator, jackknife.rows, jackknife.params)
    with config_context(**refit.config), learners.repeatable() as warned:
        try:
            return _beside_the_folds(refit, jackknife, pool)
        except Exception as error:
            return FinalFit(failure=attempts.cause(error, warned))


def _beside_the_folds(refit: Refit, jackknife: Jackknife, pool: bool) -> FinalFit:
    rows, scorer, folds = jackknife.rows, jackknife.scorer, jackknife.splits.folds
    everything, bundles = np.arange(rows.n), _bundles(jackknife)
    learners.seed_globals(jackknife.seed)
    model = refit.fit(refit.learner.fresh(jackknife.seed), rows.y, everything, rows.weights)

    refit = jackknife.sped_up(refit)
    learners.seed_globals(jackknife.seed)
    estimates, on_training, on_test, tested = [], [], [], []
    effects = np.zeros(bundles.max() + 1)
    for train, test in folds:
        fitted = refit.fit(refit.learner.fresh(jackknife.seed), rows.y, train, rows.weights)
        present, units = np.unique(bundles[train], return_inverse=True)
        # Both are scored on the same rows, whose own noise then cancels for a stable learner.
        last = scorer.of_fold(model, refit.features(train, everything), train, units)
        own = scorer.of_fold(fitted, refit.features(train, train), train, units)
        lead, X_test = last.score - own.score, refit.features(test, train)
        effects[present] += np.nan_to_num(lead - (last.left_out - own.left_out)) * (1 - own.leverage)
        on_training.append(own.score)
        on_test.append(scorer.of_fold(fitted, X_test, test, np.zeros_like(test)).score)
        estimates.append(lead + on_test[-1])
        tested += [(fitted, X_test)] * pool

    stderr = float(effects.std(ddof=1)) * math.sqrt(len(effects)) / len(folds)
    pooled = _pooled(tested, jackknife) if pool else math.nan
    visible = _visible_share(on_training, on_test, scorer.range[1])
    return FinalFit(model, float(np.mean(estimates)), stderr, len(effects) - 1, pooled, visible)


def _visible_share(on_training: list[float], on_test: list[float], highest: float) -> float:
    """A score with no known top is measured from the best that any fit reached, which errs low."""
    top = highest if math.isfinite(highest) else max(on_training)
    training_loss, test_loss = top - float(np.mean(on_training)), top - float(np.mean(on_test))
    return max(training_loss, 0) / test_loss if test_loss > max(training_loss, 0) else 1.0


def _bundles(jackknife: Jackknife) -> Codes:
    """Stretches of a series. Other rows are dealt out in turn, as they may be sorted by class."""
    rows = jackknife.rows
    if not jackknife.splits.is_series:
        return rows.units % _BUNDLES
    times = np.arange(rows.n) if rows.dates is None else rows.dates
    n_times = int(times.max()) + 1
    return times * min(_BUNDLES, n_times) // n_times


def _pooled(tested: list[tuple[Any, Any]], jackknife: Jackknife) -> float:
    """NaN for a scorer that needs more of a model than its predictions."""
    test = np.concatenate([test for _, test in jackknife.splits.folds])
    X = take(jackknife.rows.X, test)
    try:
        return jackknife.scorer.of_fold(OutOfFold(tested), X, test, np.zeros_like(test)).score
    except Exception:
        return math.nan
