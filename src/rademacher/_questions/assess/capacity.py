"""One estimator's error and score on the real labels, and its fit to noise. Each group counts once."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note, option
from rademacher._core.digests import digest
from rademacher._core.labels import Codes
from rademacher._metrics import METRICS
from rademacher._pipelines import attempts, estimators
from rademacher._pipelines.fast import check, choosing, stand_ins
from rademacher._pipelines.fast.path import FixedFolds, require_plain_fit
from rademacher._pipelines.fast.plain import PlainFit, plain_fit
from rademacher._pipelines.fast.scoring import Predicted
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.refit import NotANumber, Refit
from rademacher._pipelines.rows import take
from rademacher._pipelines.scorers import Scorer
from rademacher._pipelines.unsupervised import FeatureCache
from rademacher._questions.assess.baselines import variance
from rademacher._questions.assess.scoring import scored
from rademacher.noise import Signs


@dataclass(frozen=True)
class RealFit:
    """The model on the real labels."""

    model: Any
    train_error: float
    came_trained: bool  # and so may have seen other rows
    notes: list[Note]


@dataclass(frozen=True)
class NoiseFit:
    draws: FloatArray
    failure: str | None
    n_other_settings: int  # draws on which a search chose otherwise than on the real labels
    repeats: bool


class Capacity:
    def __init__(self, name: str, refit: Refit, seed: int, stored_name: str = "") -> None:
        self._name, self._refit, self._rows, self._seed = name, refit, refit.rows, seed
        self._series = stored_name or name
        self._relabeller = Relabeller(refit.rows, Signs())
        self._everyone = np.arange(refit.rows.n)
        self._weights = refit.rows.group_shares
        self._loss = METRICS["accuracy" if refit.rows.classify else "mean_squared_error"]  # by what it reads

    def real_fit(self, given: Any = None) -> RealFit:
        """The model fitted to every row, unless it is `given`."""
        seed, rows = _engine.real_seed(self._seed), self._rows

        def work() -> tuple[Any, float]:
            fitted = self._fit(self._refit, rows.y, self._everyone, seed) if given is None else given
            return fitted, self._mean_loss(fitted, rows.values, self._everyone, self._everyone)

        (fitted, error), notes = attempts.on_real_labels(work, seed, self._name)
        return RealFit(fitted, error, given is not None, notes)

    def train_score(self, fitted: Any, score: Scorer) -> float | None:
        value, _ = attempts.on_real_labels(
            lambda: self._score(score, fitted, self._rows.y, self._everyone, self._everyone),
            _engine.real_seed(self._seed),
            f"Scoring {self._name} by {score.name}",
        )
        return None if math.isnan(value) else value

    def cross_validated(self, folds: Folds, score: Scorer | None, run: _engine.Run) -> tuple[float, FloatArray]:
        """The error, and each fold's score."""
        seed, rows = _engine.real_seed(self._seed), self._rows
        pairs, _ = attempts.on_real_labels(
            lambda: list(folds.split(rows.y, seed)), seed, "Splitting into folds"
        )

        series, width = f"{self._series}: folds{_scored_by(score)}", 2 if score else 1
        if (
            rows.dates is not None and not folds.listed
        ):  # a checkpoint knows the folds as they are with no dates
            undated, series = series, f"{series} by date {digest(pairs)}"
            run.supersede(undated, series)

        refit = self._refit
        if not (score and score.is_own):
            refit = stand_ins.checked(
                refit, lambda own: self._fit(own, rows.y, pairs[0][0], seed), exactly=True
            )

        def on_fold(index: int, seed: int) -> list[float]:
            train, test = pairs[index]
            fitted = self._fit(refit, rows.y, train, seed)
            figures = [self._mean_loss(fitted, rows.values, test, train)]
            return [*figures, self._score(score, fitted, rows.y, test, train)] if score else figures

        def compute(start: int, stop: int) -> _engine.Scores:
            return attempts.on_noise(on_fold, range(start, stop), [seed] * (stop - start), width)

        job = _engine.Job(series=series, compute=compute, threads=False, label="Cross-validating")
        found, failure = _engine.collect(job, len(pairs), run, width=width)
        if failure:
            raise InputError(
                f"{self._name} failed in cross-validation ({failure}). Choose other folds with "
                + option("cv")
                + ".",
                code="model_failed",
            )
        sizes = [self._weights[test].sum() for _, test in pairs]
        return float(np.average(found[:, 0], weights=sizes)), found[:, 1:].ravel()

    def noise_scores(self, score: Scorer, n_draws: int, run: _engine.Run) -> FloatArray:
        """Training scores on shuffled labels. Coin flips would change the classes' shares, and so the score."""
        shuffler = Relabeller(self._rows, "whole" if self._rows.one_label_a_group else "shuffle")
        refit = self._refit if score.is_own else self._quick_refit

        def one_draw(index: int, seed: int) -> float:
            y = shuffler.labels(self._seed, index)[0]
            fitted = self._fit(refit, y, self._everyone, seed)
            return self._score(score, fitted, y, self._everyone, self._everyone)

        def compute(start: int, stop: int) -> _engine.Scores:
            seeds = _engine.learner_seeds(self._seed, start, stop).tolist()
            return attempts.on_noise(one_draw, range(start, stop), seeds, 1)

        job = _engine.Job(series=f"{self._series}: shuffles{_scored_by(score)}", compute=compute, threads=False)
        run.recheck(job)
        return _engine.collect(job, n_draws, run).values[:, 0]

    def noise_fit(self, real: RealFit, n_draws: int, run: _engine.Run) -> NoiseFit:
        real_settings = estimators.chosen_settings(real.model)
        expected, series = digest(real_settings), choosing.Series.named(f"{self._series}: draws", run)
        # A search's choices are compared with its real ones, and only a plain fit tells them.
        must_refit = real_settings or series.began_with_refits
        checked = None if must_refit else choosing.attempt(lambda: self._checked_path(real))
        (path, blocks), refit = checked or (None, {}), self._quick_refit

        def block_from(start: int) -> FloatArray:
            assert path
            labels = self._noise_labels(start, start + path.block)
            found = blocks.get(start)
            if found is None:
                found = choosing.attempt(lambda: self._mean_losses(self._predicted(path, labels)))
            if found is None:
                return np.full(len(labels), np.nan)
            fits = 1 - found / list(map(self._loss_by_chance, labels))
            return np.where(np.isfinite(fits), fits, np.nan)

        def one_draw(index: int, seed: int) -> tuple[float, bool]:
            y = self._noise(index)
            values = np.asarray(y).ravel()
            if (values == values[0]).all():
                return 1.0, False  # as a constant rule would
            fitted = self._fit(refit, y, self._everyone, seed)
            loss = self._mean_loss(fitted, values, self._everyone, self._everyone)
            chose_otherwise = digest(estimators.chosen_settings(fitted)) != expected
            return 1 - loss / self._loss_by_chance(values), chose_otherwise

        job = choosing.job(series, path, block_from, one_draw, self._seed, width=2)
        run.recheck(job, width=2)
        values, failure = _engine.collect(job, n_draws, run, width=2)
        if np.isnan(values).all():
            raise InputError(
                f"{self._name} could not be fitted to any draw of noise ({failure}).", code="model_failed"
            )
        repeats = bool(path) or _engine.repeats(job, values)
        return NoiseFit(values[:, 0].copy(), failure, int(np.nansum(values[:, 1])), repeats)

    @cached_property
    def _quick_refit(self) -> Refit:
        """With a stand-in, if one matches plain fits to the first two draws."""

        def trial(refit: Refit) -> None:
            for index, seed in enumerate(_engine.learner_seeds(self._seed, 0, 2).tolist()):
                self._fit(refit, self._noise(index), self._everyone, seed)

        return stand_ins.checked(self._refit, trial)

    def _checked_path(self, real: RealFit) -> tuple[FixedFolds, dict[int, FloatArray]]:
        """And the losses on its first blocks of draws."""
        from sklearn import config_context

        refit, rows, everyone, kept = self._refit, self._rows, self._everyone, FeatureCache()
        require_plain_fit(refit)
        path = FixedFolds.of(refit, [(everyone, everyone)], kept)
        seeded = refit.learner.fresh(_engine.real_seed(self._seed))

        def refitted(index: int, folds: range) -> list[PlainFit | None]:
            fold = everyone, everyone
            return [plain_fit(*refit.on_fold(seeded, self._noise(index), fold, None, kept, 0), everyone)]

        trial = check.Trial(
            path,
            self._loss,
            fast=lambda start, stop: self._predicted(path, self._noise_labels(start, stop)),
            plain=refitted,
            score=self._mean_losses,
        )
        fitted, train_error = real.model, real.train_error
        if real.came_trained:
            fitted = self._fit(refit, rows.y, everyone, _engine.real_seed(self._seed))
            train_error = self._mean_loss(fitted, rows.values, everyone, everyone)
        with config_context(**refit.config):
            fast = self._predicted(path, (rows.codes if rows.classify else rows.values)[None])
            plain = plain_fit(fitted, refit.features(everyone, everyone), everyone)
            return path, trial.checked_blocks(fast, [plain], train_error)

    def _predicted(self, path: FixedFolds, labels: NDArray[Any]) -> list[Predicted]:
        return list(path.predicted(labels, self._loss, lambda _: []))

    def _mean_losses(self, parts: list[Predicted]) -> FloatArray:
        (found,) = parts
        losses = found.outputs != found.truth if self._rows.classify else (found.outputs - found.truth) ** 2
        return np.where(found.failed, np.nan, np.average(losses, axis=1, weights=self._weights))

    def _noise_labels(self, start: int, stop: int) -> NDArray[Any]:
        """As codes or numbers, with one row a draw."""
        rows = self._rows
        if rows.classify:
            return rows.codes[self._relabeller.draw(self._seed, start, stop).sources]
        # On the target's own scale, since a penalty or a margin is stated in its units.
        signs = Signs().draw(self._seed, start, stop, rows.n_units)[:, rows.units]
        return np.asarray(rows.values.mean() + rows.values.std() * signs)

    def _noise(self, index: int) -> Any:
        rows = self._rows
        if rows.classify:
            return self._relabeller.labels(self._seed, index)[0]
        return rows.like_y(self._noise_labels(index, index + 1)[0])

    def _loss_by_chance(self, values: NDArray[Any]) -> float:
        if self._rows.classify:
            return 1 - 1 / self._rows.n_classes
        return variance(values, self._weights)

    def _fit(self, refit: Refit, y: Any, train: Codes, seed: int) -> Any:
        from sklearn import config_context

        with config_context(**refit.config):
            return refit.fit(refit.learner.fresh(seed), y, train)

    def _mean_loss(self, fitted: Any, values: NDArray[Any], test: Codes, train: Codes) -> float:
        from sklearn import config_context

        with config_context(**self._refit.config):
            found = losses(fitted, self._refit.features(test, train), values[test], self._rows.classify)
        return float(np.average(found, weights=self._weights[test]))

    def _score(self, score: Scorer, fitted: Any, y: Any, test: Codes, train: Codes) -> float:
        from sklearn import config_context

        with config_context(**self._refit.config):
            return scored(score, fitted, self._refit.features(test, train), take(y, test), self._weights[test])


def _scored_by(score: Scorer | None) -> str:
    """The end of a series' name, so that one checkpoint can serve any score."""
    return f", by {score.name} {digest(score.function if score.is_own else score.positive)}" if score else ""


def losses(fitted: Any, X: Any, values: NDArray[Any], classify: bool) -> FloatArray:
    """0-1 for classes and squared for numbers."""
    predicted = np.asarray(fitted.predict(X)).reshape(len(values))
    found = np.asarray(predicted != values if classify else (predicted - values) ** 2, np.float64)
    if not np.isfinite(found).all():
        raise NotANumber("it predicted NaN or infinity")
    return found
