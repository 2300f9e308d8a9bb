"""Whatever a learner finds when it is refitted on coin flips."""

import sys
from functools import lru_cache
from pickle import PicklingError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, FloatArray, InputError, Profile, Sup
from rademacher._core.contracts import ONE_SECOND


class Fitted(Sup):
    """A scikit-learn classifier or pipeline, refitted on each draw and scored as 2·(training accuracy) − 1.

    A fit can only fall short of the supremum, so this gives an estimate and never a guarantee. `X` reaches
    the estimator as it came. Each `random_state` left as None is seeded from the draw. A draw whose coins
    all agree scores 1 without a fit, as a constant rule would.
    """

    kind = "lower"
    releases_gil = False

    def __init__(self, estimator: Any, X: Any) -> None:
        from sklearn.base import clone, is_classifier

        if isinstance(estimator, type) or not all(hasattr(estimator, m) for m in ("fit", "get_params")):
            raise InputError(
                f"Fitted needs a scikit-learn classifier, as in Fitted(SVC(), X), not {estimator!r:.60}."
            )
        if hasattr(estimator, "__sklearn_tags__") and not is_classifier(estimator):
            raise InputError(f"{type(estimator).__name__} is not a classifier. Fitted needs one.")
        shape = X.shape if hasattr(X, "shape") else (len(X),) if isinstance(X, list | tuple) else ()
        if not shape or 0 in shape:
            raise InputError("X must be a table with at least one row and one column.")
        self.n = int(shape[0])
        self._estimator, self._X = clone(estimator), X

    def best(self, draws: Draws) -> FloatArray:
        if not draws.are_signs:
            raise InputError("A classifier can be refitted only on ±1 noise. Use noise=Signs().")
        # One thread, as a fit's rounding can change with the number of threads and that with n_jobs.
        with _thread_pools(len(sys.modules)).limit(limits=1):
            return np.array([self._score(*draw) for draw in zip(draws.values, draws.seeds, strict=True)])

    def _score(self, signs: NDArray[np.int8], seed: np.uint32) -> float:
        from sklearn.base import clone

        labels = (signs > 0).astype(np.int64)
        if labels.min() == labels.max():
            return 1.0
        model = clone(self._estimator)
        unseeded = (k for k, v in model.get_params().items() if k.endswith("random_state") and v is None)
        model.set_params(**dict.fromkeys(unseeded, int(seed)))
        try:
            predicted = np.asarray(model.fit(self._X, labels).predict(self._X)).reshape(self.n)
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                f"{type(model).__name__} could not be fitted to X with coin flips for labels: {cause}"
            ) from error
        return 2 * int(np.count_nonzero(predicted == labels)) / self.n - 1

    def operations_per_draw(self) -> float:
        return ONE_SECOND / 200 * (1 + self.n / 20)  # a guess: the learner is a black box

    def profile(self) -> Profile:
        import joblib

        try:
            input_hash = joblib.hash((self._estimator, self._X), hash_name="sha1")
        except PicklingError:  # a pipeline with a lambda in it
            input_hash = joblib.hash((repr(self._estimator), self._X), hash_name="sha1")
        final = self._estimator.steps[-1][1] if hasattr(self._estimator, "steps") else self._estimator
        return Profile(description=f"refitted {type(final).__name__}", input_hash=input_hash, outputs="±1")


@lru_cache(maxsize=1)
def _thread_pools(n_modules: int) -> Any:
    """Finding the loaded libraries takes milliseconds, so look again only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
