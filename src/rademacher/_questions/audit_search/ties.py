"""Which candidates could be the best: each against all the others, on the same units.

Only the test of the truly best one can wrongly exclude it, so each test may spend all of delta.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.learners import one_thread
from rademacher._engine import p_values
from rademacher._inference import resamples
from rademacher._inference.borderline import is_borderline, looks
from rademacher._inference.tally import Tallies, Tally
from rademacher._questions.audit_search.fit_noise import gap_variances
from rademacher._questions.leaderboard.best_set import PairedTests
from rademacher._questions.leaderboard.differences import differences, tiles

# Row i trains the model that predicts row j, and j the one that predicts i. What the pair adds to the score is
# thus counted twice, which doubles its variance in a way that no resample of the predictions can see.
PAIRS_COUNT_TWICE = 2.0


class Ties(NamedTuple):
    tied: NDArray[np.bool_]
    borderline: NDArray[np.bool_]  # those that other draws could move into or out of the tied
    n_draws: int


def depend_on_labels(
    values: FloatArray,
    fold_scores: FloatArray,
    delta: float,
    n_draws: int,
    run: _engine.Run,
    series: str,
    *,
    may_draw_more: bool = False,
) -> Ties:
    """`values` has one row a candidate, whose mean is its score."""
    from scipy.special import ndtri

    level = delta / max(len(values) - 1, 1)
    leads = _largest_leads(values, fold_scores, level)
    # The hurdle lies between that for one rival and Bonferroni's, so only the leads in between need draws.
    tied = leads <= -ndtri(delta)
    is_close = ~tied & (leads < -ndtri(level))
    borderline = np.zeros(len(values), np.bool_)
    if not is_close.any():
        return Ties(tied, borderline, n_draws)
    with one_thread():
        pairs = PairedTests.of(values - values.mean(axis=1, keepdims=True), leads * is_close)

    def batch(seed: int, start: int, stop: int, wanted: slice) -> Tally:
        n_reached = pairs.n_reached(resamples.normals(seed, start, stop, values.shape[1]), wanted)
        return Tally(np.empty((wanted.stop - wanted.start, 0)), n_reached[is_close])

    tallies, work = Tallies(series, batch, values.shape[1], run), sum(values.shape) * (len(values) + 100)
    for n_made in looks(n_draws, work) if may_draw_more else [n_draws]:
        n_reached = tallies.up_to(n_made).n_reached
        borderline[is_close] = is_borderline((n_reached + 1) / (n_made + 1), n_made, delta)
        if not borderline.any():
            break
    tied[is_close] = n_reached >= p_values.allowance(n_made, delta)
    return Ties(tied, borderline, n_made)


def are_tied_within_reach(
    values: FloatArray, fold_scores: FloatArray, delta: float, n_draws: int, reach: float
) -> Ties:
    """By Bonferroni's hurdle for all that a search could have tried. Draws know only those that it did."""
    from scipy.special import ndtri

    tied = _largest_leads(values, fold_scores, delta / max(len(values) - 1, 1)) <= -ndtri(delta / reach)
    return Ties(tied, np.zeros_like(tied), n_draws)


def leads_clearly(values: FloatArray, fold_scores: FloatArray, delta: float, reach: float) -> bool:
    """Whether the first candidate beats each other. The tests are two-sided, as the data chose it."""
    from scipy.special import ndtri

    with one_thread():
        leads = _leads(values, fold_scores, slice(0, 1), delta / 2)[0, 1:]
    return bool((leads < ndtri(delta / 2 / reach)).all())


def _largest_leads(values: FloatArray, fold_scores: FloatArray, level: float) -> FloatArray:
    with one_thread():
        return np.concatenate(
            [_leads(values, fold_scores, rows, level).max(axis=1) for rows in tiles(*values.shape)]
        )


def _leads(values: FloatArray, fold_scores: FloatArray, rows: slice, level: float) -> FloatArray:
    """Each rival's Σd/√Σd² against each of these, which cannot be large if few units differ or fits vary."""
    means, inverse_norms = values.mean(axis=1), differences(values, rows).inverse_norms * values.shape[1]
    from_rows = PAIRS_COUNT_TWICE / np.where(inverse_norms > 0, inverse_norms, np.inf) ** 2
    variances = from_rows + gap_variances(fold_scores, rows, from_rows, level)
    return np.asarray((means - means[rows, None]) / np.sqrt(np.where(inverse_norms > 0, variances, np.inf)))
