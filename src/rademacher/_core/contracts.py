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
from rademacher._core.messages import InputError, Note, fault

FloatArray = NDArray[np.float64]
SupKind = Literal["exact", "upper", "lower"]
_Outputs = Literal["±1", "0/1", "real"]

# Costs are counts of operations, scaled so that this many take about a second on one core.
ONE_SECOND = 1e9
# Below this, plain NumPy finishes before a compiled kernel has loaded.
SMALL_JOB = 2e7


class Noise(ABC):
    """The base of every noise: what the data would look like with nothing to find.

    A noise states the null hypothesis, and the scores of its draws make up the null distribution. To add your
    own, set `name` and define `draw`.

    Attributes
    ----------
    name : str
        What results call this noise.

    Notes
    -----
    `complexity` takes a noise whose draws are a number for each row, and only `Signs` can certify a bound.
    `shuffle_test` takes one whose draws are orders of the rows, or signs.

    Examples
    --------
    One coin for each pair of neighbouring rows:

    >>> import rademacher as rd
    >>> class PairedSigns(rd.noise.Noise):
    ...     name = "paired signs"
    ...
    ...     def draw(self, seed, start, stop, n):
    ...         return rd.Signs().draw(seed, start, stop, n // 2).repeat(2, axis=1)
    >>> rd.complexity(rd.Thresholds(range(6)), noise=PairedSigns(), n_draws=100, rng=0).noise
    'paired signs'
    """

    name: str

    @abstractmethod
    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[Any]:
        """Make a batch of draws.

        Draw i must depend on `seed`, i and `n` alone. Then any number of workers, and any longer or resumed
        run, sees the same draws.

        Parameters
        ----------
        seed : int
            The seed of the whole run.
        start : int
            The number of the first draw, counting from 0.
        stop : int
            One more than the number of the last draw.
        n : int
            The number of rows.

        Returns
        -------
        numpy.ndarray of shape (stop - start, n)
            One draw a row. It holds a number for each row of the data, and is int8 only if all are ±1. For a
            shuffle or a shift, entry j is the row whose label goes to row j.

        Raises
        ------
        InputError
            If the noise does not suit `n` rows, as `Halves` does not suit an odd number.

        Examples
        --------
        A draw is the same in whichever batch it is made:

        >>> import rademacher as rd
        >>> batch = rd.Signs().draw(seed=0, start=0, stop=10, n=5)
        >>> batch[7].tolist() == rd.Signs().draw(seed=0, start=7, stop=8, n=5)[0].tolist()
        True
        """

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
    outputs: _Outputs = "real"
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
    """The base of every hypothesis class: a set of rules on `n` fixed rows.

    A class is known by its supremum, or sup: how well its best member fits a draw of noise. To add your own,
    set `n` and `kind` and define `best`. Seeding, workers, checkpoints and exact enumeration come with it.

    Attributes
    ----------
    n : int
        The number of rows.
    kind : {"exact", "upper", "lower"}
        Whether `best` is the sup itself, is never below it, or is never above it, as for any fitted learner.
        A "lower" class gives only an estimate.
    outputs : {"real", "±1", "0/1"}
        The values that the members take. The default is "real".
    value_range : (float, float) or None
        A range that no member ever leaves, if one is known.
    per_draw : bool
        Set it to False in an "upper" class whose `best` is a ceiling only on average over coin flips.

    Notes
    -----
    These attributes are taken on trust, and a bound is certified on them. Any other member serves the built-in
    classes, and may change.

    Examples
    --------
    The rules that say +1 on one row and −1 on the rest:

    >>> import rademacher as rd
    >>> class OneRow(rd.classes.Sup):
    ...     n, kind, outputs = 4, "exact", "±1"
    ...
    ...     def best(self, draws):
    ...         return (2 * draws.values.max(axis=1) - draws.values.sum(axis=1)) / self.n
    >>> rd.complexity(OneRow()).value
    0.4375
    """

    n: int
    kind: SupKind
    outputs: _Outputs = "real"
    value_range: tuple[float, float] | None = None  # that no hypothesis ever leaves
    per_draw: bool = True
    releases_gil: bool = True  # if not, workers are processes
    lanes: int = 1  # `best` takes as long for one draw as for this many
    reads_bits: bool = False  # a large batch of coin flips is never spread out to a byte each
    _row_labels: tuple[object, ...] = ()  # the index of each frame that it was built on, which may hold dates

    @abstractmethod
    def best(self, draws: Draws) -> FloatArray:
        """Give the best member's fit to each draw.

        The fit of a member f to a draw σ is (1/n) Σ σᵢ f(xᵢ). A draw's result must not depend on the other
        draws in its batch.

        Parameters
        ----------
        draws : Draws
            A batch of noise, with one row a draw.

        Returns
        -------
        numpy.ndarray of shape (n_draws,)
            The largest fit to each draw, or a limit on it as the class's `kind` says.

        Raises
        ------
        InputError
            If the class cannot be fitted to these draws, as when a refitted classifier fails.

        Examples
        --------
        A threshold fits the first draw on all four rows, and the second on three:

        >>> import numpy as np
        >>> import rademacher as rd
        >>> signs = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]], np.int8)
        >>> rd.Thresholds([1, 2, 3, 4]).best(rd.classes.Draws(signs, np.zeros(2, np.uint32))).tolist()
        [1.0, 0.5]
        """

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
    profile = sup.profile()
    for name, value, choices in (("kind", sup.kind, SupKind), ("outputs", profile.outputs, _Outputs)):
        if value not in get_args(choices):
            allowed = f"one of {', '.join(map(repr, get_args(choices)))}, not {value!r}"
            raise fault(f"{type(sup).__name__}.{name}", f"must be {allowed}", "bad_option")
    if profile.outputs == "±1":
        profile = replace(profile, value_range=profile.value_range or (-1.0, 1.0))
        if profile.draw_scale is None and sup.per_draw:
            profile = replace(profile, draw_scale=1 / math.sqrt(sup.n))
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
