"""How far can this model's training error be trusted?"""

from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

import numpy as np

from rademacher import _engine
from rademacher._assessments import notes
from rademacher._assessments import scoring as scores
from rademacher._assessments.evidence import Evidence
from rademacher._assessments.one_model import Call, assessed
from rademacher._certificates.limits import Issuer
from rademacher._core import InputError, options
from rademacher._core.digests import digest
from rademacher._core.types import (
    CrossValidation,
    Estimator,
    Estimators,
    Features,
    HeldOut,
    Labels,
    Scoring,
    Sweep,
)
from rademacher._pipelines import candidates
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.rows import checked_rows
from rademacher._results import Assessment, Comparison

if TYPE_CHECKING:
    import pandas as pd

_USUAL_DRAWS = 30
_COLUMNS = ("n", "train_error", "noise_fit", "stderr", "estimate", "cv_error", "test_error", "baseline_error")
_SCORE_COLUMNS = ("train_score", "noise_score", "cv_score", "test_score", "baseline_score")


class _Options(TypedDict, total=False):
    groups: Labels | None
    test: HeldOut | None
    holdout: float | None
    unlabelled: Features | tuple[Features, Labels] | None
    independent: bool
    scoring: Scoring | None
    pos_label: object
    loss_range: tuple[float, float] | None
    cv: CrossValidation | None
    delta: float
    n_draws: int | None
    rng: _engine.Seed
    n_jobs: int | None
    checkpoint: _engine.CheckpointPath
    progress: _engine.Progress


@overload
def assess(
    model: Estimator, X: Features, y: Labels, *, sweep: None = None, **options: Unpack[_Options]
) -> Assessment: ...
@overload
def assess(
    model: Estimator, X: Features, y: Labels, *, sweep: Sweep, **options: Unpack[_Options]
) -> Comparison: ...
@overload
def assess(
    model: Estimators, X: Features, y: Labels, *, sweep: Sweep | None = None, **options: Unpack[_Options]
) -> Comparison: ...
def assess(
    model: Estimator | Estimators,
    X: Features,
    y: Labels,
    *,
    groups: Labels | None = None,
    test: HeldOut | None = None,
    holdout: float | None = None,
    unlabelled: Features | tuple[Features, Labels] | None = None,
    independent: bool = False,
    scoring: Scoring | None = None,
    pos_label: object = None,
    loss_range: tuple[float, float] | None = None,
    cv: CrossValidation | None = None,
    sweep: Sweep | None = None,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Assessment | Comparison:
    """Fit a model to the real labels and to coin flips, and set the two beside its cross-validated error.

    Parameters
    ----------
    model : estimator, or a list or dict of them
        A classifier, regressor or pipeline. Several give a `Comparison`.
    X, y
        The features, which reach the model as they are, and the labels.
    groups : labels, optional
        The subject of each row. Each then gets one coin and counts once, and folds keep it whole.
    test : (X, y) or (X, y, groups), optional
        Held-out rows, for a certificate. Without them, only the models in docs/certificates.md get one.
    cv : int, splitter or (train, test) pairs, optional
        As for `shuffle_test`.
    sweep : dict, optional
        One setting and its values, such as {"max_depth": [1, 2, 4]}, or {"rows": [100, 400]} for random
        subsets. It gives a `Comparison`.
    delta : float
        The chance that any certificate is wrong. It is split over the models.
    n_draws : int, optional
        Refits on noise for each model, 30 by default.
    rng, n_jobs, checkpoint, progress
        As for `complexity`.

    Returns
    -------
    Assessment or Comparison
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws = options.whole_number(
        "n_draws", _USUAL_DRAWS if n_draws is None else n_draws, 1, _engine.MOST_DRAWS
    )
    setting, entered = None, candidates.named(model)
    if sweep is not None:
        setting, entered = candidates.swept(entered, sweep)
    rows = checked_rows(X, y, classify=candidates.all_classify(entered), groups=groups)
    if rows.values.ndim > 1:
        raise InputError(
            f"assess needs one column of labels, and y has {rows.values.shape[1]}.", code="bad_shape"
        )
    evidence = Evidence.checked(
        rows,
        groups,
        test=test,
        holdout=holdout,
        unlabelled=unlabelled,
        loss_range=loss_range,
        independent=independent,
    )
    score = scores.chosen_score(scoring, pos_label, [one.estimator for one in entered], rows, evidence.test)
    has_rare_class = scores.has_rare_class(rows, evidence.test)
    folds = Folds(cv, rows)
    if evidence.splits_rows:
        candidates.require_separable_rows(
            entered, folds.given and evidence.sets_rows_aside, "Setting rows aside"
        )

    input_hash = digest(X, rows.values, rows.groups)
    run.resume(
        checkpoint,
        lambda: {
            "question": "assess",
            "data": digest(input_hash, evidence.holdout) if evidence.sets_rows_aside else input_hash,
            "models": digest([(candidate.name, candidate.estimator) for candidate in entered]),
            "folds": digest(folds.splitter),
        },
    )
    input_hash = evidence.hashed(input_hash)
    evidence = evidence.split(run.seed)  # a checkpoint may have changed the seed
    if evidence.sets_rows_aside:
        rows = evidence.rows
        folds = Folds(cv, rows)
    if setting == candidates.ROWS:
        candidates.require_sweepable_rows(entered, rows, folds)
    call = Call(
        run=run,
        n_draws=n_draws,
        delta=delta,
        issuer=Issuer(delta / len(entered), run.seed, input_hash),
        evidence=evidence,
        obstacle=evidence.obstacle(),
        score=score,
        has_rare_class=has_rare_class,
        keeps_trained_models=test is not None and sweep is None,
    )
    results = {}
    for candidate in entered:
        if setting == candidates.ROWS:
            subset = candidates.first_units(rows, candidate.value, run.seed)
            results[candidate.name] = assessed(candidate, subset, Folds(cv, subset), call)
        else:
            results[candidate.name] = assessed(candidate, rows, folds, call)
    if sweep is None and candidates.is_one_model(model):
        return results[entered[0].name]
    return Comparison(
        table=_table(results, None if setting is None else [candidate.value for candidate in entered]),
        sweep=setting,
        assessments=results,
        delta=delta,
        seed=run.seed,
        input_hash=input_hash,
        notes=tuple(notes.merged(results)),
    )


def _record(result: Assessment) -> dict[str, float | None]:
    record = {column: getattr(result, column) for column in _COLUMNS}
    record["certificate"] = result.certificate and result.certificate.value
    if result.scoring:
        record |= {column: getattr(result, column) for column in _SCORE_COLUMNS}
        record["score_lower"] = result.score_certificate and result.score_certificate.lower
    return record


def _table(results: dict[str, Assessment], values: list[Any] | None) -> "pd.DataFrame":
    import pandas as pd

    records = [_record(result) for result in results.values()]
    table = pd.DataFrame(records, index=pd.Index(results, name="name"), dtype=float).astype({"n": int})
    if values is not None:
        table.insert(0, "value", [v if isinstance(v, int | float | np.number) else str(v) for v in values])
    return table
