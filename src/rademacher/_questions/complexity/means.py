"""Three ways to the mean best fit: a proven ceiling, a count of every sign pattern, and a sample of them."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from rademacher import _engine
from rademacher._core import ExactMean, FloatArray, InputError, Note, Profile, info, option
from rademacher._core.contracts import ONE_SECOND
from rademacher._questions.complexity import costs
from rademacher._questions.complexity.problem import Problem
from rademacher.classes._parts import least_ceiling

_SERIES = "class", "class with negations"
_ROUNDED = info("no_fraction", "The exact mean was added up in floating point, so no fraction is given.")


@dataclass(frozen=True, eq=False)
class Mean:
    values: list[float]  # one for each of the problem's classes
    exact: bool = False
    fraction: Fraction | None = None
    draws: FloatArray = field(default_factory=lambda: np.empty(0))
    notes: tuple[Note, ...] = ()


def ceiling(problem: Problem) -> Mean:
    least = least_ceiling(problem.profile, problem.sup.n)
    if least is None or problem.sup.kind == "lower":
        raise InputError(
            f"No ceiling is known for {problem.profile.description}. Leave out " + option("method") + ".",
            code="unsupported",
        )
    return Mean([least])


def exact(problem: Problem, run: _engine.Run) -> Mean | None:
    """None if the method, the noise or the cost calls for a sample."""
    if problem.method == "sample" or not problem.coin_flips:
        return None
    if not (ways := _affordable_ways(problem, run.seed)):
        return None
    sup = problem.sup
    totals = [
        _engine.add_up(series, way, run, threads=sup.releases_gil)
        for series, way in zip(_SERIES, ways, strict=False)
    ]
    values = [float(total) if sup.kind == "lower" else max(0.0, float(total)) for total in totals]
    if problem.profile.outputs != "±1" or sup.kind == "upper":
        return Mean(values, exact=True)
    if ways[0].rounded:
        return Mean(values, exact=True, notes=(_ROUNDED,))
    return Mean(values, exact=True, fraction=totals[0])


def sampled(problem: Problem, n_draws: int | None, run: _engine.Run) -> Mean:
    sup, profile, classes = problem.sup, problem.profile, problem.classes()
    _require_resolvable(profile, sup.n)
    n_draws = n_draws or costs.default_draws(sup)
    costs.require_affordable(classes, n_draws, run.workers, least_ceiling(profile, sup.n))
    centres = profile.centre if problem.coin_flips else None, None
    draws = [
        _engine.sample(series, each, problem.noise, n_draws, run, centre)
        for series, each, centre in zip(_SERIES, classes, centres, strict=False)
    ]
    return Mean([float(each.mean()) for each in draws], draws=draws[0])


def _affordable_ways(problem: Problem, seed: int) -> list[ExactMean] | None:
    """A way to each class's exact mean."""
    sup, profile, classes = problem.sup, problem.profile, problem.classes()
    whole_sums = profile.whole_sums and profile.outputs != "real" and sup.kind != "upper"
    shortcuts = [each.exact_mean() for each in classes]
    if not all(shortcuts):
        _require_resolvable(profile, sup.n)
    ways = [
        shortcut or _engine.enumeration(each, seed, whole_sums=whole_sums)
        for shortcut, each in zip(shortcuts, classes, strict=True)
    ]
    operations = sum(way.operations if way else math.inf for way in ways)
    if operations <= (1.5 * ONE_SECOND if problem.method == "auto" else costs.LONGEST_RUN):
        return [way for way in ways if way]
    if problem.method == "auto":
        return None
    raise InputError(
        f"An exact mean over the 2^{sup.n} sign patterns of {sup.n:,} rows would take "
        f"{costs.duration(operations)}, and the limit is about 3 hours of one core. Use "
        + option("method", "sample")
        + ", which gives a standard error and an upper limit.",
        code="too_large",
    )


def _require_resolvable(profile: Profile, n: int) -> None:
    """A draw is a difference of two sums, which rounding would swamp beside a huge shared part."""
    if profile.draw_scale:
        shared = () if profile.centre is None else (float(abs(profile.centre).max()),)
        size = max(map(abs, (*(profile.value_range or ()), *shared)), default=0.0)
        if size > 1e9 * profile.draw_scale * math.sqrt(n):
            raise InputError(
                f"The columns differ by too little, beside values of size {size:.3g}, to be scored without "
                "rounding error. Subtract the first column from every column: the complexity stays the same.",
                code="bad_value",
            )
