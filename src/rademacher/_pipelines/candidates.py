"""From what `assess` was given to a list of named estimators."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rademacher._core import InputError, learners
from rademacher._pipelines import estimators

ROWS = "rows"


@dataclass(frozen=True)
class Entrant:
    name: str
    estimator: Any
    value: Any = None  # of the swept setting


def is_one_model(model: Any) -> bool:
    return not isinstance(model, Mapping | list | tuple)


def named(model: Any) -> list[Entrant]:
    given = [model] if is_one_model(model) else list(model.values() if isinstance(model, Mapping) else model)
    for estimator in given or [None]:
        if not estimators.is_estimator(estimator) or not hasattr(estimator, "predict"):
            raise InputError(
                "assess needs an estimator with fit and predict, or a list or dict of them, not "
                f"{estimator!r:.60}."
            )
    names = list(map(str, model)) if isinstance(model, Mapping) else [learners.Learner(e).name for e in given]
    return [Entrant(*pair) for pair in zip(_distinct(names), given, strict=True)]


def swept(entrants: list[Entrant], sweep: Any) -> tuple[str, list[Entrant]]:
    """The setting's name, and each entrant at each of its values."""
    if not isinstance(sweep, Mapping) or len(sweep) != 1:
        raise InputError("sweep must name one setting and its values, as in {'max_depth': [1, 2, 4]}.")
    ((setting, given),) = sweep.items()
    if isinstance(given, str) or not isinstance(given, Iterable) or not (values := list(given)):
        raise InputError(f"sweep needs a list of values for {setting!r}, not {given!r:.60}.")
    labels = _distinct(
        [f"{setting}={value:.4g}" if isinstance(value, float) else f"{setting}={value}" for value in values]
    )
    return str(setting), [
        Entrant(
            label if len(entrants) == 1 else f"{entrant.name}, {label}",
            entrant.estimator if setting == ROWS else _with_setting(entrant, setting, value),
            value,
        )
        for entrant in entrants
        for label, value in zip(labels, values, strict=True)
    ]


def _with_setting(entrant: Entrant, setting: str, value: Any) -> Any:
    from sklearn.base import clone

    names = list(entrant.estimator.get_params()) if hasattr(entrant.estimator, "get_params") else []
    matches = [setting] if setting in names else [name for name in names if name.endswith(f"__{setting}")]
    if len(matches) != 1:
        last_step = [name for name in names if name.rpartition("__")[0] == names[-1].rpartition("__")[0]]
        options = matches or [name.rpartition("__")[2] for name in last_step]
        raise InputError(
            f"{entrant.name} has no single setting named {setting!r}. Choose from "
            f"{', '.join([ROWS, *options])}."
        )
    return clone(entrant.estimator).set_params(**{matches[0]: value})


def _distinct(names: list[str]) -> list[str]:
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} #{place}" for place, name in enumerate(names, 1)]
