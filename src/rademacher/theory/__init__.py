"""Formulas on plain numbers, in the convention R = E sup (1/n) Σ σᵢ f(xᵢ)."""

from rademacher.theory._ceilings import massart, norm_ball, sauer
from rademacher.theory._certificates import clopper_pearson
from rademacher.theory._conversions import from_noise_accuracy, to_bartlett_mendelson
from rademacher.theory._sharpe import deflated_sharpe

__all__ = [
    "clopper_pearson",
    "deflated_sharpe",
    "from_noise_accuracy",
    "massart",
    "norm_ball",
    "sauer",
    "to_bartlett_mendelson",
]
