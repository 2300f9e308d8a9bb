"""Cross-validation folds that keep a p-value valid."""

from collections.abc import Iterable
from copy import deepcopy
from numbers import Integral
from typing import Any

import numpy as np

from rademacher._core import InputError, learners, options
from rademacher._core.labels import Codes, is_constant_within
from rademacher._pipelines.forward_folds import ByDate, ByDateAndGroup, OldestFirst, Purged
from rademacher._pipelines.rows import Rows

Fold = tuple[Codes, Codes]
_USUAL_FOLDS = 5
_FEWEST_DATES = 20  # of the usual group, for it to be a series that can be cut in time
_IGNORE_LABELS = (
    "GroupKFold GroupShuffleSplit KFold LeaveOneGroupOut LeaveOneOut LeavePGroupsOut LeavePOut PredefinedSplit "
    "RepeatedKFold ShuffleSplit TimeSeriesSplit"
)


class Folds:
    """A splitter that may look at the labels splits anew on each draw, as it did on the real ones.

    Folds made from the real labels and then kept would suit those labels better than any draw.
    """

    def __init__(self, cv: Any, rows: Rows, *, in_time_order: bool = False) -> None:
        from sklearn import model_selection

        self._X, self._groups = rows.X, rows.groups
        if cv is None or isinstance(cv, Integral):
            cv = _usual_splitter(cv, rows, in_time_order)
        elif type(cv) is model_selection.TimeSeriesSplit and (np.diff(rows.time_order) < 0).any():
            cv = OldestFirst(cv, rows.time_order)
        self.listed = isinstance(cv, str) or not hasattr(cv, "split")
        self.splitter: Any = _checked_list(cv, rows.n) if self.listed else cv
        self.given = self.listed or isinstance(cv, model_selection.PredefinedSplit)
        ignore_labels = [getattr(model_selection, name) for name in _IGNORE_LABELS.split()]
        cv = cv.by_date if isinstance(cv, ByDateAndGroup) else cv
        self.by_date = isinstance(cv, ByDate)
        self.fixed = (
            self.listed or type(cv) in (*ignore_labels, OldestFirst) or (self.by_date and not cv.classify)
        )

    @property
    def description(self) -> str:
        if self.listed:
            return f"{len(self.splitter):,} given folds"
        return _described(self.splitter)

    def split(self, y: Any, seed: int) -> Iterable[Fold]:
        splitter = self.splitter
        if self.listed:
            return list(splitter)
        if learners.is_unseeded_splitter(splitter):
            splitter = learners.seeded_splitter(splitter, seed)
        elif isinstance(getattr(splitter, "random_state", None), np.random.RandomState):
            splitter = deepcopy(splitter)
        folds: Iterable[Fold] = splitter.split(self._X, y, self._groups)
        return folds


def _described(splitter: Any) -> str:
    count = getattr(splitter, "n_splits", None)
    if isinstance(splitter, ByDateAndGroup):
        return f"{_described(splitter.by_date)} within GroupKFold({splitter.parts.max() + 1})"
    if isinstance(splitter, Purged):
        return f"TimeSeriesSplit({count}, gap={splitter.gap}) by date"
    if isinstance(splitter, ByDate | OldestFirst):
        return f"TimeSeriesSplit({count}) by date"
    return type(splitter).__name__ + (f"({count})" if count else "")


def _usual_splitter(cv: Any, rows: Rows, in_time_order: bool) -> Any:
    from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

    count = min(_USUAL_FOLDS, rows.n_units) if cv is None else options.whole_number("cv", cv, 2)
    if rows.n_units < max(count, 2):
        unit = "rows" if rows.groups is None else "groups"
        raise InputError(
            f"{max(count, 2)} folds need as many {unit}, and there are {rows.n_units}.", code="too_little_data"
        )
    if rows.dates is not None and is_constant_within(rows.dates, rows.units):
        return ByDate.checked(rows, count, count_is_given=cv is not None)
    if in_time_order and _groups_are_series(rows):
        parts = np.empty(rows.n, np.intp)
        for part, (_, test) in enumerate(GroupKFold(count).split(parts, groups=rows.groups)):
            parts[test] = part
        return ByDateAndGroup(ByDate.checked(rows, count, count_is_given=cv is not None), parts)
    stratify = rows.classify and rows.values.ndim == 1 and not in_time_order
    if rows.groups is None:
        return StratifiedKFold(count) if stratify else KFold(count)
    return StratifiedGroupKFold(count) if stratify and rows.one_label_a_group else GroupKFold(count)


def _groups_are_series(rows: Rows) -> bool:
    """As a panel's assets are. A patient's few visits would leave too little in each fold."""
    if rows.dates is None or rows.one_label_a_group:
        return False
    n_dates = np.bincount(np.unique(rows.units * rows.n + rows.dates) // rows.n)
    return bool(np.median(n_dates) >= _FEWEST_DATES)


def _checked_list(cv: Any, n: int) -> list[Fold]:
    try:
        folds = [(np.arange(n)[np.asarray(train)], np.arange(n)[np.asarray(test)]) for train, test in cv]
    except (TypeError, ValueError, IndexError):
        folds = []
    if not folds:
        options.refuse(
            "cv",
            f"a number of folds, a splitter, or (train, test) pairs of row numbers below {n:,}, not "
            f"{cv!r:.60}.",
        )
    return folds
