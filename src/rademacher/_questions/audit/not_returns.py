"""Columns that cannot lose, such as a leaderboard's scores or a volume, and so pass any test of a mean."""

from collections.abc import Iterator

import numpy as np

from rademacher._core import Note, doubt
from rademacher._questions.audit.returns import Returns

_LONGEST_RUN_BY_LUCK = 20  # gains with no loss. A fair strategy has that one time in a million


def notes(returns: Returns, *, are_coefficients: bool) -> Iterator[Note]:
    """A good signal's information coefficients may well all be positive."""
    is_odd = np.zeros(len(returns.names), np.bool_)
    for at in returns.own.spans():
        if (never_loses := returns.own.never_loses[at]).any():
            series = returns.own.series(at)
            n_gains = (series > 0).sum(axis=1)
            is_binary = (n_gains > 0) & (n_gains == (series == 1).sum(axis=1))
            is_long = (n_gains > _LONGEST_RUN_BY_LUCK) & (not are_coefficients)
            is_odd[at] = never_loses & (is_binary | is_long)
    if is_odd.any():
        subject, verb = returns.named(is_odd), "does" if is_odd.sum() == 1 else "do"
        yield doubt(
            "not_returns",
            f"No period of {subject} is a loss. Scores, counts and rates of interest beat zero with no skill. "
            "Leave out what is no strategy, and compare models' scores with leaderboard.",
            brief=f"{subject} {verb} not look like returns, as no period is a loss",
        )
