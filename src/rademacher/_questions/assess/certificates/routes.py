"""The ways from a class that holds the model to a bound on its error."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, Profile, Sup
from rademacher._core.contracts import ONE_SECOND
from rademacher._questions.assess.certificates.fit import Fit
from rademacher._questions.assess.certificates.limits import limit_of
from rademacher._questions.bound.losses import Loss
from rademacher._questions.bound.rademacher_bound import rademacher_bound
from rademacher._questions.bound.result import Bound
from rademacher._questions.complexity import means
from rademacher._questions.complexity.problem import Problem
from rademacher._questions.complexity.result import Complexity
from rademacher._questions.complexity.summary import summarised
from rademacher.classes._helpers.wrappers import Ceiling
from rademacher.noise import Signs
from rademacher.theory import clopper_pearson
from rademacher.theory._counts import from_log_count
from rademacher.theory._hypergeometric import hypergeometric_limit

# Given a δ. How many routes a model has may depend on its settings and the table's shape, and nothing else.
Route = Callable[[float], Bound]

_FEWEST_DRAWS, _MOST_DRAWS = 32, 2_000


def share(place: int) -> float:
    """Of δ, for a place in an endless list. The shares of places 1, 2, 3, … add up to 1."""
    return 1 / (place * (place + 1))


def by_class(fit: Fit, hypotheses: Sup, delta: float) -> Bound:
    measured = _measured(fit, hypotheses)
    found = rademacher_bound(measured, Loss(), train_error=float(fit.wrong.mean()), n=measured.n, delta=delta)
    return replace(found, assumptions=(f"The bound covers all {measured.hypotheses}.",))


def by_count(fit: Fit, description: str, log_count: float, delta: float) -> Bound:
    """`log_count` is for the patterns of right and wrong that the class can make on these rows."""
    n = len(fit.wrong)
    profile = Profile(
        description=description, outputs="±1", ceilings={"counting": from_log_count(log_count, n)}
    )
    return by_class(fit, Ceiling(n, profile), delta)


def by_growth(fit: Fit, description: str, log_count: Callable[[int], float], delta: float) -> Bound:
    """`log_count(m)` is for the patterns on any m rows, so it may use nothing that was read off these."""
    errors, n = int(fit.wrong.sum()), len(fit.wrong)
    limit = max(errors / n, hypergeometric_limit(errors, n, log_count, delta))
    one_rule = min(limit, max(errors / n, clopper_pearson(errors, n, delta=delta)))
    terms = {"train_error": errors / n, "complexity": limit - one_rule, "confidence": one_rule - errors / n}
    covers = f"The bound covers all {description}."
    return limit_of(terms, "hypergeometric", n=n, train_error=errors / n, assumes=[covers])


def counting_routes(
    fit: Fit, description: str, log_count: Callable[[int], float], its_share: float = 1.0
) -> list[Route]:
    return [
        lambda delta: by_count(fit, description, log_count(len(fit.wrong)), delta * its_share),
        lambda delta: by_growth(fit, description, log_count, delta * its_share),
    ]


def by_margin(fit: Fit, scores: Sup, margins: FloatArray, scale: float, delta: float, covers: str) -> Bound:
    """The best bound over a grid of margins, from twice `scale` down to where none could be of use."""
    measured = _measured(fit, scores)
    grid = (scale * 2 ** (1 - np.arange(scores.n.bit_length() + 2) / 2)).tolist()
    bounds = (
        rademacher_bound(
            measured,
            Loss.checked(None, margin, None, fit.n_classes if fit.n_classes > 2 else None),
            train_error=float(np.clip(1 - margins / margin, 0, 1).mean()),
            n=measured.n,
            delta=delta / len(grid),
        )
        for margin in grid
    )
    best = min(bounds, key=lambda found: found.value)
    return replace(best, assumptions=(f"The bound covers all {covers}, at any margin.",))


def intercept_limit(intercept: float, scale: float) -> tuple[float, float]:
    """The first of scale/8, scale/4, … that is at least `intercept`, and its share of δ."""
    place = 1
    while math.ldexp(scale, place - 4) < intercept:
        place += 1
    return math.ldexp(scale, place - 4), share(place)


def _measured(fit: Fit, hypotheses: Sup) -> Complexity:
    """By as many draws as a fraction of a second allows, or else by a ceiling."""
    n_draws = min(_MOST_DRAWS, int(ONE_SECOND / 8 / hypotheses.operations_per_draw()))
    is_affordable = n_draws >= _FEWEST_DRAWS / 2
    problem = Problem.checked(hypotheses, Signs(), "sample" if is_affordable else "ceiling")
    if problem.by_ceiling:
        mean = means.ceiling(problem)
    else:
        mean = means.sampled(problem, max(n_draws, _FEWEST_DRAWS), _engine.Run(fit.noise_seed, None, False))
    measured = summarised(problem, mean, delta=0.05, seed=fit.noise_seed)  # the bound does not read this δ
    if is_affordable:
        return measured
    # Ties can tip this choice, so other rows might have been sampled, and that share of δ is kept.
    return replace(measured, _basis=replace(measured._basis, always_exact=False))
