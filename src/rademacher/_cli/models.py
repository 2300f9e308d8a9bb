"""The models that --model names: presets, or from a Python file."""

import inspect
import runpy
import sys
from typing import Any

from rademacher._cli.destinations import anchored
from rademacher._cli.output import warn
from rademacher._cli.signing import without_folders
from rademacher._core import InputError, learners
from rademacher._core.table import Table
from rademacher._options import Given
from rademacher._pipelines import estimators, presets
from rademacher._questions.model_inputs import predicted_as, target_of


def chosen_models(specs: tuple[str, ...], table: Table, given: Given, held_out: Any = None) -> dict[str, Any]:
    """A preset fills gaps if there are any, in the table or in the `held_out` features."""
    import pandas as pd

    features = pd.concat([table.frame, held_out])
    y, classify = target_of(table, given), given.get("task") == "classify"
    if "task" not in given and any(map(presets.is_preset, specs)):
        classify = presets.holds_classes(y)
        warn(f"{y.name!r} as {predicted_as(y, classify=classify)} (see --task).", "Predicting ")
    return {
        without_folders(spec): presets.preset(spec, features, classify=classify)
        if presets.is_preset(spec)
        else from_file(spec)
        for spec in specs
    }


def from_file(spec: str, flag: str = "--model") -> Any:
    """Runs the file. A function or class that needs no arguments is called for the model that it makes."""
    file, _, name = spec.rpartition(":")
    if not file.casefold().endswith(".py"):
        others = f"one of {', '.join(presets.PRESETS)}, or " if flag == "--model" else ""
        raise InputError(f"{flag} must be {others}FILE.py:NAME. It is {spec!r}.", code="bad_option")
    path = anchored(file)
    if not path.is_file():
        raise InputError(f"{flag} names the file {file}, which does not exist.", code="bad_file")
    sys.path.append(str(path.parent))  # for the modules beside it
    try:
        # Under a name that cannot be imported, so that its code is sent to the workers whole.
        found = runpy.run_path(str(path), run_name="__model__").get(name)
        is_model = hasattr(found, "fit") and not isinstance(found, type)
        if callable(found) and not is_model and _needs_nothing(found):
            found = found()
    except (Exception, SystemExit) as error:
        raise InputError(f"Running {file} failed ({learners.cause(error)}).", code="model_failed") from error
    if found is None:
        wanted = "a function of the prices" if flag == "--research" else "an estimator, or a function of (X, y)"
        raise InputError(f"{file} has nothing named {name!r}. Name {wanted}.", code="bad_option")
    estimators.is_estimator(found)  # refuses one whose settings cannot be read
    return found


def _needs_nothing(function: Any) -> bool:
    return all(given.default is not given.empty for given in inspect.signature(function).parameters.values())
