"""A model written as the call that would make it, with only what is known to be safe to pass around.

That is numbers, booleans, None, the names of classes and functions, nested estimators, the strings that their
code declares, the names of columns, and short flat containers of these. Anything else is written as its type.
No `repr` but a number's is ever used.
"""

import inspect
import math
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from functools import partial
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from rademacher._core import Noise
from rademacher._core.choices import declared_by
from rademacher._core.phrases import Unsaved

_MOST_ITEMS = 10  # in a container that is a setting. A longer one, or one that holds others, may be data
_MOST_LISTED = 100  # steps, columns, or values that a grid tries
_DEEPEST = 20
_GRIDS = ("param_grid", "param_distributions", "search_spaces")
_CONTAINERS = (list, tuple, set, frozenset, Mapping)
_ALWAYS_RECORDED = ("rademacher", "numpy", "scipy", "numba", "pandas", "sklearn")


def setting_text(value: Any, *estimators: Any) -> str:
    """A setting of any of these estimators, for a candidate's name. A string has no quotes."""
    text = ModelText(declaring=estimators)
    return str(value) if type(value) in (str, np.str_) and text.may_quote(value) else text.of(value)


def saved_setting(value: Any, *estimators: Any) -> Any:
    """A setting as a result holds it. A string stays whole in memory, and an object becomes its text."""
    value = value.item() if isinstance(value, np.generic) else value
    if type(value) in (bool, int, type(None)) or (type(value) is float and math.isfinite(value)):
        return value
    text = setting_text(value, *estimators)
    return Unsaved(value, text) if isinstance(value, str) and text != value else text


class ModelText:
    """Writes models down, and remembers the packages that their parts come from."""

    def __init__(self, *, declaring: Iterable[Any] = (), columns: Iterable[str] = ()) -> None:
        self._packages: set[str] = set()
        self._columns, self._declared = set(columns), set[str]()
        for estimator in declaring:
            self._learn_from(estimator)

    def of(self, model: Any, *, is_grid: bool = False) -> str:
        self._learn_from(model)
        try:
            return self._grid(model, 0) if is_grid else self._text(model, 0)
        except Exception:  # a user's own get_params must not cost them a finished run
            return _by_type(model)

    def may_quote(self, text: str) -> bool:
        return text in self._declared or text in self._columns

    def versions(self) -> dict[str, str]:
        names = self._packages - {*_ALWAYS_RECORDED, *sys.stdlib_module_names}
        found = {name: getattr(sys.modules.get(name), "__version__", None) for name in sorted(names)}
        return {name: str(version) for name, version in found.items() if isinstance(version, str)}

    def _learn_from(self, model: Any) -> None:
        with suppress(Exception):  # as in `of`
            self._declared.update(declared_by(model))

    def _text(self, value: Any, depth: int) -> str:
        return self._known(value, depth) or _by_type(value)

    def _known(self, value: Any, depth: int) -> str | None:
        """None for what is not known to be safe."""
        self._note_packages(value)
        if depth > _DEEPEST:
            return "…"
        if isinstance(value, np.generic | np.ndarray) and value.dtype.kind in "biufUO" and value.ndim <= 1:
            value = value.tolist()
        if isinstance(value, Enum):
            return f"{type(value).__name__}.{value.name}"
        if isinstance(value, str):
            return str.__repr__(value) if self.may_quote(value) else None
        if type(value) in (type(None), bool, int, float, complex, Fraction, range):
            return repr(value)
        if isinstance(value, type | np.ufunc) or inspect.isroutine(value):
            return value.__name__ if value.__name__.strip("<>").isidentifier() else None
        if isinstance(value, _CONTAINERS):
            return self._container(value, depth)
        return self._object(value, depth)

    def _object(self, value: Any, depth: int) -> str | None:
        if hasattr(value, "get_params"):
            return self._estimator(value, depth)
        if isinstance(value, partial):
            return self._call("partial", (value.func, *value.args), value.keywords, depth)
        if isinstance(value, slice):
            return self._call("slice", (value.start, value.stop, value.step), {}, depth)
        if hasattr(value, "get_n_splits"):
            return self._call(type(value).__name__, (), _splitter_settings(value), depth)
        package = type(value).__module__.partition(".")[0]
        if package == "scipy" and hasattr(value, "dist"):
            return self._call(value.dist.name, value.args, value.kwds, depth)
        if package == "sklearn" and hasattr(value, "_score_func"):
            self._learn_from(value._score_func)
            sign = {"greater_is_better": False} if value._sign < 0 else {}
            return self._call("make_scorer", (value._score_func,), sign | value._kwargs, depth)
        return f"<{value.name}>" if package == "rademacher" and isinstance(value, Noise) else None

    def _estimator(self, estimator: Any, depth: int) -> str:
        parts = []
        for name, value in _changed_settings(estimator).items():
            if name in _GRIDS and hasattr(estimator, "estimator"):
                text = self._grid(value, depth + 1)
            elif _are_steps(value, estimator):
                text = _listed([self._step(step, estimator, depth + 1) for step in value], list)
            else:
                text = self._text(value, depth + 1)
            parts.append(f"{name}={text}")
        return f"{type(estimator).__name__}({', '.join(parts)})"

    def _step(self, step: Any, owner: Any, depth: int) -> str:
        if any(kind.__name__ == "ColumnTransformer" for kind in type(owner).__mro__):
            columns = np.ravel(np.asarray(step[2], object))
            self._columns.update(column for column in columns if isinstance(column, str))
        return _listed([self._text(part, depth) for part in step], tuple)

    def _grid(self, grid: Any, depth: int) -> str:
        """Each value that is tried is a setting of its own."""
        if isinstance(grid, Mapping):
            pairs = [f"{self._parameter(name)}: {self._tried(values, depth)}" for name, values in grid.items()]
            return _listed(pairs, dict)
        if isinstance(grid, list | tuple) and len(grid) <= _MOST_LISTED:
            return _listed([self._grid(one, depth + 1) for one in grid], list)
        return _by_type(grid)

    def _parameter(self, name: str) -> str:
        """It may belong to a step that the same grid puts in."""
        return repr(name) if all(map(self.may_quote, name.split("__"))) else _by_type(name)

    def _tried(self, values: Any, depth: int) -> str:
        if isinstance(values, list | tuple | np.ndarray) and len(values) <= _MOST_LISTED:
            return _listed([self._text(value, depth + 1) for value in values], list)
        return self._text(values, depth + 1)

    def _container(self, values: Any, depth: int) -> str | None:
        """Whole or not at all: the numbers in a row are no safer than the name beside them."""
        if len(values) > _MOST_LISTED:
            return None
        items = [*values, *values.values()] if isinstance(values, Mapping) else list(values)
        are_columns = all(isinstance(item, str) and item in self._columns for item in items)
        if len(values) > _MOST_ITEMS and not are_columns:
            return None
        if any(isinstance(item, (*_CONTAINERS, np.ndarray)) for item in items):
            return None
        texts = [text for item in items if (text := self._known(item, depth + 1))]
        if len(texts) < len(items):
            return None
        if isinstance(values, Mapping):
            return _listed(map("{}: {}".format, texts, texts[len(values) :]), dict)
        if isinstance(values, set | frozenset):
            return _listed(sorted(texts), dict) if texts else "set()"
        return _listed(texts, tuple if isinstance(values, tuple) else list)

    def _call(self, name: str, given: Iterable[Any], settings: Mapping[str, Any], depth: int) -> str:
        parts = [self._text(one, depth + 1) for one in given]
        parts += [f"{key}={self._text(one, depth + 1)}" for key, one in settings.items()]
        return f"{name}({', '.join(parts)})"

    def _note_packages(self, value: Any) -> None:
        for part in [value, *_used_by(value)] if inspect.isfunction(value) else [value]:
            if part is not value and hasattr(part, "get_params") and not isinstance(part, type):
                self.of(part)  # for the packages of its steps
            if isinstance(part, ModuleType):
                modules = [part.__name__]
            elif inspect.isroutine(part):
                modules = [str(getattr(part, "__module__", ""))]
            else:
                modules = [kind.__module__ for kind in (part if isinstance(part, type) else type(part)).__mro__]
            self._packages |= {module.partition(".")[0] for module in modules}


