"""The gap between two models' scores: its limits, and the evidence that it is above zero.

It is a paired t-test with three guards for small samples. A variance that rests on a few large differences has
few degrees of freedom. A skewed one grows in the direction of the skew, as in Wilson's interval. And where it
is known how far one failure moves a score, those that the items can miss are allowed for: the rule of three.
"""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._questions.leaderboard.differences import differences
from rademacher._questions.leaderboard.scores import Scores

_ROUNDING = 1e-13
_SMALLEST_P = 1e-300


@dataclass(frozen=True, eq=False)
class Gaps:
    """Every array has one entry a pair, in the units of `Scores.levels`."""

    gap: FloatArray
    error: FloatArray  # its standard error
    slope: FloatArray  # of its variance against its size
    dof: FloatArray
    step: FloatArray
    reach: FloatArray

    def limits(self, level: float) -> tuple[FloatArray, FloatArray]:
        """Each is wrong with the chance `level`."""
        from scipy.special import stdtrit

        t = -stdtrit(self.dof, level)
        widths = []
        for slope in (-self.slope, self.slope):
            # The root of width² = t²·(error² + slope·width).
            shift = t * t * np.maximum(slope, 0) / 2
            widths.append(
                np.maximum(shift + np.hypot(shift, t * self.error) + self.step / 2, -np.log(level) * self.reach)
            )
        return self.gap - widths[0], self.gap + widths[1]

    def p_values(self, direction: int) -> FloatArray:
        """The level at which a limit reaches zero, for gaps that lie in this direction. The others get 1."""
        from scipy.special import stdtr

        gap = direction * self.gap
        is_ahead = gap > self.step / 2
        figures = gap, self.error, direction * self.slope, self.dof, self.step, self.reach
        gap, error, slope, dof, step, reach = (each[is_ahead] for each in figures)
        lead, found = gap - step / 2, np.ones(is_ahead.shape)
        with np.errstate(divide="ignore", over="ignore"):
            t = lead / np.hypot(error, np.sqrt(np.maximum(-slope, 0)) * np.sqrt(lead))
            found[is_ahead] = np.maximum(np.maximum(stdtr(dof, -t), np.exp(-gap / reach)), _SMALLEST_P)
        return found


def gaps_from(scores: Scores, rows: slice) -> Gaps:
    """Every model less each of these."""
    inverse_norms, skews, tails = differences(scores.sums, rows, scores.sizes)
    gap = scores.levels - scores.levels[rows, None]
    gap[np.abs(gap) <= _ROUNDING * np.minimum(np.abs(scores.levels), np.abs(scores.levels[rows, None]))] = 0
    step, reach = (np.maximum(each, each[rows, None]) for each in (scores.steps, scores.reaches))
    if scores.places is not None:
        # A missed row parts two rankings by about as much as the rows at hand do.
        apart = _norms(differences(scores.places, rows).inverse_norms)
        reach *= apart / scores.places.shape[1] ** 0.5
    return Gaps(gap, *_spread(scores, _norms(inverse_norms), skews, tails), step, reach)


def gaps_from_zero(scores: Scores) -> Gaps:
    """The scores themselves."""
    norms = np.sqrt(np.vecdot(scores.sums, scores.sums))
    shares = scores.sums / np.where(norms > 0, norms, 1)[:, None]
    squares = shares * shares
    spread = _spread(scores, norms, np.vecdot(squares, shares), np.vecdot(squares, squares))
    return Gaps(scores.levels, *spread, scores.steps, scores.reaches * (scores.places is None))


def _norms(inverse_norms: FloatArray) -> FloatArray:
    return 1 / np.where(inverse_norms > 0, inverse_norms, np.inf)


def _spread(
    scores: Scores, norms: FloatArray, skews: FloatArray, tails: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The standard error, the slope and the degrees of freedom."""
    error = norms / scores.n * (scores.worth / max(scores.worth - 1, 1)) ** 0.5
    most = max(scores.dof, 1)
    if scores.basis == "normal":
        return error, np.zeros(norms.shape), np.full(norms.shape, most)
    # Satterthwaite's, from how much the squared differences vary.
    dof = 2 / np.clip(tails - 1 / len(scores.sizes), 2 / most, 2)
    return error, np.clip(skews, -1, 1) * norms / scores.n, dof
