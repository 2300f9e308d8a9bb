"""Circular shifts of a panel whose series come and go.

One lag takes a row to a date that its series may lack. If each series went round within its own dates, the
series would fall out of step, and lose what they have in common. So the labels' normal scores are split into a
common factor, which every date has, and each series' own part. The factor goes round all the dates, and the own
part round its series' dates. The real labels are then dealt out in the order of the sums.

With no lag that gives the real labels, and on a full panel it gives a plain shift. Otherwise a label may pass
to another series, which can blur what sets the series apart. `within_series` does not, but then each series
keeps the factor's mean over its own dates. Each is too easy to beat in its own way, so a score must beat both.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes, first_rows
from rademacher._pipelines.panels import means_within
from rademacher.noise import Shift

_ROUNDS = 10  # of alternating least squares
_NEIGHBOURS = np.array([1, 2, 0, 2, 1]) / 6
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class UnevenShifts(Reordering):
    """All but `factor` and `places` are for the rows series after series, each from its oldest on."""

    name = Shift.name

    factor: FloatArray  # on each date
    places: Codes  # of each given row in that order
    dates: Codes
    series: Codes
    loadings: FloatArray
    own: FloatArray
    ranked: Codes  # the given rows, from the lowest label up
    keeps_series: bool = False

    @classmethod
    def of(cls, labels: Codes, dates: Codes, series: Codes) -> "UnevenShifts":
        from scipy.special import ndtri

        order = np.lexsort((dates, series))
        values, dates, series = labels[order].astype(np.float64), dates[order], series[order]
        # Equal labels, as of a class, are ranked by how far their series, date and neighbours lean that way.
        nearby = np.convolve(values, _NEIGHBOURS)[2:-2].astype(np.float64)
        ranked = np.lexsort((means_within(values, series) + means_within(values, dates) + nearby, values))
        scores = ndtri((np.argsort(ranked) + 0.5) / len(ranked))
        factor, loadings = _common_factor(scores, dates, series)
        own = scores - loadings * factor
        return cls(factor[first_rows(dates)], np.argsort(order), dates, series, loadings, own, order[ranked])

    def within_series(self) -> "UnevenShifts":
        by_series = np.argsort(self.series[self.places[self.ranked]], kind="stable")
        return replace(self, ranked=self.ranked[by_series], keeps_series=True)

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
        n_dates, counts = len(self.factor), np.bincount(self.series)
        lags = np.random.PCG64(seed).advance(start).random_raw(stop - start) % np.uint64(n_dates)
        later = (self.dates + lags.astype(np.intp)[:, None]) % n_dates
        first, last = (
            self.dates[rows[self.series]] for rows in (counts.cumsum() - counts, counts.cumsum() - 1)
        )
        cells = self.series * n_dates + self.dates
        # A gap in a series is filled from its next date. A group may have several rows on a date.
        donors = np.searchsorted(cells, self.series * n_dates + first + (later - first) % (last - first + 1))
        starts, stops = np.searchsorted(cells, cells), np.searchsorted(cells, cells, side="right")
        donors += (np.arange(n) - starts) % (stops - starts)[donors]
        sums = self.own[donors] + self.loadings * self.factor[later]
        if self.keeps_series:
            sums += self.series * (np.ptp(sums, axis=1, keepdims=True) + 1)
        orders = np.empty_like(later)
        np.put_along_axis(orders, np.argsort(sums, axis=1, kind="stable"), self.ranked[None], axis=1)
        return orders[:, self.places]

    def log_arrangements(self, codes: Codes) -> float:
        return math.log(len(self.factor))


def _common_factor(scores: FloatArray, dates: Codes, series: Codes) -> tuple[FloatArray, FloatArray]:
    """For each row, the f and b of scores ≈ a[series] + b[series] × f[date]."""
    levels, loadings, lengths = means_within(scores, series), np.ones(len(scores)), np.bincount(series)[series]
    for _ in range(_ROUNDS):
        factor = means_within(loadings * (scores - levels), dates) / (means_within(loadings**2, dates) + _TINY)
        swings = factor - means_within(factor, series)
        variances = means_within(swings**2, series) + _TINY
        slopes, weights = means_within(swings * scores, series) / variances, variances * lengths
        # A short series' slope is mostly chance, so each is shrunk to their mean, by empirical Bayes.
        errors = np.var(scores - means_within(scores, series) - slopes * swings) / weights
        mean = np.average(slopes, weights=weights)
        spread = max(np.average((slopes - mean) ** 2 - errors, weights=weights), _TINY)
        loadings = mean + (slopes - mean) * spread / (spread + errors)
        levels = means_within(scores - loadings * factor, series)
    return factor, loadings
