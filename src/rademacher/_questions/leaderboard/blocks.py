"""Rows in order of time, put in blocks that are long enough to be nearly independent."""

from dataclasses import replace

import numpy as np

from rademacher._core import FloatArray, doubt
from rademacher._inference import autocorrelation
from rademacher._inference.block_length import block_length, block_starts, checked_block
from rademacher._questions.leaderboard.units import Units, summed_by

_MOST_CORRELATION = 0.75  # of neighbouring half-blocks, at which an interval is twice as wide
_PERSISTENT = doubt(
    "too_persistent",
    "Each period's scores are so like the last that the table is worth only a few independent periods. If "
    "these are running totals, give each period's own score.",
    "the scores drift too slowly to be judged",
)


def in_blocks(units: Units, values: FloatArray, block: int | None) -> Units:
    """`values` has one row a model. A `block` that is given is taken on trust."""
    if units.times is None:
        return units
    n_periods = int(units.times.max()) + 1
    if block is None:
        ranked = values[np.argsort(values.mean(axis=1), kind="stable")]
        ranked -= ranked.mean(axis=1, keepdims=True)
        units, block = _measured(units, summed_by(units.times, ranked))
    elif block != 1:
        block = checked_block(block, n_periods)
    assert units.times is not None
    codes = np.searchsorted(block_starts(n_periods, block), units.times, side="right") - 1
    return replace(units, codes=codes, block=block)


def _measured(units: Units, series: FloatArray) -> tuple[Units, int]:
    """What the models share can hide the dependence in their gaps, so those between neighbours count too."""
    n_periods = series.shape[1]
    own, gaps = (_standardised(each) for each in (series, np.diff(series, axis=0)))
    length = max(map(_correlation_length, (own, gaps)))
    # Even with no dependence to be seen, short blocks cost little and absorb what is too weak to detect.
    block = int(block_length(length, n_periods, shortest=np.cbrt(n_periods) / 2))
    persistence = autocorrelation.persistence(gaps, np.full(len(gaps), n_periods))
    is_persistent = 2 * autocorrelation.too_persistent(persistence).sum() > len(gaps)
    inflation = _across_edges(gaps, block)
    measured = replace(units, inflation=inflation, own_inflation=_across_edges(own, block) / inflation)
    return replace(measured, doubt=_PERSISTENT) if is_persistent else measured, block


def _across_edges(z: FloatArray, block: int) -> float:
    """A mean's true variance over what blocks show, if half-blocks follow an autoregression.

    A short table cannot have blocks as long as its dependence calls for, and this makes up for it.
    """
    halves = np.add.reduceat(z, block_starts(z.shape[1], max(block // 2, 1)), axis=1)
    if not (squares := np.vecdot(halves, halves).sum()):
        return 1.0
    measured = float(np.vecdot(halves[:, 1:], halves[:, :-1]).sum() / squares)
    correlation = float(autocorrelation.without_bias(measured, halves.shape[1]))
    correlation = min(max(correlation, 0), _MOST_CORRELATION)
    return float((1 + correlation * (block == 1)) / (1 - correlation))  # a lone period shows none of it


def _standardised(series: FloatArray) -> FloatArray:
    varied = series[np.ptp(series, axis=1) > 0]
    varied /= np.abs(varied).max(axis=1, keepdims=True)  # so that no square overflows
    return np.asarray(varied / varied.std(axis=1, keepdims=True))


def _correlation_length(z: FloatArray) -> float:
    """One block serves all, so it suits the typical series, and any whose dependence is beyond doubt."""
    if not len(z):
        return 0.0
    correlations = autocorrelation.Correlations()
    correlations.add(z, np.full(len(z), z.shape[1]), np.ones(len(z), np.bool_))
    dependence = correlations.dependence()
    likely, sure = map(autocorrelation.correlation_length, (dependence.likely, dependence.sure))
    return float(max(np.median(likely), sure.max()))
