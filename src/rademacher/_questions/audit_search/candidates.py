"""From what `audit_search` was given to a `Search`. The user's objects are only read."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

from rademacher._core import InputError, doubt, learners, option
from rademacher._pipelines import candidates, estimators
from rademacher._questions.audit_search import studies
from rademacher._questions.audit_search.search import Search, spelt


def is_search(given: Any) -> bool:
    """Whether it has candidates of its own: a study, or a search of scikit-learn's form."""
    from sklearn.model_selection._search import BaseSearchCV

    has_results = "params" in getattr(given, "cv_results_", ()) and hasattr(given, "estimator")
    return studies.is_study(given) or isinstance(given, BaseSearchCV) or has_results


def as_search(given: Any, build: Any, scoring: Any, seed: int) -> Search:
    """`seed` draws the candidates of a random search that has neither a seed nor results."""
    if studies.is_study(given):
        return studies.from_study(given, build, scoring)
    if build is not None:
        raise InputError(
            option("build") + " goes with an Optuna study. Leave it out.", code="conflicting_options"
        )
    if isinstance(given, Mapping | list | tuple):
        return replace(_from_estimators(given), scoring=scoring)
    if is_search(given):
        return _from_scikit_learn(given, scoring, seed)
    raise _not_a_search(given)


def _not_a_search(given: Any) -> InputError:
    last = given.steps[-1][1] if isinstance(getattr(given, "steps", None), list) else None
    if is_search(last):
        return InputError(
            "This search is the last step of a pipeline, whose other steps see the rows of every fold. Put the "
            "pipeline inside the search.",
            code="unsupported",
        )
    return InputError(
        "The search must be a GridSearchCV, a RandomizedSearchCV, an Optuna study, or a dict of every "
        f"estimator that was tried, not {given!r:.60}.",
        code="bad_option",
    )


def _from_estimators(given: Any) -> Search:
    models = list(given.values() if isinstance(given, Mapping) else given)
    if not models:
        raise InputError(
            "The search has no candidates. Give every estimator that was tried.", code="bad_option"
        )
    for model in models:
        if not estimators.is_estimator(model):
            raise InputError(f"Each candidate must be an estimator, not {model!r:.60}.", code="bad_option")
    own_names = [learners.Learner(model).name for model in models]  # which refuses one that cannot be copied
    names = list(map(str, given)) if isinstance(given, Mapping) else own_names
    return Search(
        description="a list of models",
        names=candidates.distinct(names),
        estimators=models,
        settings=[{} for _ in models],
    )


def _from_scikit_learn(given: Any, scoring: Any, seed: int) -> Search:
    from sklearn.model_selection import GridSearchCV, RandomizedSearchCV

    results = getattr(given, "cv_results_", None)
    if hasattr(given, "min_resources"):
        raise InputError(
            "A halving search scores its candidates on different rows, and drops most of them early, so their "
            "scores cannot be resampled together. Give the same settings in a GridSearchCV or a "
            "RandomizedSearchCV, or put the whole search in shuffle_test.",
            code="unsupported",
        )
    is_planned = isinstance(given, GridSearchCV | RandomizedSearchCV)
    if not is_planned and not results:
        raise InputError(
            f"{type(given).__name__} has no candidates until it has been run. Call its fit first.",
            code="unsupported",
        )
    settings = [dict(one) for one in results["params"]] if results else _planned(given, seed)
    if not settings:
        raise InputError("The search has no candidates. Give it some settings to try.", code="bad_option")

    own_scoring, column = _chosen_score(given, scoring)
    own_scores = list(map(float, (results or {}).get(column, ())))
    own_rule = doubt(
        "own_rule",
        "The search's refit is a function, which may not choose the best score. These figures are for a search "
        "that does.",
        "the search chooses by a rule of its own",
    )
    models = [with_settings(given.estimator, one) for one in settings]
    return Search(
        description=type(given).__name__,
        names=candidates.distinct(list(map(spelt, settings, models))),
        estimators=models,
        settings=list(settings),
        cv=given.cv,
        may_stratify=bool(estimators.classifies(given.estimator)),
        scoring=own_scoring,
        is_adaptive=False if is_planned else None,  # another library's search, with scikit-learn's form
        is_unseeded=not results and getattr(given, "random_state", 0) is None,
        own_best=_first_ranked(results, column) if results and column else None,
        own_scores=own_scores,
        notes=(own_rule,) if callable(getattr(given, "refit", None)) else (),
    )


def _first_ranked(results: Mapping[str, Any], column: str) -> int | None:
    ranks = list(results.get(column.replace("mean_", "rank_", 1), ()))
    return ranks.index(1) if 1 in ranks else None


def _planned(given: Any, seed: int) -> list[dict[str, Any]]:
    from sklearn.model_selection import ParameterGrid, ParameterSampler

    try:
        if hasattr(given, "param_grid"):
            return list(ParameterGrid(given.param_grid))
        state = seed % 2**32 if given.random_state is None else deepcopy(given.random_state)
        with learners.repeatable():  # it warns if there are fewer settings than turns
            return list(ParameterSampler(given.param_distributions, given.n_iter, random_state=state))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"The search's settings cannot be listed ({learners.cause(error)}).", code="bad_option"
        ) from error


def with_settings(estimator: Any, settings: dict[str, Any]) -> Any:
    from sklearn.base import clone

    model = learners.Learner(estimator).estimator
    try:
        # A setting may be an estimator that another setting then changes.
        return model.set_params(**clone(settings, safe=False))
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(
            f"The search's estimator cannot take {spelt(settings, estimator)} ({learners.cause(error)}).",
            code="bad_option",
        ) from error


def _chosen_score(given: Any, scoring: Any) -> tuple[Any, str | None]:
    """The score to maximise, and the column of `cv_results_` that holds it, if one does."""
    own, refit = given.scoring, getattr(given, "refit", None)
    if isinstance(own, list | tuple | set):
        own = {name: name for name in own}
    if not isinstance(own, Mapping):
        if scoring is not None and scoring != own:
            return scoring, None
        if callable(own) and isinstance(refit, str):
            return _OneOfSeveral(own, refit), f"mean_test_{refit}"
        return own, "mean_test_score"
    name = refit if scoring is None else scoring
    if isinstance(name, str) and name in own:
        return own[name], f"mean_test_{name}"
    if scoring is None:
        raise InputError(
            "The search has several scores, and its refit names none of them. Say which chose the winner, as "
            "in " + option("scoring", min(map(str, own), default="accuracy")) + ".",
            code="ambiguous",
        )
    return scoring, None


class _OneOfSeveral:
    """A function may give a dict of scores."""

    def __init__(self, scorer: Any, name: str) -> None:
        self._scorer, self.__name__ = scorer, name

    def __call__(self, model: Any, X: Any, y: Any, **weights: Any) -> Any:
        scores = self._scorer(model, X, y, **weights)
        return scores[self.__name__] if isinstance(scores, Mapping) else scores
