"""Folds for a batch of labellings at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._pipelines.estimators import scikit_learn_name
from rademacher._pipelines.fast.fits import require
from rademacher._pipelines.folds import Fold


class Split(NamedTuple):
    """One row a fit. A fit with fewer rows to test repeats its first, which then does not count."""

    train: FloatArray
    test: Codes
    counts: NDArray[np.bool_]


def is_in_order(splitter: Any) -> bool:
    return scikit_learn_name(splitter) in ("KFold", "StratifiedKFold") and not splitter.shuffle


def in_order(splitter: Any, among: NDArray[np.bool_], labels: NDArray[Any], n_classes: int) -> Iterator[Split]:
    """scikit-learn's own folds of the rows `among`, which follow from the classes' counts and first rows."""
    n_folds = splitter.n_splits
    if scikit_learn_name(splitter) == "KFold":
        members = among[:, None]
    else:
        members = (labels[:, None] == np.arange(n_classes)[:, None]) & among[:, None]
    counts, firsts = members.sum(axis=2), members.argmax(axis=2)
    require((counts.max(axis=1) >= n_folds).all())
    # The classes are lined up in the order met, and dealt out to the folds like cards.
    starts = (counts[:, None] * (firsts[:, None] < firsts[:, :, None])).sum(axis=2)
    ranks, dealt = members.cumsum(axis=2), 0
    before: NDArray[np.bool_] = np.zeros(among.shape, np.bool_)
    for fold in range(n_folds):
        dealt = dealt + (fold - starts) // n_folds - (fold - starts - counts) // n_folds
        so_far = np.asarray((members & (ranks <= np.asarray(dealt)[..., None])).any(axis=1))
        is_test, before = so_far & ~before, so_far
        yield _split(among & ~is_test, is_test)


def listed(folds_of_fits: list[list[Fold]], n: int) -> Iterator[Split]:
    require(len(set(map(len, folds_of_fits))) == 1)
    for folds in zip(*folds_of_fits, strict=True):
        is_train, is_test = np.zeros((2, len(folds), n), np.bool_)
        for at, (train, test) in enumerate(folds):
            is_train[at, train] = is_test[at, test] = True
        require(is_train.sum() + is_test.sum() == sum(len(train) + len(test) for train, test in folds))
        yield _split(is_train, is_test)


def _split(is_train: NDArray[np.bool_], is_test: NDArray[np.bool_]) -> Split:
    sizes = is_test.sum(axis=1, keepdims=True)
    require(sizes.all())
    counts = np.arange(sizes.max()) < sizes
    test = np.repeat(is_test.argmax(axis=1)[:, None], counts.shape[1], axis=1)
    test[counts] = np.nonzero(is_test)[1]
    return Split(is_train.astype(np.float64), test, counts)
