"""What four published methods make of the same returns."""

import math

import numpy as np

from rademacher import _engine, theory
from rademacher._questions.audit import pbo, spa
from rademacher._questions.audit.result import AntiSerum, OtherMethods
from rademacher._questions.audit.settings import Settings
from rademacher._questions.audit.strategies import Strategies
from rademacher.theory._sharpe import anti_serum_terms


def other_methods(
    strategies: Strategies, noise_best: float, settings: Settings, n_draws: int, run: _engine.Run
) -> OtherMethods:
    returns, summary, tested = strategies.returns, strategies.summary, strategies.tested
    annualisers = returns.own_periods_per_year**0.5
    top = int(np.where(tested, summary.sharpe * annualisers, -np.inf).argmax())
    n_trials = max(int(tested.sum()), math.ceil(settings.trials or 0))
    annualiser = float(annualisers[top])
    complexity = noise_best / annualiser
    sharpe, n = float(summary.sharpe[top]), int(summary.n[top])
    terms = anti_serum_terms(complexity, n, n_trials, settings.delta)
    search, estimation, union = (term * annualiser for term in terms)
    variance = float(summary.sharpe[tested].var(ddof=1)) if tested.sum() > 1 else 0.0
    if settings.trials:  # the best of a search differ less than its tries do, which is by chance at least
        variance = max(variance, float(strategies.variance[top, 0]))
    z = returns.tile(slice(top, top + 1)).z[0]
    second, third, fourth = (float((z**power).sum()) / n for power in (2, 3, 4))
    overfitting, n_splits = pbo.overfitting(returns, tested)
    return OtherMethods(
        strategy=returns.names[top],
        anti_serum=AntiSerum(
            sharpe=sharpe * annualiser,
            search=search,
            estimation=estimation,
            union=union,
            lower=sharpe * annualiser - search - estimation - union,
        ),
        deflated_sharpe=theory.deflated_sharpe(
            sharpe,
            n=n,
            n_trials=n_trials,
            variance=variance,
            skew=third / second**1.5,
            kurtosis=fourth / second**2 + 1e-9,  # two-valued returns sit on the limit, 1 + skew²
        ),
        spa_p_value=spa.spa_p_value(returns, tested, int(strategies.blocks[tested].max()), n_draws, run),
        overfitting=overfitting,
        n_splits=n_splits,
    )