def _changed_settings(estimator: Any) -> dict[str, Any]:
    """The versions of its libraries fix the rest."""
    defaults = {
        name: given.default
        for kind in reversed(type(estimator).__mro__)
        if "__init__" in vars(kind)
        for name, given in inspect.signature(vars(kind)["__init__"]).parameters.items()
    }
    return {
        name: value
        for name, value in estimator.get_params(deep=False).items()
        if not _is_default(value, defaults.get(name, inspect.Parameter.empty))
    }


def _is_default(value: Any, default: Any) -> bool:
    is_simple = isinstance(value, str | int | float | tuple) and type(value) is type(default)
    return value is default or (is_simple and repr(value) == repr(default))


def _used_by(function: Any) -> list[Any]:
    """The globals, closed-over values and imported modules that its code names."""
    names, ahead = set(), [function.__code__]
    while ahead:
        code = ahead.pop()
        names |= set(code.co_names)
        ahead += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    named = [function.__globals__.get(name, sys.modules.get(name)) for name in names]
    return [*named, *inspect.getclosurevars(function).nonlocals.values()]


def _are_steps(value: Any, estimator: Any) -> bool:
    """Named parts, as in a pipeline. Their names are among its parameters."""
    if not isinstance(value, list | tuple) or not 0 < len(value) <= _MOST_LISTED:
        return False
    if not all(isinstance(step, list | tuple) and len(step) > 1 and isinstance(step[0], str) for step in value):
        return False
    return {step[0] for step in value} <= set(estimator.get_params()) - set(estimator.get_params(deep=False))


def _splitter_settings(splitter: Any) -> dict[str, Any]:
    held = getattr(splitter, "cvargs", {}) | getattr(splitter, "__dict__", {})
    return {name: held[name] for name in sorted(inspect.signature(type(splitter)).parameters) if name in held}


def _listed(texts: Iterable[str], kind: type) -> str:
    parts = list(texts)
    if kind is tuple:
        return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
    return f"[{', '.join(parts)}]" if kind is list else f"{{{', '.join(parts)}}}"


def _by_type(value: Any) -> str:
    name = "str" if isinstance(value, np.str_) else type(value).__name__
    if isinstance(shape := getattr(value, "shape", None), tuple) and shape:
        return f"<{name} of shape {tuple(map(int, shape))}>"
    return f"<{name} of {len(value):,}>" if isinstance(value, _CONTAINERS) else f"<{name}>"
