"""A model from the Python file that --model names."""

import inspect
import runpy
import sys
from typing import Any

from rademacher._cli.destinations import anchored
from rademacher._core import InputError, learners
from rademacher._pipelines import estimators
from rademacher._pipelines.presets import PRESETS


def from_file(spec: str, flag: str = "--model") -> Any:
    """Runs the file. A function or class that needs no arguments is called for the model that it makes."""
    file, _, name = spec.rpartition(":")
    if not file.casefold().endswith(".py"):
        presets = f"one of {', '.join(PRESETS)}, or " if flag == "--model" else ""
        raise InputError(f"{flag} must be {presets}FILE.py:NAME. It is {spec!r}.", code="bad_option")
    path = anchored(file)
    if not path.is_file():
        raise InputError(f"{flag} names the file {file}, which does not exist.", code="bad_file")
    sys.path.append(str(path.parent))  # for the modules beside it
    try:
        # Under a name that cannot be imported, so that its code is sent to the workers whole.
        found = runpy.run_path(str(path), run_name="__model__").get(name)
        if (
            callable(found)
            and not (hasattr(found, "fit") and not isinstance(found, type))
            and _needs_nothing(found)
        ):
            found = found()
    except (Exception, SystemExit) as error:
        raise InputError(f"Running {file} failed ({learners.cause(error)}).", code="model_failed") from error
    if found is None:
        raise InputError(
            f"{file} has no model named {name!r}. Name an estimator, or a function of (X, y).",
            code="bad_option",
        )
    estimators.is_estimator(found)  # refuses one whose settings cannot be read
    return found


def _needs_nothing(function: Any) -> bool:
    return all(given.default is not given.empty for given in inspect.signature(function).parameters.values())
