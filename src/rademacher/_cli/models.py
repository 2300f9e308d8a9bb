"""What --model names: a preset, or an object in a Python file."""

import inspect
import runpy
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rademacher._core import InputError, learners

if TYPE_CHECKING:
    import pandas as pd

PRESETS = ("linear", "logistic", "ridge", "knn", "svm", "tree", "forest", "boosting")
_MOST_CATEGORIES = 50  # in a text column. The rarer ones share an indicator


def is_preset(name: str) -> bool:
    return name.strip().casefold() in PRESETS


def preset(name: str, features: "pd.DataFrame", *, classify: bool) -> Any:
    """Filling, encoding and scaling are steps of the pipeline, so no fold learns from another."""
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = [column for column in features if features[column].dtype.kind in "biuf"]
    steps = [StandardScaler()]
    if features[numbers].isna().any(axis=None):
        steps.insert(0, SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True))
    if len(numbers) < features.shape[1]:
        text = OneHotEncoder(
            handle_unknown="infrequent_if_exist", max_categories=_MOST_CATEGORIES, sparse_output=False
        )
        steps = [ColumnTransformer([("numbers", make_pipeline(*steps), numbers)], remainder=text)]
    return make_pipeline(*steps, _learner(name.strip().casefold(), classify))


def _learner(name: str, classify: bool) -> Any:
    from sklearn import ensemble, linear_model, neighbors, svm, tree
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.preprocessing import StandardScaler

    if name == "logistic" and not classify:
        raise InputError(
            "logistic is for classes, and the target was read as numbers. Use linear, or --task classify."
        )
    logistic = linear_model.LogisticRegression(max_iter=1000)
    classifier, regressor = {
        "linear": (logistic, linear_model.LinearRegression()),
        "logistic": (logistic, None),
        "ridge": (linear_model.RidgeClassifier(), linear_model.Ridge()),
        "knn": (neighbors.KNeighborsClassifier(), neighbors.KNeighborsRegressor()),
        "svm": (svm.SVC(), TransformedTargetRegressor(svm.SVR(), transformer=StandardScaler())),
        "tree": (tree.DecisionTreeClassifier(), tree.DecisionTreeRegressor()),
        "forest": (ensemble.RandomForestClassifier(), ensemble.RandomForestRegressor()),
        "boosting": (ensemble.HistGradientBoostingClassifier(), ensemble.HistGradientBoostingRegressor()),
    }[name]
    return classifier if classify else regressor


def from_file(spec: str) -> Any:
    """Runs the file. A function or class that needs no arguments is called for the model that it makes."""
    file, _, name = spec.rpartition(":")
    if not file.casefold().endswith(".py"):
        raise InputError(f"--model must be one of {', '.join(PRESETS)}, or FILE.py:NAME. It is {spec!r}.")
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise InputError(f"--model names the file {file}, which does not exist.")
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
        raise InputError(f"Running {file} failed ({learners.cause(error)}).") from error
    if found is None:
        raise InputError(f"{file} has no model named {name!r}. Name an estimator, or a function of (X, y).")
    return found


def _needs_nothing(function: Any) -> bool:
    return all(given.default is not given.empty for given in inspect.signature(function).parameters.values())
