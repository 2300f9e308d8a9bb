"""The certificates of one fitted model, from whichever rows the call has."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, info, option
from rademacher._core.messages import Words
from rademacher._metrics import METRICS
from rademacher._metrics.confusion import Share
from rademacher._pipelines import attempts
from rademacher._pipelines.refit import Refit
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.scorers import Scorer
from rademacher._questions.assess import other_rows, scoring
from rademacher._questions.assess.capacity import Capacity, losses
from rademacher._questions.assess.certificates import held_out, in_sample, score_limits
from rademacher._questions.assess.certificates.limits import Issuer
from rademacher._questions.assess.certificates.score_limits import LowerLimit
from rademacher._questions.assess.result import ScoreCertificate
from rademacher._questions.assess.samples import Samples
from rademacher._questions.bound.result import Bound

_Value = TypeVar("_Value")
_ABSOLUTE = "neg_mean_absolute_error"
_AREAS = ("roc_auc", "gini")
_FROM_HELD_OUT = (
    *(name for name, one in METRICS.items() if isinstance(one, Share)),
    "balanced_accuracy",
    *_AREAS,
)


@dataclass(frozen=True, kw_only=True)
class Certified:
    error: Bound | None = None
    rademacher: Bound | None = None
    score: ScoreCertificate | None = None
    notes: tuple[Note, ...] = ()

    def assuming(self, *more: str) -> "Certified":
        def extended(one: Any) -> Any:
            return one and replace(one, assumptions=(*one.assumptions, *more))

        return replace(
            self, error=extended(self.error), rademacher=extended(self.rademacher), score=extended(self.score)
        )


@dataclass(frozen=True, kw_only=True)
class Certifier:
    fitted: Any
    refit: Refit
    samples: Samples
    score: Scorer | None
    train_error: float
    issuer: Issuer

    def held_out_losses(self, fitted: Any, test: Rows) -> FloatArray:
        return self._predicting(
            "held-out", lambda: losses(fitted, deepcopy(test.X), test.values, test.classify)
        )

    def held_out_score(self, score: Scorer, test: Rows) -> float | None:
        value = self._predicting(
            "held-out", lambda: scoring.scored(score, self.fitted, deepcopy(test.X), test.y, test.group_shares)
        )
        return None if math.isnan(value) else value

    def from_held_out_rows(self, test: Rows, on_test: FloatArray, test_score: float | None) -> Certified:
        loss_range, name = self.samples.loss_range, self._score_name
        called = "absolute" if name == _ABSOLUTE else "squared"
        on_test = np.sqrt(on_test) if name == _ABSOLUTE else on_test
        if loss_range and not loss_range[0] <= on_test.min() <= on_test.max() <= loss_range[1]:
            return Certified(notes=(_outside(on_test, loss_range, called),))
        # A score with a limit of its own takes half of δ, so that the two hold at once.
        issuer = replace(self.issuer, delta=self.issuer.delta / 2) if name in _FROM_HELD_OUT else self.issuer
        limit = held_out.by_held_out_rows(on_test, test, self.train_error, issuer.delta, loss_range)
        within = "A row's {} error can never fall outside {:.15g} to {:.15g}."
        n_classes = max(self.refit.rows.n_classes, test.n_classes)
        limit = issuer.issued(limit, n_classes, [within.format(called, *loss_range)] if loss_range else [])
        if name == _ABSOLUTE:
            return Certified(score=self._certificate(LowerLimit(-limit.value, limit.method), limit))
        if self.score is None or name not in _FROM_HELD_OUT:
            return self._with_score(Certified(error=limit))
        found = self._lower_limit(self.score, test, test_score, issuer.delta)
        if isinstance(found, str):
            return Certified(
                error=limit, notes=(info("no_score_certificate", f"{name} is not certified: {found}."),)
            )
        more = []
        if name in _AREAS and test.groups is not None:
            more = ["Every group has one label."]
        if name == "balanced_accuracy":
            more = [
                f"The population has only these {test.n_classes:,} classes. Any other is left out of the mean."
            ]
        return Certified(error=limit, score=self._certificate(found, limit, *more))

    def from_unlabelled_rows(self, unlabelled: Rows) -> Certified:
        """Few of them give a wide limit, so the training rows have a turn too if the model's kind allows."""
        if self.refit.rows.groups is not None or not in_sample.may_certify(self.refit.learner.estimator):
            return self._with_score(Certified(error=self._transferred(unlabelled, self.issuer.delta)))
        found = Certified(error=(transferred := self._transferred(unlabelled, self.issuer.delta / 2)))
        alone = in_sample.certify(self.fitted, self.refit.rows, self.issuer, share=1 / 2)
        if isinstance(alone, in_sample.Limits) and alone.least.value < transferred.value:
            found = Certified(error=alone.least, rademacher=alone.rademacher)
        return self._with_score(found)

    def _transferred(self, unlabelled: Rows, delta: float) -> Bound:
        rows, seed = self.refit.rows, self.issuer.seed
        train, test, _ = other_rows.set_aside(rows, self.samples.twin_share, seed)
        twin_refit = Refit(self.refit.learner.estimator, train)
        twin = Capacity("The twin that is fitted to fewer rows", twin_refit, seed).real_fit().model
        disagreements = self._predictions(self.fitted, unlabelled, "unlabelled") != self._predictions(
            twin, unlabelled, "unlabelled"
        )
        limit = held_out.by_transfer(
            self.held_out_losses(twin, test),
            test,
            disagreements.astype(np.float64),
            unlabelled,
            self.train_error,
            delta,
        )
        return self.issuer.issued(limit, rows.n_classes)

    def from_training_rows(self) -> Certified:
        found = in_sample.certify(self.fitted, self.refit.rows, self.issuer)
        if isinstance(found, Note):
            return Certified(notes=(found,))
        return self._with_score(Certified(error=found.least, rademacher=found.rademacher))

    @property
    def _score_name(self) -> str | None:
        """None for a user's function, and for a classifier's score of numbers, which its error cannot limit."""
        return self.score.name if self.score and self.score.direct else None

    def _with_score(self, found: Certified) -> Certified:
        """Where the score follows from the error."""
        if self.score is None or found.error is None:
            return found
        if convert := scoring.FROM_ERROR.get(str(self._score_name)):
            limit = LowerLimit(convert(found.error.value), found.error.method)
            return replace(found, score=self._certificate(limit, found.error))
        why: Words = "no limit is known for it at every sample size."
        if self._score_name in _FROM_HELD_OUT:
            why = (
                "it takes rows that are held out from the model itself, as with " + option("holdout", 0.2) + "."
            )
        return replace(
            found, notes=(info("no_score_certificate", f"{self.score.name} is not certified: " + why),)
        )

    def _lower_limit(
        self, score: Scorer, test: Rows, test_score: float | None, delta: float
    ) -> LowerLimit | str:
        """Or why there is none."""
        direct = score.direct
        assert direct
        metric = direct.metric
        if test_score is None or (not isinstance(metric, Share) and test.n_classes < len(direct.labels)):
            return "the held-out rows lack a class"
        if score.name in _AREAS:
            if test.groups is not None and not test.one_label_a_group:
                return "some held-out groups hold both classes"
            lowest, width = metric.lowest, metric.highest - metric.lowest  # Gini is the area, stretched
            area = score_limits.roc_auc_limit((test_score - lowest) / width, test, delta)
            return LowerLimit(lowest + width * area.value, area.method)
        said = self._predictions(self.fitted, test, "held-out")
        if not isinstance(metric, Share):
            return score_limits.balanced_accuracy_limit(said == test.values, test, delta)
        hits, cases = metric.hits_and_cases(test.values == score.positive, said == score.positive)
        found = score_limits.ratio_limit(hits, cases, test, delta)
        return LowerLimit(float(metric.of_counts(found.value, 1)), found.method)

    def _certificate(self, limit: LowerLimit, like: Bound, *assumes: str) -> ScoreCertificate:
        return ScoreCertificate(
            lower=limit.value, method=limit.method, delta=like.delta, assumptions=(*like.assumptions, *assumes)
        )

    def _predictions(self, fitted: Any, rows: Rows, called: str) -> NDArray[Any]:
        return self._predicting(called, lambda: scoring.predictions(fitted, deepcopy(rows.X)))

    def _predicting(self, called: str, work: Callable[[], _Value]) -> _Value:
        """Under one seed, so that a model which predicts at random gives the same each time."""
        return attempts.on_real_labels(work, self.issuer.seed, f"Predicting the {called} rows")[0]


def _outside(found: FloatArray, loss_range: tuple[float, float], called: str) -> Note:
    return doubt(
        "loss_outside_range",
        f"No certificate: the held-out {called} errors run from {found.min():g} to {found.max():g}, outside "
        + option("loss_range")
        + f" ({loss_range[0]:g}, {loss_range[1]:g}). It must be the range that they can ever take, by the "
        "limits of the target and the predictions. One that is read off these rows would guarantee nothing.",
        "some losses are outside the declared range",
    )
