"""Which survivors have done worse of late than chance explains, and their scores since."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt
from rademacher._core.phrases import named
from rademacher._inference import newey_west
from rademacher._inference.studentised import normal_scores
from rademacher._questions.audit.own_returns import FEWEST_PERIODS
from rademacher._questions.audit.returns import Tile
from rademacher._questions.audit.significance import Significance
from rademacher._questions.audit.strategies import Strategies

_LEAST_RECENT = 0.1  # of a history


class Faded(NamedTuple):
    at: int  # its place among the strategies
    name: str
    score: float  # in its last `n` periods
    n: int


def faded(strategies: Strategies, found: Significance, year_power: float, delta: float) -> list[Faded]:
    """Strongest first. The chance that any steady survivor is among them is about `delta` at most."""
    returns, survives = strategies.returns, found.survives
    recent, n_recent = np.full(len(survives), np.nan), np.zeros(len(survives), np.intp)
    for tile in returns.tiles(survives):
        peaks, p_values = _peaks(tile, strategies)
        if (has_fallen := survives[tile.at] & (p_values <= delta / survives.sum())).any():
            series = returns.net(tile.at)
            series[np.arange(returns.width) <= peaks[:, None]] = np.nan
            since = returns.tile_of(tile.at, series)
            unit = np.where(since.deviation > 0, since.deviation, np.inf) if strategies.is_ratio else 1
            recent[tile.at], n_recent[tile.at] = np.where(has_fallen, since.mean / unit, np.nan), since.n
    recent *= returns.own_periods_per_year**year_power
    chosen = found.ranked[(recent < found.score)[found.ranked]]
    return [Faded(int(at), returns.names[at], float(recent[at]), int(n_recent[at])) for at in chosen]


def _peaks(tile: Tile, strategies: Strategies) -> tuple[NDArray[np.intp], FloatArray]:
    """The period at which each is furthest ahead of its own average, and the p-value of that lead.

    Its running total is a Brownian bridge if nothing changed, which passes x with chance exp(−2x²).
    """
    present = np.ones(tile.z.shape, np.bool_) if tile.present is None else tile.present
    n, blocks, terms = np.maximum(tile.n, 1)[:, None], strategies.blocks[tile.at], tile.influence()
    if strategies.is_ratio:  # so that trading smaller is not taken for fading
        squares = tile.z**2 - present * (n - 1) / n
        terms = terms - np.nan_to_num(strategies.summary.sharpe[tile.at, None]) / 2 * squares
    n_later = n - present.cumsum(axis=1)
    fewest = np.maximum(_LEAST_RECENT * n, FEWEST_PERIODS + len(strategies.returns.factor_names))
    leads = np.where(n_later >= fewest, terms.cumsum(axis=1), 0)
    peaks = leads.argmax(axis=1)[:, None]
    lead, n_after = (np.take_along_axis(each, peaks, axis=1) for each in (leads, n_later))
    sizes = np.where(n_later >= n_after, np.maximum(n - n_after, 1), -np.maximum(n_after, 1))
    # What is left about the two means, each of which is fitted to about half of the history.
    spread = newey_west.overlapping_squares(terms - present * lead / sizes, blocks)
    spread /= newey_west.share_left(n[:, 0] // 2, blocks, 0)
    t = 2 * lead[:, 0] / np.sqrt(np.where(spread > 0, spread, np.inf))
    return peaks[:, 0], np.exp(-(normal_scores(np.maximum(t, 0), strategies.dof[tile.at]) ** 2) / 2)


def notes(found: list[Faded]) -> Iterator[Note]:
    if found:
        first, names = found[0], named([one.name for one in found])
        since = f"{first.score:.3g} in its last {first.n:,} periods"
        yield doubt(
            "faded",
            f"The edge of {names} has fallen by more than chance explains: {first.name} scores {since}. A "
            "survivor had an edge over its whole history, and need not have one now.",
            f"{names} have faded" if len(found) > 1 else f"{names} has faded, to {since}",
        )
