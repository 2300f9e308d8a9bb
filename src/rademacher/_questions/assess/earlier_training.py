"""What a model had learnt before it was handed over, and whether a fresh copy forgets it."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from rademacher._pipelines import estimators
from rademacher._pipelines.fast import choosing
from rademacher._pipelines.rows import Rows
from rademacher._questions.assess.scoring import predictions


def is_trained(model: Any) -> bool:
    """By scikit-learn's sign, a name that ends in _. A class of the user's own may hold a trained estimator."""
    if hasattr(model, "get_params"):
        return estimators.is_fitted(model)
    held = {name: value for name, value in getattr(model, "__dict__", {}).items() if value is not None}
    return any(name.endswith("_") and name[0] != "_" for name in held) or any(
        estimators.is_fitted(part) for part in held.values() if hasattr(part, "get_params")
    )


def is_ready_for(model: Any, rows: Rows) -> bool:
    """One that is trained only in part, on other columns or on other labels, is there to be fitted."""
    if not is_trained(model):
        return False
    said = choosing.attempt(lambda: set(predictions(model, deepcopy(rows.X)).tolist()))
    return said is not None and (not rows.classify or not said.isdisjoint(rows.values.tolist()))


def stays_trained(model: Any) -> bool:
    """Whether some part is known to be trained, and a fresh copy would hold what it learnt."""
    from sklearn.base import clone

    return any(
        is_trained(part) and (holds_weights(part) or is_trained(clone(part, safe=False)))
        for part in _instances(model)
        if hasattr(part, "fit")
    )


def holds_weights(model: Any) -> bool:
    """A PyTorch module is copied with its weights, and nothing says whether they are trained."""
    return any(hasattr(part, "state_dict") for part in _instances(model))


def _instances(model: Any) -> Iterator[Any]:
    for part in estimators.parts_of(model):
        if not isinstance(part, type):
            yield part
            if hasattr(part, "fit") and not hasattr(part, "get_params"):
                yield from getattr(part, "__dict__", {}).values()
