"""Compiling an inner loop. Importing this imports numba."""

import hashlib
import logging
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use, keep the result on disk, and release the GIL.

    A kernel called from Python fills arrays and returns none: numba runs Python code to hand an array back,
    and a pending Ctrl-C would surface there as a SystemError.
    """
    return _compiled(function)


def fused_kernel(function: _Function) -> _Function:
    """A `kernel` that may multiply and add in one step, so its last digit can vary by processor."""
    return _compiled(function, fastmath={"contract"})


def inlined(function: _Function) -> _Function:
    """A part of a kernel, whose arguments then stay in registers."""
    return cast(_Function, njit(inline="always")(function))


def routine(function: _Function) -> _Function:
    """A large part of a kernel. It compiles sooner than an `inlined` one, and Python cannot call it."""
    flags = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(_Function, njit(forceinline=True, **flags)(function))


@cache
def processor_features() -> list[str]:
    """Those that kernels are compiled for, such as "+avx2". NUMBA_CPU_FEATURES can switch some off."""
    return str(cpu_target.target_context.codegen().magic_tuple()[2]).split(",")


def _compiled(function: _Function, **flags: Any) -> _Function:
    dispatcher = njit(nogil=True, **flags)(function)
    with suppress(RuntimeError):  # neither the package nor the user's cache folder can be written to
        dispatcher._cache = _Cache(function)
    return cast(_Function, dispatcher)


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own knows only the date and size of the kernel's file, and not what else is compiled into it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _stamp(function.__module__)

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # a file that was cut short can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


@cache
def _stamp(module: str) -> str:
    """A hash of a module's source, and of all that it imports from its own package, however indirectly."""
    package = module.partition(".")[0]
    root, found, ahead = Path(sys.modules[package].__path__[0]).parent, {}, [module]
    while ahead:
        path = root.joinpath(*(name := ahead.pop()).split("."))
        file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        if name not in found and file.is_file():
            found[name] = file.read_bytes()
            for source, names in re.findall(
                rf"^from ({package}[\w.]*) import (\([^)]*|.*)", found[name].decode(), re.M
            ):
                ahead += [source, *(f"{source}.{inner}" for inner in re.findall(r"\w+", names))]
    return hashlib.sha256(repr(sorted(found.items())).encode()).hexdigest()


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba tells of a compile only when the disk has no copy."""

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        is_ours = str(dispatcher.py_func.__module__).startswith("rademacher.")  # it is None for generated code
        if is_ours and "no_cpython_wrapper" not in dispatcher.targetoptions:  # a routine is kept in its kernel
            _announce(is_kept=dispatcher.stats.cache_path is not None)

    def on_end(self, ended: Any) -> None:
        pass


@cache
def _announce(*, is_kept: bool) -> None:
    after = "Later runs reuse it." if is_kept else "To keep it, set NUMBA_CACHE_DIR to a writable folder."
    logging.getLogger("rademacher").warning(
        "Compiling for this processor, which takes a few seconds. %s", after
    )


event.register("numba:compile", _Announcer())
