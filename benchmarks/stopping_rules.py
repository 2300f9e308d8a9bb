"""The errors, draws and power of the shuffle test's stopping rules at delta = 0.05, computed and not simulated.

The real score is normal with mean `shift`, and the noise standard normal.
"""

import numpy as np
from markdown_tables import heading, row
from scipy.stats import binom, norm

from rademacher._pipelines.stopping_rules import Betting, UntilClear

DELTA, DRAWS = 0.05, 999
SCORES = np.linspace(-6, 14, 1001)


def outcomes(rule, chances):
    """For each endless p-value: the chance of significance, the mean draws, and the chance of the cap."""
    going, chances = np.ones((len(chances), 1)), chances[:, None]
    significant, draws = np.zeros((2, len(chances)))
    for n_draws in range(1, DRAWS + 1):
        draws += (last := going.sum(axis=1))
        going = np.pad(going * (1 - chances), ((0, 0), (0, 1))) + np.pad(going * chances, ((0, 0), (1, 0)))
        counts = np.arange(going.shape[1])
        ends = rule.ends(counts, n_draws) | (n_draws == DRAWS and isinstance(rule, UntilClear))
        significant += going[:, ends & (counts < rule.allowance(n_draws))].sum(axis=1)
        going = (going * ~ends)[:, : counts[~ends].max(initial=0) + 1]
    return significant, draws, last


if __name__ == "__main__":
    default, chances = UntilClear(DELTA, DRAWS), norm.sf(SCORES)
    whole = binom.cdf(round(DELTA * (DRAWS + 1)) - 1, DRAWS, chances)
    rules = [outcomes(rule, chances)[:2] for rule in (default, Betting(DELTA, DRAWS))]
    heading("Signal", "Significant with 999 draws", "By default", "Mean draws", "`sequential`", "Mean draws")
    for shift in (0, 1, 1.5, 2, 2.5, 3, 4, 6):
        weights = norm.pdf(SCORES - shift) / norm.pdf(SCORES - shift).sum()
        cells = []
        for found, draws in rules:
            cells += f"{weights @ found:.1%}", f"{weights @ draws:.0f}"
        row(f"{shift:g}", f"{weights @ whole:.1%}", *cells)
    heading("p-value of endless draws", "Significant by default", "Reaches the cap")
    endless = np.array([0.01, 0.02, 0.03, 0.05, 0.075])
    for chance, found, _, at_cap in zip(endless, *outcomes(default, endless), strict=True):
        row(f"{chance:g}", f"{found:.1%}", f"{at_cap:.1%}")
