"""The result of `complexity`."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

import numpy as np

from rademacher._core import FloatArray, SupKind
from rademacher._core.phrases import quoted
from rademacher._results import consistency
from rademacher._results.consistency import Rules
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd


Kind = Literal["exact", "sampled", "certified", "estimate"]

# Each one's name for people, and what it stands for.
CEILINGS = {
    "counting": ("Counting ceiling", ", by Massart's lemma"),
    "trace": ("Trace ceiling", ", from the lengths of the rows"),
    "longest_row": ("Longest-row ceiling", ", from the length of the longest row"),
    "moments": ("Moment ceiling", ", from the features' lengths"),
    "parts": ("Ceiling from the parts", ", from each part's own"),
    "peeling": ("Peeling ceiling", ", from the product of the layers' norms"),
}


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
    dated: bool = False  # whether the rows have dates


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Complexity(Result):
    """How well a hypothesis class fits random labels, on average. `complexity` makes it.

    A *draw* is one set of random labels, the *sup* is the class's best fit to a draw, and a *ceiling* is a
    proven upper limit on the complexity R. Ceilings are given only when the noise is coin flips.

    Its figure for `plot` is ``"noise"``: the draws and their mean, or an exact value beside its ceilings.

    Attributes
    ----------
    value : float
        R, the mean of the sup.
    kind : {"exact", "sampled", "certified", "estimate"}
        The kind of number that `value` is. A ceiling is certified, and a refitted learner gives an estimate.
    sup : {"exact", "upper", "lower"}
        Whether the best fit was found exactly, limited from above, or approached from below by a learner.
    exact : bool
        Whether the mean ran over every pattern of signs. A refitted learner is an estimate even so.
    fraction : Fraction or None
        R as a fraction, if it was counted exactly over ±1 values.
    stderr : float or None
        The standard error of sampling. It is 0 if nothing was sampled, and None for one draw.
    upper : float or None
        Certified: R is at most this, except with chance `delta`. It is None for a refitted learner, and for
        noise other than coin flips and normals.
    draws : array
        The sup on each draw, or empty if nothing was sampled. The part that all of a matrix's columns share is
        taken out first, which leaves R as it is.
    massart : float or None
        Massart's ceiling, from the number of hypotheses.
    vc_dimension : int or None
        Exact: the Vapnik–Chervonenkis dimension on these rows. It is given for thresholds, intervals,
        half-planes and small two-valued classes.
    sauer : float or None
        The ceiling that follows from that dimension.
    ceilings : dict
        The class's other ceilings, by name: `counting`, `trace`, `longest_row`, `moments`, `peeling` or
        `parts`.
    bartlett_mendelson : float or None
        2·R(F ∪ −F), if it was asked for or the class F is known to hold its negations.
    discrepancy : float or None
        The maximum discrepancy, if the noise is `Halves`. It is twice `value`.
    patterns : DataFrame or None
        For an exact run on at most 10 rows, one row for each pattern of signs. It has the best hypothesis as
        `winner`, and that one's `score`, Σ σᵢ f(xᵢ).
    hypotheses, noise : str
        The class in words, and the name of the noise.
    n_hypotheses : int or None
        The number of hypotheses, if the class is a list.
    outputs : {"±1", "0/1", "real"}
        The values that the hypotheses take.
    value_range : (float, float) or None
        The lowest and the highest of those values, if they are known.
    n, n_draws : int
        The number of rows, and of draws that were sampled.
    delta : float
        The chance that `upper` is wrong.
    seed : int
        Give it as `rng` to repeat the run.
    input_hash : str or None
        A fingerprint of the class and its rows, if the class gives one.

    Notes
    -----
    The codes of its notes are these.

    `refit`
        A learner can fall short of the best fit in its class, so `value` may be too low.
    `repeated_rows`
        Some rows of features repeat, so the rows may not be independent.
    `no_fraction`
        An exact mean over ±1 values was too long to count in integers.

    Examples
    --------
    >>> import rademacher as rd
    >>> result = rd.complexity(rd.Thresholds([1, 2, 3]))
    >>> result.kind, round(result.value, 3), result.vc_dimension
    ('exact', 0.667, 1)
    >>> result.patterns["score"].astype(int).tolist()
    [3, 1, 1, 1, 3, 1, 3, 3]
    """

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

    def _whole_table(self) -> "pd.DataFrame | None":
        return self.patterns

    def _rules(self) -> Rules:
        yield from consistency.finite(self, "value", "upper", "massart", "sauer")
        for name, ceiling in self.ceilings.items():
            yield name in CEILINGS, f"there is no ceiling {quoted(name)}"
            yield math.isfinite(ceiling), f"the ceiling {quoted(name)} is not a finite number"
        proven = "sampled" if self.n_draws else "exact" if self.sup == "exact" else "certified"
        expected = "estimate" if self.sup == "lower" else proven
        yield self.kind == expected, "kind does not follow from its draws"
        yield not (self.exact and self.n_draws), "it is exact, and has draws"
        yield self.exact or self.kind != "exact", "exact and kind disagree"
        if self.fraction is not None:
            gap = abs(self.fraction - Fraction(self.value))
            yield gap <= consistency.ROUNDING * max(1, abs(self.value)), "value and fraction disagree"
        if self.n_draws:
            slack = consistency.ROUNDING * np.abs(self.draws).max()
            is_mean = np.isfinite(self.draws).all() and abs(self.draws.mean() - self.value) <= slack
            yield is_mean, "value is not the mean of its draws"
        if self._patterns is not None:
            yield self.n < 64 and len(self._patterns) == 2**self.n, "patterns does not have 2^n rows"
            yield all(math.isfinite(one.score) for one in self._patterns), "a pattern has no score"
        is_small = self.exact and self.sup != "upper" and self.n <= 4
        yield self._patterns is not None or not is_small, "it is exact on few rows, and lacks its patterns"
