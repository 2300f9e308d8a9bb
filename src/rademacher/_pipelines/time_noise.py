"""Noise for dated rows, which may come in any order and may hold several series."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes, first_rows, is_constant_within
from rademacher._pipelines import autocorrelation
from rademacher._pipelines.rows import Rows
from rademacher.noise import Shift


def shifts(rows: Rows) -> Reordering:
    """Circular shifts of each series that the rows hold."""
    if rows.dates is None:
        return Shift()
    order = rows.time_order
    if rows.one_label_a_group:
        return _of_whole_groups(rows.units[order], order)
    if not is_constant_within(rows.dates, rows.units):
        each = _of_series(rows.units, rows.dates, order)
        if each.calendar.any() and autocorrelation.move_together(rows):
            return replace(each, calendar=np.zeros_like(order), n_lags=np.full(rows.n, each.length.max()))
        return each
    if is_balanced(rows.dates):
        series = np.empty(rows.n, np.intp)
        series[order] = np.arange(rows.n) % np.count_nonzero(rows.dates == 0)
        return _of_series(series, rows.dates, order)
    return _of_series(np.zeros(rows.n, np.intp), rows.dates, order)


def is_balanced(dates: Codes) -> bool:
    """With as many rows on every date, a row's place within its date is taken for its series."""
    return not np.ptp(np.bincount(dates))


@dataclass(frozen=True, eq=False)
class SeriesShifts(Reordering):
    """Series that share a lag keep whatever they have in common. A short one may go round more than once."""

    name = Shift.name

    donors: Codes  # rows, series after series, each from its oldest on
    start: Codes  # for each row: where its series starts among the donors,
    length: Codes  # how long it is,
    place: Codes  # the row's place in it,
    calendar: Codes  # which of a draw's lags it takes,
    n_lags: Codes  # and how many values that lag has

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
        width = int(self.calendar.max()) + 1
        raw = np.random.PCG64(seed).advance(start * width).random_raw((stop - start, width))
        lags = (raw[:, self.calendar] % self.n_lags.astype(np.uint64)).astype(np.intp)
        return self.donors[self.start + (self.place + lags) % self.length]

    def log_arrangements(self, codes: Codes) -> float:
        periods: dict[int, int] = {}
        for row in first_rows(self.start):
            series = codes[self.donors[self.start[row] :][: self.length[row]]]
            period = round(math.exp(Shift().log_arrangements(series)))
            period = math.lcm(period, periods.get(self.calendar[row], 1))
            periods[self.calendar[row]] = min(period, int(self.n_lags[row]))
        return math.fsum(map(math.log, periods.values()))


def _of_series(series: Codes, dates: Codes, order: Codes) -> SeriesShifts:
    """Those with the same dates share a lag."""
    donors, lengths = order[np.argsort(series[order], kind="stable")], np.bincount(series)
    starts = np.cumsum(lengths) - lengths
    seen: dict[bytes, int] = {}
    calendars = [seen.setdefault(own.tobytes(), len(seen)) for own in np.split(dates[donors], starts[1:])]
    places = np.argsort(donors) - starts[series]
    length = lengths[series]
    return SeriesShifts(donors, starts[series], length, places, np.array(calendars)[series], n_lags=length)


def _of_whole_groups(groups_in_order: Codes, order: Codes) -> SeriesShifts:
    """One series, of the groups by their first dates."""
    firsts = first_rows(groups_in_order)
    places, zeros = np.empty_like(order), np.zeros_like(order)
    places[order] = np.argsort(np.argsort(firsts))[groups_in_order]
    length = zeros + len(firsts)
    return SeriesShifts(order[np.sort(firsts)], zeros, length, places, zeros, n_lags=length)


class InTimeOrder(Reordering):
    """A noise that takes the rows' order for their order in time, on rows that came in another."""

    def __init__(self, noise: Reordering, order: Codes) -> None:
        self.name, self._noise, self._order = noise.name, noise, order

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
        in_time_order = self._noise.draw(seed, start, stop, n)
        return np.asarray(self._order[in_time_order][:, np.argsort(self._order)])

    def log_arrangements(self, codes: Codes) -> float:
        return self._noise.log_arrangements(codes[self._order])
