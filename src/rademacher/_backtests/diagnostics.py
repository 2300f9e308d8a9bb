"""Which strategies cannot be tested, and what a reader should know about those that were."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher._backtests import block_length
from rademacher._backtests.block_sums import Blocks, Survey
from rademacher._backtests.returns import Returns
from rademacher._backtests.romano_wolf import Outcome
from rademacher._core import FloatArray, InputError, Note
from rademacher._tables import frames

_Mask = NDArray[np.bool_]
_WORRYING_SHARE = 0.1  # of a mean's variance, lost across the edges of blocks
_NO_SPREAD = 1e-14
_FEW_PERIODS = 100
_PERSISTENT = (
    "each period is so like the last that the history is worth only a few independent ones. If these are "
    "running totals or overlapping sums, pass each period's own return"
)


def _named(returns: Returns, which: _Mask) -> str:
    return frames.some(returns.names[at] for at in np.flatnonzero(which))


def testable(returns: Returns, found: Survey, blocks: Blocks, block: int) -> tuple[_Mask, list[Note]]:
    few = block_length.FEWEST_BLOCKS
    persistent, constant = found.persistent, (found.deviation == 0) & (found.n > 1)
    spaced = found.spaced & ~constant
    if 2 * persistent.sum() > (n_judged := int((~constant & ~spaced & (found.n >= few)).sum())):
        raise InputError(
            f"The table cannot be tested. In {persistent.sum():,} of {n_judged:,} strategies "
            f"({_named(returns, persistent)}) {_PERSISTENT}. If only those are at fault, leave them out."
        )
    brief = (blocks.n_active < few) & ~constant & ~persistent & ~spaced
    # A cycle that fits the block is constant too.
    constant |= ~brief & ~spaced & (blocks.variance[:, 0] * found.n < _NO_SPREAD)
    reasons = {
        "constant": (constant, "the excess return is the same in every block"),
        "too_persistent": (persistent, _PERSISTENT),
        "longer_periods": (
            spaced,
            "most of the returns are more than a row apart, like monthly ones in a daily table. Audit longer "
            "periods in a table of their own. If a blank means out of the market, write 0",
        ),
        "too_few_blocks": (
            brief,
            f"fewer than {few} blocks of {block:,} period{'s' * (block > 1)} hold a return other than zero",
        ),
    }
    notes = [
        Note(code, f"Set aside untested: {_named(returns, which)}, as {why}.")
        for code, (which, why) in reasons.items()
        if which.any()
    ]
    tested = ~(constant | persistent | spaced | brief)
    if not tested.any():
        raise InputError(f"No strategy can be tested. {' '.join(map(str, notes))}")
    return tested, notes


def about_history(
    returns: Returns, found: Survey, tested: _Mask, block: int, *, chosen: bool
) -> Iterator[Note]:
    """Each of these means that false discoveries may be more likely than stated."""
    if (strained := tested & (found.memory > _WORRYING_SHARE * block)).any():
        subject = f"{_named(returns, strained)}: blocks of {block:,} miss some of the serial dependence"
        if chosen:
            yield Note(
                "short_history", f"The history is too short for {subject}, so p-values may be too small."
            )
        else:
            yield Note(
                "short_block", f"For {subject}, so p-values may be too small. Leave out block (--block)."
            )
    elif found.shared_memory > _WORRYING_SHARE * block:
        longer = min(found.shared_memory / _WORRYING_SHARE, returns.n / block_length.FEWEST_BLOCKS)
        advice = f" See what survives with a block (--block) of {int(longer):,} or more." * (
            longer >= block + 1
        )
        yield Note(
            "shared_dependence",
            f"Taken together, the strategies show signs of a slow serial dependence that blocks of {block:,} "
            f"miss, so p-values may be too small.{advice}",
        )
    elif (longest := int(found.n[tested].max())) < _FEW_PERIODS:
        message = (
            f"{longest} periods are too few to reveal serial dependence or a rare loss that has yet to come."
        )
        yield Note("few_periods", message)


def about_limits(returns: Returns, found: Survey, blocks: Blocks, positive: _Mask) -> Iterator[Note]:
    if (exposed := positive & (blocks.variance[:, 2] * found.sharpe**2 > blocks.variance[:, 0])).any():
        yield Note(
            "uncertain_volatility",
            f"The lower limits of {_named(returns, exposed)} rest mostly on how well volatility is known. If "
            "it drifts slowly they may be too high. The p-values are not affected.",
        )


def about_hurdle(returns: Returns, outcome: Outcome, critical: float, delta: float) -> Iterator[Note]:
    far_too_high = 2 * -NormalDist().inv_cdf(min(delta / len(outcome.p_adjusted), 0.05))
    if critical > far_too_high and len(sources := outcome.source[outcome.largest_t >= critical]):
        share = np.bincount(sources, minlength=len(returns.names)) / len(sources)
        worst = frames.some(returns.names[at] for at in np.argsort(-share)[: min(3, np.count_nonzero(share))])
        yield Note(
            "high_hurdle",
            "The hurdle is unusually high for every strategy, because some have few blocks or rest on a few "
            f"extreme periods. Those that raise it most: {worst}.",
        )


def about_benchmark(returns: Returns, *, hedge: bool) -> Iterator[Note]:
    if returns.benchmark is not None and returns.risk_free is not None and not hedge:
        message = (
            "The risk-free rate cancels between a strategy and its benchmark, so it matters only with hedge."
        )
        yield Note("risk_free_unused", message)


def about_exposure(returns: Returns, survivors: _Mask, *, hedge: bool) -> Iterator[Note]:
    """Without a benchmark, the market is taken to be what all the strategies have in common."""
    if hedge or not survivors.any() or (returns.benchmark is None and survivors.sum() < 3):
        return
    market = _average(returns) if returns.benchmark is None else returns.market()
    n_exposed = 0
    for tile in returns.tiles(survivors):
        present = np.ones(tile.z.shape) if tile.present is None else tile.present
        n = np.maximum(tile.n, 1)
        premium, together = present @ market / n, tile.z @ market / n
        variance = present @ market**2 / n - premium**2
        if returns.benchmark is None:
            exposed = together**2 > variance / 2
        else:
            exposed = (tile.deviation * together * premium > tile.mean * variance / 2) & (market.std() > 0)
        n_exposed += int((exposed & survivors[tile.at]).sum())
    if 2 * n_exposed > survivors.sum():
        share = f"{n_exposed:,} of {survivors.sum():,} survivors"
        yield Note(
            "market_exposure",
            f"For {share}, one common factor explains over half of the variance. If it is the market, they may "
            "show only that it rose. Give it as benchmark (--benchmark) to test for more."
            if returns.benchmark is None
            else f"For {share}, extra exposure to the benchmark explains over half of the lead. Give hedge "
            "(--hedge) to test what is left.",
        )


def _average(returns: Returns) -> FloatArray:
    total, count = np.zeros(returns.n), np.zeros(returns.n)
    for tile in returns.tiles():
        total += tile.z.sum(axis=0)
        count += len(tile.z) if tile.present is None else tile.present.sum(axis=0)
    return total / count
