"""The strategies, ready to be resampled, and which of them cannot be tested."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, doubt, option
from rademacher._core.messages import Words, words_of
from rademacher._inference import newey_west
from rademacher._inference.designs.blocks import FEWEST_BLOCKS, checked_block
from rademacher._inference.studentised import normal_scores
from rademacher._questions.audit import erratic, faint_drift
from rademacher._questions.audit.block_sums import BlockSums, resampled_lengths, summed
from rademacher._questions.audit.capped import capped_t
from rademacher._questions.audit.returns import Returns
from rademacher._questions.audit.summary import Summary, summarised

_Mask = NDArray[np.bool_]
_NO_SPREAD = 1e-14
_VOLATILITY_MARGIN = 2  # a history understates how wrong a volatility can be. Set by simulation
_PERSISTENT = (
    "each period is so like the last that the history is worth only a few independent ones. If these are "
    "running totals or overlapping sums, pass each period's own return, or for running totals of profit give "
    + option("cumulative", True)
)


@dataclass(frozen=True, eq=False)
class Strategies:
    """The arrays have one entry a strategy."""

    returns: Returns
    summary: Summary
    is_ratio: bool
    blocks: NDArray[np.intp]
    sums: BlockSums
    variance: FloatArray  # of its Sharpe ratio a period if that were θ, as a polynomial, lowest power first
    likely_error: FloatArray  # its standard error with no margins and no cap, over the one used
    dof: FloatArray
    t: FloatArray  # NaN if it is not tested
    own_scale: FloatArray  # above 1 if it is erratic
    scale: FloatArray  # or if it resembles one that is. Its real and resampled z are divided by this
    z: FloatArray  # the evidence, so divided
    tested: _Mask
    set_aside: list[Note]  # why the others are not

    @classmethod
    def of(cls, returns: Returns, block: int | None, *, is_ratio: bool) -> "Strategies":
        """A `block` that is given is taken on trust."""
        summary, n_factors = summarised(returns), len(returns.factor_names)
        if block is None:
            blocks = summary.dependence.block_lengths(summary.n)
            resampled, missed = (
                resampled_lengths(blocks, summary.n, returns.width),
                summary.dependence.missed(blocks),
            )
        else:
            blocks = resampled = np.full(len(summary.n), checked_block(block, returns.width))
            missed = np.zeros(len(blocks))
        sums = summed(returns, summary, blocks, resampled, is_ratio=is_ratio, with_capped=block is None)
        tested, set_aside = _testable(returns, summary, sums)

        unbiasing = np.where(tested, 1 / newey_west.share_left(summary.n, blocks, n_factors), np.nan)
        squares = likely = sums.overlapping * unbiasing * (1 + missed)
        if block is None:
            unseen = faint_drift.allowance(sums, sums.overlapping * unbiasing, summary.n, tested)
            squares = _for_the_better_reading(summary, sums, unbiasing * (1 + np.maximum(missed, unseen)))
            squares += _VOLATILITY_MARGIN * sums.of_volatility
        dof = newey_west.degrees_of_freedom(summary.n, blocks, n_factors)
        growth = squares / np.where(tested, sums.spread[:, 0], np.nan)
        variance = sums.spread * growth[:, None] ** [1, 0.5, 0] / np.maximum(summary.n, 1)[:, None] ** 2
        t = summary.sharpe / np.sqrt(variance[:, 0])
        # A ruined strategy was one of the tries, so it stays among the noise, but it is evidence of nothing.
        z = normal_scores(np.where(returns.own.is_ruined, np.minimum(t, 0), t), dof)
        own_scale = erratic.own_scales(sums, tested & ~returns.own.is_ruined)
        scale = erratic.shared_scales(own_scale, summary, tested)
        evidence = variance, np.sqrt(likely / squares), dof, t, own_scale, scale, z / scale
        return cls(returns, summary, is_ratio, blocks, sums, *evidence, tested, set_aside)

    def relative_rates(self) -> FloatArray:
        """Each strategy's periods in one of the table's."""
        return self.returns.own_periods_per_year / (self.returns.periods_per_year or 1)


def _for_the_better_reading(summary: Summary, sums: BlockSums, inflation: FloatArray) -> FloatArray:
    """The variance of each total, or a smaller one that gives it the t of its capped record."""
    assert sums.capped is not None
    t = capped_t(sums.capped, inflation, summary.n)
    for_capped = (summary.n * summary.sharpe / np.where(t > 0, t, np.nan)) ** 2
    return np.asarray(np.fmin(sums.overlapping * inflation, for_capped))


def _testable(returns: Returns, summary: Summary, sums: BlockSums) -> tuple[_Mask, list[Note]]:
    persistent, constant = summary.persistent, (summary.deviation == 0) & (summary.n > 1)
    spaced = summary.spaced & ~constant
    if 2 * persistent.sum() > (n_judged := int((~constant & ~spaced & (summary.n >= FEWEST_BLOCKS)).sum())):
        raise InputError(
            f"The table cannot be tested. In {persistent.sum():,} of {n_judged:,} strategies "
            f"({returns.named(persistent)}) " + _PERSISTENT + ". If only those are at fault, leave them out.",
            code="unsupported",
        )
    is_overfitted = (summary.n < FEWEST_BLOCKS + len(returns.factors)) & bool(returns.factors)
    constant &= ~is_overfitted
    brief = ((sums.n_active < FEWEST_BLOCKS) | is_overfitted) & ~constant & ~persistent & ~spaced
    # A cycle that fits the block is constant too.
    constant |= ~brief & ~spaced & (np.minimum(sums.spread[:, 0], sums.overlapping) < _NO_SPREAD * summary.n)
    reasons: dict[str, tuple[_Mask, Words]] = {
        "constant": (constant, "the excess return is the same in every block"),
        "too_persistent": (persistent, _PERSISTENT),
        "longer_periods": (
            spaced,
            "most of the returns are more than a row apart, like monthly ones in a daily table. Audit longer "
            "periods in a table of their own. If a blank means out of the market, write 0",
        ),
        "too_few_blocks": (
            brief,
            f"fewer than {FEWEST_BLOCKS} blocks hold a return other than zero"
            + ", beside a period for each factor" * bool(returns.factors),
        ),
    }
    notes = [
        doubt(
            code,
            f"Set aside untested: {returns.named(which)}, as " + why + ".",
            f"{returns.named(which)} could not be tested",
        )
        for code, (which, why) in reasons.items()
        if which.any()
    ]
    tested = ~(constant | persistent | spaced | brief)
    if not tested.any():
        message: Words = "No strategy can be tested."
        for note in notes:
            message += " " + words_of(note)
        raise InputError(message, code="too_little_data")
    return tested, notes
