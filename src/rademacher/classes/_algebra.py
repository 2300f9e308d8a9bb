"""Ways to build a class whose sup follows exactly from those of its parts."""

import math
from dataclasses import replace

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, InputError, Profile, Sup, options
from rademacher._core.arrays import as_matrix
from rademacher._core.types import Hypotheses, Numbers
from rademacher.classes._helpers.coordinates import as_floats, require_moderate
from rademacher.classes._parts import Built, as_sup, least_ceiling, negated


class Scaled(Built):
    """A class with each member multiplied by one number.

    The complexity is that of the class, times the size of the factor [1]_.

    Parameters
    ----------
    hypotheses : Sup or array-like
        A class, or a matrix with one column a hypothesis.
    factor : float
        The multiplier. A factor of −1 negates the class.

    Raises
    ------
    InputError
        If the size of `factor` is neither 0 nor from 10⁻⁵⁰ to 10⁵⁰.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.complexity(rd.classes.Scaled(rd.Thresholds([1, 2, 3]), -3)).value
    2.0
    """

    def __init__(self, hypotheses: Hypotheses, factor: float) -> None:
        self._factor = options.number("factor", factor)
        require_moderate(abs(self._factor), "factor")
        super().__init__([hypotheses], self._factor)

    def best(self, draws: Draws) -> FloatArray:
        return abs(self._factor) * self._parts[0].best(negated(draws) if self._factor < 0 else draws)

    def exact_mean(self) -> ExactMean | None:
        return self._summed_means(abs(self._factor))

    def profile(self) -> Profile:
        (inner,), factor = self._profiles, self._factor
        ends = sorted(factor * end for end in inner.value_range or ())
        return replace(
            self._as_multiple_of_sum(f"{factor:g} × {self._names()}", factor),
            outputs=inner.outputs if factor == 1 or (factor == -1 and inner.outputs == "±1") else "real",
            value_range=(ends[0], ends[1]) if ends else None,
            has_negations=inner.has_negations,
            always_exact=inner.always_exact,
        )


class Shifted(Built):
    """A class with one fixed function added to each member.

    The shift changes the best fit to each draw, but not its mean. So the complexity is that of the class.
    This is the rule for a shift in [1]_, which needs no extra term when there is no absolute value in the
    definition.

    Parameters
    ----------
    hypotheses : Sup or array-like
        A class, or a matrix with one column a hypothesis.
    offset : float or array-like of shape (n_rows,)
        One number for all rows, or the function's value on each row.

    Raises
    ------
    InputError
        If `offset` has another length than the class has rows, or a value that is not a finite number.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import rademacher as rd
    >>> round(rd.complexity(rd.classes.Shifted(rd.Thresholds([1, 2, 3]), [5, 0, -1])).value, 4)
    0.6667
    """

    def __init__(self, hypotheses: Hypotheses, offset: Numbers) -> None:
        inner = as_sup(hypotheses)
        values = as_floats(as_matrix(np.full(inner.n, offset) if np.isscalar(offset) else offset, "offset"))
        if values.shape != (inner.n, 1):
            raise InputError(
                f"offset has {values.size:,} values for {inner.n:,} rows. Give one, or one a row.",
                code="mismatch",
            )
        self._offset = values[:, 0]
        super().__init__([inner], self._offset)

    def best(self, draws: Draws) -> FloatArray:
        sums = [(block * self._offset).sum(axis=1) for block in draws.blocks()]
        return np.asarray(self._parts[0].best(draws) + np.concatenate(sums) / self.n)

    def exact_mean(self) -> ExactMean | None:
        return self._summed_means(1.0)

    def profile(self) -> Profile:
        same, offset = self._as_multiple_of_sum(f"{self._names()} shifted", 1.0), self._offset
        ends, rms = self._profiles[0].value_range, same.largest_rms
        return replace(
            same,
            value_range=ends and (ends[0] + float(offset.min()), ends[1] + float(offset.max())),
            centre=offset if same.centre is None else same.centre + offset,
            largest_rms=None if rms is None else rms + math.sqrt(np.mean(offset**2)),
            always_exact=self._profiles[0].always_exact,
        )


class Sum(Built):
    """Sums of one member from each of several classes, as in an additive model.

    Each term is chosen freely, so the complexity is the sum of the classes' own [1]_.

    Parameters
    ----------
    *classes : Sup or array-like
        Classes or matrices, all on the same rows.

    Raises
    ------
    InputError
        If no class is given, or their numbers of rows differ.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    Thresholds on three points have a complexity of 2/3, and intervals of 11/12:

    >>> import rademacher as rd
    >>> both = rd.classes.Sum(rd.Thresholds([1, 2, 3]), rd.Intervals([1, 2, 3]))
    >>> round(rd.complexity(both).value, 4)
    1.5833
    """

    def __init__(self, *classes: Hypotheses) -> None:
        super().__init__(classes)

    def best(self, draws: Draws) -> FloatArray:
        return np.asarray(sum(part.best(draws) for part in self._parts))

    def exact_mean(self) -> ExactMean | None:
        return self._summed_means(1.0)

    def profile(self) -> Profile:
        ranges = [profile.value_range for profile in self._profiles if profile.value_range]
        ends = sum(low for low, _ in ranges), sum(high for _, high in ranges)
        return replace(
            self._as_multiple_of_sum(f"sums of {self._names()}", 1.0),
            value_range=ends if len(ranges) == len(self._parts) else None,
            has_negations=all(profile.has_negations for profile in self._profiles),
        )


