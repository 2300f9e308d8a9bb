"""Whether a fast path reproduces plain refits of this model on these data.

Both routes fit every fold of the real labels, and a part of each of three draws. Decision values are compared
as well as scores, which can be coarse: with 7% positives, a stalled model and a converged one both score 0.93.
Scores are held against the spread of the run's first draws. One changed prediction is a wide gap in a small
fold, so an iterative solver may be given more folds to come within its tolerance. The outcome depends on the
data, the model and the seed, and not on the workers or the number of draws.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._metrics import Metric
from rademacher._pipelines.estimators import scikit_learn_name
from rademacher._pipelines.fast import grids, scoring
from rademacher._pipelines.fast.fits import Unsuitable, require
from rademacher._pipelines.fast.path import FastPath, FixedFolds
from rademacher._pipelines.fast.plain import PlainFit, plain_fit
from rademacher._pipelines.fast.scoring import Predicted
from rademacher._pipelines.fast.tolerances import ITERATIVE, SINGLE_PRECISION, Tolerance
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.refit import Refit

TRIAL_DRAWS = 16  # at least. The run's first, which give the spread
FEWEST_PIECES = 3  # of them that are refitted
_PIECES = 5  # in a draw. Each is one fold or, if there are more than this, several
_ROUNDING = 1e-13


@dataclass(frozen=True)
class Trial:
    """One question's way to the same fits by both routes."""

    path: FastPath
    metric: Metric
    fast: Callable[[int, int], list[Predicted]]  # of the draws from start to stop: one entry a fold
    plain: Callable[[int, range], list[PlainFit | None]]  # of one draw, on these folds
    score: Callable[[list[Predicted]], FloatArray]

    def checked_blocks(
        self, fast: list[Predicted], plain: Sequence[PlainFit | None], score: float
    ) -> dict[int, FloatArray]:
        """The scores of the run's first blocks, by their start. Raises `Unsuitable` if the routes disagree.

        It is given both routes' fits to the real labels, and scikit-learn's `score` of its own.
        """
        allowed, step = self.path.tolerance.score, self.path.block
        batches = [self.fast(start, start + step) for start in range(0, TRIAL_DRAWS, step)]
        blocks = {at * step: self.score(batch) for at, batch in enumerate(batches)}
        draws = np.concatenate(list(blocks.values()))
        require(np.isnan(draws).mean() <= 0.5)  # or most would be refitted anyway

        gaps = list(self._real_gap(fast, plain, score, draws))
        for count, (index, folds) in enumerate(_pieces(draws, len(fast)), 1):
            parts = [[batch[fold] for fold in folds] for batch in batches]
            refitted = self._compared(parts[index // step], index % step, self.plain(index, folds))
            scores = np.concatenate(list(map(self.score, parts)))
            if not math.isnan(scores[index]):  # a few rows may have no score of their own
                gaps.append(_share(scores[index], self.score(refitted)[0], float(np.nanstd(scores))))
            # One changed prediction can be a wide gap in a small fold, so more folds may outweigh it.
            if count >= FEWEST_PIECES and math.hypot(*gaps) <= allowed * math.sqrt(len(gaps)):
                return blocks
            require(math.hypot(*gaps) <= allowed * math.sqrt(TRIAL_DRAWS + 1))
        raise Unsuitable

    def _real_gap(
        self, fast: list[Predicted], plain: Sequence[PlainFit | None], score: float, draws: FloatArray
    ) -> Iterator[float]:
        """There is none if the real labels are left to a plain fit, as any draw may be."""
        refitted, again = self._compared(fast, 0, plain), self.score(fast)[0]
        if not math.isnan(again):
            # A score far beyond the draws is measured against its lead.
            spread = max(float(np.nanstd(draws)), score - np.nanmax(draws), np.nanmin(draws) - score)
            # The draws' refits are scored here, so this must be scikit-learn's own way to score.
            require(_share(self.score(refitted)[0], score, spread) <= SINGLE_PRECISION.score)
            yield _share(again, score, spread)

    def _compared(self, fast: list[Predicted], at: int, plain: Sequence[PlainFit | None]) -> list[Predicted]:
        """The plain fits, ready to score, once their values agree with those of fit `at` that are used."""
        used = [(part.only(at), fit) for part, fit in zip(fast, plain, strict=True) if not part.failed[at]]
        pairs = [(ours, _aligned(ours, fit, self.metric)) for ours, fit in used]
        # Where a solver's small gaps make a search choose another candidate, only the scores can be compared.
        alike = [(ours, theirs) for ours, theirs in pairs if (ours.choice == theirs.choice).all()]
        require(len(alike) == len(pairs) or self.path.tolerance == ITERATIVE)
        if alike:
            _require_close(alike, self.path.tolerance)
        return [theirs for _, theirs in pairs]


def require_each_candidate(refit: Refit, y: Any, labels: Any, fold: Fold, metric: Metric, seed: int) -> None:
    """A search's choice shows one candidate, and another draw may choose any. So each is checked by itself."""
    for candidate in _candidates(refit.learner.estimator):
        own, (train, test) = Refit(candidate, refit.rows), fold
        path = FixedFolds.of(own, [fold])
        fitted = own.fit(own.learner.fresh(seed), y, train, refit.rows.weights)
        (ours,) = path.predicted(labels[None], metric, lambda _: [fold])
        theirs = _aligned(ours, plain_fit(fitted, own.features(test, train), test), metric)
        if not ours.failed[0]:
            _require_close([(ours, theirs)], path.tolerance)


def _candidates(estimator: Any) -> list[Any]:
    from sklearn.pipeline import Pipeline

    if scikit_learn_name(estimator) == "Pipeline":
        *before, (name, last) = estimator.steps
        return [Pipeline([*before, (name, candidate)]) for candidate in _candidates(last)]
    return grids.candidates_of(estimator) if scikit_learn_name(estimator) == "GridSearchCV" else []


def _pieces(draws: FloatArray, n_folds: int) -> Iterator[tuple[int, range]]:
    """Each from another draw, going round the folds."""
    size = max(1, n_folds // _PIECES)
    for count, index in enumerate(np.flatnonzero(~np.isnan(draws))[:TRIAL_DRAWS].tolist()):
        first = count % (n_folds // size) * size
        yield index, range(first, first + size)


def _aligned(ours: Predicted, fit: PlainFit | None, metric: Metric) -> Predicted:
    """A plain fit of the same fold, with its rows in the same order."""
    require(fit and not np.any(fit.outputs.failed))
    assert fit
    require(np.array_equal(np.sort(fit.rows), np.sort(ours.rows[0])))
    places = np.argsort(fit.rows)[np.argsort(np.argsort(ours.rows[0]))]
    found = fit.outputs._replace(values=fit.outputs.values[..., places], order=fit.outputs.ranked[:, places])
    require(found.values.shape == ours.values.shape)
    outputs = scoring.as_scored(found, metric, ours.n_classes)
    return ours._replace(outputs=outputs, values=found.values, choice=np.asarray(found.choice).reshape(1))


def _require_close(pairs: list[tuple[Predicted, Predicted]], tolerance: Tolerance) -> None:
    """In their level, which a threshold sees, and about each fold's mean, which an ordering sees."""
    rounding = _size(np.concatenate([ours.rounding[0] for ours, _ in pairs]))
    ours, theirs = ([_comparable(pair[side].values[0]) for pair in pairs] for side in (0, 1))
    rounding += _ROUNDING * _size(np.hstack(theirs))
    for centres in (False, True):
        one, other = (
            np.hstack([fold - centres * fold.mean(axis=1, keepdims=True) for fold in folds])
            for folds in (ours, theirs)
        )
        require(_size(one - other) <= tolerance.values * _size(other) + rounding)


def _comparable(values: FloatArray) -> FloatArray:
    """With several classes, only the differences between their values mean anything."""
    return np.asarray(values - (len(values) > 1) * values.mean(axis=0))


def _share(one: float, other: float, spread: float) -> float:
    if (gap := abs(one - other)) <= _ROUNDING * max(abs(one), abs(other)):
        return 0.0
    return gap / spread if spread > 0 else math.inf


def _size(values: FloatArray) -> float:
    return float(np.sqrt(np.mean(np.square(values))))
