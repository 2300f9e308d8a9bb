"""The table that `leaderboard` is given, summed over its independent units: items, or groups of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError
from rademacher._core.arrays import fingerprint
from rademacher._core.labels import as_codes
from rademacher._selection import dates, frames

FEWEST_UNITS = 5
_FEWEST_UNUSUAL = 10
MOST_MODELS = 5_000  # every pair is compared on every draw


@dataclass(frozen=True, eq=False)
class Items:
    names: list[str]
    means: FloatArray
    sums: FloatArray  # one row a model and one column a unit, less the model's mean, and over `scale`
    scale: float
    sizes: FloatArray  # of the units
    n: int
    is_binary: bool
    is_flat: NDArray[np.bool_]  # for each model: too few units differ from its usual score to resample
    input_hash: str

    @property
    def grouped(self) -> bool:
        return len(self.sizes) < self.n


def checked_items(scores: Any, groups: Any) -> Items:
    if isinstance(groups, str):
        scores, groups = _without_column(scores, groups)
    matrix, labels = frames.labelled(scores, "scores")
    (n, n_models), names = matrix.values.shape, matrix.names or []
    if n < FEWEST_UNITS:
        raise InputError(
            f"scores has {n} row{'s' * (n > 1)}. It needs a row per item, at least {FEWEST_UNITS}, and a "
            "column per model. Overall scores cannot show how noisy they are."
        )
    if n_models > MOST_MODELS:
        raise InputError(
            f"scores has {n_models:,} columns, and at most {MOST_MODELS:,} models can be compared in pairs. "
            "If the columns are the items, transpose it."
        )
    matrix.require_finite()
    values = np.array(matrix.values.T, np.float64, order="C")
    codes = np.arange(n) if groups is None else as_codes(_in_order_of(labels, groups), "group", n)[0]
    sizes = np.bincount(codes)
    if len(sizes) < FEWEST_UNITS:
        raise InputError(f"There are {len(sizes)} groups, and it takes {FEWEST_UNITS} to see how groups vary.")
    input_hash = fingerprint(repr(names).encode(errors="replace").decode(), values, codes.astype("<i8"))
    is_binary = bool(((values == 0) | (values == 1)).all())
    scale = float(max(values.max(), -values.min())) or 1.0
    values /= scale  # so that no square overflows
    means = values.mean(axis=1)
    is_flat = np.array([not is_binary and _is_flat(row, codes, len(sizes)) for row in values])
    values -= means[:, None]
    if len(sizes) < n:
        values = np.add.reduceat(values[:, np.argsort(codes, kind="stable")], sizes.cumsum() - sizes, axis=1)
    return Items(
        names, means * scale, values, scale, sizes.astype(np.float64), n, is_binary, is_flat, input_hash
    )


def _is_flat(scores: FloatArray, codes: NDArray[np.intp], n_units: int) -> bool:
    n_unusual = np.count_nonzero(np.bincount(codes[scores != np.median(scores)]))
    return bool(n_unusual < min(_FEWEST_UNUSUAL, n_units / 3))


def _without_column(scores: Any, name: str) -> tuple[Any, Any]:
    names = list(getattr(scores, "columns", ()))
    if name not in names:
        raise InputError(f"scores has no column {name!r}. For groups, name a column or give one label an item.")
    return scores[[other for other in names if other != name]], np.asarray(scores[name])


def _in_order_of(labels: Any, groups: Any) -> Any:
    """A pandas series that labels the same items in another order goes by its labels."""
    index = getattr(groups, "index", None)
    if labels is None or not hasattr(index, "get_indexer") or labels.equals(index):
        return groups
    if groups.index.is_unique and ((places := dates.places(labels, groups.index, "groups")) >= 0).all():
        return groups.iloc[places]
    return groups
