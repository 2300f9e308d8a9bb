"""What four published methods make of the same returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine, theory
from rademacher._backtests import spa
from rademacher._backtests.block_sums import Survey
from rademacher._backtests.returns import Returns
from rademacher.theory._sharpe import anti_serum_terms


@dataclass(frozen=True, kw_only=True)
class AntiSerum:
    """`lower` is `sharpe` less the three terms. All five are in the audit's display units."""

    sharpe: float
    search: float
    estimation: float
    union: float
    lower: float


@dataclass(frozen=True, kw_only=True)
class OtherMethods:
    """`strategy` has the highest Sharpe ratio. The Anti-Serum and the deflated Sharpe ratio are about it."""

    strategy: str
    anti_serum: AntiSerum
    deflated_sharpe: float
    spa_p_value: float
    overfitting: float
    n_splits: int


def other_methods(
    returns: Returns,
    found: Survey,
    tested: NDArray[np.bool_],
    *,
    complexity: float,
    to_display: float,
    block: int,
    delta: float,
    n_draws: int,
    run: _engine.Run,
) -> OtherMethods:
    top, n_trials = int(np.where(tested, found.sharpe, -np.inf).argmax()), int(tested.sum())
    sharpe, n = float(found.sharpe[top]), int(found.n[top])
    search, estimation, union = (term * to_display for term in anti_serum_terms(complexity, n, n_trials, delta))
    z = returns.tile(slice(top, top + 1)).z[0]
    second, third, fourth = (float((z**power).sum()) / n for power in (2, 3, 4))
    overfitting, n_splits = spa.overfitting(returns, tested)
    return OtherMethods(
        strategy=returns.names[top],
        anti_serum=AntiSerum(
            sharpe=sharpe * to_display,
            search=search,
            estimation=estimation,
            union=union,
            lower=sharpe * to_display - search - estimation - union,
        ),
        deflated_sharpe=theory.deflated_sharpe(
            sharpe,
            n=n,
            n_trials=n_trials,
            variance=float(found.sharpe[tested].var(ddof=1)) if n_trials > 1 else 0.0,
            skew=third / second**1.5,
            kurtosis=fourth / second**2 + 1e-9,  # two-valued returns sit on the limit, 1 + skew²
        ),
        spa_p_value=spa.spa_p_value(returns, tested, block, n_draws, run),
        overfitting=overfitting,
        n_splits=n_splits,
    )
