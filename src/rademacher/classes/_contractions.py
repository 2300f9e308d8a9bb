"""Ways to build a class that give a ceiling on its complexity, and not its sup."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, InputError, Profile, Sup
from rademacher._core.digests import digest
from rademacher._core.types import Hypotheses, Numbers, Sparse
from rademacher.classes._helpers.balls import Ball
from rademacher.classes._helpers.coordinates import checked_range, checked_size, require_moderate
from rademacher.classes._helpers.parts import Built
from rademacher.classes._helpers.wrappers import Ceiling
from rademacher.classes._linear import Linear


class _Contracted(Built):
    """R is at most `factor` times the sum of the parts' own. That holds of the mean, not of each draw."""

    def __init__(self, parts: Sequence[Hypotheses], factor: float, *settings: Any) -> None:
        super().__init__(parts, factor, *settings)
        self._factor, self.per_draw = factor, False
        self.kind = "lower" if self.kind == "lower" else "upper"

    def best(self, draws: Draws) -> FloatArray:
        return np.asarray(self._factor * sum(part.best(draws) for part in self._parts))

    def exact_mean(self) -> ExactMean | None:
        return self._summed_means(self._factor)


class Composed(_Contracted):
    """φ(f(x)) for one fixed φ of slope at most `lipschitz`, which may differ from row to row.

    `value_range` is the range of φ, if it has one.
    """

    def __init__(
        self, hypotheses: Hypotheses, *, lipschitz: float, value_range: tuple[float, float] | None = None
    ) -> None:
        self._range = None if value_range is None else checked_range("value_range", value_range)
        super().__init__([hypotheses], checked_size("lipschitz", lipschitz), self._range)

    def profile(self) -> Profile:
        description = f"a {self._factor:g}-Lipschitz function of {self._names()}"
        return replace(self._as_multiple_of_sum(description, self._factor), value_range=self._range)


class Boolean(_Contracted):
    """One fixed Boolean function, such as AND or XOR, of a member of each ±1 class."""

    def __init__(self, *classes: Hypotheses) -> None:
        super().__init__(classes, 1.0)
        for profile in self._profiles:
            if profile.outputs != "±1":
                raise InputError(
                    f"Boolean needs classes with ±1 outputs, unlike {profile.description}.", code="unsupported"
                )

    def profile(self) -> Profile:
        summed = self._as_multiple_of_sum(f"a Boolean function of {self._names()}", 1.0)
        return replace(summed, outputs="±1", whole_sums=False)


class TwoLayer(_Contracted):
    """Σ vⱼ·φ(uⱼ(x)) over any number of units uⱼ from a ball, with Σ|vⱼ| ≤ `radius`.

    φ has slope at most `lipschitz` and φ(0) = 0, as for ReLU and tanh. `units` is a `Linear` or `Kernel`
    ball, or another `TwoLayer` to add a layer.
    """

    def __init__(self, units: Sup, *, radius: float = 1.0, lipschitz: float = 1.0) -> None:
        if not isinstance(units, Ball | TwoLayer):
            raise InputError(
                f"TwoLayer needs its units as a ball, as in TwoLayer(Linear(X)), not {type(units).__name__}.",
                code="bad_option",
            )
        self._radius = checked_size("radius", radius)
        super().__init__([units], 2 * self._radius * checked_size("lipschitz", lipschitz))

    def profile(self) -> Profile:
        description = f"a layer of total weight ≤ {self._radius:g} over {self._names()}"
        _, top = self._profiles[0].value_range or (0, math.inf)
        return replace(
            self._as_multiple_of_sum(description, self._factor),
            value_range=(-self._factor / 2 * top, self._factor / 2 * top),
            has_negations=True,
        )


class Network(Ceiling):
    """ReLU networks of any width, with one output and no biases.

    `radii` limits the Frobenius norm of each layer's weights, the output layer's included.
    """

    def __init__(self, X: Numbers | Sparse, *, radii: Sequence[float]) -> None:
        if np.ndim(radii) != 1 or len(radii) == 0:
            raise InputError(
                f"radii must list one number for each layer of weights, not {radii!r:.60}.", code="bad_option"
            )
        depth, product = len(radii), math.prod(checked_size("Each of radii", radius) for radius in radii)
        if all(radii):  # a product that underflows must not pass for a true zero
            require_moderate(max(product, math.ulp(0)), "The product of radii")
        linear = Linear(X, radius=product)
        ball = linear.profile()
        profile = Profile(
            description=f"ReLU networks of {depth} layers whose norms multiply to at most {product:g}",
            input_hash=digest("network", ball.input_hash, depth),
            value_range=ball.value_range,
            ceilings={"peeling": (math.sqrt(2 * depth * math.log(2)) + 1) * ball.ceilings["trace"]},
            has_negations=True,
        )
        super().__init__(linear.n, profile)
