"""Published corrections to the best of many Sharpe ratios. All ratios are per period, never annualised."""

import math
from statistics import NormalDist

from rademacher._core import InputError, options

_EULER = 0.5772156649015329


def deflated_sharpe(
    sharpe: float, *, n: int, n_trials: int, variance: float, skew: float = 0.0, kurtosis: float = 3.0
) -> float:
    """Bailey and López de Prado's confidence that a Sharpe ratio over `n` periods beats the luckiest trial.

    `variance` is that of the trials' Sharpe ratios, and `kurtosis` is 3 for normal returns.
    """
    sharpe, skew = options.number("sharpe", sharpe), options.number("skew", skew)
    n, n_trials = options.whole_number("n", n, 2), options.whole_number("n_trials", n_trials, 1)
    variance = options.number("variance", variance, 0)
    kurtosis = options.number("kurtosis", kurtosis, 1, hint="Give 3 for normal returns, not the excess over 3.")
    normal, luckiest = NormalDist(), 0.0
    if n_trials > 1:
        near, far = (-normal.inv_cdf(1 / (n_trials * factor)) for factor in (1, math.e))
        luckiest = math.sqrt(variance) * ((1 - _EULER) * near + _EULER * far)
    spread = 1 - skew * sharpe + (kurtosis - 1) / 4 * sharpe**2
    if spread <= 0:
        raise InputError(
            "No returns have this skew with this kurtosis, which must be above 1 + skew².", code="bad_option"
        )
    return normal.cdf((sharpe - luckiest) * math.sqrt((n - 1) / spread))


def anti_serum_terms(complexity: float, n: int, n_trials: int, delta: float) -> tuple[float, float, float]:
    """What Paleologo's Rademacher Anti-Serum subtracts: for the search, for estimation, and for a union."""
    estimation = 3 * math.sqrt(2 * math.log(2 / delta) / n)
    return 2 * complexity, estimation, math.sqrt(2 * math.log(2 * n_trials / delta) / n)
