"""What classes built from other classes share."""

import math
from abc import ABC
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rademacher import theory
from rademacher._core import Draws, ExactMean, InputError, Profile, Sup
from rademacher._core.contracts import full_profile
from rademacher._core.digests import digest
from rademacher.classes._finite import Finite


def as_sup(hypotheses: Any) -> Sup:
    """A matrix stands for the class of its columns."""
    return hypotheses if isinstance(hypotheses, Sup) else Finite(hypotheses)


def sauer_ceiling(profile: Profile, n: int) -> float | None:
    if profile.vc_dimension is None:
        return None
    return theory.sauer(profile.vc_dimension, n) * (0.5 if profile.outputs == "0/1" else 1.0)


def least_ceiling(profile: Profile, n: int) -> float | None:
    known = (profile.massart, sauer_ceiling(profile, n), *profile.ceilings.values())
    return min((ceiling for ceiling in known if ceiling is not None), default=None)


def negated(draws: Draws) -> Draws:
    return Draws(-draws.values, draws.seeds)


def total(values: Iterable[float | None], factor: float = 1.0) -> float | None:
    """None if any is unknown."""
    known = [math.nan if value is None else value for value in values]
    return None if math.isnan(found := factor * math.fsum(known)) else found


class Built(Sup, ABC):
    """One "lower" part makes the whole "lower". Failing that, one "upper" part makes it "upper"."""

    def __init__(self, parts: Sequence[Any], *settings: Any) -> None:
        name = type(self).__name__
        if not parts:
            raise InputError(f"{name} needs at least one class.", code="bad_option")
        self._parts = [as_sup(part) for part in parts]
        self._profiles = [full_profile(part) for part in self._parts]
        self.n, kinds = self._parts[0].n, {part.kind for part in self._parts}
        if other := next((part.n for part in self._parts if part.n != self.n), None):
            raise InputError(
                f"The parts of a {name} must be on the same rows, not {self.n:,} and {other:,}.",
                code="mismatch",
            )
        self.kind = "lower" if "lower" in kinds else "upper" if "upper" in kinds else "exact"
        self.per_draw = all(part.per_draw for part in self._parts)
        self.releases_gil = all(part.releases_gil for part in self._parts)
        self.lanes = max(self._parts, key=lambda part: part.operations_per_draw()).lanes
        self._settings = settings
        self._row_labels = tuple(labels for part in self._parts for labels in part._row_labels)

    def operations_per_draw(self) -> float:
        return sum(part.operations_per_draw() for part in self._parts)

    def _names(self) -> str:
        return " and ".join(f"({profile.description})" for profile in self._profiles)

    def _described(self, description: str) -> Profile:
        """What holds of the whole whatever is done with the parts."""
        pairs = zip(self._parts, self._profiles, strict=True)
        hashes = [(type(part), profile.input_hash or part) for part, profile in pairs]
        return Profile(
            description=description,
            input_hash=digest(type(self), hashes, self._settings),
            only_ceilings=all(profile.only_ceilings for profile in self._profiles),
            whole_sums=all(profile.whole_sums for profile in self._profiles),
            notes=tuple(dict.fromkeys(note for profile in self._profiles for note in profile.notes)),
        )

    def _as_multiple_of_sum(self, description: str, factor: float) -> Profile:
        """For a `best` that is the sum of the parts' times `factor`, or on the negated draw its size."""
        profiles, size = self._profiles, abs(factor)
        centres = [profile.centre for profile in profiles if profile.centre is not None]
        ceiling = total((least_ceiling(profile, self.n) for profile in profiles), size)
        return replace(
            self._described(description),
            centre=factor * sum(centres[1:], centres[0]) if centres else None,
            draw_scale=total((profile.draw_scale for profile in profiles), size),
            largest_rms=total((profile.largest_rms for profile in profiles), size),
            ceilings={} if ceiling is None or self.kind == "lower" else {"parts": ceiling},
        )

    def _summed_means(self, factor: float) -> ExactMean | None:
        means = [mean for part in self._parts if (mean := part.exact_mean())]
        if len(means) < len(self._parts):
            return None

        def part(index: int) -> Fraction:
            for mean in means:
                if index < mean.n_parts:
                    break
                index -= mean.n_parts
            return Fraction(factor) * mean.part(index)

        return ExactMean(
            operations=sum(mean.operations for mean in means),
            n_parts=sum(mean.n_parts for mean in means),
            part=part,
            rounded=any(mean.rounded for mean in means),
        )
