"""Widths of generalisation bounds, term by term. docs/formulas.md derives them.

Everything is in the units of the loss class: its complexity, and the length `span` of its declared range.
"""

import math
from dataclasses import dataclass

from rademacher._core import options


@dataclass(frozen=True)
class Measured:
    """The loss class's complexity on the sample. `n_draws` is 0 if it is exact or a proven ceiling."""

    value: float
    n_draws: int = 0
    draw_scale: float = 0.0
    # A choice between counting and sampling that looked at the rows pays for sampling either way.
    might_have_sampled: bool = False

    @property
    def sampling_shares(self) -> int:
        return int(self.n_draws > 0 or self.might_have_sampled)


def sampling_margin(draw_scale: float, n_draws: int, delta: float) -> float:
    """How far below R the mean of the draws can be, but with chance `delta`."""
    return draw_scale * math.sqrt(-2 * math.log(delta) / n_draws) if n_draws else 0.0


def draw_scale(n: int, envelope: float, wimpy_variance: float) -> float:
    """Sub-Gaussian scale of one draw: the better of McDiarmid's and the convex-Lipschitz one.

    `envelope` is the mean over rows of max f², and `wimpy_variance` the max over f of the mean of f².
    """
    return math.sqrt(min(envelope, 2 * wimpy_variance) / n)


def textbook_terms(measured: Measured, n: int, span: float, delta: float) -> dict[str, float]:
    """The textbook width, which also holds with the mean R̄ of m draws in the place of R.

    With c for `span`, the worst gap minus 2R has a mean of at most 0, and moves by at most 3c/n with one row.
    So it is sub-Gaussian with the variance factor 9c²/4n. Given the rows, 2(R − R̄) has a factor of at most
    4c²/nm. With V the sum of the two, the width 2R̄ + √(2V·ln(1/δ)) holds. That is within the textbook width
    once m ≥ (16/9)·log₂(1/δ), which is 8 draws at δ = 0.05.

    For real-valued scores the second factor depends on the rows, and may exceed 4c²/nm by some e. Chernoff's
    method uses the single rate λ = √(2 ln(1/δ)/V), so adding λe/2 restores the bound on every sample.
    """
    tail = 3 * span * math.sqrt(math.log(2 / delta) / (2 * n))
    terms = {"complexity": 2 * max(0.0, measured.value), "confidence": tail}
    if measured.n_draws:
        # The tail has a ln 2 to spare, which absorbs the sampling error unless there are very few draws.
        allowed = 4 * span**2 / (n * measured.n_draws)
        variance, level = 9 * span**2 / (4 * n) + allowed, -math.log(delta)
        # Scores can vary more than their loss, by an amount that depends on the rows.
        beyond = max(0.0, 4 * measured.draw_scale**2 / measured.n_draws - allowed)
        if (excess := math.sqrt(2 * variance * level) * (1 + beyond / (2 * variance)) - tail) > 0:
            terms["sampling"] = excess
    return terms


def b3_terms(measured: Measured, n: int, span: float, delta: float) -> dict[str, float]:
    share = delta / (2 + measured.sampling_shares)
    terms = _twice_expected_complexity(measured, n, span, share)
    return terms | {"confidence": span * math.sqrt(-math.log(share) / (2 * n))}


def b4_terms(
    measured: Measured, n: int, span: float, delta: float, largest_variance: float | None = None
) -> dict[str, float]:
    """`largest_variance` is the largest unbiased variance of a column of losses.

    Twice a variance over `span`² is an average of means over ⌊n/2⌋ disjoint pairs of rows, so it has the
    Chernoff–Hoeffding limit. Without it, this bound is always wider than McDiarmid's.
    """
    share = delta / (3 + measured.sampling_shares)
    level = -math.log(share)
    terms = _twice_expected_complexity(measured, n, span, share)
    variance = span**2 / 4
    if largest_variance is not None and n >= 2:
        ceiling = kl_upper(min(1.0, 2 * largest_variance / span**2), level / (n // 2))
        variance = min(variance, span**2 / 2 * ceiling)
    spread = variance + 2 * span * sum(terms.values())
    return terms | {"confidence": math.sqrt(2 * level * spread / n) + span * level / (3 * n)}


def _twice_expected_complexity(measured: Measured, n: int, span: float, share: float) -> dict[str, float]:
    """From the draws to this sample's R, and by self-bounding to its mean over samples, at `share` each."""
    value = max(0.0, measured.value)
    limit = value + sampling_margin(measured.draw_scale, measured.n_draws, share)
    unit = -span * math.log(share) / n
    terms = {"complexity": 2 * value}
    if measured.n_draws:
        terms["sampling"] = 2 * (limit - value)
    return terms | {"sample_variation": unit + math.sqrt(unit**2 + 4 * unit * limit)}


def kl_upper(rate: float, divergence: float) -> float:
    """The largest p with KL(Bernoulli(rate) ‖ Bernoulli(p)) ≤ divergence, rounded up."""
    low, high = rate, 1.0
    while low < (middle := (low + high) / 2) < high:
        on_ones = rate * math.log(rate / middle) if rate else 0.0
        if on_ones + (1 - rate) * (math.log1p(-rate) - math.log1p(-middle)) <= divergence:
            low = middle
        else:
            high = middle
    return high


def clopper_pearson(errors: float, n: int, *, delta: float = 0.05) -> float:
    """Give the exact binomial upper confidence limit on an error rate.

    This is the one-sided limit of Clopper and Pearson [1]_: the rate at which so few errors would have chance
    `delta`. It holds at any sample size, for one model that was fixed before the trials.

    Parameters
    ----------
    errors : float
        The number of errors.
    n : int
        The number of independent trials, such as held-out rows.
    delta : float, default 0.05
        The chance that the limit is wrong. If you keep the best of N models, divide it by N.

    Returns
    -------
    float
        A certified upper limit on the true rate.

    Raises
    ------
    InputError
        If `errors` is not from 0 to `n`, `n` is not a whole number of at least 1, or `delta` is out of range.

    References
    ----------
    .. [1] Clopper and Pearson (1934). The use of confidence or fiducial limits illustrated in the case of
       the binomial. *Biometrika* 26, 404–413.

    Examples
    --------
    300 errors on 2,000 rows, for one model and for the best of 500:

    >>> import rademacher as rd
    >>> round(rd.theory.clopper_pearson(300, 2000), 4)
    0.1638
    >>> round(rd.theory.clopper_pearson(300, 2000, delta=0.05 / 500), 4)
    0.1816
    """
    from scipy.special import betainccinv

    n = options.whole_number("n", n, 1)
    errors, delta = options.number("errors", errors, 0, n), options.failure_chance(delta)
    return 1.0 if errors == n else float(betainccinv(errors + 1, n - errors, delta))


def clopper_pearson_lower(successes: float, n: int, delta: float) -> float:
    """The exact binomial lower limit."""
    return 1 - clopper_pearson(n - successes, n, delta=delta)
