"""What kind of estimator this is, and how to hand it weights and groups."""

from collections.abc import Iterator, Sequence
from typing import Any

from rademacher._core import InputError, Note, doubt, learners


def is_estimator(model: Any) -> bool:
    if isinstance(model, type):
        raise InputError(
            f"{model.__name__} is a class. Give an instance of it: {model.__name__}().", code="bad_option"
        )
    if not hasattr(model, "fit"):
        return False
    try:
        getattr(model, "get_params", dict)()
    except AttributeError:
        learners.Learner(model)  # which says what is wrong, before anything trips over it
    return True


def scikit_learn_name(thing: Any) -> str:
    """Empty for any other class, as a subclass may do anything."""
    return type(thing).__name__ if type(thing).__module__.startswith("sklearn.") else ""


def final_step(estimator: Any) -> Any:
    while scikit_learn_name(estimator) == "Pipeline":
        estimator = estimator.steps[-1][1]
    return estimator


def may_have(estimator: Any, methods: Sequence[str]) -> bool:
    """Any of them, once it is fitted. A search, a stack or a wrapper may gain one only then."""
    final = final_step(estimator)
    wraps = hasattr(final, "estimator") or hasattr(final, "estimators") or hasattr(type(final), "__getattr__")
    return wraps or any(hasattr(estimator, method) for method in methods)


def classifies(estimator: Any) -> bool | None:
    """None if the estimator does not say."""
    tags = _tags(estimator)
    kind = tags.estimator_type if tags else getattr(estimator, "_estimator_type", None)
    return {"classifier": True, "regressor": False}.get(str(kind))


def all_classify(estimators: Sequence[Any]) -> bool | None:
    """None if none of them says."""
    kinds = set(map(classifies, estimators)) - {None}
    if len(kinds) > 1:
        raise InputError(
            "The models are both classifiers and regressors, which cannot be compared. Give them in separate "
            "calls.",
            code="unsupported",
        )
    return next(iter(kinds), None)


def is_pairwise(estimator: Any) -> bool:
    """Whether X is a precomputed kernel or distance, with one column for each training row."""
    return bool((tags := _tags(estimator)) and tags.input_tags.pairwise)


def _tags(estimator: Any) -> Any:
    try:
        return estimator.__sklearn_tags__()
    except AttributeError:
        return None


def weight_keyword(estimator: Any) -> str:
    """The argument of `fit` that reaches the final learner's `sample_weight`."""
    from sklearn import get_config
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.model_selection._search import BaseSearchCV
    from sklearn.pipeline import Pipeline

    if get_config()["enable_metadata_routing"]:
        return "sample_weight"
    if isinstance(estimator, Pipeline):
        name, final = estimator.steps[-1]
        return f"{name}__{weight_keyword(final)}"
    if isinstance(estimator, TransformedTargetRegressor):
        return weight_keyword(estimator.regressor)
    return weight_keyword(estimator.estimator) if isinstance(estimator, BaseSearchCV) else "sample_weight"


def group_keywords(estimator: Any) -> list[str]:
    """The arguments of `fit` that reach the steps whose own splitters need the groups."""
    from sklearn import get_config

    if get_config()["enable_metadata_routing"]:
        return ["groups"] * any(map(_splits_by_group, parts_of(estimator)))
    found = ["groups"] * _splits_by_group(estimator)
    for name, step in estimator.steps if isinstance(getattr(estimator, "steps", None), list) else ():
        found += [f"{name}__{inner}" for inner in group_keywords(step)]
    return found


def hides_groups(estimator: Any) -> bool:
    """Whether some part's splitter needs groups that only metadata routing can take to it.

    A search and `RFECV` take them as an argument of `fit`, but keep them for their own splitter.
    """
    in_reach = set(map(id, _takers_of_groups(estimator)))
    return any(_splits_by_group(part) and id(part) not in in_reach for part in parts_of(estimator))


def _takers_of_groups(estimator: Any) -> Iterator[Any]:
    from sklearn.feature_selection import RFECV
    from sklearn.model_selection._search import BaseSearchCV

    if isinstance(estimator, BaseSearchCV | RFECV) or not type(estimator).__module__.startswith("sklearn."):
        yield estimator
    for _, step in estimator.steps if isinstance(getattr(estimator, "steps", None), list) else ():
        yield from _takers_of_groups(step)


def _splits_by_group(estimator: Any) -> bool:
    return "Group" in type(getattr(estimator, "cv", None)).__name__


def parts_of(estimator: Any) -> Iterator[Any]:
    """It and all that it holds, down to the values in a search's grid."""
    yield estimator
    has_settings = hasattr(estimator, "get_params") and not isinstance(estimator, type)
    if isinstance(
        inner := estimator.get_params(deep=False) if has_settings else estimator, dict | list | tuple
    ):
        for part in inner.values() if isinstance(inner, dict) else inner:
            yield from parts_of(part)


def is_frozen(estimator: Any) -> bool:
    """Whether fitting leaves what makes its predictions as it was."""
    while type(estimator).__name__ == "Pipeline":
        estimator = estimator.steps[-1][1]
    return type(estimator).__name__ == "FrozenEstimator"


def frozen_note(estimator: Any) -> Iterator[Note]:
    """scikit-learn's clone hands a FrozenEstimator back as it is."""
    if any(type(part).__name__ == "FrozenEstimator" for part in parts_of(estimator)):
        yield doubt(
            "frozen_step",
            "A frozen step is not fitted again on noise. If it was fitted to these rows' labels, the real "
            "labels have an advantage that no draw has, and these figures flatter the model.",
            "a frozen step may have seen the labels",
        )


def chosen_settings(fitted: Any) -> dict[str, Any]:
    """What the searches inside a fitted model picked."""
    if hasattr(fitted, "best_params_"):
        return dict(fitted.best_params_)
    if isinstance(getattr(fitted, "steps", None), list):
        return {name: value for _, step in fitted.steps for name, value in chosen_settings(step).items()}
    picks = ("alpha_", "C_", "l1_ratio_", "n_features_") if type(fitted).__name__.endswith("CV") else ()
    return {name[:-1]: getattr(fitted, name) for name in picks if getattr(fitted, name, None) is not None}


def is_fitted(estimator: Any) -> bool:
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(estimator)
    except (ValueError, TypeError, AttributeError):
        return False
    return True
