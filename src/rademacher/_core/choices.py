"""The strings that a model's own code declares, which are therefore nobody's secret."""

import inspect
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache, lru_cache, partial
from typing import Any, Literal, get_args, get_origin, get_type_hints

IN_PLACE_OF_A_STEP = ("drop", "passthrough")
_DEEPEST, _MOST_SEARCHED = 20, 1_000


def declared_by(thing: Any, depth: int = 0) -> Iterator[str]:
    """The choices and the names of the parameters, steps included, of every estimator or function in it."""
    inside: list[Any] = []
    if isinstance(thing, partial):
        inside = [thing.func, *thing.args, *thing.keywords.values()]
    elif inspect.isfunction(thing):
        yield from _of_function(thing)
    elif hasattr(thing, "get_params") and not isinstance(thing, type):
        yield from _of_class(type(thing))  # type: ignore[arg-type]
        yield from IN_PLACE_OF_A_STEP
        yield from thing.get_params()
        settings = thing.get_params(deep=False)
        if "scoring" in settings:
            yield from _scorer_names()
        if isinstance(weights := settings.get("class_weight"), Mapping):
            yield from (label for label in weights if isinstance(label, str))  # classes are saved by name
        inside = list(settings.values())
    elif isinstance(thing, list | tuple | Mapping) and len(thing) <= _MOST_SEARCHED:
        inside = list(thing.values() if isinstance(thing, Mapping) else thing)
    for part in inside if depth < _DEEPEST else ():
        yield from declared_by(part, depth + 1)


@cache
def scikit_learn_estimators() -> dict[str, type]:
    from sklearn.utils import all_estimators

    return dict(all_estimators())


@cache
def scikit_learn_choices(parameter: str) -> frozenset[str]:
    """What any of its estimators declares for a parameter of this name."""
    tables = [getattr(kind, "_parameter_constraints", {}) for kind in scikit_learn_estimators().values()]
    found = {choice for table in tables for choice in _in_constraints({parameter: table.get(parameter)})}
    return frozenset(found.union(_scorer_names() if parameter == "scoring" else ()))


def _scorer_names() -> list[str]:
    from sklearn.metrics import get_scorer_names

    return list(get_scorer_names())


@lru_cache(maxsize=256)
def _of_class(kind: type) -> frozenset[str]:
    found = set(_in_constraints(getattr(kind, "_parameter_constraints", {})))
    for parent in kind.__mro__:
        if inspect.isfunction(initialiser := vars(parent).get("__init__")):
            found |= set(_of_function(initialiser))
    return frozenset(found)


def _of_function(function: Any) -> Iterator[str]:
    """A default is no choice: it may be a password from the environment."""
    yield from _in_constraints(getattr(function, "_skl_parameter_constraints", {}))
    try:
        hints = get_type_hints(function)
    except Exception:  # an annotation names something that only a type checker imports
        hints = function.__annotations__
    for hint in hints.values():
        yield from _in_annotation(hint)


def _in_constraints(constraints: Mapping[str, Any]) -> Iterator[str]:
    """scikit-learn's `StrOptions`, which `Hidden` may wrap."""
    for allowed in constraints.values():
        for constraint in allowed if isinstance(allowed, list) else ():
            options = getattr(getattr(constraint, "constraint", constraint), "options", ())
            yield from (option for option in options if isinstance(option, str))


def _in_annotation(hint: Any) -> Iterator[str]:
    if get_origin(hint) is Literal:
        yield from (choice for choice in get_args(hint) if isinstance(choice, str))
    elif isinstance(hint, type) and issubclass(hint, Enum):
        yield from hint.__members__
    else:
        for part in get_args(hint):
            yield from _in_annotation(part)
