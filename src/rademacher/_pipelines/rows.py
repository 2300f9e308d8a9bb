"""A pipeline's data: checked, but handed on in the form it came in."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, option
from rademacher._core.arrays import as_matrix, count_rows
from rademacher._core.labels import Codes, as_codes, is_constant_within, one_spelling
from rademacher._pipelines import panels

MOST_GUESSED_CLASSES = 20
_MOST_FOLLOWED = 10  # features


@dataclass(frozen=True, eq=False)
class Rows:
    X: Any
    y: Any
    values: NDArray[Any]  # of y: flat, unless it has several columns
    codes: Codes  # equal where the labels are
    classify: bool
    groups: Codes | None
    weights: FloatArray | None
    dates: Codes | None = None  # each row's place among the distinct dates, if the rows are a time series
    dated_by: str = ""  # the name of the column or index that holds them
    series: Codes | None = None  # each row's shop, asset or the like, named once a date or else once a group

    @property
    def n(self) -> int:
        return len(self.codes)

    @property
    def n_classes(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def labels(self) -> list[Any]:
        """The classes, by their codes. Numbers and targets of several columns have none."""
        return as_codes(self.y, "label")[1] if self.classify and self.values.ndim == 1 else []

    @property
    def units(self) -> Codes:
        """What is taken to be independent: each group, or else each row."""
        return np.arange(self.n) if self.groups is None else self.groups

    @property
    def n_units(self) -> int:
        return int(self.units.max()) + 1

    @property
    def group_shares(self) -> FloatArray:
        """Each row's share of its group: the weights under which each group counts once."""
        return np.asarray(1 / np.bincount(self.units)[self.units])

    @property
    def one_label_a_group(self) -> bool:
        return self.groups is not None and is_constant_within(self.codes, self.groups)

    @property
    def is_sorted_by_class(self) -> bool:
        """That is a usual order of a file, and no sign of time."""
        return self.classify and int(np.count_nonzero(np.diff(self.codes))) < self.n_classes

    @property
    def time_order(self) -> Codes:
        """The rows from the oldest on."""
        return np.arange(self.n) if self.dates is None else np.argsort(self.dates, kind="stable")

    @property
    def series_of_rows(self) -> Codes | None:
        """Each dated row's series, or None if the rows do not show it."""
        assert self.dates is not None
        if not is_constant_within(self.dates, self.units):
            return self.units
        if self.dates.max() + 1 == self.n:
            return np.zeros(self.n, np.intp)
        return panels.series_by_order(self.dates) if self.series is None else self.series

    def reordered(self, order: Codes) -> Any:
        """The labels of these rows. A pandas index stays put, or aligning on it would undo the shuffle."""
        return self.y.iloc[order].set_axis(self.y.index) if hasattr(self.y, "iloc") else self.y[order]

    def like_y(self, numbers: FloatArray) -> Any:
        """Other numbers in the labels' own container."""
        if isinstance(self.y, np.ndarray):
            return numbers.reshape(self.y.shape)
        if hasattr(self.y, "iloc"):
            names = {"columns": self.y.columns} if self.y.ndim == 2 else {"name": self.y.name}
            return type(self.y)(numbers, index=self.y.index, **names)
        return numbers

    def subset(self, rows: Codes) -> "Rows":
        groups = None if self.groups is None else self.groups[rows]
        X, y = take(self.X, rows), take(self.y, rows)
        found = checked_rows(X, y, groups=groups, classify=self.classify, independent=True)
        if self.dates is None:
            return found
        series = None if self.series is None else _renumbered(self.series[rows])
        return replace(found, dates=_renumbered(self.dates[rows]), dated_by=self.dated_by, series=series)


def _renumbered(codes: NDArray[Any]) -> Codes:
    return np.unique(codes, return_inverse=True)[1]


