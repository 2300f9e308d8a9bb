"""Noise makes draws and a Sup fits them. The engine takes the mean."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from rademacher._core.draws import Draws
from rademacher._core.messages import InputError, Note

FloatArray = NDArray[np.float64]
SupKind = Literal["exact", "upper", "lower"]

# Costs are counts of operations, scaled so that this many take about a second on one core.
ONE_SECOND = 1e9
# Below this, plain NumPy finishes before a compiled kernel has loaded.
SMALL_JOB = 2e7


class Noise(ABC):
    """What "nothing to find" looks like."""

    name: str

    @abstractmethod
    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[Any]:
        """Draws `start` to `stop - 1`, one a row. Draw i depends on `seed`, i and `n` alone."""

    def _batch(self, seed: int, start: int, stop: int, n: int, seeds: NDArray[np.uint32]) -> Draws:
        return Draws(self.draw(seed, start, stop, n), seeds)


class Reordering(Noise):
    """Noise that moves the real labels about. Entry j of a draw is the row whose label goes to row j."""

    @abstractmethod
    def log_arrangements(self, codes: NDArray[np.intp]) -> float:
        """The log of how many different results the draws can have, where rows of equal code are alike.

        It raises InputError if this noise does not suit the rows.
        """


@dataclass(frozen=True, eq=False, kw_only=True)
class ExactMean:
    """A way to the mean over all sign patterns: the sum of `part(i)` for i below `n_parts`."""

    operations: float
    n_parts: int
    part: Callable[[int], Fraction]
    rounded: bool  # whether floating point touches the sum


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile:
    """What a class knows about itself on the sample. Whatever is left out is not reported or relied on."""

    description: str
    input_hash: str | None = None
    outputs: Literal["±1", "0/1", "real"] = "real"
    value_range: tuple[float, float] | None = None
    # The part that all hypotheses share on each row. Taking it out keeps R and steadies the draws.
    centre: FloatArray | None = None
    # Sub-Gaussian scale of one draw of coin flips once `centre` is out. ±1 outputs need not give it.
    draw_scale: float | None = None
    # The largest root mean square of a hypothesis, or for an "upper" class whatever plays its part: `best`
    # is convex, and moves by at most this times the root mean square of a change to the draw.
    largest_rms: float | None = None
    n_listed: int | None = None  # only for a list written down before seeing the rows
    mean_range: tuple[float, float] | None = None  # of the hypotheses' means over the rows
    largest_variance: float | None = None
    massart: float | None = None
    vc_dimension: int | None = None
    ceilings: dict[str, float] = field(default_factory=dict)  # other proven limits on R, by name
    only_ceilings: bool = False  # `best` is a constant, so there is nothing to sample
    has_negations: bool = False
    whole_sums: bool = True  # for ±1 or 0/1 outputs: False if a score is a mean of group means
    always_exact: bool = False  # every sample of this shape has an exact mean within a second
    notes: tuple[Note, ...] = ()


class Sup(ABC):
    """A class of hypotheses on `n` fixed rows, known by how well its best member fits a draw.

    A subclass sets `n` and `kind` and defines `best`. `kind` says whether `best` is the supremum itself
    ("exact"), never below it ("upper") or never above it ("lower", as for any fitted learner). An "upper"
    class whose `best` is a ceiling only on average over coin flips sets `per_draw` to False.

    Those, `outputs` and `value_range` are public. The other members serve the built-in classes, and may change.
    """

    n: int
    kind: SupKind
    outputs: Literal["±1", "0/1", "real"] = "real"
    value_range: tuple[float, float] | None = None  # that no hypothesis ever leaves
    per_draw: bool = True
    releases_gil: bool = True  # if not, workers are processes
    lanes: int = 1  # `best` takes as long for one draw as for this many
    reads_bits: bool = False  # a large batch of coin flips is never spread out to a byte each

    @abstractmethod
    def best(self, draws: Draws) -> FloatArray:
        """sup over f of (1/n) Σ σᵢ f(xᵢ) for each draw σ, whatever else is in the batch."""

    def operations_per_draw(self) -> float:
        """A rough count of the work in one draw, where 10⁹ is about a second."""
        return 1e4 + 100.0 * self.n

    def profile(self) -> Profile:
        return Profile(description=type(self).__name__, outputs=self.outputs, value_range=self.value_range)

    def exact_mean(self) -> ExactMean | None:
        """A shortcut to the mean over all sign patterns, if there is one."""
        return None

    def winners(self, draws: Draws) -> tuple[list[str] | None, FloatArray]:
        """The name of a best hypothesis for each draw, if they have names, and its score."""
        return None, self.best(draws)

    def with_negations(self) -> "Sup":
        """The class F ∪ −F."""
        if not self.per_draw:
            raise InputError(
                f"{type(self).__name__} has a ceiling on its mean alone, which says nothing of F ∪ −F. "
                "Measure AbsoluteHull(F), and double it for Bartlett and Mendelson's figure.",
                code="unsupported",
            )
        return _WithNegations(self)


def full_profile(sup: Sup) -> Profile:
    """The class's profile, with what follows from its range filled in."""
    if sup.kind not in get_args(SupKind):
        raise InputError(
            f"{type(sup).__name__}.kind must be 'exact', 'upper' or 'lower', not {sup.kind!r}.",
            code="bad_option",
        )
    profile = sup.profile()
    if profile.outputs == "±1":
        profile = replace(
            profile,
            value_range=profile.value_range or (-1.0, 1.0),
            draw_scale=1 / math.sqrt(sup.n)
            if profile.draw_scale is None and sup.per_draw
            else profile.draw_scale,
        )
    if profile.outputs not in ("±1", "0/1", "real"):
        raise InputError(
            f"{type(sup).__name__}.outputs must be '±1', '0/1' or 'real', not {profile.outputs!r}.",
            code="bad_option",
        )
    if profile.largest_rms is None and profile.value_range and sup.kind == "exact":
        return replace(profile, largest_rms=max(map(abs, profile.value_range)))
    return profile


class _WithNegations(Sup):
    def __init__(self, inner: Sup) -> None:
        self._inner = inner
        self.n, self.kind, self.releases_gil = inner.n, inner.kind, inner.releases_gil
        self.lanes = inner.lanes

    def best(self, draws: Draws) -> FloatArray:
        return np.maximum(self._inner.best(draws), self._inner.best(Draws(-draws.values, draws.seeds)))

    def operations_per_draw(self) -> float:
        return 2 * self._inner.operations_per_draw()
