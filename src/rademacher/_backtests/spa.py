"""Hansen's test for superior predictive ability."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._backtests.returns import Returns, Tile
from rademacher._bootstrap import resamples
from rademacher._bootstrap.tally import Tally, tally
from rademacher._core import FloatArray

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
