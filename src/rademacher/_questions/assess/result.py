"""The results of `assess`."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, Self

from rademacher._core import FloatArray
from rademacher._core.messages import Spelling
from rademacher._core.phrases import quoted
from rademacher._questions.bound.result import Bound
from rademacher._results import consistency
from rademacher._results.consistency import Rules
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd

_ERRORS = ("train_error", "cv_error", "test_error", "baseline_error")
_SCORES = ("train_score", "noise_score", "cv_score", "test_score", "baseline_score")
_COLUMNS = ("n", "train_error", "noise_fit", "stderr", "estimate", "cv_error", "test_error", "baseline_error")


@dataclass(frozen=True, kw_only=True)
class ScoreCertificate:
    """The true score is at least `lower`, except with chance `delta`, if the `assumptions` hold."""

    lower: float
    method: str
    delta: float
    assumptions: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Assessment(Result):
    """One model's certificates, errors and scores, beside its fit to noise. `assess` makes it.

    An error is the share of wrong classes, or the mean squared error. Each group counts once in every figure.
    A frozen model is never refitted, so it has no cross-validated figure and none from noise.

    Its figures for `plot` are ``"scores"`` if it has a score, ``"errors"``, and ``"noise"``: the fit to each
    draw.

    Attributes
    ----------
    fitted : estimator or None
        The very model that the certificates are for. It is not saved, so a loaded result has None.
    certificate : Bound or None
        Certified: an upper limit on the true error. If it is None, a note says why.
    score_certificate : record or None
        Certified: the true score is at least its `lower`. It also has `method`, `delta` and `assumptions`.
    rademacher_bound : Bound or None
        Certified: for a certificate from the training rows alone, the least of the Rademacher bounds.
    train_error, train_score : float or None
        Exact: on the rows that the model was fitted to. Every score is None if there is no `scoring`, or if
        the rows do not define it.
    test_error, test_score : float or None
        Exact: on the held-out rows.
    cv_error, cv_score : float or None
        Estimates, by cross-validation on the training rows. The score is the mean of the folds' scores.
    baseline_error, baseline_score : float or None
        Exact: of the best constant guess, on the held-out rows if there are any.
    noise_fit, stderr : float or None
        An estimate and its standard error: 2·accuracy − 1 in training on coin flips. For k classes it is
        (accuracy − 1/k)/(1 − 1/k), and for numbers R² on noise.
    draws : array
        The noise fit of each refit, or NaN where one failed.
    noise_score : float or None
        An estimate: the mean training score with shuffled labels.
    estimate : float or None
        For two classes, the textbook figure `train_error` + `noise_fit` + 3√(ln(2/δ)/2n). It rests on refits,
        so it is no guarantee.
    held_out : tuple of int
        The positions of the rows that `holdout` set aside.
    model, folds : str
        The names of the model and of its folds.
    scoring, pos_label : str or None
        The name of the score, and its positive class as text if it has one.
    loss : {"0-1", "squared"}
        What an error is.
    n_classes : int or None
        None for a regressor.
    n, n_test : int or None
        The training and the held-out rows, or groups.
    grouped : bool
        Whether there are groups.
    n_draws, n_failed : int
        The refits on noise, and how many of them failed.
    delta : float
        The chance that any limit of this call is wrong.
    seed : int
        Give it as `rng` to repeat the run.
    input_hash : str
        A fingerprint of the rows.

    Notes
    -----
    The codes of its notes are these.

    `no_certificate`, `no_score_certificate`, `test_overlap`, `loss_outside_range`
        Why the error or the score is not certified.
    `repeated_rows`, `autocorrelated_target`
        The rows may not be independent.
    `already_trained`, `held_out_too_good`, `fitted_afresh`, `frozen_step`
        The model, or a part of it, came trained.
    `vacuous_certificate`, `certificate_above_baseline`, `no_better_than_baseline`
        The limit, or the cross-validated figure, does not beat a guess.
    `rare_class`, `small_folds`
        Accuracy hides a rare class, or some folds do not define the score.
    `class_weights`, `search_differs`, `failed_draws`, `cv_contradicts`
        The noise fit may understate what the model can fit.
    `pipeline_warning`, `unrepeatable`
        The model warned, or gave two results for one seed.
    `new_series`
        The checkpoint held draws of another method, which were left unused.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> result = rd.assess(DecisionTreeClassifier(max_depth=1), X, y, n_draws=3, rng=0)
    >>> round(result.certificate.value, 2), result.certificate.method
    (0.17, 'hypergeometric')
    >>> round(result.rademacher_bound.value, 2)
    0.33
    """

    question = "assess"

    model: str
    loss: Literal["0-1", "squared"]
    n_classes: int | None
    train_error: float
    noise_fit: float | None
    stderr: float | None
    estimate: float | None
    cv_error: float | None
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
    rademacher_bound: Bound | None = None
    scoring: str | None = None
    pos_label: str | None = None
    train_score: float | None = None
    noise_score: float | None = None
    cv_score: float | None = None
    test_score: float | None = None
    baseline_score: float | None = None
    score_certificate: ScoreCertificate | None = None
    held_out: tuple[int, ...] = ()
    fitted: Any = field(default=None, metadata={"saved": False})
    _test_is_grouped: bool | None = None

    def _spelt(self, spelling: Spelling) -> Self:
        return replace(
            super()._spelt(spelling), certificate=self.certificate and self.certificate._spelt(spelling)
        )

    def _table_row(self) -> dict[str, float | None]:
        """Its figures in a comparison's table."""
        row = {column: getattr(self, column) for column in _COLUMNS}
        row["certificate"] = self.certificate and self.certificate.value
        if self.scoring:
            row |= {column: getattr(self, column) for column in _SCORES}
            row["score_lower"] = self.score_certificate and self.score_certificate.lower
        return row

    def _rules(self) -> Rules:
        yield from consistency.finite(self, *_ERRORS, *_SCORES, "noise_fit", "estimate")
        yield self.n_failed < self.n_draws or self.noise_fit is None, "n_failed leaves no draws"
        if limit := self.score_certificate:
            yield self.scoring, "it has a score_certificate, and no scoring"
            is_whole = math.isfinite(limit.lower) and 0 < limit.delta < 1
            yield is_whole, "its score_certificate has no limit or no delta"
            if (measured := self.test_score) is not None:
                slack = consistency.ROUNDING * max(1, abs(measured))
                yield limit.lower <= measured + slack, "its score_certificate is above the held-out score"
        if other := self.rademacher_bound:
            is_least = self.certificate and self.certificate.value <= other.value
            yield is_least, "certificate is not the least limit"
        yield (self.loss == "squared") == (self.n_classes is None), "loss and n_classes disagree"
        yield (self.test_error is None) == (self.n_test is None), "it has only one of test_error and n_test"
        if self.loss == "0-1":
            yield from consistency.probabilities(self, *_ERRORS)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Result):
    """Several assessments on the same rows and noise, of several models or along a sweep.

    `assess` makes it. δ is split among the models, so their limits hold all at once and the best may be kept.

    Its figures for `plot` are ``"scores"`` if it has a score, ``"capacity"``: each model's fit to noise, and
    ``"errors"``.

    Attributes
    ----------
    table : DataFrame
        One row a model, with the figures of its `Assessment` and the value of its `certificate`. With a score
        it has those figures too, and the certified `score_lower`. A sweep adds each row's `value`.
    assessments : dict
        Each model's `Assessment`, by name.
    sweep : str or None
        The setting that was swept.
    delta : float
        The chance that any model's limit is wrong.
    seed : int
        Give it as `rng` to repeat the run.
    input_hash : str
        A fingerprint of the rows.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> curve = rd.assess(DecisionTreeClassifier(), X, y, sweep={"max_depth": [1, 4]}, n_draws=3, rng=0)
    >>> curve.table["certificate"].round(2).tolist()
    [0.17, 0.26]
    >>> curve.assessments["max_depth=4"].fitted.get_depth()
    4
    """

    question = "compare"

    table: "pd.DataFrame"
    sweep: str | None
    assessments: dict[str, Assessment]
    delta: float
    seed: int
    input_hash: str

    def _spelt(self, spelling: Spelling) -> Self:
        assessments = {name: one._spelt(spelling) for name, one in self.assessments.items()}
        return replace(super()._spelt(spelling), assessments=assessments)

    def _representative(self) -> Assessment:
        return next(iter(self.assessments.values()))

    def _rules(self) -> Rules:
        table = self.table
        yield list(table.index) == list(self.assessments), "its table and its assessments have different names"
        yield len({one.scoring for one in self.assessments.values()}) == 1, "its models have different scores"
        yield from consistency.numeric_columns(table, self._representative()._table_row())
        yield self.sweep is None or "value" in table, "its table lacks the column 'value'"
        for name, one in self.assessments.items():
            for column, figure in one._table_row().items():
                problem = f"its table and the assessment of {quoted(name)} disagree on {column}"
                yield consistency.agree(figure, table[column][name]), problem
