"""The checks on an audit's evidence: whether it stands, and what a reader should know of it."""

from typing import NamedTuple

import numpy as np

from rademacher._core import Note
from rademacher._questions.audit import diagnostics, fading, mismatches, not_returns, withholding
from rademacher._questions.audit.settings import Settings
from rademacher._questions.audit.significance import Significance
from rademacher._questions.audit.strategies import Strategies


class Reviewed(NamedTuple):
    found: Significance  # what stands of it
    withheld: Note | None  # why there is no verdict
    faded: list[fading.Faded]
    notes: tuple[Note, ...]


def review(strategies: Strategies, found: Significance, settings: Settings) -> Reviewed:
    returns, survives, are_coefficients = strategies.returns, found.survives, settings.metric == "ic"
    block_was_given = settings.block_was_given
    notes = [
        *returns.notes,
        *strategies.set_aside,
        *mismatches.notes(returns, survives),
        *diagnostics.about_inputs(returns, any_survive=bool(survives.any())),
        *(() if are_coefficients else diagnostics.about_frequency(returns, strategies.tested)),
    ]
    if not block_was_given:
        notes += diagnostics.about_shared_dependence(strategies)
    withheld, shaky = withholding.for_inputs(returns, notes), np.zeros_like(survives)
    if not withheld:
        withheld, shaky = withholding.for_dependence(strategies, found, settings)
    faded = [] if withheld else fading.faded(strategies, found, settings.year_power, settings.delta)
    if withheld:  # which turns on the seed only if all the survivors that it is about do
        found = found.withdrawn(shaky & found.is_borderline[shaky].all())
        notes += [withheld] * (withheld not in notes)
    else:
        notes += fading.notes(faded)
        notes += diagnostics.about_history(strategies, survives, faded, block_was_given=block_was_given)
        notes += diagnostics.about_findings(strategies, found, settings)
        if settings.metric == "sharpe":
            notes += diagnostics.about_lower_risk(returns, strategies.tested & ~survives)
    notes += not_returns.notes(returns, are_coefficients=are_coefficients)
    notes += diagnostics.about_seed(returns, found)
    return Reviewed(found, withheld, faded, tuple(notes))
