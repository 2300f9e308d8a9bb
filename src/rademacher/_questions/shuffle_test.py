"""What does this pipeline score when there is nothing to find?"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Noise, Note, options
from rademacher._core.digests import digest
from rademacher._engine import p_values
from rademacher._pipelines import diagnostics, estimators
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_distribution import Shuffled
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.refit import CrossValidated, Function, Refit
from rademacher._pipelines.rows import checked_rows
from rademacher._results.result import Result

_USUAL_DRAWS = 999
_TIE = 1e-12


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShuffleTest(Result):
    """A pipeline's real score beside its scores on noise. docs/estimators.md describes each field."""

    question = "shuffle_test"

    verdict: str
    significant: bool
    score: float
    noise_mean: float
    hurdle: float
    p_value: float
    p_interval: tuple[float, float]
    resolution: float
    kind: Literal["sampled", "asymptotic"]
    n_reached: int
    n_failed: int
    n_draws: int
    stopped_early: bool
    delta: float
    n: int
    model: str
    scoring: str
    noise: str
    assumptions: tuple[str, ...]
    seed: int
    input_hash: str
    draws: FloatArray


def shuffle_test(
    model: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = None,
    scoring: Any = None,
    groups: Any = None,
    sample_weight: Any = None,
    params: Mapping[str, Any] | None = None,
    noise: Noise | str | None = None,
    early_stop: bool = False,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> ShuffleTest:
    """Run a whole pipeline on the real labels and on noise, and see how often noise does as well.

    Args:
        model: An estimator or pipeline, which is cross-validated, or a function `f(X, y) -> score`. Higher
            scores must be better. Only what happens inside it is accounted for.
        cv: A number of folds, a splitter or (train, test) pairs. By default 5 folds, stratified for a
            classifier, which keep any groups whole.
        scoring: A scikit-learn scorer or its name, or "sharpe". By default the estimator's own score.
        groups: The subject, site or day of each row. They reach the splitter and set the default noise.
        sample_weight: Weights for both fitting and scoring.
        params: More arguments for `fit`. Those with one entry a row are split with the rows.
        noise: `Shuffle(...)`, `Shift()`, `Signs()`, or "shuffle", "within", "whole", "blocks", "shift" or
            "signs". By default a shuffle: of whole groups if each has one label, or else within them.
        early_stop: Stop once the score can no longer be significant. The verdict stays the same.
        n_draws: 999 by default.
        rng, n_jobs, checkpoint, progress: As for `complexity`.
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws = options.whole_number(
        "n_draws", _USUAL_DRAWS if n_draws is None else n_draws, 1, _engine.MOST_DRAWS
    )
    is_estimator = estimators.is_estimator(model)
    if not is_estimator and not callable(model):
        raise InputError(f"model must be an estimator or a function f(X, y) -> score, not {model!r:.60}.")
    if not is_estimator and any(option is not None for option in (cv, scoring, params)):
        raise InputError("A function does its own splitting and scoring. Leave out cv, scoring and params.")
    rows = checked_rows(X, y, classify=estimators.classifies(model), groups=groups, weights=sample_weight)
    relabeller = Relabeller(rows, noise)
    folds = Folds(cv, rows, in_time_order=relabeller.unit == "period") if is_estimator else None
    pipeline = (
        CrossValidated(Refit(model, rows, params), folds, scoring) if folds else Function(model, rows, groups)
    )
    diagnostics.refuse_label_weights(params or {}, rows)

    def data_hash() -> str:
        return digest(X, rows.values, rows.groups, rows.weights)

    input_hash = data_hash()
    run.resume(
        checkpoint,
        lambda: (
            {"question": "shuffle_test", "data": input_hash, "noise": digest(relabeller.draw(0, 0, 8))}
            | {name: digest(setting) for name, setting in pipeline.settings.items()}
        ),
    )
    shuffled = Shuffled(pipeline, relabeller, run.seed)
    score, notes = shuffled.real_score()
    if not is_estimator and data_hash() != input_hash:
        raise InputError("The function changed X, so each draw would see other data. Have it work on X.copy().")
    shuffled, score = shuffled.sped_up(score)
    score, unrepeatable = run.confirm("real score", score, lambda: shuffled.real_score()[0])

    stop = _BesagClifford(score, math.floor(delta * n_draws) + 1) if early_stop else None
    collected = _engine.collect(shuffled.job(), n_draws, run, stop_at=stop)
    draws = collected.values[:, 0]
    draws.flags.writeable = False
    scored = draws[~np.isnan(draws)]
    size = float(np.median(abs(scored))) if len(scored) else 0.0
    tally = _Tally(int(_reach(draws, score, size).sum()), len(draws) - len(scored), len(draws), n_draws, delta)
    stopped = stop is not None and stop.has_stopped

    risks = [*diagnostics.doubts(relabeller, folds, params or {}), *estimators.frozen_note(model)]
    unfair = diagnostics.unfair_coins(relabeller, delta)
    significant = tally.n_reached < p_values.allowance(len(draws), delta) and not unfair
    notes += [*risks, *filter(None, [unfair]), *unrepeatable]
    notes += _notes(tally, relabeller, collected.failure, n_below=int((scored <= score).sum()))
    notes += p_values.close_call(tally.n_reached, len(draws), delta)
    if pipeline.scoring == "accuracy" and not significant:
        notes += diagnostics.blunt_accuracy(rows, score)
    return ShuffleTest(
        verdict=_verdict(tally, relabeller, significant, at_risk=bool(risks), unfair=bool(unfair)),
        significant=significant,
        score=score,
        noise_mean=float(scored.mean()) if len(scored) else math.nan,
        hurdle=p_values.hurdle(draws, delta),
        p_value=tally.n_reached / len(draws) if stopped else p_values.p_value(tally.n_reached, len(draws)),
        p_interval=p_values.interval(tally.n_reached, len(draws), delta),
        resolution=p_values.p_value(0, n_draws),
        kind="asymptotic" if relabeller.unit == "period" else "sampled",
        n_reached=tally.n_reached,
        n_failed=tally.n_failed,
        n_draws=len(draws),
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
    )


def _reach(draws: FloatArray, score: float, size: float = 0.0) -> NDArray[np.bool_]:
    """Scores equal but for rounding tie, and a failed draw counts against significance."""
    return ~(draws < score - _TIE * max(abs(score), size))


class _BesagClifford:
    """Stop at the h-th draw that reaches the score. If that is draw L, then h/L is a valid p-value."""

    def __init__(self, score: float, h: int) -> None:
        self._score, self._wanted, self.has_stopped = score, h, False

    def __call__(self, draws: FloatArray) -> int | None:
        reached = np.flatnonzero(_reach(draws[:, 0], self._score))
        if len(reached) < self._wanted:
            self._wanted -= len(reached)
            return None
        self.has_stopped = True
        return int(reached[self._wanted - 1]) + 1


@dataclass(frozen=True)
class _Tally:
    n_reached: int  # failures included
    n_failed: int
    n_draws: int
    n_planned: int
    delta: float


def _verdict(tally: _Tally, relabeller: Relabeller, significant: bool, *, at_risk: bool, unfair: bool) -> str:
    if unfair:
        return "Inconclusive: this noise does not suit these labels."
    if significant:
        caution = " That holds only if the notes' doubts do not apply." if at_risk else ""
        return f"Significant: noise rarely scores this well.{caution}"
    if not p_values.allowance(tally.n_planned, tally.delta):
        return f"Inconclusive: it takes {math.ceil(1 / tally.delta - 1):,} draws to show significance."
    if relabeller.log_arrangements < -math.log(tally.delta):
        return "Inconclusive: the labels have too few arrangements to show significance."
    if tally.n_reached - tally.n_failed <= tally.delta * (tally.n_draws - tally.n_failed) and tally.n_failed:
        return "Inconclusive: too many draws failed."
    return "Not significant: noise alone could have produced this score."


def _notes(tally: _Tally, relabeller: Relabeller, failure: str | None, n_below: int) -> Iterator[Note]:
    if tally.n_failed:
        yield Note(
            "failed_draws",
            f"{tally.n_failed:,} of {tally.n_draws:,} draws failed, and each counts as reaching the real "
            f"score. The first cause was: {failure}.",
        )
    if not tally.n_reached:
        yield Note(
            "resolution",
            f"No draw reached the real score. The p-value, 1/{tally.n_draws + 1:,}, is the limit of resolution "
            "of this many draws.",
        )
    if relabeller.log_arrangements < math.log(tally.n_planned):
        count = round(math.exp(relabeller.log_arrangements))
        yield Note(
            "few_arrangements",
            f"This noise can arrange the labels in only {count:,} ways, so endless draws would give a p-value "
            f"of at least 1/{count:,}.",
        )
    if n_below + 1 <= 0.02 * (tally.n_draws - tally.n_failed + 1):
        yield Note(
            "worse_than_noise",
            "Nearly every draw beat the real score. Higher must be better, so if it is a loss, negate it. If "
            "the rows are sorted, unshuffled folds can also do this.",
        )
    if relabeller.too_short_for_blocks:
        yield Note(
            "shifts_for_blocks",
            "The target's memory is too long beside its length to cut it into blocks, which would make noise "
            "too easy to beat. Circular shifts were used instead.",
        )
    if relabeller.weights_follow:
        yield Note(
            "weights_follow_labels", "The weights are a function of the labels, so they moved with them."
        )
