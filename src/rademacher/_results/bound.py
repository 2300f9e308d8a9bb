"""The result of `bound`, and the certificate of an assessment."""

from dataclasses import dataclass
from typing import Literal

from rademacher._results.result import Result


@dataclass(frozen=True, kw_only=True)
class RowsNeeded:
    """The rows at which the bound is at most `goal` with the same training error. None is never.

    `fixed` holds the complexity where it is. `projected` lets it fall as 1/√n, which is a projection.
    """

    goal: float
    fixed: int | None
    projected: int | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bound(Result):
    """An upper limit on the true error: the sum of `terms`. docs/reference.md describes each field."""

    question = "bound"

    value: float
    kind: Literal["certified", "estimate"]
    terms: dict[str, float]
    method: str
    certified: bool
    vacuous: bool
    textbook: float | None
    union: float | None
    rows_needed: RowsNeeded | None
    train_error: float
    loss_range: tuple[float, float] | None
    n: int
    delta: float
    assumptions: tuple[str, ...]
    complexity: float | None
    seed: int | None
    input_hash: str | None
    margin: float | None = None
    lipschitz: float | None = None
    n_classes: int | None = None
