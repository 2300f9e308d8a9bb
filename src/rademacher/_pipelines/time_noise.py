"""Noise for dated rows, which may come in any order and may hold several series."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes, first_rows
from rademacher._pipelines import autocorrelation
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.uneven_shifts import UnevenShifts
from rademacher.noise import Shift

_FEWEST_SHARED_LAGS = 20  # that could show significance at the usual δ


def shifts(rows: Rows) -> Reordering:
    """Circular shifts of each series that the rows hold."""
    if rows.dates is None:
        return Shift()
    order = rows.time_order
    if rows.one_label_a_group:
        return _of_whole_groups(rows.units[order], order)
    if (series := rows.series_of_rows) is None:
        return _of_series(np.zeros(rows.n, np.intp), order, share_a_lag=True)
    lengths = np.bincount(series)
    if np.median(lengths) < _FEWEST_SHARED_LAGS and not autocorrelation.move_together(
        replace(rows, groups=series)
    ):
        return _of_series(series, order, share_a_lag=False)
    n_dates = int(rows.dates.max()) + 1
    in_cells = np.unique(series * n_dates + rows.dates, return_counts=True)[1]
    if len(in_cells) < len(lengths) * n_dates or np.ptp(in_cells):
        return UnevenShifts.of(rows.codes, rows.dates, series)
    return _of_series(series, order, share_a_lag=True)


@dataclass(frozen=True, eq=False)
class SeriesShifts(Reordering):
    """Series that share a lag keep whatever they have in common."""

    name = Shift.name

    donors: Codes  # rows, series after series, each from its oldest on
    start: Codes  # for each row: where its series starts among the donors,
    length: Codes  # how long it is, and
    place: Codes  # the row's place in it
    share_a_lag: bool

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
        firsts, series = np.unique(self.start, return_inverse=True)
        width = 1 if self.share_a_lag else len(firsts)
        raw = np.random.PCG64(seed).advance(start * width).random_raw((stop - start, width))
        if self.share_a_lag:
            lags = (raw % np.uint64(self.length.max())).astype(np.intp)
        else:
            lags = (raw[:, series] % self.length.astype(np.uint64)).astype(np.intp)
        return self.donors[self.start + (self.place + lags) % self.length]

    def log_arrangements(self, codes: Codes) -> float:
        each = [
            Shift().log_arrangements(codes[self.donors[self.start[row] :][: self.length[row]]])
            for row in first_rows(self.start)
        ]
        return max(each) if self.share_a_lag else math.fsum(each)


def _of_series(series: Codes, order: Codes, *, share_a_lag: bool) -> SeriesShifts:
    donors, lengths = order[np.argsort(series[order], kind="stable")], np.bincount(series)
    starts = (np.cumsum(lengths) - lengths)[series]
    return SeriesShifts(donors, starts, lengths[series], np.argsort(donors) - starts, share_a_lag)


def _of_whole_groups(groups_in_order: Codes, order: Codes) -> SeriesShifts:
    """One series, of the groups by their first dates."""
    firsts = first_rows(groups_in_order)
    places, zeros = np.empty_like(order), np.zeros_like(order)
    places[order] = np.argsort(np.argsort(firsts))[groups_in_order]
    return SeriesShifts(order[np.sort(firsts)], zeros, zeros + len(firsts), places, share_a_lag=True)


class InTimeOrder(Reordering):
    """A noise that takes the rows' order for their order in time, on rows that came in another."""

    def __init__(self, noise: Reordering, order: Codes) -> None:
        self.name, self._noise, self._order = noise.name, noise, order

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
        in_time_order = self._noise.draw(seed, start, stop, n)
        return np.asarray(self._order[in_time_order][:, np.argsort(self._order)])

    def log_arrangements(self, codes: Codes) -> float:
        return self._noise.log_arrangements(codes[self._order])
