"""The results of `assess`."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, Self

from rademacher._core import FloatArray
from rademacher._core.messages import Spelling
from rademacher._results.bound import Bound
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class ScoreCertificate:
    """The true score is at least `lower`, except with chance `delta`, if the `assumptions` hold."""

    lower: float
    method: str
    delta: float
    assumptions: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Assessment(Result):
    """One model's errors beside its fit to noise. docs/estimators.md describes each field."""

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
    train_score: float | None = None
    noise_score: float | None = None
    cv_score: float | None = None
    test_score: float | None = None
    baseline_score: float | None = None
    score_certificate: ScoreCertificate | None = None
    held_out: tuple[int, ...] = ()
    fitted: Any = field(default=None, metadata={"saved": False})

    def _spelt(self, spelling: Spelling) -> Self:
        return replace(
            super()._spelt(spelling), certificate=self.certificate and self.certificate._spelt(spelling)
        )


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

    def _spelt(self, spelling: Spelling) -> Self:
        assessments = {name: one._spelt(spelling) for name, one in self.assessments.items()}
        return replace(super()._spelt(spelling), assessments=assessments)
