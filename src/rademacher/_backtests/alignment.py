"""Rows of a benchmark or a rate that fall between the strategies' periods, and so would be lost.

They are never compounded, since nothing says whether they are decimals, percent or logarithms.
"""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note

_OTHER_FREQUENCY = 1.5  # a seven-day week has 1.4 times the rows of a five-day one
_TOLERATED_SHARE = 0.02  # of the periods


def checked(values: FloatArray, matched: NDArray[np.intp], used: NDArray[np.intp], what: str) -> list[Note]:
    """`matched` has the places in `values` of all the table's rows, and `used` of those that hold a return."""
    if len(used) < 2:
        return []
    used = np.unique(used)
    is_lost = np.isfinite(values) & (values != 0)
    is_lost[: used[0]] = is_lost[used[-1] :] = is_lost[used] = False
    # One long pause is one gap, whereas every weekend or month is another.
    n_gaps = np.count_nonzero(np.diff(is_lost.cumsum()[used]))
    is_lost[matched] = False
    n_unmatched = int(is_lost.sum())
    if len(used) + n_unmatched > _OTHER_FREQUENCY * len(used):
        raise InputError(
            f"{what} has {len(used) + n_unmatched:,} rows over the span in which returns has {len(used):,}, so "
            "its periods are shorter. Compound it to the same periods first."
        )
    if n_gaps > max(1, _TOLERATED_SHARE * len(used)):
        raise InputError(
            f"Before {n_gaps:,} of the {len(used):,} periods, {what} has returns on rows where the strategies "
            "have none, such as weekends, and those would be lost. Compound it to the same periods first. If "
            "the strategies were out of the market then, give them 0 there, or leave those rows out of both."
        )
    message = f"{what} has {n_unmatched:,} rows between those of the returns, which were not used."
    return [Note("unmatched_dates", message)] if n_unmatched else []
