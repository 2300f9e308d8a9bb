"""Cross-validation for a block of draws at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._metrics import Metric
from rademacher._pipelines import unsupervised
from rademacher._pipelines.estimators import scikit_learn_name
from rademacher._pipelines.fast import scoring, splits
from rademacher._pipelines.fast.fits import Batched, Fits, centred_table, require
from rademacher._pipelines.fast.models import batched
from rademacher._pipelines.fast.steps import as_numbers
from rademacher._pipelines.fast.tolerances import EXACT, SINGLE_PRECISION, Tolerance, is_narrow, of_features
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.refit import Refit
from rademacher._pipelines.unsupervised import FeatureCache

_MOST_CELLS = 1 << 26  # half a gigabyte, in the features of all the folds
_MOST_IF_SPARSE = 1 << 20  # in a fold, once its zeros are written out
_LARGEST_SIDE = 300  # of a table, at its shorter. Beyond it the arithmetic outweighs scikit-learn's overhead
_BLOCK_CELLS = 1 << 20
_MOST_IN_BLOCK = 64
_NO_ROWS = np.zeros((1, 0), np.intp)


@dataclass(frozen=True, eq=False)
class FixedFolds:
    """scikit-learn's own unsupervised transformers are fitted once a fold, whatever they are."""

    model: Batched
    tolerance: Tolerance
    block: int  # draws at once. Rounding depends on it, so the data alone set it
    folds: list[tuple[Codes, Fits]]  # each with its training rows and then its test rows

    @classmethod
    def of(cls, refit: Refit, folds: list[Fold], kept: FeatureCache | None = None) -> "FixedFolds":
        """`kept` is shared with the plain fits of the same folds."""
        steps, rest = unsupervised.split(refit.learner.estimator)
        model = batched(rest, None if steps else refit.rows.X)
        tolerance, prepared, cells = model.tolerance, [], 0
        for at, (train, test) in enumerate(folds):
            given = refit.features(train, train), refit.features(test, train)
            if steps:
                transform = partial(unsupervised.transformed, steps, *given)
                given = kept.of(at, transform) if kept else transform()
            rows = np.r_[train, test]
            if model.of_fold:
                table = np.zeros((len(rows), 1))
            elif model.table is None:
                size = len(rows) * np.shape(given[0])[-1]
                require(size <= (_MOST_IF_SPARSE if hasattr(given[0], "toarray") else _MOST_CELLS))
                table = np.vstack(list(map(as_numbers, given)))
                tolerance = max(tolerance, of_features(given[0]))
                if model.centres is not None and size * len(folds) > _MOST_CELLS / 4 and size > len(rows) ** 2:
                    table = _rotated(table - model.centres * table.mean(axis=0))
            else:
                table = model.table[rows]
            require((cells := cells + table.size) <= _MOST_CELLS)
            is_train = np.arange(len(rows))[None] < len(train)
            fits = _unlabelled(refit, table, rows, train=is_train * 1.0, test=np.flatnonzero(~is_train)[None])
            of_fold, is_single = model.of_fold and model.of_fold(*given), _is_single(model, given[0])
            prepared.append((rows, replace(fits, kept={}, given=of_fold, is_single=is_single)))
        is_learner = scikit_learn_name(unsupervised.unwrapped(rest)) not in (
            "Pipeline",
            "GridSearchCV",
        )
        width = refit.rows.n_classes if refit.rows.classify else 1
        return cls(
            model,
            tolerance,
            _block(refit.rows.n, width if is_learner else model.width or table.shape[1]),
            prepared,
        )

    def predicted(
        self, labels: NDArray[Any], metric: Metric, folds_of: Callable[[int], list[Fold]]
    ) -> Iterator[scoring.Predicted]:
        for rows, fits in self.folds:
            yield scoring.predicted(self.model, replace(fits, labels=labels[:, rows], metric=metric))


@dataclass(frozen=True, eq=False)
class ChangingFolds:
    """A splitter that looks at the labels gives each draw its own training rows, so every step is batched."""

    model: Batched
    tolerance: Tolerance
    block: int
    fits: Fits
    splitter: Any

    @classmethod
    def of(cls, refit: Refit, splitter: Any) -> "ChangingFolds":
        X, model = refit.rows.X, batched(refit.learner.estimator, refit.rows.X)
        require(not (hasattr(X, "toarray") or refit.pairwise))
        table = as_numbers(X) if model.table is None else model.table
        tolerance = max(model.tolerance, of_features(X) if model.table is None else EXACT)
        require(min(len(table), model.width or table.shape[1]) <= _LARGEST_SIDE)
        fits = _unlabelled(
            refit, table, np.arange(len(table)), train=_NO_ROWS, test=_NO_ROWS, is_single=_is_single(model, X)
        )
        return cls(model, tolerance, _block(len(table), model.width or table.shape[1]), fits, splitter)

    def predicted(
        self, labels: NDArray[Any], metric: Metric, folds_of: Callable[[int], list[Fold]]
    ) -> Iterator[scoring.Predicted]:
        if splits.is_in_order(self.splitter):
            found = splits.in_order(self.splitter, np.ones(labels.shape, np.bool_), labels, self.fits.n_classes)
        else:
            folds = list(map(folds_of, range(len(labels))))
            if self.model.searches:  # its own folds follow the order of the training rows
                require(all((np.diff(train) > 0).all() for own in folds for train, _ in own))
            found = splits.listed(folds, labels.shape[1])
        for split in found:
            fits = replace(self.fits, labels=labels, train=split.train, test=split.test, metric=metric)
            yield scoring.predicted(self.model, fits, split.counts)


FastPath = FixedFolds | ChangingFolds


def require_plain_fit(refit: Refit) -> None:
    require(not refit.params and not refit.config["enable_metadata_routing"] and refit.rows.values.ndim == 1)


def _is_single(model: Batched, X: Any) -> bool:
    return is_narrow(X) or model.tolerance == SINGLE_PRECISION


def _unlabelled(refit: Refit, table: FloatArray, chosen: Codes, **rows_of_fits: Any) -> Fits:
    rows = refit.rows
    return Fits(
        **centred_table(table),
        **rows_of_fits,
        rows=chosen,
        labels=_NO_ROWS,
        n_classes=rows.n_classes if rows.classify else 0,
        row_weights=np.ones(len(chosen)) if rows.weights is None else rows.weights[chosen],
    )


def _rotated(table: FloatArray) -> FloatArray:
    """The same rows, in no more columns than there are rows."""
    eigenvalues, vectors = np.linalg.eigh(table @ table.T)
    return np.asarray(vectors * np.sqrt(np.maximum(eigenvalues, 0)))


def _block(n: int, width: int) -> int:
    return max(1, min(_MOST_IN_BLOCK, _BLOCK_CELLS // (n * width)))
