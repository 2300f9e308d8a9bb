"""Making a refit repeatable."""

import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np

from rademacher._core.messages import InputError
from rademacher._core.phrases import Unsaved


class Learner:
    """An estimator that hands out unfitted copies, with each `random_state` left as None set to a seed."""

    def __init__(self, estimator: Any) -> None:
        from sklearn.base import clone

        try:
            self.estimator = clone(_with_listed_folds(estimator), safe=False)
            settings = self.estimator.get_params() if hasattr(estimator, "get_params") else {}
        except Exception as error:
            raise InputError(
                f"{type(estimator).__name__} cannot be copied for refitting (" + cause(error) + "). Its "
                "__init__ must store each parameter unchanged, under the parameter's own name.",
                code="model_failed",
            ) from error
        self._unseeded = [
            name for name, value in settings.items() if name.split("__")[-1] == "random_state" and value is None
        ]
        self._splitters = {name: value for name, value in settings.items() if is_unseeded_splitter(value)}

    @property
    def name(self) -> str:
        final = self.estimator
        while isinstance(getattr(final, "steps", None), list):
            final = final.steps[-1][1]
        return type(final).__name__

    @property
    def takes_seed(self) -> bool:
        return bool(self._unseeded or self._splitters)

    def fresh(self, seed: int) -> Any:
        from sklearn.base import clone

        model = clone(self.estimator, safe=False)
        seeds = dict.fromkeys(self._unseeded, seed % 2**32)
        splitters = {name: seeded_splitter(splitter, seed) for name, splitter in self._splitters.items()}
        return model.set_params(**seeds, **splitters) if seeds or splitters else model


def _with_listed_folds(estimator: Any) -> Any:
    """A generator of folds can be neither copied nor used twice, so its owner gets them as a list."""
    for name, value in (estimator.get_params() if hasattr(estimator, "get_params") else {}).items():
        if name.split("__")[-1] == "cv" and isinstance(value, Iterator):
            estimator.set_params(**{name: list(value)})
    return estimator


def is_unseeded_splitter(thing: Any) -> bool:
    return hasattr(thing, "get_n_splits") and getattr(thing, "random_state", 0) is None


def seeded_splitter(splitter: Any, seed: int) -> Any:
    splitter = copy(splitter)
    splitter.random_state = seed % 2**32  # the most that scikit-learn takes
    return splitter


def seed_globals(seed: int) -> None:
    """For code that takes its randomness from NumPy, Python or PyTorch. Call it inside `repeatable`."""
    np.random.seed(seed % 2**32)  # noqa: NPY002
    random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


@contextmanager
def repeatable() -> Iterator[list[warnings.WarningMessage]]:
    """The same conditions in every worker. Warnings are handed back, and the global generators restored."""
    from joblib import parallel_config

    numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
    torch_state = torch.get_rng_state() if (torch := sys.modules.get("torch")) else None
    try:
        # A model's own workers would have generators of their own.
        with (
            one_thread(),
            parallel_config(backend="sequential"),
            warnings.catch_warnings(record=True, action="default") as caught,
        ):
            assert caught is not None
            yield caught
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)
        if torch:
            torch.set_rng_state(torch_state)


def one_thread() -> Any:
    """Rounding can change with the number of BLAS threads, and that with the number of workers."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _thread_pools(n_modules: int) -> Any:
    """Finding the loaded libraries takes milliseconds, so look again only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def cause(error: BaseException) -> str:
    """An error's first line of substance. Its type alone is saved, since the line may quote anything."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    # A search that failed everywhere leads with advice and ends with the cause.
    line = lines[-1] if lines and lines[0].startswith("All the") else "".join(lines[:1])
    return Unsaved(f"{type(error).__name__}: {line[:300]}".rstrip(": ."), type(error).__name__)
