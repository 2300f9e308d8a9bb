"""Rows that are copies of one another, which must not be on both sides of a fold."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rademacher._core import Note, option, repeats
from rademacher._core.labels import Codes, first_rows, is_constant_within
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.rows import Rows

_FEWEST_DISTINCT = 20  # rows. Fewer are the levels of a feature, and too few to resample


def repeated(
    rows: Rows, consequence: str, *, within_groups: bool = False
) -> Iterator[tuple[Note, Codes | None]]:
    """If any rows repeat: the doubt, and a number for each set of them unless some have another label."""
    hashes = repeats.row_hashes(rows.X) + (rows.units if within_groups else 0)
    advice = f"{consequence}: give each row's subject in " + option("groups")
    advice += ". If they are chance, give " + option("independent", True)
    for note in repeats.repeated_rows_note(repeats.count_repeats(hashes), rows.n, advice):
        yield note, _sets(hashes, rows)


def _sets(hashes: Codes, rows: Rows) -> Codes | None:
    _, firsts, sets = np.unique(hashes, return_index=True, return_inverse=True)
    if len(firsts) == rows.n or not is_constant_within(rows.codes, sets):
        return None
    # By their first rows, since a hash changes from one process to the next.
    return np.unique(firsts[sets], return_inverse=True)[1]


def are_enough(sets: Codes) -> bool:
    return int(sets.max()) + 1 >= _FEWEST_DISTINCT


def found_in(rows: Rows) -> Codes | None:
    """The sets, unless chance could explain them. Then some other rows also match in half of their columns."""
    if (sets := _sets(repeats.row_hashes(rows.X), rows)) is None or not are_enough(sets):
        return None
    firsts = first_rows(sets)
    is_coarse = all(repeats.count_repeats(repeats.row_hashes(half)[firsts]) for half in _halves(rows.X))
    return None if is_coarse else sets


def _halves(X: Any) -> list[Any]:
    """None of a single column, or of texts or other objects."""
    if isinstance(X, list | tuple) and not isinstance(X[0], list | tuple | np.ndarray):
        return []
    table = X.tocsr() if hasattr(X, "tocsr") else np.asarray(X, object if isinstance(X, list | tuple) else None)
    return [table[:, ::2], table[:, 1::2]] if table.ndim > 1 and table.shape[1] > 1 else []


def kept_together(folds: list[Fold], copies: Codes) -> list[Fold]:
    """Each set goes where one of its rows went: in turn its first, its second and so on, to keep folds even."""
    sizes, order = np.bincount(copies), np.argsort(copies, kind="stable")
    leads = order[sizes.cumsum() - sizes + np.arange(len(sizes)) % sizes][copies]
    moved = [tuple(np.flatnonzero(np.isin(leads, side)) for side in fold) for fold in folds]
    return [(train, test) for train, test in moved if len(train) and len(test)]
