"""Everything that `assess` finds out about one model."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, Note
from rademacher._pipelines import attempts, estimators
from rademacher._pipelines.candidates import Candidate
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.refit import Refit
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.scorers import Scorer
from rademacher._questions.assess import baselines, earlier_training, notes, serial_errors
from rademacher._questions.assess.capacity import Capacity, NoiseFit, RealFit
from rademacher._questions.assess.certificates import held_out
from rademacher._questions.assess.certificates.limits import Issuer
from rademacher._questions.assess.certifying import Certified, Certifier
from rademacher._questions.assess.result import Assessment
from rademacher._questions.assess.samples import Samples
from rademacher._questions.bound.losses import Loss
from rademacher._questions.bound.rademacher_bound import rademacher_bound
from rademacher._questions.bound.result import Bound
from rademacher.theory._certificates import clopper_pearson_lower


@dataclass(frozen=True, kw_only=True)
class Call:
    """What the models of one call share."""

    run: _engine.Run
    n_draws: int
    delta: float
    issuer: Issuer  # with one model's share of δ
    samples: Samples
    obstacle: Note | None  # to any certificate
    score: Scorer | None
    has_rare_class: bool
    keeps_trained_models: bool


@dataclass(frozen=True, kw_only=True)
class _Refitted:
    """What takes further fits. A frozen model has none of it."""

    cv_error: float | None = None
    cv_score: float | None = None
    noise: NoiseFit | None = None
    noise_score: float | None = None
    notes: tuple[Note, ...] = ()

    @property
    def draws(self) -> FloatArray:
        return self.noise.draws if self.noise else np.empty(0)


def assessed(candidate: Candidate, rows: Rows, folds: Folds, call: Call) -> Assessment:
    run, test, score = call.run, call.samples.test, call.score
    refit = Refit(candidate.estimator, rows)
    stored_name = _stored_name(candidate, run)
    capacity = Capacity(candidate.name, refit, run.seed, stored_name)
    is_frozen = estimators.is_frozen(candidate.estimator)
    as_given = call.keeps_trained_models and earlier_training.is_ready_for(candidate.given, rows)
    real = capacity.real_fit(candidate.estimator if as_given else None)
    fitted, train_error = real.model, real.train_error
    if not as_given:
        series = f"training error of {stored_name}"
        _, unrepeatable = run.confirm(series, train_error, lambda: capacity.real_fit().train_error)
        real = replace(real, notes=real.notes + unrepeatable)

    certifier = Certifier(
        fitted=fitted,
        refit=refit,
        samples=call.samples,
        score=score,
        train_error=train_error,
        issuer=call.issuer,
    )
    on_test = None if test is None else certifier.held_out_losses(fitted, test)
    train_score = capacity.train_score(fitted, score) if score else None
    test_score = certifier.held_out_score(score, test) if score and test else None
    certified = _certified(candidate, certifier, on_test, test_score, call, as_given=as_given)
    refitted = _Refitted() if is_frozen else _refitted(capacity, real, folds, call)
    if notes.ALREADY_TRAINED in certified.notes and _beats_every_refit(
        certified.error, refitted.cv_error, rows
    ):
        certified = Certified(notes=(notes.HELD_OUT_TOO_GOOD,))
    is_in_doubt = call.samples.may_be_series and bool(certified.error or certified.score) and not is_frozen
    if is_in_doubt and serial_errors.contradict(certified.error, candidate.name, refit, run):
        certified = Certified(notes=(notes.NOT_BORNE_OUT,))

    guess_in_training = baselines.constant_guess(rows, score)
    guess = guess_in_training if test is None else baselines.constant_guess(test, score)
    fits = refitted.draws[~np.isnan(refitted.draws)]
    result = Assessment(
        model=candidate.name,
        loss="0-1" if rows.classify else "squared",
        n_classes=rows.n_classes if rows.classify else None,
        train_error=train_error,
        noise_fit=float(fits.mean()) if len(fits) else None,
        stderr=float(fits.std(ddof=1)) / math.sqrt(len(fits)) if len(fits) > 1 else None,
        estimate=_textbook_figure(fits, train_error, rows, call.delta),
        cv_error=refitted.cv_error,
        test_error=None if test is None or on_test is None else held_out.mean_loss(on_test, test),
        baseline_error=guess.error,
        certificate=certified.error,
        rademacher_bound=certified.rademacher,
        scoring=score.name if score else None,
        pos_label=None if score is None or score.positive is None else str(score.positive),
        train_score=train_score,
        noise_score=refitted.noise_score,
        cv_score=refitted.cv_score,
        test_score=test_score,
        baseline_score=guess.score,
        score_certificate=certified.score,
        n=rows.n_units,
        n_test=None if test is None else test.n_units,
        held_out=tuple(call.samples.held_out.tolist()),
        grouped=rows.groups is not None,
        folds=folds.description,
        n_draws=len(refitted.draws),
        n_failed=len(refitted.draws) - len(fits),
        delta=call.delta,
        seed=run.seed,
        input_hash=call.issuer.input_hash,
        draws=refitted.draws,
        fitted=fitted,
        _test_is_grouped=None if test is None else test.groups is not None,
    )
    all_notes = (
        *certified.notes,
        *call.samples.doubts(),
        *real.notes,
        *notes.about_frozen_parts(candidate.estimator),
        *notes.about_baseline(result, guess_in_training.error, guess_in_training.score),
        *(notes.about_rare_class(result) if call.has_rare_class else ()),
        *refitted.notes,
        *notes.about_textbook_figure(result),
        *(() if is_frozen else notes.about_class_weights(candidate.estimator)),
    )
    return replace(result, notes=all_notes)


def _stored_name(candidate: Candidate, run: _engine.Run) -> str:
    """The name that is safe to save, unless a checkpoint of version 0.1.0 holds refits under the given one."""
    given, checkpoint = candidate.given_name, run.checkpoint
    has_refits = checkpoint and any(map(checkpoint.has, (f"training error of {given}", f"{given}: draws")))
    return given if has_refits else candidate.name


def _certified(
    candidate: Candidate,
    certifier: Certifier,
    on_test: FloatArray | None,
    test_score: float | None,
    call: Call,
    *,
    as_given: bool,
) -> Certified:
    samples = call.samples
    if obstacle := call.obstacle:
        return Certified(notes=(obstacle,))
    if samples.splits_rows and earlier_training.stays_trained(candidate.given):
        return Certified(notes=(notes.STAYS_TRAINED,))
    if samples.test is not None and on_test is not None:
        found = certifier.from_held_out_rows(samples.test, on_test, test_score)
    elif samples.unlabelled is not None:
        found = certifier.from_unlabelled_rows(samples.unlabelled)
    elif estimators.is_frozen(candidate.estimator):
        return Certified(notes=(notes.FROZEN_WITHOUT_TEST,))
    else:
        found = certifier.from_training_rows()
    if not (found.error or found.score):
        return found
    more = (*samples.doubts_of_a_limit(), *_earlier_training(candidate, samples, as_given=as_given))
    which = "The model is the one that was given, as it was trained." if as_given else _this_fit(certifier)
    found = replace(found, notes=(*found.notes, *more, *notes.about_limit(found.error)))
    return found.assuming(*samples.declarations(), which)


def _earlier_training(candidate: Candidate, samples: Samples, *, as_given: bool) -> Iterator[Note]:
    """A limit from the training rows alone covers its whole class, whatever the model has seen."""
    model, uses_other_rows = candidate.given, samples.test is not None or samples.unlabelled is not None
    keeps_something = earlier_training.stays_trained(model) or earlier_training.holds_weights(model)
    if as_given or (keeps_something and uses_other_rows):
        yield notes.ALREADY_TRAINED
    elif earlier_training.is_trained(candidate.estimator):
        yield notes.FITTED_AFRESH


def _beats_every_refit(limit: Bound | None, cv_error: float | None, rows: Rows) -> bool:
    """Nothing says which rows a model was trained on, but one that saw the held-out rows tends to show it."""
    if limit is None or cv_error is None or not rows.classify:
        return False
    n_wrong = min(1.0, max(0.0, cv_error)) * rows.n_units
    return limit.value < clopper_pearson_lower(n_wrong, rows.n_units, limit.delta)


def _this_fit(certifier: Certifier) -> str:
    fit = "The model is the one that was fitted here to these training rows"
    if certifier.refit.learner.takes_seed:
        fit += f", with random_state={_engine.real_seed(certifier.issuer.seed)} where none was set"
    return f"{fit}."


def _refitted(capacity: Capacity, real: RealFit, folds: Folds, call: Call) -> _Refitted:
    cv_error, fold_scores = capacity.cross_validated(folds, call.score, call.run)
    noise = capacity.noise_fit(real, call.n_draws, call.run)
    noise.draws.flags.writeable = False
    noise_scores = capacity.noise_scores(call.score, call.n_draws, call.run) if call.score else np.empty(0)
    return _Refitted(
        cv_error=cv_error,
        cv_score=_mean(fold_scores),
        noise=noise,
        noise_score=_mean(noise_scores),
        notes=(
            *([] if noise.repeats else attempts.unrepeatable(real.notes)),
            *notes.about_noise(noise, real.model),
            *(notes.about_folds(call.score.name, fold_scores) if call.score else ()),
        ),
    )


def _mean(values: FloatArray) -> float | None:
    """Of those that are defined."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else None


def _textbook_figure(fits: FloatArray, train_error: float, rows: Rows, delta: float) -> float | None:
    if not (rows.classify and rows.n_classes == 2 and len(fits)):
        return None
    noise_fit = max(0.0, float(fits.mean()))
    return rademacher_bound(
        noise_fit, Loss(), train_error=train_error, n=rows.n_units, delta=delta, method="textbook"
    ).value