class ConvexHull(Built):
    """Weighted votes of a class's members, as in boosting or bagging.

    The weights are at least 0 and add up to 1. No vote fits a draw better than its best voter, so the
    complexity is that of the class, however many voters there are [1]_. A vote is a real-valued score, so
    `bound` needs a `margin` for it.

    Parameters
    ----------
    hypotheses : Sup or array-like
        The voters: a class, or a matrix with one column a hypothesis.

    Raises
    ------
    InputError
        If `hypotheses` is neither a class nor a matrix of finite numbers.

    See Also
    --------
    AbsoluteHull : Votes whose weights may be negative.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import rademacher as rd
    >>> round(rd.complexity(rd.classes.ConvexHull(rd.Thresholds([1, 2, 3]))).value, 4)
    0.6667
    """

    def __init__(self, hypotheses: Hypotheses) -> None:
        super().__init__([hypotheses])

    def best(self, draws: Draws) -> FloatArray:
        return self._parts[0].best(draws)

    def exact_mean(self) -> ExactMean | None:
        return self._parts[0].exact_mean()

    def profile(self) -> Profile:
        (inner,) = self._profiles
        return replace(
            self._as_multiple_of_sum(f"the convex hull of {self._names()}", 1.0),
            value_range=inner.value_range,
            has_negations=inner.has_negations,
            always_exact=inner.always_exact,
        )


class Union(Built):
    """Every member of several classes.

    This is the class to measure if you tried several and kept one. The best fit to a draw is the best of the
    classes' own.

    Parameters
    ----------
    *classes : Sup or array-like
        Classes or matrices, all on the same rows.

    Raises
    ------
    InputError
        If no class is given, or their numbers of rows differ. Also if the term below is needed and the range of
        some class's values is unknown.

    Notes
    -----
    The ceilings of `Composed`, `Boolean`, `TwoLayer`, `Network` and deep `Trees` hold for the mean and not for
    each draw. A union with such a part adds M·√(2 ln J / n), for J classes on n rows whose values are at most M
    in size.

    Examples
    --------
    Thresholds in both directions:

    >>> import rademacher as rd
    >>> either = rd.classes.Union(rd.Thresholds([1, 2, 3]), rd.Thresholds([3, 2, 1]))
    >>> round(rd.complexity(either).value, 4)
    0.8333
    """

    def __init__(self, *classes: Hypotheses) -> None:
        super().__init__(classes)
        ranges = [profile.value_range for profile in self._profiles if profile.value_range]
        known = len(ranges) == len(self._parts)
        self._range = (min(low for low, _ in ranges), max(high for _, high in ranges)) if known else None
        if self.kind == "upper" and not self.per_draw and not known:
            raise InputError(
                "A union with a part that has only a ceiling needs the range of every part's values. Give "
                "Composed a value_range.",
                code="unsupported",
            )

    def _luck(self) -> float:
        """The most by which the mean of the best part's sup can exceed the best of the parts' means.

        If no value exceeds M in size, each part's sup is sub-Gaussian with scale M/√n.
        """
        assert self._range
        return max(map(abs, self._range)) * math.sqrt(2 * math.log(len(self._parts)) / self.n)

    def best(self, draws: Draws) -> FloatArray:
        best = np.max([part.best(draws) for part in self._parts], axis=0)
        return np.asarray(best + self._luck() if self.kind == "upper" and not self.per_draw else best)

    def profile(self) -> Profile:
        profiles, n = self._profiles, self.n
        sizes = [profile.largest_rms for profile in profiles if profile.largest_rms is not None]
        rms = max(sizes) if len(sizes) == len(profiles) else None
        scale = None if rms is None else rms * math.sqrt(2 / n)
        if scale is not None and self._range and self.kind == "exact":
            scale = min(scale, max(map(abs, self._range)) / math.sqrt(n))
        ceilings = [ceiling for profile in profiles if (ceiling := least_ceiling(profile, n)) is not None]
        bounded = self._range and len(ceilings) == len(profiles) and self.kind != "lower"
        outputs = {profile.outputs for profile in profiles}
        return replace(
            self._described(f"the union of {self._names()}"),
            outputs=outputs.pop() if len(outputs) == 1 else "real",
            value_range=self._range,
            draw_scale=scale,
            largest_rms=rms,
            ceilings={"parts": max(ceilings) + self._luck()} if bounded else {},
            has_negations=all(profile.has_negations for profile in profiles),
        )


class AbsoluteHull(ConvexHull):
    """Weighted sums of a class's members, with weights of either sign.

    The sizes of the weights add up to at most 1. The complexity is that of the class together with its
    members' negations [1]_.

    Parameters
    ----------
    hypotheses : Sup or array-like
        A class, or a matrix with one column a hypothesis.

    Raises
    ------
    InputError
        If the class has only a ceiling on its mean and no known range, as for `Union`.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    One rule has no choice to make, but its hull can choose a sign:

    >>> import rademacher as rd
    >>> rule = [[1], [1], [1]]
    >>> rd.complexity(rule).value, rd.complexity(rd.classes.AbsoluteHull(rule)).value
    (0.0, 0.5)
    """

    def __init__(self, hypotheses: Hypotheses) -> None:
        inner = as_sup(hypotheses)
        profile = inner.profile()
        self._name = profile.description
        super().__init__(inner if profile.has_negations else Union(inner, Scaled(inner, -1)))

    def profile(self) -> Profile:
        description = f"the absolute hull of ({self._name})"
        return replace(super().profile(), description=description, has_negations=True)

    def with_negations(self) -> Sup:
        return self