def checked_rows(
    X: Any, y: Any, *, classify: bool | None, groups: Any = None, weights: Any = None, independent: bool = False
) -> Rows:
    """`classify` is None where only the labels can tell. The dates of `independent` rows play no part."""
    n = count_rows(X, "X")
    if y is None:
        raise InputError("y is None. Give one label or target value for each row.", code="bad_option")
    y, groups = one_spelling(y, "label"), None if groups is None else one_spelling(groups, "group")
    values = np.asarray(y)
    if values.ndim == 2 and values.shape[1] > 1:
        columns = [as_codes(column, "label", n)[0] for column in values.T]
        codes = np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()
    else:
        codes, values = as_codes(y, "label", n)[0], values.ravel()
    classify = looks_like_classes(values, codes) if classify is None else classify
    if not classify:
        numbers = as_matrix(y, "The target of a regression")
        numbers.require_finite()
        values = numbers.values.astype(np.float64).reshape(values.shape)
    rows = Rows(
        X,
        y if hasattr(y, "to_numpy") else np.asarray(y),
        values,
        codes,
        classify,
        None if groups is None else as_codes(groups, "group", n)[0],
        None if weights is None else _checked_weights(weights, n),
    )
    return rows if independent else with_dates(rows, groups)


def with_dates(rows: Rows, groups: Any) -> Rows:
    """Any that the rows have. Groups or whole numbers are dates if the data run on from one to the next."""
    X, y = rows.X, rows.y
    if groups is None and not any(hasattr(data, "to_numpy") for data in (X, y)):
        return rows  # without the wait for the reader's imports
    from rademacher._tables.roles import features

    if found := features.row_dates(X, y, groups):
        return replace(rows, dates=found.places, dated_by=found.name, series=found.series)
    for found in features.possible_dates(X, y, groups):
        dated = replace(rows, dates=found.places, dated_by=found.name, series=found.series)
        series = dated.series_of_rows
        if series is not None and panels.follow_in_time(_some_numbers(rows), found.places, series):
            return dated
    return rows if rows.groups is None else replace(rows, series=features.panel_series(X, y, rows.groups))


def _some_numbers(rows: Rows) -> list[Codes]:
    """The ranks of the labels, and of the first few features that are numbers."""
    X, columns = rows.X, []
    if isinstance(X, np.ndarray) and X.dtype.kind in "biuf":
        columns = list(X.reshape(len(X), -1).T[:_MOST_FOLLOWED])
    elif hasattr(X, "select_dtypes"):
        columns = list(X.select_dtypes("number").iloc[:, :_MOST_FOLLOWED].to_numpy(float, na_value=np.nan).T)
    return [_renumbered(column) for column in (rows.codes, *columns)]


def refuse_target_as_groups(y: Any, groups: Any) -> None:
    if groups is not None and np.ravel(groups).tolist() == np.ravel(y).tolist():
        raise InputError(
            option("groups") + " is the target itself. Give each row's subject or site, or leave it out.",
            code="conflicting_options",
        )


def looks_like_classes(values: NDArray[Any], codes: Codes) -> bool:
    n_distinct = int(codes.max()) + 1
    if values.dtype.kind not in "iuf" or n_distinct <= 2:
        return True
    return n_distinct <= min(MOST_GUESSED_CLASSES, len(codes) / 2) and bool((values == np.rint(values)).all())


def _checked_weights(weights: Any, n: int) -> FloatArray:
    matrix = as_matrix(weights, "sample_weight")
    matrix.require_finite()
    if matrix.values.shape != (n, 1):
        raise InputError(
            f"There are {matrix.values.size:,} weights for {n:,} rows. Give one for each row.", code="mismatch"
        )
    values = matrix.values[:, 0].astype(np.float64)
    if values.min() < 0 or values.max() == 0:
        raise InputError(
            f"Weights must be 0 or more, and not all 0. Row {values.argmin()} (counting from 0) has "
            f"{values.min():g}.",
            code="bad_value",
        )
    return values


def take(data: Any, rows: Codes) -> Any:
    """A copy of some rows, of the same type."""
    if isinstance(data, np.ndarray):
        return data[rows]
    if hasattr(data, "tocsr"):
        return data.tocsr()[rows].asformat(data.format)
    if hasattr(data, "iloc"):
        return data.take(rows)
    return [data[row] for row in rows] if isinstance(data, list | tuple) else data[rows]
