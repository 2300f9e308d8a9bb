"""Were the held-out rows really held out? Independent rows may coincide, but only as often as chance allows."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher import theory
from rademacher._core import Note, doubt, option, repeats
from rademacher._pipelines.rows import Rows
from rademacher.theory._certificates import clopper_pearson_lower

_BEYOND_CHANCE = 1e-4
_STANDARD_ERRORS = 4.0
_NEARLY_ALL = 0.9


def copied_rows(test: Rows, train: Rows, *, called: str, keyword: str, independent: bool) -> Note | None:
    """Why the other rows, given as `keyword`, can certify nothing, if that is so.

    Rows that were declared `independent` are believed, unless they coincide more often than such rows can.
    """
    hashes, is_measured = _pooled(train.X, test.X)
    seen, fresh = hashes[: train.n], hashes[train.n :]
    # A new row matches an old one about as often as an old one has a twin (Good and Turing).
    twins = train.n - int((np.unique(seen, return_counts=True)[1] == 1).sum())
    by_chance = theory.clopper_pearson(twins, train.n, delta=_BEYOND_CHANCE)
    overlap, copies = int(np.isin(fresh, seen).sum()), repeats.count_repeats(fresh)
    shared = len(np.intersect1d(seen, fresh))
    if (
        clopper_pearson_lower(overlap, test.n, _BEYOND_CHANCE) > by_chance
        or (shared > 2 and _pairs_straddle(hashes, train.n))
        or (is_measured and not independent and shared > max(2, test.n / 100))
    ):
        return doubt(
            "test_overlap",
            f"No certificate: {overlap:,} of {test.n:,} {called} rows are copies of training rows, which is "
            "more than chance explains. Give rows that the model has never seen, by group if rows repeat.",
            f"{called} rows are copies of training rows",
        )
    if test.groups is None and clopper_pearson_lower(copies, test.n, _BEYOND_CHANCE) > by_chance * max(
        1, test.n / train.n
    ):
        return doubt(
            "test_overlap",
            f"No certificate: {copies:,} of {test.n:,} {called} rows repeat another, which is more than chance "
            "explains. Give their " + option("groups") + " too, in " + option(keyword) + ".",
            f"{called} rows repeat one another",
        )
    return None


def _pairs_straddle(hashes: NDArray[np.int64], n_train: int) -> bool:
    """Whether equal rows fall on opposite sides more often than if each row chose its side at random."""
    _, cells, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    in_train, share = np.bincount(cells[:n_train], minlength=len(sizes)), n_train / len(hashes)
    spread, others = share * (1 - share), sizes - 1.0
    # Each cell's squared distance from its expected split, scaled. The linear part cancels that of the skew.
    gap = in_train - share * sizes
    underdispersion = (spread * sizes - gap**2 + (1 - 2 * share) * gap) / sizes
    return bool(underdispersion.sum() > _STANDARD_ERRORS * spread * math.sqrt(2 * (others / sizes).sum()))


def _pooled(train: Any, test: Any) -> tuple[NDArray[np.int64], bool]:
    """Hashes of both tables' rows, whatever their types and column order, and whether rows are measurements.

    They are if one of several columns holds fractions that tell nearly all the different rows apart.
    """
    import pandas as pd
    from scipy import sparse

    if sparse.issparse(train) or sparse.issparse(test):
        rows = sparse.vstack([sparse.csr_array(X, dtype=np.float32) for X in (train, test)], format="csr")
        rows.eliminate_zeros()
        return repeats.row_hashes(rows), False
    if isinstance(train, list | tuple) and not isinstance(train[0], list | tuple | np.ndarray):
        return repeats.row_hashes([*train, *test]), False
    first, second = _columns(train), _columns(test)
    names = list(second) if set(first) != set(second) else list(first)
    hashes, most_fractions = np.zeros(len(train) + len(test), np.uint64), 0
    for mine, name in zip(first.values(), names, strict=False):
        column = _comparable(pd.concat([pd.Series(mine), pd.Series(second[name])]))
        hashes = hashes * np.uint64(1_000_003) + pd.util.hash_array(column)
        if column.dtype.kind == "f":
            most_fractions = max(most_fractions, len(np.unique(column[np.floor(column) < column])))
    return hashes.view(np.int64), len(first) > 1 and most_fractions > _NEARLY_ALL * len(np.unique(hashes))


def _columns(X: Any) -> dict[Any, NDArray[Any]]:
    if hasattr(X, "columns") and len(set(X.columns)) == len(X.columns):
        return {name: np.asarray(X[name]) for name in X.columns}
    table = np.asarray(X, object if isinstance(X, list | tuple) else None)
    return dict(enumerate(table.reshape(len(table), -1).T))


def _comparable(column: Any) -> NDArray[Any]:
    """Single precision, which a copy that was once stored so still matches."""
    import pandas as pd

    try:
        numbers = pd.to_numeric(column).to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError):
        return np.asarray(column.map(str), object)
    with np.errstate(over="ignore"):
        return np.asarray(numbers.astype(np.float32) + np.float32(0))  # −0 becomes 0
