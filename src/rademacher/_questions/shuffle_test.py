"""What does this pipeline score when there is nothing to find?"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from rademacher import _engine
from rademacher._core import InputError, Noise, Note, option, options
from rademacher._core.digests import digest
from rademacher._core.messages import briefs, cautioned, with_brief
from rademacher._core.types import CrossValidation, Estimator, Features, Labels, Numbers, ScoreFunction, Scoring
from rademacher._engine import p_values
from rademacher._pipelines import attempts, diagnostics, estimators, leaks
from rademacher._pipelines.exceedances import BesagClifford, Betting, Exceedances
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_distribution import NullDistribution
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.refit import CrossValidated, Function, Refit
from rademacher._pipelines.rows import Rows, checked_rows
from rademacher._results import ShuffleTest, provenance

_USUAL_DRAWS = 999
_IF_LONG = (
    "To stop once the verdict is settled, usually after about 50 draws, give "
    + option("sequential", True)
    + "."
)


def shuffle_test(
    model: Estimator | ScoreFunction,
    X: Features,
    y: Labels,
    *,
    cv: CrossValidation | None = None,
    scoring: Scoring | None = None,
    groups: Labels | None = None,
    sample_weight: Numbers | None = None,
    params: Mapping[str, object] | None = None,
    noise: Noise | str | None = None,
    pooled: bool = False,
    early_stop: bool = False,
    sequential: bool = False,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> ShuffleTest:
    """Run a whole pipeline on the real labels and on noise, and see how often noise does as well.

    Parameters
    ----------
    model : estimator or callable
        An estimator or pipeline, which is cross-validated, or a function `f(X, y) -> score`. Higher scores
        must be better. Only what happens inside it is accounted for.
    X, y
        The features, which reach the model as they are, and the labels.
    cv : int, splitter or (train, test) pairs, optional
        By default 5 folds, stratified for a classifier, which keep any groups whole.
    scoring : str or callable, optional
        A scikit-learn scorer or its name, or "sharpe". By default the estimator's own score.
    groups : labels, optional
        The subject, site or day of each row. They reach the splitter and set the default noise.
    sample_weight : numbers, optional
        Weights for both fitting and scoring.
    params : dict, optional
        More arguments for `fit`. Those with one entry a row are split with the rows.
    noise : Noise or {"shuffle", "within", "whole", "blocks", "shift", "signs"}, optional
        `Shuffle(...)`, `Shift()`, `Signs()`, or your own `Noise` whose draws are orders of the rows or signs.
        By default a shuffle: of whole groups if each has one label, or else within them.
    pooled : bool
        Score all the out-of-fold predictions together, in place of each fold's. Use it for leave-one-out.
    early_stop : bool
        Stop once the score can no longer be significant. The verdict stays the same.
    sequential : bool
        Stop once the verdict is settled either way, which usually takes about 50 draws. The p-value is valid,
        and never much below `delta`.
    delta : float
        The level of the test.
    n_draws : int, optional
        999 by default. With `early_stop` or `sequential`, it is the most that are taken.
    rng, n_jobs, checkpoint, progress
        As for `complexity`.

    Returns
    -------
    ShuffleTest
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws = options.whole_number(
        "n_draws", _USUAL_DRAWS if n_draws is None else n_draws, 1, _engine.MOST_DRAWS
    )
    early_stop, sequential = options.switch("early_stop", early_stop), options.switch("sequential", sequential)
    pooled = options.switch("pooled", pooled)
    if early_stop and sequential:
        raise InputError(
            "Give " + option("sequential") + " or " + option("early_stop") + ", and not both.",
            code="conflicting_options",
        )
    _require_model(model, cv=cv, scoring=scoring, params=params, pooled=pooled or None)
    rows = checked_rows(X, y, classify=estimators.classifies(model), groups=groups, weights=sample_weight)
    relabeller = Relabeller(rows, noise)
    pipeline: CrossValidated | Function
    if estimators.is_estimator(model):
        folds = Folds(cv, rows, in_time_order=relabeller.unit == "period")
        pipeline = CrossValidated(Refit(model, rows, params), folds, scoring, pooled=pooled)
    else:
        folds, pipeline = None, Function(cast(ScoreFunction, model), rows, groups)
    diagnostics.refuse_label_weights(params or {}, rows)

    input_hash = _hash_of(rows)
    run.resume(checkpoint, lambda: _checkpoint_settings(pipeline, relabeller, input_hash))
    null, score, compared, notes = _real_score(
        NullDistribution(pipeline, relabeller, run.seed), input_hash, run
    )
    job = replace(null.job(), if_long="" if sequential else _IF_LONG)
    run.recheck(job)
    bet = Betting(compared, delta) if sequential else None
    stop = BesagClifford(compared, math.floor(delta * n_draws) + 1) if early_stop else bet
    collected = _engine.collect(job, n_draws, run, stop_at=stop)
    count, stopped = Exceedances.of(compared, collected, n_draws), stop is not None and stop.has_stopped
    draws = collected.values[:, 0]
    draws.flags.writeable = False
    if not (null.fast_path or _engine.repeats(job, collected.values)):
        notes += attempts.unrepeatable(notes)

    if bet:
        p_value, is_rare = bet.p_value, bet.p_value <= delta
    else:
        p_value = (
            count.n_reached / count.n_draws if stopped else p_values.p_value(count.n_reached, count.n_draws)
        )
        is_rare = count.n_reached < p_values.allowance(count.n_draws, delta)
    unfair = diagnostics.unfair_coins(relabeller, delta)
    significant = is_rare and not unfair
    risks = [*diagnostics.about_null(relabeller, folds, params or {}), *estimators.frozen_note(model)]
    risks += leaks.notes(pipeline, relabeller, score, run.seed)
    # Only a fold too small to score can hide a real result. The other risks only flatter one.
    notes += [
        *(note if significant or note.code == "small_folds" else with_brief(note, "") for note in risks),
        *filter(None, [unfair]),
        *count.notes(delta, is_sequential=sequential),
        *diagnostics.about_noise(relabeller, n_draws),
    ]
    if pipeline.scoring == "accuracy" and not significant:
        notes += diagnostics.blunt_accuracy(rows, score)
    verdict = _verdict(count, relabeller, delta, significant, bet=bet, unfair=bool(unfair))
    return ShuffleTest(
        verdict=cautioned(verdict, briefs(notes)),
        significant=significant,
        score=score,
        noise_mean=count.noise_mean,
        hurdle=p_values.hurdle(draws, delta),
        p_value=p_value,
        p_interval=p_values.interval(count.n_reached, count.n_draws, delta),
        resolution=1 / float(bet.wealth(0, min(n_draws, bet.fewest_draws)))
        if bet
        else p_values.p_value(0, n_draws),
        kind="asymptotic" if relabeller.unit == "period" else "sampled",
        n_reached=count.n_reached,
        n_failed=count.n_failed,
        n_draws=count.n_draws,
        stopped_early=stopped,
        delta=delta,
        n=rows.n,
        model=pipeline.description,
        scoring=pipeline.scoring,
        noise=relabeller.name,
        assumptions=(relabeller.assumption, "Every choice that looked at the labels is inside the pipeline."),
        seed=run.seed,
        input_hash=input_hash,
        draws=draws,
        notes=tuple(notes),
        provenance=provenance.of_models({"model": model}, X, y),
        sequential=sequential,
        compared_score=None if math.isclose(compared, score, rel_tol=1e-9) else compared,
    )


