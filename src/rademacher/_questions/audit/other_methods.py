"""What four published methods make of the same returns."""

import numpy as np

from rademacher import _engine, theory
from rademacher._questions.audit import pbo, spa
from rademacher._questions.audit.result import AntiSerum, OtherMethods
from rademacher._questions.audit.strategies import Strategies
from rademacher.theory._sharpe import anti_serum_terms


def other_methods(
    strategies: Strategies, noise_best: float, delta: float, n_draws: int, run: _engine.Run
) -> OtherMethods:
    returns, summary, tested = strategies.returns, strategies.summary, strategies.tested
    annualisers = returns.own_periods_per_year**0.5
    top, n_trials = int(np.where(tested, summary.sharpe * annualisers, -np.inf).argmax()), int(tested.sum())
    annualiser = float(annualisers[top])
    complexity = noise_best / annualiser
    sharpe, n = float(summary.sharpe[top]), int(summary.n[top])
    search, estimation, union = (term * annualiser for term in anti_serum_terms(complexity, n, n_trials, delta))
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
            variance=float(summary.sharpe[tested].var(ddof=1)) if n_trials > 1 else 0.0,
            skew=third / second**1.5,
            kurtosis=fourth / second**2 + 1e-9,  # two-valued returns sit on the limit, 1 + skew²
        ),
        spa_p_value=spa.spa_p_value(returns, tested, int(strategies.blocks[tested].max()), n_draws, run),
        overfitting=overfitting,
        n_splits=n_splits,
    )
