"""A model written as the call that would make it. scikit-learn's own `repr` leaves out parts of a long one."""

import inspect
import sys
from collections.abc import Iterable, Mapping
from functools import partial
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from rademacher._core.secrets import WITHHELD, is_secret, masked

_MOST_ITEMS, _MOST_LETTERS, _DEEPEST = 100, 2_000, 20
_ALWAYS_RECORDED = ("rademacher", "numpy", "scipy", "numba", "pandas", "sklearn")


class ModelText:
    """Writes models down, and remembers the packages that their parts come from."""

    def __init__(self) -> None:
        self._packages: set[str] = set()

    def of(self, model: Any) -> str:
        try:
            return self._text(model, 0)
        except Exception:  # a user's own get_params or repr must not cost them a finished run
            return f"<{type(model).__name__}>"

    def versions(self) -> dict[str, str]:
        names = self._packages - {*_ALWAYS_RECORDED, *sys.stdlib_module_names}
        found = {name: getattr(sys.modules.get(name), "__version__", None) for name in sorted(names)}
        return {name: str(version) for name, version in found.items() if isinstance(version, str)}

    def _text(self, value: Any, depth: int) -> str:
        self._note_packages(value)
        if depth > _DEEPEST:
            return "…"
        if isinstance(value, type) or inspect.isroutine(value):
            return str(value.__name__)
        if hasattr(value, "get_params"):
            return self._call(type(value).__name__, (), _changed_settings(value), depth)
        if isinstance(value, partial):
            return self._call("partial", (value.func, *value.args), value.keywords, depth)
        if hasattr(value, "dist") and hasattr(value, "kwds"):  # one of SciPy's distributions
            return self._call(value.dist.name, value.args, value.kwds, depth)
        if isinstance(value, np.generic | np.ndarray) and value.ndim <= 1:
            value = value.tolist()
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{key!r}: {self._setting(key, value[key], depth)}" for key in value) + "}"
        if isinstance(value, list | tuple):
            return self._sequence(value, depth)
        return _plain(value)

    def _call(self, name: str, given: Iterable[Any], settings: Mapping[str, Any], depth: int) -> str:
        parts = [self._text(one, depth + 1) for one in given]
        parts += [f"{key}={self._setting(key, one, depth)}" for key, one in settings.items()]
        return f"{name}({', '.join(parts)})"

    def _setting(self, name: object, value: Any, depth: int) -> str:
        may_be_secret = is_secret(name) or (isinstance(value, str) and str(name).casefold().endswith("_key"))
        return WITHHELD if may_be_secret else self._text(value, depth + 1)

    def _sequence(self, values: list[Any] | tuple[Any, ...], depth: int) -> str:
        if len(values) > _MOST_ITEMS:
            return f"<{len(values):,} values>"
        inside = ", ".join(self._text(value, depth + 1) for value in values)
        return f"[{inside}]" if isinstance(values, list) else f"({inside}{',' * (len(values) == 1)})"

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


def _plain(value: Any) -> str:
    """Neither data, nor an address that would change from run to run."""
    if shape := getattr(value, "shape", None):
        return f"<{type(value).__name__} of shape {tuple(shape)}>"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(repr, value)))[:_MOST_LETTERS] + "}"
    text = repr(value) if isinstance(value, str) else " ".join(repr(value).split())
    return f"<{type(value).__name__}>" if " at 0x" in text or len(text) > _MOST_LETTERS else masked(text)
