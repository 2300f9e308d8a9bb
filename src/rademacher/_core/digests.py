"""A hash of what an object is, which stays the same from one process or library version to the next."""

import dis
import functools
import hashlib
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NO_EFFECT = ("n_jobs", "verbose", "verbosity", "memory", "pre_dispatch")
_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, np.generic)
_DEEPEST = 30
_COPIED_BYTES = 1 << 19  # at a time, of an array that does not lie in order


class _Revised(str):
    """A word or a digest that names a NumPy function. Earlier checkpoints hashed its docstring too."""

    earlier: str


def digest(*things: Any) -> str:
    words = list(_words(things, ()))
    if any(isinstance(word, _Revised) for word in words):
        return _revised(_hashed(words), _hashed(map(earlier_form, words)))
    return _hashed(words)


def earlier_form(thing: Any) -> Any:
    """A digest as an earlier checkpoint holds it, if the same version of NumPy wrote that."""
    return thing.earlier if isinstance(thing, _Revised) else thing


def fingerprint(label: str, *arrays: NDArray[Any]) -> str:
    """SHA-256 of a label and the arrays' shapes and contents."""
    hashed = hashlib.sha256(label.encode())
    for array in arrays:
        hashed.update(f"{array.dtype.str}{array.shape}".encode())
        for rows in np.array_split(array, 1 + array.nbytes // _COPIED_BYTES):
            hashed.update(np.ascontiguousarray(rows).data)
    return hashed.hexdigest()


def open_ended_parts(thing: Any, depth: int = 0) -> Iterator[Any]:
    """The code and objects in it that may depend on what no digest sees, such as a global or a file."""
    if isinstance(thing, (*_PLAIN, np.ndarray, np.ufunc)) or depth > _DEEPEST:
        return
    if isinstance(thing, list | tuple | dict):
        inside = list(thing.values() if isinstance(thing, dict) else thing)
    elif hasattr(thing, "get_params") and not isinstance(thing, type):
        inside = [type(thing), *thing.get_params(deep=False).values()]
    else:
        inside = []
        if not str(getattr(thing, "__module__", "")).startswith(("sklearn.", "rademacher.")):
            yield thing
    for part in inside:
        yield from open_ended_parts(part, depth + 1)


def _hashed(words: Iterable[str]) -> str:
    hashed = hashlib.sha256()
    for word in words:
        hashed.update(word.encode(errors="backslashreplace") + b"\0")
    return hashed.hexdigest()


def _revised(text: str, earlier: str) -> _Revised:
    revised = _Revised(text)
    revised.earlier = earlier
    return revised


def _words(thing: Any, parents: tuple[int, ...]) -> Iterator[str]:
    if isinstance(thing, _Revised):
        yield _revised(repr(thing), repr(thing.earlier))
    elif isinstance(thing, _PLAIN):
        yield repr(thing.item() if isinstance(thing, np.generic) else thing)
        if isinstance(thing, str) and str.__repr__(thing) not in repr(thing):
            yield str.__repr__(thing)  # which a subclass has masked
    elif isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
        numbers = thing.view(np.int64) if thing.dtype.kind in "mM" else thing
        yield fingerprint(thing.dtype.str, np.atleast_1d(numbers)) if thing.size else "empty"
    elif isinstance(thing, list | tuple) and set(map(type, thing)) <= {str, int, float, bool, type(None)}:
        yield repr(list(thing))
    elif isinstance(thing, np.ufunc | type(np.mean)):
        # By name, since all else about it changes with NumPy. Before 2.2, a ufunc did not know its module.
        name = thing.__name__ if isinstance(thing, np.ufunc) else f"{thing.__module__}.{thing.__name__}"
        yield _revised(name, "\0".join(map(earlier_form, _words_of_parts(thing, parents))))
    else:
        yield from _words_of_parts(thing, parents)


def _words_of_parts(thing: Any, parents: tuple[int, ...]) -> Iterator[str]:
    if id(thing) not in parents and len(parents) < _DEEPEST:
        yield "("
        for part in _parts(thing):
            yield from _words(part, (*parents, id(thing)))
        yield ")"


def _parts(thing: Any) -> list[Any]:
    match thing:
        case list() | tuple():
            return list(thing)
        case dict():
            return sorted(thing.items(), key=lambda item: str(item[0]))
        case set() | frozenset():
            return sorted(map(digest, thing))
        case np.ndarray():
            return [thing.shape, thing.ravel().tolist()]
        case np.random.RandomState():
            return [thing.get_state(legacy=False)]
        case np.random.Generator():
            return [thing.bit_generator.state]
        case type():
            return [thing.__qualname__, *_own_methods(thing)]
        case functools.partial():
            return [thing.func, thing.args, thing.keywords]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case FunctionType():
            return _of_function(thing)
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names]
    if hasattr(thing, "tocsr"):
        rows = thing.tocsr()
        return [rows.shape, rows.data, rows.indices.astype(np.int64), rows.indptr.astype(np.int64)]
    if hasattr(thing, "to_numpy"):
        if not hasattr(thing, "columns"):
            return [thing.to_numpy()]
        return [(str(name), np.asarray(thing[name])) for name in thing.columns]
    if hasattr(thing, "get_params"):
        return [type(thing), _chosen_settings(thing)]
    if type(thing).__module__.startswith("sklearn") and hasattr(thing, "__dict__"):
        return [_without_address(thing), [value for value in vars(thing).values() if _is_data_or_code(value)]]
    if type(thing).__module__.startswith("scipy") and hasattr(thing, "dist"):
        return [thing.dist.name, thing.args, thing.kwds]
    if type(thing).__repr__ is object.__repr__ and (slots := _slots(thing)):  # type: ignore[comparison-overlap]
        return [type(thing), slots, getattr(thing, "__dict__", {})]
    return [type(thing), vars(thing)] if getattr(thing, "__dict__", None) else [_without_address(thing)]


