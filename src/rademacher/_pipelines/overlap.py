"""How far the targets of successive dates overlap, as 12-month returns do when they are taken every month."""

import math

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import first_rows
from rademacher._pipelines import panels
from rademacher._pipelines.autocorrelation import BEYOND_CHANCE
from rademacher._pipelines.rows import MOST_GUESSED_CLASSES, Rows

_LONGEST = 0.25  # of the dates
_HALF_AN_ECHO = -0.25


def overlapping_dates(rows: Rows) -> int:
    """The number of dates before a fold whose targets reach into it.

    A sum of h periods gains one and loses one at each date, so its changes have a correlation of −½ at lag h
    and none elsewhere. A level that merely persists has no such echo. Classes hide it, so their overlap is
    taken to last as long as their autocorrelation.
    """
    assert rows.dates is not None
    labels = rows.codes
    if (series := rows.series_of_rows) is None:
        table = panels.means_within(labels, rows.dates)[first_rows(rows.dates), None]
    else:
        table = panels.as_table(labels - panels.means_within(labels, series), rows.dates, series)
    most = int(_LONGEST * len(table))
    if most < 2 or (levels := _autocorrelations(table, most))[1] * math.sqrt(len(table)) < BEYOND_CHANCE:
        return 0
    if rows.n_classes <= MOST_GUESSED_CLASSES:
        # Taking out each series' mean lowers every correlation, so they go on falling below 0.
        return int(np.argmax(np.r_[(levels[:-1] <= 0) & (np.diff(levels) >= 0), True])) - 1
    echoes = _autocorrelations(np.diff(table, axis=0), most)[2:]
    return int(echoes.argmin()) + 1 if echoes.min() < _HALF_AN_ECHO else 0


def _autocorrelations(table: FloatArray, most: int) -> FloatArray:
    """At lags 0 to `most`, pooled over the columns, whose gaps are NaN."""

    def lagged_sums(values: FloatArray) -> FloatArray:
        spectrum = abs(np.fft.rfft(values, 2 * len(values), axis=0)) ** 2
        return np.fft.irfft(spectrum.sum(axis=1))[: most + 1]

    is_known = np.isfinite(table)
    centred = np.where(is_known, table - np.nansum(table) / max(is_known.sum(), 1), 0)
    covariances = lagged_sums(centred) / np.maximum(lagged_sums(is_known * 1.0), 1)
    return np.asarray(covariances / (covariances[0] or 1))
