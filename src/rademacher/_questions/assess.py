"""How far can this model's training error be trusted?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from rademacher import _engine
from rademacher._certificates import held_out
from rademacher._certificates.in_sample import certify
from rademacher._core import FloatArray, InputError, Note, options
from rademacher._core.digests import digest
from rademacher._pipelines import assessment_notes, attempts, candidates, estimators
from rademacher._pipelines.capacity import Capacity, losses
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.refit import Refit
from rademacher._pipelines.rows import Rows, checked_rows
from rademacher._questions.bound import Bound, bound
from rademacher._results.result import Result
from rademacher.noise import Shuffle

if TYPE_CHECKING:
    import pandas as pd

_USUAL_DRAWS = 30
_COLUMNS = ("n", "train_error", "noise_fit", "stderr", "estimate", "cv_error", "test_error", "baseline_error")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Assessment(Result):
    """One model's errors beside its fit to noise. docs/estimators.md describes each field."""

    question = "assess"

    model: str
    loss: Literal["0-1", "squared"]
    n_classes: int | None
    train_error: float
    noise_fit: float
    stderr: float | None
    estimate: float | None
    cv_error: float
    test_error: float | None
    baseline_error: float
    certificate: Bound | None
    n: int
    n_test: int | None
    grouped: bool
    folds: str
    n_draws: int
    n_failed: int
    delta: float
    seed: int
    input_hash: str
    draws: FloatArray


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Result):
    """Several assessments on the same draws, of several models or along a sweep."""

    question = "compare"

    table: "pd.DataFrame"
    sweep: str | None
    assessments: dict[str, Assessment]
    delta: float
    seed: int
    input_hash: str