def _slots(thing: Any) -> dict[str, Any]:
    kinds = [kind for kind in type(thing).__mro__ if "__slots__" in vars(kind)]
    names = [name for kind in kinds for name, slot in vars(kind).items() if inspect.ismemberdescriptor(slot)]
    return {name: getattr(thing, name, None) for name in names}


def _chosen_settings(estimator: Any) -> dict[str, Any]:
    """Defaults are left out, so that a library's new option does not make an old model another one."""
    defaults = {name: given.default for name, given in inspect.signature(type(estimator)).parameters.items()}
    return {
        name: value
        for name, value in estimator.get_params(deep=False).items()
        if name not in _NO_EFFECT
        and not (isinstance(value, _PLAIN) and repr(value) == repr(defaults.get(name)))
    }


def _own_methods(kind: type) -> list[Any]:
    """The code that the user wrote in a class and its parents."""
    members = [member for parent in kind.__mro__ for _, member in sorted(vars(parent).items())]
    plain = [inspect.unwrap(member) for member in members if isinstance(member, FunctionType | staticmethod)]
    return [function for function in plain if isinstance(function, FunctionType) and not _is_library(function)]


def _is_library(function: FunctionType) -> bool:
    """Upgrading one does not make a pipeline another."""
    package = str(function.__module__).partition(".")[0]
    return (
        package == "rademacher"
        or package in sys.stdlib_module_names
        or bool(re.search(r"(site|dist)-packages", function.__code__.co_filename))
    )


def _of_function(function: FunctionType) -> list[Any]:
    code = function.__code__
    if _is_library(function):
        return [function.__qualname__]
    assigned = {s.argval for s in dis.get_instructions(code) if s.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    outside = {name: function.__globals__[name] for name in code.co_names if name in function.__globals__}
    outside |= {
        name: cell.cell_contents
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True)
    }
    # Lists, dicts and whatever the function assigns may be logs or counters, which differ on every run.
    settings = {
        name: value
        for name, value in outside.items()
        if name not in assigned
        and (isinstance(value, (*_PLAIN, tuple, FunctionType)) or hasattr(value, "get_params"))
    }
    return [code, function.__defaults__, function.__kwdefaults__, settings]


def _is_data_or_code(value: Any) -> bool:
    return isinstance(value, np.ndarray) or (isinstance(value, FunctionType) and len(_of_function(value)) > 1)


def _without_address(thing: Any) -> str:
    return " ".join(re.sub(r" at 0x[0-9a-fA-F]+", "", repr(thing)).split())
