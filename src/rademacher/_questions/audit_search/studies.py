"""An Optuna study, read by its attributes so that Optuna is never imported."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from rademacher import _metrics
from rademacher._core import InputError, Note, info, learners, option
from rademacher._core.phrases import counted, listed
from rademacher._pipelines import estimators
from rademacher._questions.audit_search.samplers import sampler_of
from rademacher._questions.audit_search.search import Search, spelt

_CONSTRAINTS = (
    "constraints"  # a trial's system attribute: a list under this key, or one under "constraints:NAME"
)


def is_study(given: Any) -> bool:
    return hasattr(given, "get_trials") and hasattr(given, "sampler")


def from_study(study: Any, build: Any, scoring: Any) -> Search:
    """Pruned trials are kept. They lost on these same rows, so the rest alone would hide some of the luck."""
    if not callable(build) or estimators.is_estimator(build):
        raise InputError(
            "A study holds settings but no models. Give "
            + option("build")
            + ", a function from a trial's params to an estimator.",
            code="bad_option",
        )
    every = study.get_trials(deepcopy=False)
    finished = [trial for trial in every if trial.state.name in ("COMPLETE", "PRUNED")]
    constraints = {name for trial in finished for name in _constraints(trial)}
    kept: dict[str, tuple[Any, Any]] = {}
    infeasible: dict[str, Mapping[str, Any]] = {}
    fates: Counter[str] = Counter()
    for trial in every:
        state, key = trial.state.name, _key(trial)
        if state not in ("COMPLETE", "PRUNED"):
            fates["failed" if state == "FAIL" else "unfinished"] += 1
        elif not _is_feasible(trial, constraints):
            fates["infeasible"] += 1
            infeasible[key] = dict(trial.params)
        elif key in kept:
            fates["repeated"] += 1
        elif (model := _built(build, trial)) is None:
            fates["unbuilt"] += 1
        else:
            kept[key] = trial, model
            fates[state] += 1
    if not kept:
        raise InputError(
            "No trial of the study meets its constraints. Run more trials, or loosen the constraints."
            if fates["infeasible"]
            else "The study has no finished trial. Run its optimize first.",
            code="too_little_data",
        )

    trials, models = zip(*kept.values(), strict=True)
    if len(study.directions) > 1 and scoring is None:
        raise _which_objective(study, models[0])
    sampler = sampler_of(study, finished)
    return Search(
        description=f"an Optuna study ({sampler.name})",
        names=[f"trial {trial.number}: {spelt(trial.params, model)}" for trial, model in kept.values()],
        estimators=list(models),
        settings=[dict(trial.params) for trial in trials],
        scoring=scoring,
        is_adaptive=sampler.is_adaptive,
        own_best=_own_best(study, [t for t in finished if _is_feasible(t, constraints)], list(kept)),
        own_objectives=[
            [_objective(study, trial, at) for trial in trials] for at in range(len(study.directions))
        ],
        infeasible=[settings for key, settings in infeasible.items() if key not in kept],
        notes=tuple(_about(fates)),
    )


def _constraints(trial: Any) -> dict[str, Any]:
    return {key: value for key, value in trial.system_attrs.items() if key.partition(":")[0] == _CONSTRAINTS}


def _is_feasible(trial: Any, constraints: set[str]) -> bool:
    """As in Optuna, no value is above 0. None is what a `constraints_func` that raised leaves."""
    found = _constraints(trial)
    if None in found.values() or (trial.state.name == "PRUNED" and found.keys() != constraints):
        return False  # a pruned trial may have stopped before it set them
    return all(value <= 0 for value in (*found.pop(_CONSTRAINTS, ()), *found.values()))


def _which_objective(study: Any, model: Any) -> InputError:
    names = list(getattr(study, "metric_names", None) or ())
    usual = "r2" if estimators.classifies(model) is False else "accuracy"
    return InputError(
        f"The study has {len(study.directions)} objectives{f' ({listed(names)})' * bool(names)}, and an "
        "audit is of one score. Say which, by a scorer's name, as in "
        + option("scoring", next(filter(_metrics.named, names), usual))
        + ".",
        code="ambiguous",
    )


def _own_best(study: Any, feasible: list[Any], keys: list[str]) -> int | None:
    complete = [trial for trial in feasible if trial.state.name == "COMPLETE"]
    if len(study.directions) > 1 or not complete:
        return None
    return keys.index(_key(max(complete, key=lambda trial: _objective(study, trial, 0))))


def _objective(study: Any, trial: Any, objective: int) -> float:
    sign = -1 if study.directions[objective].name == "MINIMIZE" else 1
    return float(sign * trial.values[objective]) if trial.state.name == "COMPLETE" else math.nan


def _key(trial: Any) -> str:
    return repr(sorted(trial.params.items()))


def _built(build: Any, trial: Any) -> Any:
    """None for a trial that was pruned before it had all its settings."""
    try:
        model = build(dict(trial.params))
    except Exception as error:
        if trial.state.name == "PRUNED":
            return None
        raise InputError(
            option("build") + f" failed on the params of trial {trial.number} ({learners.cause(error)}).",
            code="model_failed",
        ) from error
    if not estimators.is_estimator(model):
        raise InputError(option("build") + f" must give an estimator, not {model!r:.60}.", code="bad_option")
    return learners.Learner(model).estimator  # which refuses one that cannot be copied


def _about(fates: Counter[str]) -> Iterator[Note]:
    sentences = {
        "PRUNED": "Fitted in full, as part of the search: {} that the study pruned.",
        "repeated": "Counted once: {} with the settings of an earlier one.",
        "infeasible": "Left out: {} not shown to meet the study's constraints.",
        "unbuilt": "Left out: {} pruned with settings that make no model.",
        "failed": "Left out: {} that failed in the study.",
        "unfinished": "Left out: {} still running or waiting.",
    }
    said = [words.format(counted(fates[fate], "trial")) for fate, words in sentences.items() if fates[fate]]
    if said:
        yield info("trials", " ".join(said))
