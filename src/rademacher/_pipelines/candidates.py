"""From what `assess` was given to a list of named estimators."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import InputError, learners, option, options
from rademacher._core.model_text import setting_text
from rademacher._core.phrases import saved
from rademacher._pipelines import estimators
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.rows import Rows
from rademacher.noise import Shuffle

ROWS = "rows"


@dataclass(frozen=True)
class Candidate:
    name: str  # which is safe to save
    given_name: str  # with any folders and settings as they were given. A checkpoint knows it by this
    estimator: Any
    given: Any  # before a sweep made its copy
    value: Any = None  # of the swept setting


def is_one_model(model: Any) -> bool:
    return not isinstance(model, Mapping | list | tuple)


def named(model: Any) -> list[Candidate]:
    given = [model] if is_one_model(model) else list(model.values() if isinstance(model, Mapping) else model)
    for estimator in given or [None]:
        if not estimators.is_estimator(estimator) or not hasattr(estimator, "predict"):
            raise InputError(
                "assess needs an estimator with fit and predict, or a list or dict of them, not "
                f"{estimator!r:.60}.",
                code="bad_option",
            )
    keys = list(model) if isinstance(model, Mapping) else [learners.Learner(one).name for one in given]
    names, given_names = distinct([str(saved(key)) for key in keys]), distinct(list(map(str, keys)))
    return list(map(Candidate, names, given_names, given, given))


def swept(candidates: list[Candidate], sweep: Any) -> tuple[str, list[Candidate]]:
    """The setting's name, and each candidate at each of its values."""
    if not isinstance(sweep, Mapping) or len(sweep) != 1:
        raise InputError(
            option("sweep") + " must name one setting and its values, as in {'max_depth': [1, 2, 4]}.",
            code="bad_option",
        )
    ((setting, given),) = sweep.items()
    if isinstance(given, str) or not isinstance(given, Iterable) or not (values := list(given)):
        raise InputError(
            option("sweep") + f" needs a list of values for {setting!r}, not {given!r:.60}.", code="bad_option"
        )
    models = [candidate.estimator for candidate in candidates]
    texts = [f"{value:.4g}" if isinstance(value, float) else setting_text(value, *models) for value in values]
    # An object's address would change from run to run.
    given_texts = [
        text if isinstance(value, float) or " at 0x" in str(value) else str(value)
        for value, text in zip(values, texts, strict=True)
    ]
    labels, given_labels = (distinct([f"{setting}={text}" for text in each]) for each in (texts, given_texts))
    return str(setting), [
        Candidate(
            label if len(candidates) == 1 else f"{candidate.name}, {label}",
            given_label if len(candidates) == 1 else f"{candidate.given_name}, {given_label}",
            candidate.estimator if setting == ROWS else _with_setting(candidate, setting, value),
            candidate.given,
            value,
        )
        for candidate in candidates
        for label, given_label, value in zip(labels, given_labels, values, strict=True)
    ]


def _with_setting(candidate: Candidate, setting: str, value: Any) -> Any:
    from sklearn.base import clone

    matches = full_names(candidate.estimator, setting)
    if len(matches) != 1:
        choices = matches or last_settings(candidate.estimator)
        raise InputError(
            f"{candidate.name} has no single setting named {setting!r}. Choose from "
            f"{', '.join([ROWS, *choices])}.",
            code="bad_option",
        )
    return clone(candidate.estimator).set_params(**{matches[0]: value})


def full_names(estimator: Any, setting: str) -> list[str]:
    """Of the settings that a short name could mean, in a pipeline's steps too."""
    names = _settings(estimator)
    return [setting] if setting in names else [name for name in names if name.endswith(f"__{setting}")]


def last_settings(estimator: Any) -> list[str]:
    """The short names of the last step's settings."""
    parts = [name.rpartition("__") for name in _settings(estimator)]
    return [short for step, _, short in parts if step == parts[-1][0]]


def _settings(estimator: Any) -> list[str]:
    if not hasattr(estimator, "get_params"):
        return []
    return list(learners.Learner(estimator).estimator.get_params())  # which refuses one that cannot be copied


def distinct(names: list[str]) -> list[str]:
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} #{place}" for place, name in enumerate(names, 1)]


def require_sweepable_rows(candidates: list[Candidate], rows: Rows, folds: Folds) -> None:
    for candidate in candidates:
        label = f"Each number of {'rows' if rows.groups is None else 'groups'}"
        options.whole_number("sweep", candidate.value, 2, rows.n_units, label=label)
    require_separable_rows(candidates, folds.listed, "A sweep over rows")


def require_separable_rows(candidates: list[Candidate], has_listed_folds: bool, subject: str) -> None:
    if has_listed_folds or any(estimators.is_pairwise(candidate.estimator) for candidate in candidates):
        raise InputError(
            f"{subject} cannot use listed folds or a precomputed kernel.", code="conflicting_options"
        )


def first_units(rows: Rows, count: int, seed: int) -> Rows:
    """The start of one random order, so that each subset holds the smaller ones."""
    places = Shuffle().draw(_engine.real_seed(seed), 0, 1, rows.n_units)[0]
    return rows.subset(np.flatnonzero(places[rows.units] < count))
