"""When an audit has no verdict: its own data show that the p-values would be wrong."""

from collections.abc import Iterable
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Note, doubt, option
from rademacher._inference.studentised import normal_scores
from rademacher._questions.audit import capped, mismatches
from rademacher._questions.audit.diagnostics import MOST_MISSED_IF_GIVEN, standardised_average
from rademacher._questions.audit.returns import Returns
from rademacher._questions.audit.settings import Settings
from rademacher._questions.audit.significance import Significance
from rademacher._questions.audit.strategies import Strategies

_MOST_USUALLY_MISSED = 0.5  # of what the blocks show. Set by simulation: beyond it, false survivors pass delta


def for_inputs(returns: Returns, notes: Iterable[Note]) -> Note | None:
    """The one of these notes that leaves no return, or no alpha, to be trusted."""
    for note in notes:
        if note.code == "cash_flows_sign" or (note.code.endswith("_shifted") and _hedge_misses(returns, note)):
            return note
    return None


def _hedge_misses(returns: Returns, note: Note) -> bool:
    """What a beta misses of a factor's premium counts as alpha. A benchmark taken off whole has no beta."""
    if note.code == "factor_shifted":
        series = next(iter(returns.factors.values())).values
    elif returns.given.hedge:
        series = returns.market()
    else:
        return False
    return mismatches.is_shifted(series, standardised_average(returns))


def for_dependence(
    strategies: Strategies, found: Significance, settings: Settings
) -> tuple[Note | None, NDArray[np.bool_]]:
    """With the survivors that it is about: those that rest on dependence which the blocks miss.

    One that would pass Bonferroni's test, or its boundary at every look, with that variance added does not.
    """
    dependence, blocks, tested = strategies.summary.dependence, strategies.blocks, strategies.tested
    missed = dependence.missed(blocks)
    if settings.block_was_given:
        is_strained = dependence.beyond_chance().missed(blocks) > MOST_MISSED_IF_GIVEN
    else:  # it was added once. That is too little if most strategies drift for longer than the history shows
        is_strained = np.full(len(blocks), np.median(missed[tested]) > _MOST_USUALLY_MISSED)
    # A capped reading pays its price again too, or else the plain one is taken.
    t = strategies.t / strategies.likely_error.clip(1, capped.PRICE**0.5)
    z = normal_scores(t / np.sqrt(1 + missed), strategies.dof)
    needed = -NormalDist().inv_cdf(settings.delta / max(tested.sum(), settings.trials or 0))
    shaky = found.survives & is_strained & (z < (found.critical if settings.anytime else needed))
    if not shaky.any():
        return None, shaky
    return _too_short(
        strategies.returns.named(shaky), int(blocks[0]) if settings.block_was_given else None
    ), shaky


def _too_short(names: str, block: int | None) -> Note:
    if block is None:
        return doubt(
            "short_history",
            f"The mean of {names} wanders too slowly to be told from an edge. Give a longer history.",
            "serial dependence outlasts the blocks of most strategies",
        )
    brief = f"blocks of {block:,} miss serial dependence in {names}"
    return doubt(
        "short_block", f"P-values would be too small, as {brief}. Leave out " + option("block") + ".", brief
    )
