"""Hansen's test for superior predictive ability, and the probability of backtest overfitting."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._backtests.returns import Returns, Tile
from rademacher._bootstrap import resamples
from rademacher._bootstrap.tally import Tally, tally
from rademacher._core import FloatArray

_MOST_SLICES = 16
_TILE_CELLS = 1 << 16
_NO_SPREAD = 1e-8


def spa_p_value(
    returns: Returns, tested: NDArray[np.bool_], block: int, n_draws: int, run: _engine.Run
) -> float:
    """The consistent p-value, from a stationary bootstrap that is studentised afresh in each resample."""
    as_observed = np.arange(returns.n)[None]
    error, sharpe, n = (np.ones(len(tested)) for _ in range(3))
    for tile in returns.tiles(tested):
        kept = tested[tile.at]
        at = tile.at.start + np.flatnonzero(kept)
        error[at] = _resampled(tile, kept, as_observed, block)[1][0]
        sharpe[at], n[at] = tile.mean[kept] / tile.deviation[kept], tile.n[kept]
    t = sharpe / error
    # A strategy that is plainly bad keeps its own mean under the null, and so drops out of the running.
    null_mean = np.where(t < -np.sqrt(2 * np.log(np.log(np.maximum(n, 3)))), sharpe, 0)
    draws = tally("spa", _Spa(returns, tested, block, null_mean, error).batch, returns.n, n_draws, run).figures
    return (int((draws[:, 0] >= t[tested].max()).sum()) + 1) / (n_draws + 1)


@dataclass(frozen=True, eq=False)
class _Spa:
    returns: Returns
    tested: NDArray[np.bool_]
    block: int
    null_mean: FloatArray
    error: FloatArray

    def batch(self, seed: int, start: int, stop: int, wanted: slice) -> Tally:
        rows = resamples.stationary_rows(seed, start, stop, self.returns.n, self.block)[wanted]
        largest = np.full(len(rows), -np.inf)
        for tile in self.returns.tiles(self.tested):
            kept = self.tested[tile.at]
            means, errors = _resampled(tile, kept, rows, self.block)
            observed = self.error[tile.at][kept]
            errors = np.where(errors > _NO_SPREAD * observed, errors, observed)
            largest = np.maximum(largest, ((means + self.null_mean[tile.at][kept]) / errors).max(axis=1))
        return Tally(largest[:, None], np.zeros(1, np.int64))


def _resampled(
    tile: Tile, kept: NDArray[np.bool_], rows: NDArray[np.intp], block: int
) -> tuple[FloatArray, FloatArray]:
    from rademacher._backtests.long_run_variance import means_and_errors

    values = np.ascontiguousarray((tile.z if tile.leverage is None else tile.z * tile.leverage)[kept].T)
    present = np.ones_like(values) if tile.present is None else tile.present[kept].T.astype(float, order="C")
    means, errors = means_and_errors(values, present, rows, block)
    return means, errors


def overfitting(returns: Returns, tested: NDArray[np.bool_]) -> tuple[float, int]:
    """Bailey, Borwein, López de Prado and Zhu's probability, and the number of splits it is counted over.

    The history is cut into slices. For each way to take half of them, the best Sharpe ratio on that half is
    ranked on the other. A winner at the median counts as half overfitted.
    """
    n_slices = min(_MOST_SLICES, returns.n // 4 * 2)
    starts = np.arange(n_slices) * returns.n // n_slices
    moments = np.concatenate([_slice_moments(tile, tested[tile.at], starts) for tile in returns.tiles()], 2)
    # Each split that holds slice 0 is paired with its mirror image.
    splits = [(0, *others) for others in combinations(range(1, n_slices), n_slices // 2 - 1)]
    halves = np.zeros((len(splits), n_slices))
    np.put_along_axis(halves, np.array(splits), 1, axis=1)
    step, below, n_splits = max(1, _TILE_CELLS // moments.shape[2]), 0.0, 0
    whole = moments.sum(axis=1, keepdims=True)
    for top in range(0, len(halves), step):
        part = halves[top : top + step] @ moments
        one, other = _sharpe(part), _sharpe(whole - part)
        absent = np.isnan(one + other)
        ranked = (~absent).sum(axis=1) > 1
        one[absent] = other[absent] = np.nan
        for chosen_on, judged_on in ((one[ranked], other[ranked]), (other[ranked], one[ranked])):
            winner = np.take_along_axis(judged_on, np.nanargmax(chosen_on, axis=1)[:, None], axis=1)
            lead = (judged_on < winner).sum(axis=1) - (judged_on > winner).sum(axis=1)
            below += float(((1 - np.sign(lead)) / 2).sum())
            n_splits += len(lead)
    return (below / n_splits if n_splits else math.nan), n_splits


def _slice_moments(tile: Tile, kept: NDArray[np.bool_], starts: NDArray[np.intp]) -> FloatArray:
    present = np.ones_like(tile.z[kept]) if tile.present is None else tile.present[kept].astype(float)
    values = tile.z[kept] + (tile.mean[kept] / tile.deviation[kept])[:, None] * present
    return np.stack([np.add.reduceat(each, starts, axis=1).T for each in (present, values, values**2)])


def _sharpe(moments: FloatArray) -> FloatArray:
    """NaN where a strategy has too few periods in the half, and 0 where it stood still."""
    n, total, squares = moments
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = total / n
        variance = (squares - mean * total) / (n - 1)
        return np.where(n < 2, np.nan, np.where(variance > _NO_SPREAD, mean / np.sqrt(variance), 0))