def _require_model(model: object, **for_estimators: object) -> None:
    if estimators.is_estimator(model):
        return
    if not callable(model):
        options.refuse("model", f"an estimator or a function f(X, y) -> score, not {model!r:.60}.")
    for name, value in for_estimators.items():
        if value is not None:
            raise InputError(
                "A function does its own splitting and scoring. Leave out " + option(name) + ".",
                code="conflicting_options",
            )


def _hash_of(rows: Rows) -> str:
    return digest(rows.X, rows.values, rows.groups, rows.weights)


def _checkpoint_settings(
    pipeline: CrossValidated | Function, relabeller: Relabeller, input_hash: str
) -> dict[str, str]:
    settings = {"question": "shuffle_test", "data": input_hash, "noise": digest(relabeller.draw(0, 0, 8))}
    return settings | {name: digest(setting) for name, setting in pipeline.settings.items()}


def _real_score(
    null: NullDistribution, input_hash: str, run: _engine.Run
) -> tuple[NullDistribution, float, float, list[Note]]:
    """The quickest way to the draws, the pipeline's own score, and the same by the draws' procedure."""
    score, notes = null.real_score()
    if isinstance(null.pipeline, Function) and _hash_of(null.relabeller.rows) != input_hash:
        raise InputError(
            "The function changed X, so each draw would see other data. Have it work on X.copy().",
            code="model_failed",
        )
    score, unrepeatable = run.confirm("real score", score, lambda: null.real_score()[0])
    null, compared = null.sped_up(score, notes, run)
    return null, score, compared, notes + unrepeatable


def _verdict(
    count: Exceedances,
    relabeller: Relabeller,
    delta: float,
    significant: bool,
    *,
    bet: Betting | None,
    unfair: bool,
) -> str:
    if unfair:
        return "Inconclusive: this noise does not suit these labels."
    if significant:
        return "Significant: noise rarely scores this well."
    if count.n_planned < bet.fewest_draws if bet else not p_values.allowance(count.n_planned, delta):
        needed = bet.fewest_draws if bet else math.ceil(1 / delta - 1)
        return f"Inconclusive: it takes {needed:,} draws to show significance."
    if relabeller.log_arrangements < -math.log(delta):
        return "Inconclusive: the labels have too few arrangements to show significance."
    if count.n_failed and count.n_reached - count.n_failed <= delta * (count.n_draws - count.n_failed):
        return "Inconclusive: too many draws failed."
    if bet and not bet.has_stopped:
        return f"Inconclusive: {count.n_draws:,} draws did not settle it either way."
    return "Not significant: noise alone could have produced this score."
