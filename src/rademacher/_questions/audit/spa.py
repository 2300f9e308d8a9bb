"""Hansen's test for superior predictive ability."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._inference import resamples
from rademacher._inference.max_t import MaxT, Tally
from rademacher._questions.audit.returns import Returns, Tile

_NO_SPREAD = 1e-8


def spa_p_value(
    returns: Returns, tested: NDArray[np.bool_], block: int, n_draws: int, run: _engine.Run
) -> float:
    """The consistent p-value, from a stationary bootstrap that is studentised afresh in each resample."""
    parts = [_Part(tile, tested[tile.at], block) for tile in returns.tiles(tested)]
    n = returns.width
    ((draws,), _), *_ = MaxT([_Stationary(parts, n, block)], n, "spa", run).up_to(n_draws)
    return (int((draws >= max(part.t.max() for part in parts)).sum()) + 1) / (n_draws + 1)


class _Part:
    """A few strategies, with a column for each."""

    def __init__(self, tile: Tile, kept: NDArray[np.bool_], block: int) -> None:
        self._values, self._block = np.ascontiguousarray(tile.influence()[kept].T), block
        self._present = None if tile.present is None else tile.present[kept].T
        n_periods, sharpe = len(self._values), tile.mean[kept] / tile.deviation[kept]
        self._error = self._resampled(np.arange(n_periods)[None], np.ones((1, n_periods)))[1][0]
        self.t = sharpe / self._error
        # A strategy that is plainly bad keeps its own mean under the null, and so drops out of the running.
        self._null_mean = np.where(self.t < -np.sqrt(2 * np.log(np.log(tile.n[kept]))), sharpe, 0)

    def largest_t(self, rows: NDArray[np.intp], counts: FloatArray) -> FloatArray:
        means, errors = self._resampled(rows, counts)
        errors = np.where(errors > _NO_SPREAD * self._error, errors, self._error)
        return np.asarray(((means + self._null_mean) / errors).max(axis=1))

    def _resampled(self, rows: NDArray[np.intp], counts: FloatArray) -> tuple[FloatArray, FloatArray]:
        from rademacher._questions.audit.long_run_variance import means_and_errors

        present = None if self._present is None else self._present.astype(float, order="C")
        return means_and_errors(self._values, present, rows, counts, self._block)


@dataclass(frozen=True, eq=False)
class _Stationary:
    parts: list[_Part]
    n: int
    block: int

    def tally(self, batch: resamples.Batch) -> Tally:
        rows = resamples.stationary_rows(batch.seed, batch.start, batch.stop, self.n, self.block)
        counts = np.array([np.bincount(picks, minlength=self.n) for picks in rows], np.float64)
        return Tally(np.max([part.largest_t(rows, counts) for part in self.parts], axis=0)[None])
