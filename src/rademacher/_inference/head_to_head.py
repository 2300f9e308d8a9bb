"""Gaps in mean rank, which count only if the two candidates' own scores bear them out.

Third candidates can part the mean ranks of two that beat each other equally often (Benavoli, Corani and
Mangili, 2016), and so can the data sets that one of them lacks. So a lead must also pass a sign test.
"""

from dataclasses import dataclass, replace

import numpy as np

from rademacher._core import FloatArray
from rademacher._inference.gaps import Gaps


@dataclass(frozen=True, eq=False, kw_only=True)
class HeadToHeadGaps(Gaps):
    wins: FloatArray  # the data sets on which the gap is above zero,
    losses: FloatArray  # and below
    n_shared: FloatArray  # with those on which the two tie

    def reversed(self) -> Gaps:
        return replace(super().reversed(), wins=self.losses, losses=self.wins)  # type: ignore[call-arg]

    def limits(self, level: FloatArray | float) -> tuple[FloatArray, FloatArray]:
        lower, upper = super().limits(level)
        return (
            np.where(_sign_test(self.wins, self.losses) <= level, lower, np.minimum(lower, 0)),
            np.where(_sign_test(self.losses, self.wins) <= level, upper, np.maximum(upper, 0)),
        )

    def p_values(self) -> FloatArray:
        return np.maximum(super().p_values(), _sign_test(self.wins, self.losses))

    def detectable(self, level: FloatArray | float, power: float = 0.8) -> FloatArray:
        """The larger of the gaps that the two tests need. A true gap is taken to turn losses into wins."""
        from scipy.special import bdtrik, betaincinv, stdtrit

        size = np.hypot(self.gap, self.error * np.sqrt((self.n_shared - 1).clip(0))).clip(1)
        # Two of k equal candidates differ in rank by a size² of k(k + 1)/6, and to win always is a gap of k/2.
        of_all_wins = (np.sqrt(1 + 24 * size**2) - 1) / 4
        in_errors = self.error * (stdtrit(self.dof, power) - stdtrit(self.dof, level))
        fewest = np.ceil(-np.log2(level))  # data sets with no tie, even if all are won
        n = np.maximum(self.wins + self.losses, fewest)
        most_losses = np.floor(bdtrik(level, n, 0.5))
        win_rate = betaincinv(n - most_losses, most_losses + 1, power)
        by_signs = (2 * win_rate - 1) * (n / self.n_shared.clip(1)) ** 0.5
        found = np.maximum(size * in_errors / np.hypot(in_errors, size), of_all_wins * by_signs)
        return np.where(self.n_shared >= fewest, np.minimum(found, self.largest), np.inf)


def head_to_head(gaps: Gaps, by_data_set: FloatArray, rows: slice) -> HeadToHeadGaps:
    """A data set that either lacks is neither a win nor a loss."""
    wins, losses, ties = (
        np.array([compare(by_data_set, own).sum(axis=1) for own in by_data_set[rows]], np.float64)
        for compare in (np.greater, np.less, np.equal)
    )
    figures = vars(replace(gaps, largest=max(len(by_data_set) - 1, 1)))
    return HeadToHeadGaps(**figures, wins=wins, losses=losses, n_shared=wins + losses + ties)


def _sign_test(wins: FloatArray, losses: FloatArray) -> FloatArray:
    """The chance of so many wins or more, if wins and losses were equally likely."""
    from scipy.special import betainc

    return np.where(wins > 0, betainc(np.maximum(wins, 1), losses + 1, 0.5), 1)
