"""Published corrections to the best of many Sharpe ratios. All ratios are per period, never annualised."""

import math
from statistics import NormalDist

from rademacher._core import InputError, options

_EULER = 0.5772156649015329


def deflated_sharpe(
    sharpe: float, *, n: int, n_trials: int, variance: float, skew: float = 0.0, kurtosis: float = 3.0
) -> float:
    """Give the deflated Sharpe ratio, which corrects the best of many backtests for selection.

    The method [1]_ works out the Sharpe ratio that the luckiest of `n_trials` independent, worthless trials
    would reach on average. It then tests `sharpe` against that, allowing for skew and heavy tails. It is
    asymptotic, and takes the periods to be independent.

    Parameters
    ----------
    sharpe : float
        The chosen strategy's Sharpe ratio for one period, not annualised.
    n : int
        The number of periods.
    n_trials : int
        The number of independent trials.
    variance : float
        The variance of the trials' Sharpe ratios, also for one period.
    skew : float, default 0
        The skewness of the chosen strategy's returns.
    kurtosis : float, default 3
        Their kurtosis, which is 3 for normal returns. Do not give the excess over 3.

    Returns
    -------
    float
        A confidence from 0 to 1, and not itself a Sharpe ratio. Above 0.95 is significant at the 5% level.

    Raises
    ------
    InputError
        If `n` is below 2, `n_trials` is below 1 or `variance` is negative. Also if the skew and kurtosis leave
        the Sharpe ratio no positive variance.

    See Also
    --------
    rademacher.audit : A test from the returns themselves, which allows for correlated trials and periods.

    References
    ----------
    .. [1] Bailey and López de Prado (2014). The deflated Sharpe ratio: correcting for selection bias,
       backtest overfitting, and non-normality. *Journal of Portfolio Management* 40(5), 94–107.

    Examples
    --------
    An annual Sharpe ratio of 2.5, the best of 100 trials on five years of 250 days:

    >>> import rademacher as rd
    >>> confidence = rd.theory.deflated_sharpe(
    ...     2.5 / 250**0.5, n=1250, n_trials=100, variance=0.5 / 250, skew=-3, kurtosis=10
    ... )
    >>> round(confidence, 4)
    0.9004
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
