"""The result of `leaderboard`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from rademacher._core import FloatArray
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Leaderboard(Result):
    """Models scored on the same items. docs/leaderboards.md describes each field."""

    question = "leaderboard"

    verdict: str
    best: str
    score: float
    tied: tuple[str, ...]
    optimism: float
    complexity: float
    stderr: float
    kind: Literal["asymptotic"]
    table: "pd.DataFrame"
    higher_is_better: bool
    n: int
    n_groups: int | None
    n_draws: int
    delta: float
    assumptions: tuple[str, ...]
    seed: int
    input_hash: str
    draws: FloatArray