@overload
def assess(model: Mapping[Any, Any] | Sequence[Any], X: Any, y: Any, **options: Any) -> Comparison: ...
@overload
def assess(model: Any, X: Any, y: Any, *, sweep: Mapping[str, Any], **options: Any) -> Comparison: ...
@overload
def assess(model: Any, X: Any, y: Any, **options: Any) -> Assessment: ...
def assess(  # type: ignore[misc]
    model: Any,
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    test: Any = None,
    cv: Any = None,
    sweep: Mapping[str, Any] | None = None,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Assessment | Comparison:
    """Fit a model to the real labels and to coin flips, and set the two beside its cross-validated error.

    Args:
        model: A classifier, regressor or pipeline. A list or dict of them gives a `Comparison`.
        groups: The subject of each row. Each then gets one coin and counts once, and folds keep it whole.
        test: Held-out (X, y) or (X, y, groups), for a certificate. Without it, only the models in
            docs/certificates.md get one. `delta` is split over the models.
        cv: As for `shuffle_test`.
        sweep: One setting and its values, such as {"max_depth": [1, 2, 4]}, or {"rows": [100, 400]} for
            random subsets. It gives a `Comparison`.
        n_draws: Refits on noise for each model, 30 by default.
        rng, n_jobs, checkpoint, progress: As for `complexity`.
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws = options.whole_number(
        "n_draws", _USUAL_DRAWS if n_draws is None else n_draws, 1, _engine.MOST_DRAWS
    )
    setting, entered = (
        (None, candidates.named(model)) if sweep is None else candidates.swept(candidates.named(model), sweep)
    )
    kinds = {estimators.classifies(entrant.estimator) for entrant in entered} - {None}
    if len(kinds) > 1:
        raise InputError("Classifiers and regressors have different errors. Assess them in separate calls.")
    rows = checked_rows(X, y, classify=next(iter(kinds), None), groups=groups)
    if rows.values.ndim > 1:
        raise InputError(f"assess needs one column of labels, and y has {rows.values.shape[1]}.")
    folds = Folds(cv, rows)
    if setting == candidates.ROWS:
        _check_sizes(entered, rows, folds)
    unseen = None if test is None else held_out.held_out_rows(test, rows, groups)

    input_hash = digest(X, rows.values, rows.groups)
    run.resume(
        checkpoint,
        lambda: {
            "question": "assess",
            "data": input_hash,
            "models": digest([(entrant.name, entrant.estimator) for entrant in entered]),
            "folds": digest(folds.splitter),
        },
    )
    if unseen is not None:  # the checkpoint's draws do not depend on them, but the result does
        input_hash = digest(input_hash, unseen.X, unseen.values, unseen.groups)
    shared = _Shared(run, n_draws, delta, delta / len(entered), input_hash, unseen, _obstacle(unseen, rows))
    results = {}
    for entrant in entered:
        if setting == candidates.ROWS:
            subset = _first_units(rows, entrant.value, run.seed)
            results[entrant.name] = _assess(entrant, subset, Folds(cv, subset), shared)
        else:
            results[entrant.name] = _assess(entrant, rows, folds, shared)
    if sweep is None and candidates.is_one_model(model):
        return results[entered[0].name]
    return Comparison(
        table=_table(results, None if setting is None else [entrant.value for entrant in entered]),
        sweep=setting,
        assessments=results,
        delta=delta,
        seed=run.seed,
        input_hash=input_hash,
        notes=tuple(_merged_notes(results)),
    )


@dataclass(frozen=True)
class _Shared:
    run: _engine.Run
    n_draws: int
    delta: float
    delta_each: float
    input_hash: str
    test: Rows | None
    obstacle: Note | None  # to a certificate


def _obstacle(test: Rows | None, rows: Rows) -> Note | None:
    return None if test is None else held_out.why_not_certified(test, rows)


def _assess(entrant: candidates.Entrant, rows: Rows, folds: Folds, shared: _Shared) -> Assessment:
    run, test = shared.run, shared.test
    refit = Refit(entrant.estimator, rows)
    capacity = Capacity(entrant.name, refit, run.seed)
    fitted, train_error, notes = capacity.real_fit()
    notes += run.confirm(f"training error of {entrant.name}", train_error, lambda: capacity.real_fit()[1])[1]
    notes += estimators.frozen_note(entrant.estimator)
    test_error = certificate = None
    if test is not None:
        on_test, _ = attempts.on_real_labels(
            lambda: losses(fitted, deepcopy(test.X), test.values, rows.classify),
            run.seed,
            "Predicting the held-out rows",
        )
        test_error = held_out.mean_loss(on_test, test)
        if not shared.obstacle:
            certificate = held_out.certificate(
                on_test,
                test,
                train_error=train_error,
                delta=shared.delta_each,
                seed=run.seed,
                input_hash=shared.input_hash,
            )
    else:
        found = certify(fitted, rows, delta=shared.delta_each, seed=run.seed, input_hash=shared.input_hash)
        certificate = found if isinstance(found, Bound) else None
        notes += found.notes if isinstance(found, Bound) else [found]
    if certificate:
        certificate = _for_this_fit(certificate, refit, run.seed)
        notes += [assessment_notes.FITTED_AFRESH] * estimators.is_fitted(entrant.estimator)
    cv_error = capacity.cv_error(folds, run)
    settings = estimators.chosen_settings(fitted)
    noise = capacity.noise_fit(settings, shared.n_draws, run)
    noise.draws.flags.writeable = False
    fits = noise.draws[~np.isnan(noise.draws)]

    textbook = None
    if rows.classify and rows.n_classes == 2:
        textbook = bound(max(0.0, fits.mean()), train_error=train_error, n=rows.n_units, delta=shared.delta)
    notes += [
        *assessment_notes.about_noise(noise, settings, rows),
        *assessment_notes.about_estimate(textbook, cv_error),
        *assessment_notes.about_baseline(baseline_error := capacity.baseline_error(), cv_error, certificate),
    ]
    return Assessment(
        model=entrant.name,
        loss="0-1" if rows.classify else "squared",
        n_classes=rows.n_classes if rows.classify else None,
        train_error=train_error,
        noise_fit=float(fits.mean()),
        stderr=float(fits.std(ddof=1)) / math.sqrt(len(fits)) if len(fits) > 1 else None,
        estimate=textbook.value if textbook else None,
        cv_error=cv_error,
        test_error=test_error,
        baseline_error=baseline_error,
        certificate=certificate,
        n=rows.n_units,
        n_test=None if test is None else test.n_units,
        grouped=rows.groups is not None,
        folds=folds.description,
        n_draws=shared.n_draws,
        n_failed=shared.n_draws - len(fits),
        delta=shared.delta,
        seed=run.seed,
        input_hash=shared.input_hash,
        draws=noise.draws,
        notes=(*notes, *filter(None, [shared.obstacle])),
    )


def _for_this_fit(certificate: Bound, refit: Refit, seed: int) -> Bound:
    seeded = f", with random_state={_engine.real_seed(seed)} where none was set" * refit.learner.takes_seed
    fit = f"The model is the one that was fitted here to these training rows{seeded}."
    return replace(certificate, assumptions=(*certificate.assumptions, fit))


def _check_sizes(entered: list[candidates.Entrant], rows: Rows, folds: Folds) -> None:
    for entrant in entered:
        options.whole_number(
            f"Each number of {'rows' if rows.groups is None else 'groups'}", entrant.value, 2, rows.n_units
        )
        if folds.listed or estimators.is_pairwise(entrant.estimator):
            raise InputError("A sweep over rows cannot use listed folds or a precomputed kernel.")


def _first_units(rows: Rows, count: int, seed: int) -> Rows:
    """The start of one random order, so that each subset holds the smaller ones."""
    places = Shuffle().draw(_engine.real_seed(seed), 0, 1, rows.n_units)[0]
    return rows.subset(np.flatnonzero(places[rows.units] < count))


def _table(results: dict[str, Assessment], values: list[Any] | None) -> "pd.DataFrame":
    import pandas as pd

    records = [
        {column: getattr(result, column) for column in _COLUMNS}
        | {"certificate": result.certificate.value if result.certificate else None}
        for result in results.values()
    ]
    table = pd.DataFrame(records, index=pd.Index(results, name="name"), dtype=float).astype({"n": int})
    if values is not None:
        table.insert(0, "value", [v if isinstance(v, int | float | np.number) else str(v) for v in values])
    return table


def _merged_notes(results: dict[str, Assessment]) -> Iterator[Note]:
    """Each note once, with the models it is about unless that is all of them."""
    owners: dict[Note, list[str]] = {}
    for name, result in results.items():
        for note in result.notes:
            owners.setdefault(note, []).append(name)
    for note, names in owners.items():
        yield note if len(names) == len(results) else Note(note.code, f"{'; '.join(names)}: {note.message}")
