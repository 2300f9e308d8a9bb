"""Periods in order of time, in blocks that are long enough to be nearly independent."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, option, options
from rademacher._inference import dependence
from rademacher._inference.designs.clusters import Design, like
from rademacher._inference.differences import neighbours_gaps

FEWEST_BLOCKS = 10
_UNMEASURED_CORRELATION = 0.5  # of a panel's neighbouring dates, where they are too few to show it


@dataclass(frozen=True, eq=False, kw_only=True)
class Blocks(Design):
    length: int  # in periods
    missed: float = 0.0  # the variance that lies across the blocks' edges, as a share of what they show
    is_too_persistent: bool = False  # the history is worth too few independent periods for any block

    @property
    def inflation(self) -> float:
        return 1 + self.missed

    @property
    def is_independent(self) -> bool:
        return self.length == 1


def blocks_of(periods: Design, length: int, missed: float = 0.0, *, is_too_persistent: bool = False) -> Blocks:
    """The units of `periods` are in order of time."""
    starts = block_starts(len(periods.sizes), length)
    units = np.searchsorted(starts, periods.units, side="right") - 1
    return like(Blocks, periods, units=units, length=length, missed=missed, is_too_persistent=is_too_persistent)


def blocks_for(periods: Design, series: FloatArray, dates_a_period: float = 1, shortest: int = 1) -> Blocks:
    """Blocks that suit each of these series, which have one column a row of the table."""
    z = dependence.standardised(periods.sums(series - series.mean(axis=1, keepdims=True)))
    n = np.full(len(z), z.shape[1])
    found = dependence.measure(z)
    length = max(int(found.block_lengths(z.shape[1], dates_a_period).item()), shortest)
    n_persistent = dependence.too_persistent(dependence.persistence(z, n)).sum()
    return blocks_of(
        periods, length, found.missed(length).item(), is_too_persistent=bool(2 * n_persistent > len(z))
    )


def blocks_for_gaps(
    periods: Design, series: FloatArray, dates_a_period: float = 1, shortest: int = 1
) -> Blocks:
    """What the series share cancels in their gaps, and has no say in these blocks."""
    gaps = [each for *_, each in neighbours_gaps(series)]
    if len(series) > 2:  # less noise hides one series' drift from the mean of the rest than from a neighbour
        gaps += list(series - (series / len(series)).sum(axis=0))
    return blocks_for(periods, np.array(gaps) if gaps else series, dates_a_period, shortest)


def blocks_for_panel(periods: Design, series: FloatArray) -> tuple[Blocks, Blocks]:
    """For the gaps and for the series, on dates that groups share.

    A panel is often too short to show its dependence. So its blocks leave about 0.4·n^(2/3) degrees of freedom
    at most, as Lazarus, Lewis, Stock and Watson (2018) advise.
    """
    n = len(periods.sizes)
    length = max(n // (max(int(0.4 * n ** (2 / 3)), 2) + 1), 1)
    if n >= dependence.FEWEST_SUMS:
        return blocks_for_gaps(periods, series, shortest=length), blocks_for(periods, series, shortest=length)
    assumed = np.full((1, 1), _UNMEASURED_CORRELATION)
    blocks = blocks_of(periods, length, dependence.Dependence(assumed, assumed).missed(length).item())
    return blocks, blocks


def block_starts(n: int, length: int) -> NDArray[np.intp]:
    """Spare periods are spread over the blocks, so every one is used."""
    count = n // length
    return np.arange(count) * n // count


def checked_block(given: object, n: int) -> int:
    block = options.whole_number("block", given, 1)
    if block > (longest := n // FEWEST_BLOCKS):
        raise InputError(
            f"Blocks of {block:,} leave too few in {n:,} periods. Give a "
            + option("block")
            + f" of at most {longest:,}, or none.",
            code="too_little_data",
        )
    return block
