"""The results of `assess`."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Self

from rademacher._core import FloatArray
from rademacher._core.messages import Spelling
from rademacher._results.bound import Bound
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd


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
