"""Whatever a learner finds when it is refitted on coin flips."""

from copy import deepcopy

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, FloatArray, InputError, Profile, Sup, learners, option, repeats
from rademacher._core.arrays import count_rows
from rademacher._core.contracts import ONE_SECOND
from rademacher._core.digests import digest
from rademacher._core.labels import as_codes
from rademacher._core.types import Estimator, Features, Labels


class Fitted(Sup):
    """Whatever a scikit-learn classifier finds when it is refitted on random labels.

    This is the random-label experiment of Zhang and others [1]_. Each draw of coin flips becomes the labels
    of a fresh copy of the estimator, and scores 2·(training accuracy) − 1. A learner can fall short of the
    best fit in its class, so the result is an estimate from below and never certifies a bound.

    Parameters
    ----------
    estimator : scikit-learn classifier or pipeline
        Each `random_state` left as None is seeded from the draw.
    X : array-like or sparse matrix
        The features, which reach the estimator as they came.
    groups : array-like of shape (n_rows,), optional
        A group for each row, such as its patient. Each group then gets one coin and counts once, so the
        class's `n` is the number of groups.

    Raises
    ------
    InputError
        If `estimator` is not a classifier, or `groups` has another length than `X`. Measuring the class raises
        it if a fit fails, or if the noise is not ±1.

    See Also
    --------
    assess : The same figure for a model, beside its cross-validated error and a certified limit.

    Notes
    -----
    A draw whose coins all agree scores 1 without a fit, as a constant rule would.

    References
    ----------
    .. [1] Zhang, Bengio, Hardt, Recht and Vinyals (2017). Understanding deep learning requires rethinking
       generalization. *International Conference on Learning Representations*.

    Examples
    --------
    A full tree can memorise any labels:

    >>> import rademacher as rd
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X = [[row] for row in range(50)]
    >>> measured = rd.complexity(rd.Fitted(DecisionTreeClassifier(), X), n_draws=5, rng=0)
    >>> measured.value, measured.kind
    (1.0, 'estimate')
    """

    kind = "lower"
    releases_gil = False

    def __init__(self, estimator: Estimator, X: Features, *, groups: Labels | None = None) -> None:
        from sklearn.base import is_classifier

        if isinstance(estimator, type) or not all(hasattr(estimator, m) for m in ("fit", "get_params")):
            raise InputError(
                f"Fitted needs a scikit-learn classifier, as in Fitted(SVC(), X), not {estimator!r:.60}.",
                code="bad_option",
            )
        if hasattr(estimator, "__sklearn_tags__") and not is_classifier(estimator):
            raise InputError(
                f"{type(estimator).__name__} is not a classifier. Fitted needs one.", code="bad_option"
            )
        n_rows = count_rows(X, "X")
        self._groups = np.arange(n_rows) if groups is None else as_codes(groups, "group", n_rows)[0]
        self.n = int(self._groups.max()) + 1
        self._learner, self._X = learners.Learner(estimator), X

    def best(self, draws: Draws) -> FloatArray:
        if not draws.are_signs:
            raise InputError(
                "A classifier can be refitted only on ±1 noise. Leave out " + option("noise") + ".",
                code="unsupported",
            )
        with learners.repeatable():
            return np.array(
                [self._score(*draw) for draw in zip(draws.values, draws.seeds.tolist(), strict=True)]
            )

    def _score(self, signs: NDArray[np.int8], seed: int) -> float:
        labels = (signs > 0).astype(np.int64)[self._groups]
        if labels.min() == labels.max():
            return 1.0
        learners.seed_globals(seed)
        try:
            model = self._learner.fresh(seed)
            model.fit(deepcopy(self._X), labels)  # a step with copy=False writes over what it is given
            right = np.asarray(model.predict(deepcopy(self._X))).reshape(len(labels)) == labels
        except Exception as error:
            raise InputError(
                f"{self._learner.name} could not be fitted to X with coin flips for labels "
                f"({learners.cause(error)}).",
                code="model_failed",
            ) from error
        return 2 * float(np.mean(np.bincount(self._groups, right) / np.bincount(self._groups))) - 1

    def operations_per_draw(self) -> float:
        return ONE_SECOND / 200 * (1 + len(self._groups) / 20)  # a guess: the learner is a black box

    def profile(self) -> Profile:
        grouped = self.n < len(self._groups)
        repeated = 0 if grouped else repeats.count_repeats(repeats.row_hashes(self._X))
        return Profile(
            description=f"refitted {self._learner.name}",
            input_hash=digest(self._learner.estimator, self._X, self._groups),
            outputs="±1",
            whole_sums=not grouped,
            notes=repeats.repeated_rows_note(
                repeated, self.n, "this figure is too low: give " + option("groups")
            ),
        )
