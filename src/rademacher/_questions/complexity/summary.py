"""A mean, with what kind of number it is, its sampling error and the ceilings beside it."""

import math

from rademacher import _engine, theory
from rademacher._core import FloatArray, Sup, SupKind, doubt
from rademacher._questions.complexity.means import Mean
from rademacher._questions.complexity.problem import Problem
from rademacher._questions.complexity.result import Basis, Complexity, Kind, Pattern
from rademacher.classes._parts import sauer_ceiling
from rademacher.noise import Gaussian, Halves
from rademacher.theory._certificates import sampling_margin

_MOST_ROWS_IN_TABLE = 10
_HIGHEST = {"±1": 1.0, "0/1": 0.5, "real": math.inf}
_REFIT = doubt(
    "refit",
    "A fitted learner can only fall short of the best fit in its class, so this is a lower estimate of the "
    "Rademacher complexity: a diagnostic, not a guarantee.",
)


def summarised(problem: Problem, mean: Mean, *, delta: float, seed: int) -> Complexity:
    sup, profile, coin_flips = problem.sup, problem.profile, problem.coin_flips
    sup_kind: SupKind = "upper" if problem.by_ceiling else sup.kind
    has_table = mean.exact and sup.per_draw and sup.n <= _MOST_ROWS_IN_TABLE
    notes = (*profile.notes, *mean.notes)
    mean.draws.flags.writeable = False
    return Complexity(
        value=mean.values[0],
        kind=_kind(sup_kind, sampled=len(mean.draws) > 0),
        exact=mean.exact,
        fraction=mean.fraction,
        sup=sup_kind,
        stderr=_standard_error(mean.draws),
        upper=_upper_limit(problem, mean, delta),
        delta=delta,
        n=sup.n,
        n_draws=len(mean.draws),
        massart=profile.massart if coin_flips else None,
        vc_dimension=profile.vc_dimension,
        sauer=sauer_ceiling(profile, sup.n) if coin_flips else None,
        ceilings=dict(profile.ceilings) if coin_flips else {},
        bartlett_mendelson=_bartlett_mendelson(problem, mean),
        discrepancy=2 * mean.values[0] if type(problem.noise) is Halves else None,
        hypotheses=profile.description,
        n_hypotheses=profile.n_listed,
        outputs=profile.outputs,
        value_range=profile.value_range,
        noise=problem.noise.name,
        _basis=_basis(problem, mean),
        seed=seed,
        input_hash=profile.input_hash,
        _patterns=_patterns(sup, seed) if has_table else None,
        draws=mean.draws,
        notes=(*notes, _REFIT) if sup.kind == "lower" else notes,
    )


def _kind(sup: SupKind, *, sampled: bool) -> Kind:
    if sup == "lower":
        return "estimate"
    return "sampled" if sampled else "exact" if sup == "exact" else "certified"


def _standard_error(draws: FloatArray) -> float | None:
    if len(draws) < 2:
        return None if len(draws) else 0.0
    return float(draws.std(ddof=1)) / math.sqrt(len(draws))


def _upper_limit(problem: Problem, mean: Mean, delta: float) -> float | None:
    if problem.sup.kind == "lower":
        return None
    if not len(mean.draws):
        return mean.values[0]
    if (scale := _sub_gaussian_scale(problem)) is None:
        return None
    upper = max(0.0, mean.values[0] + sampling_margin(scale, len(mean.draws), delta))
    return min(upper, _HIGHEST[problem.profile.outputs])


def _sub_gaussian_scale(problem: Problem) -> float | None:
    """Of one draw. A Lipschitz function of standard normals has its Lipschitz constant for scale."""
    profile = problem.profile
    if type(problem.noise) is Gaussian and profile.largest_rms is not None:
        return profile.largest_rms / math.sqrt(problem.sup.n)
    return profile.draw_scale if problem.coin_flips else None


def _bartlett_mendelson(problem: Problem, mean: Mean) -> float | None:
    comes_free = problem.profile.has_negations and type(problem.noise) is not Halves
    if problem.with_negations or comes_free:
        return theory.to_bartlett_mendelson(max(0.0, mean.values[-1]))
    return None


def _basis(problem: Problem, mean: Mean) -> Basis:
    profile = problem.profile
    had_to_be_exact = problem.method == "exact" or (profile.always_exact and len(mean.values) == 1)
    return Basis(
        coin_flips=problem.coin_flips,
        always_exact=problem.by_ceiling or (mean.exact and had_to_be_exact),
        draw_scale=profile.draw_scale if problem.coin_flips and problem.sup.kind != "lower" else None,
        mean_range=profile.mean_range,
        largest_variance=profile.largest_variance,
    )


def _patterns(sup: Sup, seed: int) -> tuple[Pattern, ...]:
    signs = _engine.all_signs(sup.n, seed, 0, 2**sup.n)
    winners, scores = sup.winners(signs)
    sums = _engine.as_sums(scores, sup.n)
    return tuple(
        Pattern("".join("+" if sign > 0 else "-" for sign in row), winners[index] if winners else None, total)
        for index, (row, total) in enumerate(zip(signs.values.tolist(), sums.tolist(), strict=True))
    )
