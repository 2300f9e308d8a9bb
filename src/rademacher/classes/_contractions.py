"""Ways to build a class that give a ceiling on its complexity, and not its sup."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, InputError, Profile, Sup
from rademacher._core.arrays import row_labels
from rademacher._core.digests import digest
from rademacher._core.options import checked_range
from rademacher._core.types import Hypotheses, Numbers, Sparse
from rademacher.classes._helpers.balls import Ball
from rademacher.classes._helpers.coordinates import checked_size, require_moderate
from rademacher.classes._helpers.wrappers import Ceiling
from rademacher.classes._linear import Linear
from rademacher.classes._parts import Built


class _Contracted(Built):
    """R is at most `factor` times the sum of the parts' own. That holds of the mean, not of each draw.

    By contraction, if φ is Λ-Lipschitz in the largest change to its arguments, R(φ(F₁, …, F_J)) ≤ Λ·Σ R(Fⱼ).
    φ may differ by row, and φ(0) need not be 0. A ball holds 0, so adding the negations of its units at most
    doubles R, which gives `TwoLayer` its factor of 2.
    """

    def __init__(self, parts: Sequence[Hypotheses], factor: float, *settings: Any) -> None:
        super().__init__(parts, factor, *settings)
        self._factor, self.per_draw = factor, False
        self.kind = "lower" if self.kind == "lower" else "upper"

    def best(self, draws: Draws) -> FloatArray:
        return np.asarray(self._factor * sum(part.best(draws) for part in self._parts))

    def exact_mean(self) -> ExactMean | None:
        return self._summed_means(self._factor)


class Composed(_Contracted):
    """A class passed through one fixed function of limited slope, such as a loss.

    The members are φ(f(x)), and φ may differ from row to row. By the contraction inequality, the complexity
    is at most the slope times that of the class. The result is that ceiling, so φ itself is not needed. The
    form in [1]_ has a further factor of 2, which comes from the absolute value in their definition.

    Parameters
    ----------
    hypotheses : Sup or array-like
        A class, or a matrix with one column a hypothesis.
    lipschitz : float
        The steepest slope of φ.
    value_range : (float, float), optional
        The lowest and the highest value of φ, if it has them. A `Union` needs this.

    Raises
    ------
    InputError
        If `lipschitz` is neither 0 nor from 10⁻⁵⁰ to 10⁵⁰, or `value_range` does not run from low to high.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    The logistic function has a slope of at most 1/4:

    >>> import numpy as np
    >>> import rademacher as rd
    >>> chances = rd.classes.Composed(rd.Linear(np.eye(4)), lipschitz=0.25, value_range=(0, 1))
    >>> measured = rd.complexity(chances)
    >>> measured.value, measured.sup
    (0.125, 'upper')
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
    """One fixed Boolean function, such as AND or XOR, of a member of each class.

    The complexity is at most the sum of the classes' own. The result is that ceiling, which is the same for
    every Boolean function. Bartlett and Mendelson [1]_ give the rule for Gaussian complexity.

    Parameters
    ----------
    *classes : Sup or array-like
        Classes or matrices with ±1 values, all on the same rows.

    Raises
    ------
    InputError
        If no class is given, one has values other than ±1, or their numbers of rows differ.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    A quadrant is the AND of a threshold on each of two features:

    >>> import numpy as np
    >>> import rademacher as rd
    >>> first, second = np.random.default_rng(0).normal(size=(2, 2000))
    >>> measured = rd.complexity(rd.classes.Boolean(rd.Thresholds(first), rd.Thresholds(second)))
    >>> round(measured.value, 4), measured.sup
    (0.0704, 'upper')
    """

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
    """Neural networks with one hidden layer of any width.

    The members are Σ vⱼ·φ(uⱼ(x)), where each unit uⱼ comes from a ball. The activation φ has φ(0) = 0, as ReLU
    and tanh do. The result is a ceiling: twice `radius`, times `lipschitz`, times the complexity of the ball.
    It follows the argument for two-layer networks in [1]_.

    Parameters
    ----------
    units : Linear, Kernel or TwoLayer
        The ball that the hidden units come from. Give another `TwoLayer` to add a layer.
    radius : float, default 1
        The largest sum of the sizes of the output weights vⱼ.
    lipschitz : float, default 1
        The steepest slope of φ.

    Raises
    ------
    InputError
        If `units` is any other class, or `radius` or `lipschitz` is neither 0 nor from 10⁻⁵⁰ to 10⁵⁰.

    See Also
    --------
    Network : A ceiling that grows more slowly with depth.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import numpy as np
    >>> import rademacher as rd
    >>> units = rd.Linear(np.eye(4))
    >>> rd.complexity(units).value, rd.complexity(rd.classes.TwoLayer(units, radius=3)).value
    (0.5, 3.0)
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
    """Deep ReLU networks of any width, with one output and no biases.

    The result is the ceiling of Golowich, Rakhlin and Shamir [1]_, and needs no draws. For d layers on n rows
    it is √(2d ln 2) + 1, times the product of `radii`, times √(Σ‖xᵢ‖²)/n.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_features)
        The features.
    radii : sequence of float
        The largest Frobenius norm of each layer's weights, the output layer's included.

    Raises
    ------
    InputError
        If a cell of `X` is not a finite number, or `radii` is empty. Also if a radius, or their product, is
        neither 0 nor from 10⁻⁵⁰ to 10⁵⁰.

    References
    ----------
    .. [1] Golowich, Rakhlin and Shamir (2018). Size-independent sample complexity of neural networks.
       *Conference on Learning Theory*, 297–299.

    Examples
    --------
    >>> import numpy as np
    >>> import rademacher as rd
    >>> measured = rd.complexity(rd.classes.Network(np.eye(100), radii=[2, 1]))
    >>> round(measured.value, 3), measured.kind
    (0.533, 'certified')
    """

    def __init__(self, X: Numbers | Sparse, *, radii: Sequence[float]) -> None:
        self._row_labels = row_labels(X)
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
