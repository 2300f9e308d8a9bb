"""The result of `complexity`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from rademacher._core import FloatArray, SupKind
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd


Kind = Literal["exact", "sampled", "certified", "estimate"]


@dataclass(frozen=True)
class Pattern:
    name: str
    winner: str | None
    score: float


@dataclass(frozen=True, kw_only=True)
class Basis:
    """What only `bound` reads. `Profile` explains the fields."""

    coin_flips: bool
    always_exact: bool
    draw_scale: float | None
    mean_range: tuple[float, float] | None
    largest_variance: float | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Complexity(Result):
    """The mean over noise of the best fit. docs/reference.md describes each field."""

    question = "complexity"

    value: float
    kind: Kind
    exact: bool
    fraction: Fraction | None
    sup: SupKind
    stderr: float | None
    upper: float | None
    delta: float
    n: int
    n_draws: int
    massart: float | None
    vc_dimension: int | None
    sauer: float | None
    ceilings: dict[str, float]
    bartlett_mendelson: float | None
    discrepancy: float | None
    hypotheses: str
    n_hypotheses: int | None
    outputs: Literal["±1", "0/1", "real"]
    value_range: tuple[float, float] | None
    noise: str
    seed: int
    input_hash: str | None
    _basis: Basis
    _patterns: tuple[Pattern, ...] | None
    draws: FloatArray

    @property
    def patterns(self) -> "pd.DataFrame | None":
        """For an exact run on at most 10 rows: each sign pattern's `winner` and its `score` Σ σᵢ f(xᵢ)."""
        if self._patterns is None:
            return None
        import pandas as pd

        return pd.DataFrame(self._patterns).set_index("name").rename_axis("pattern")
