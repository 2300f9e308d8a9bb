"""The models' scores, summed over their independent units."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._core.phrases import listed
from rademacher._questions.leaderboard import outliers
from rademacher._questions.leaderboard.units import Units, kish_count, summed_by

# A mean of a score for each item; a mean of pseudo-values; or columns that show the scores' covariance alone.
Basis = Literal["items", "jackknife", "normal"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Scores:
    names: list[str]
    levels: FloatArray  # each model's mean, less `origin` and over `scale`
    sums: FloatArray  # one row a model and one column a unit, less the model's mean, and over `scale`
    origin: float
    scale: float
    sizes: FloatArray  # of the units. They add up to `n`
    n: int
    basis: Basis
    worth: float  # equal units that would be worth as much
    dof: float  # the most degrees of freedom that a variance can have
    steps: FloatArray  # for each model: how far one wrong answer moves its level, or 0 if it moves smoothly
    reaches: FloatArray  # and how far one failure that the items missed would
    places: FloatArray | None = None  # of the rows in each model's ranking, from 0 to 1
    bias: FloatArray | float = 0.0  # of each level
    error_of_errors: float = 0.0  # the relative standard error of a standard error that comes from resamples
    is_binary: bool = False  # the table has two values, and `levels` are the rates of the higher
    is_plain: bool = False  # each unit is one row, and all count the same
    is_nearly_constant: NDArray[np.bool_]  # for each model: too few units differ from its usual score
    lacks_interval: NDArray[np.bool_]  # the nearly constant models and those that may be like them

    def in_units(self, levels: FloatArray) -> FloatArray:
        return self.origin + self.scale * levels

    @property
    def means(self) -> FloatArray:
        return self.in_units(self.levels)

    @property
    def is_zero_one(self) -> bool:
        """Only 0 and 1 declare a range. Any other two values may be just those that turned up."""
        return self.is_binary and (self.origin, self.scale) == (0, 1)

    def named(self, chosen: NDArray[np.bool_]) -> str:
        return listed(self.names[at] for at in np.flatnonzero(chosen))


Part = tuple[Codes, Scores]  # one benchmark's scores, after the places of its units among all


def summed(names: list[str], values: FloatArray, units: Units, basis: Basis) -> list[Part]:
    """`values` has one row a model and one column a row of the table."""
    origin, scale, is_binary = _scaling(values, may_be_binary=basis == "items")
    parts = []
    for benchmark in range(units.benchmarks.max() + 1):
        rows, present, own = units.of(benchmark)
        part = values.take(rows, axis=1)
        part -= origin
        part /= scale  # so that no square overflows
        is_nearly_constant = lacks_interval = np.zeros(len(names), np.bool_)
        reaches = np.full(len(names), float(is_binary))
        if basis == "items" and not is_binary:
            is_nearly_constant, lacks_interval = outliers.nearly_constant(part, own.codes)
            reaches = outliers.usual_reaches(part)
        part_levels = (part * own.weights).mean(axis=1)
        part -= part_levels[:, None]
        part *= own.weights * own.inflation**0.5
        sums, row = summed_by(own.codes, part), own.weights.max() / len(rows)
        scores = Scores(
            names=names,
            levels=part_levels,
            sums=sums,
            origin=origin,
            scale=scale,
            sizes=own.sizes,
            n=len(rows),
            basis=basis,
            worth=own.worth,
            dof=own.worth - 1,
            steps=np.full(len(names), row * is_binary),
            reaches=reaches * _share_of_a_failure(own, part, sums),
            is_binary=is_binary,
            is_plain=own.are_rows,
            is_nearly_constant=is_nearly_constant,
            lacks_interval=lacks_interval,
        )
        parts.append((present, scores))
    return parts


def _share_of_a_failure(units: Units, by_row: FloatArray, by_unit: FloatArray) -> float:
    """Of all rows. A repeated item can fail whole. A group's rows fail together as much as they are seen to."""
    if units.n_items < len(units.codes):
        return 1 / units.n_items
    apart, together = (float(np.vecdot(each, each).sum()) for each in (by_row, by_unit))
    return max(together / apart if apart else len(units.codes) / units.worth, 1) / len(units.codes)


def with_steps(scores: Scores, steps: FloatArray, by_row: FloatArray, units: Units) -> Scores:
    """`steps` are in the score's own units."""
    centred = by_row - by_row.mean(axis=1, keepdims=True)
    n_rows = len(units.codes) * _share_of_a_failure(units, centred, summed_by(units.codes, centred))
    return replace(scores, steps=steps / scores.scale, reaches=steps / scores.scale * n_rows)


def combined(parts: list[Part], units: Units) -> Scores:
    """The mean over benchmarks. Each varies about its own score, so none adds noise for being harder."""
    if len(parts) == 1:
        return parts[0][1]
    each = [scores for _, scores in parts]
    n, n_units = sum(scores.n for scores in each), max(int(present.max()) for present, _ in parts) + 1
    sums, sizes = np.zeros((len(each[0].names), n_units)), np.zeros(n_units)
    for present, scores in parts:
        share = n / (len(parts) * scores.n)
        sums[:, present] += scores.sums * share * (scores.worth / max(scores.worth - 1, 1)) ** 0.5
        sizes[present] += scores.sizes * share
    # Satterthwaite's, for benchmarks that vary alike.
    dof = len(parts) ** 2 / sum(1 / max(scores.dof, 1) for scores in each)
    return replace(
        each[0],
        levels=np.mean([scores.levels for scores in each], axis=0),
        sums=sums,
        sizes=sizes,
        n=n,
        worth=units.worth,
        dof=min(dof, units.worth - 1),
        steps=np.max([scores.steps for scores in each], axis=0) / len(parts),
        reaches=np.max([scores.reaches for scores in each], axis=0) / len(parts),
        places=None if each[0].places is None else np.hstack([np.asarray(scores.places) for scores in each]),
        bias=sum(scores.bias for scores in each) / len(parts),
        error_of_errors=max(scores.error_of_errors for scores in each),
        is_plain=False,
        is_nearly_constant=np.all([scores.is_nearly_constant for scores in each], axis=0),
        lacks_interval=np.all([scores.lacks_interval for scores in each], axis=0),
    )


def known_from(rarest: NDArray[np.bool_], units: Units) -> float:
    """The degrees of freedom in a score that rests on these rows."""
    return min(units.worth, kish_count(np.bincount(units.codes, rarest).astype(np.float64))) - 1


def _scaling(values: FloatArray, *, may_be_binary: bool) -> tuple[float, float, bool]:
    """An origin and a scale, and whether they turn every score into 0 or 1."""
    low, high = float(values.min()), float(values.max())
    if may_be_binary and low == high and low in (0, 1):
        return 0.0, 1.0, True
    if may_be_binary and 0 < high - low < np.inf and ((values == low) | (values == high)).all():
        return low, high - low, True
    return 0.0, max(high, -low) or 1.0, False
