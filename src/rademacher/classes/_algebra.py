"""Ways to build a class whose sup follows exactly from those of its parts."""

import math
from dataclasses import replace

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, InputError, Profile, Sup, options
from rademacher._core.arrays import as_matrix
from rademacher._core.types import Hypotheses, Numbers
from rademacher.classes._helpers.coordinates import as_floats, require_moderate
from rademacher.classes._helpers.parts import Built, as_sup, least_ceiling, negated


class Scaled(Built):
    """Each member times `factor`. A factor of −1 negates the class."""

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
    """Each member plus one fixed function, given as a number or as its value on each row."""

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
    """f₁ + f₂ + …, with each term chosen freely from its own class."""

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
    """Weighted votes of the members, with weights of at least 0 that add up to 1. The sup is unchanged."""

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
    """Every member of every class."""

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
        """The most by which the mean of the best part's sup can exceed the best of the parts' means."""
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
    """Weighted sums of the members, with weights of either sign whose sizes add up to at most 1."""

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
