"""Ready-made pipelines, chosen by name."""

from typing import TYPE_CHECKING, Any

from rademacher._core import InputError, option
from rademacher._core.labels import as_codes
from rademacher._pipelines.rows import looks_like_classes

if TYPE_CHECKING:
    import pandas as pd

PRESETS = ("linear", "logistic", "ridge", "knn", "svm", "tree", "forest", "boosting")
_MOST_CATEGORIES = 50  # in a text column. The rarer ones share an indicator


def is_preset(name: str) -> bool:
    return name.strip().casefold() in PRESETS


def holds_classes(y: "pd.Series[Any]") -> bool:
    """Whether a preset should classify this target, where the user has not said."""
    codes, labels = as_codes(y, "label")
    if len(labels) > 20 and len(labels) > len(y) / 2 and y.dtype.kind not in "iuf":
        raise InputError(
            f"The target {y.name!r} is text with {len(labels):,} different values in {len(y):,} rows. "
            "Choose another column, correct any stray words, or insist with "
            + option("task", "classify")
            + ".",
            code="ambiguous",
        )
    return looks_like_classes(y.to_numpy(), codes)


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
            "logistic is for classes, and the target was read as numbers. Use linear, or "
            + option("task", "classify")
            + ".",
            code="unsupported",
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
