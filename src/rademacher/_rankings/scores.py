"""The table that `leaderboard` is given, summed over its independent units: items, or groups of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, calendar, option
from rademacher._core.arrays import fingerprint
from rademacher._core.labels import as_codes
from rademacher._core.phrases import counted, listed
from rademacher._core.types import Cells
from rademacher._rankings import outliers
from rademacher._rankings.stray_columns import stray_notes

FEWEST_UNITS = 5
FEW_UNITS = 30  # below this, the noise has signs for weights and the result says that it is rough
MOST_MODELS = 5_000  # every pair is compared on every draw


@dataclass(frozen=True, eq=False)
class Scores:
    names: list[str]
    levels: FloatArray  # each model's mean, less `origin` and over `scale`
    sums: FloatArray  # one row a model and one column a unit, less the model's mean, and over `scale`
    origin: float
    scale: float
    sizes: FloatArray  # of the units
    n: int
    is_binary: bool  # the table has two values, and `levels` are the rates of the higher
    is_nearly_constant: NDArray[
        np.bool_
    ]  # for each model: too few units differ from its usual score to resample
    lacks_interval: NDArray[np.bool_]  # the nearly constant models and those that may be like them
    input_hash: str
    notes: tuple[Note, ...]

    def in_units(self, levels: FloatArray) -> FloatArray:
        return self.origin + self.scale * levels

    @property
    def means(self) -> FloatArray:
        return self.in_units(self.levels)

    @property
    def is_zero_one(self) -> bool:
        """Only 0 and 1 declare a range. Any other two values may be just those that turned up."""
        return self.is_binary and (self.origin, self.scale) == (0, 1)

    @property
    def grouped(self) -> bool:
        return len(self.sizes) < self.n

    @property
    def effective_groups(self) -> float:
        """Kish's count: equal groups that would be worth as much."""
        return self.n**2 / float(self.sizes @ self.sizes)

    def named(self, chosen: NDArray[np.bool_]) -> str:
        return listed(self.names[at] for at in np.flatnonzero(chosen))


def checked_scores(scores: Any, groups: Any, not_na: Cells = ()) -> Scores:
    from rademacher._tables.frames import as_table

    if isinstance(groups, str):
        scores, groups = _without_column(scores, groups)
    table = as_table(scores, "scores", not_na, series=False)
    (n, n_models), names, labels = table.frame.shape, table.frame.columns.tolist(), table.labels
    if n < FEWEST_UNITS:
        raise InputError(
            f"scores has {counted(n, 'row')}. It needs a row per item, at least {FEWEST_UNITS}, and a "
            "column per model. Overall scores cannot show how noisy they are.",
            code="too_little_data",
        )
    if n_models > MOST_MODELS:
        raise InputError(
            f"scores has {n_models:,} columns, and at most {MOST_MODELS:,} models can be compared in pairs. "
            "If the columns are the items, transpose it.",
            code="too_large",
        )
    values = np.array(table.frame.to_numpy().T, np.float64, order="C")
    codes = np.arange(n) if groups is None else as_codes(_in_order_of(scores, labels, groups), "group", n)[0]
    sizes = np.bincount(codes)
    if len(sizes) < FEWEST_UNITS:
        raise InputError(
            f"There are {len(sizes)} groups, and it takes {FEWEST_UNITS} to see how groups vary.",
            code="too_little_data",
        )
    input_hash = fingerprint(repr(names).encode(errors="replace").decode(), values, codes.astype("<i8"))
    notes = (*table.notes, *stray_notes(values, names))
    origin, scale, is_binary = _units(values)
    values -= origin
    values /= scale  # so that no square overflows
    levels = values.mean(axis=1)
    is_nearly_constant, lacks_interval = (
        np.zeros((2, n_models), np.bool_) if is_binary else outliers.nearly_constant(values, codes)
    )
    values -= levels[:, None]
    if len(sizes) < n:
        values = np.add.reduceat(values[:, np.argsort(codes, kind="stable")], sizes.cumsum() - sizes, axis=1)
    return Scores(
        names=names,
        levels=levels,
        sums=values,
        origin=origin,
        scale=scale,
        sizes=sizes.astype(np.float64),
        n=n,
        is_binary=is_binary,
        is_nearly_constant=is_nearly_constant,
        lacks_interval=lacks_interval,
        input_hash=input_hash,
        notes=notes,
    )


def _units(values: FloatArray) -> tuple[float, float, bool]:
    """An origin and a scale, and whether they turn every score into 0 or 1."""
    low, high = float(values.min()), float(values.max())
    if low == high and low in (0, 1):
        return 0.0, 1.0, True
    if 0 < high - low < np.inf and ((values == low) | (values == high)).all():
        return low, high - low, True
    return 0.0, max(high, -low) or 1.0, False


def _without_column(scores: Any, name: str) -> tuple[Any, Any]:
    names = list(getattr(scores, "columns", ()))
    if name not in names:
        raise InputError(
            f"scores has no column {name!r}. For "
            + option("groups")
            + ", name a column or give one label an item.",
            code="bad_option",
        )
    return scores[[other for other in names if other != name]], np.asarray(scores[name])


def _in_order_of(scores: Any, labels: Any, groups: Any) -> Any:
    """A pandas series that labels the same items in another order goes by its labels."""
    index: Any = getattr(groups, "index", None)
    if not hasattr(index, "get_indexer"):
        return groups
    # The items' names may be in a column, and then the frame has an index besides.
    known: list[Any] = [
        each for each in (labels, getattr(scores, "index", None)) if hasattr(each, "get_indexer")
    ]
    if not known or any(index.equals(each) for each in known):
        return groups
    found = [_found(each, index) for each in known]
    for each, is_found in zip(known, found, strict=True):
        if index.is_unique and is_found.all():
            return groups.iloc[calendar.places(each, index, "groups")]
    if _is_default(index) or (labels is None and not found[0].any()):
        return groups  # one side has no labels to go by
    raise InputError(
        "The index of groups does not name each row of scores once. Give both the same index, or pass "
        "groups.to_numpy() to match them by position.",
        code="mismatch",
    )


def _found(wanted: Any, offered: Any) -> NDArray[np.bool_]:
    if wanted.nlevels != offered.nlevels:
        return np.zeros(len(wanted), np.bool_)
    return calendar.places(wanted, offered.unique(), "groups") >= 0


def _is_default(index: Any) -> bool:
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))
