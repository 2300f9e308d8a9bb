"""The labels that a user slices a table by: its own columns, or arrays that come beside it."""

from collections.abc import Hashable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import fault, option
from rademacher._core.labels import composed
from rademacher._core.phrases import quoted
from rademacher._core.row_layout import Slices
from rademacher._core.table import Table

_BLANK = "(blank)"


def by_title(given: Any) -> dict[str, Any]:
    """For each, the name of a column or one label a row."""
    found = _by_title(given)
    for title, labels in found.items():
        if isinstance(labels, list | tuple) or getattr(labels, "dtype", None) == np.dtype(object):
            _require_single(title, labels)
    return found


def _require_single(title: str, labels: Any) -> None:
    if not all(issubclass(kind, Hashable) for kind in set(map(type, labels))):
        problem = f"needs one label for each row, and {quoted(title)} holds lists or the like"
        raise fault(option("slices"), f"{problem}. Give each tag a column of True and False", "bad_value")


def _by_title(given: Any) -> dict[str, Any]:
    """In a list, names never repeat and labels do."""
    if given is None or isinstance(given, str):
        return {} if given is None else {given: given}
    if isinstance(given, Mapping):
        return {str(title): labels for title, labels in given.items()}
    if hasattr(given, "columns"):
        return {str(title): given[title] for title in given.columns}
    given = sorted(given, key=str) if isinstance(given, Set) else given
    if isinstance(given, list | tuple):
        if all(isinstance(one, str) for one in given) and len(set(given)) == len(given):
            return {name: name for name in given}
        if any(getattr(one, "shape", ()) for one in given):
            titles = [one if isinstance(one, str) else str(getattr(one, "name", None) or "") for one in given]
            return {
                title if title and titles.count(title) == 1 else f"slices {at}": one
                for at, (title, one) in enumerate(zip(titles, given, strict=True), 1)
            }
    return {str(getattr(given, "name", None) or "slice"): given}


def coded(table: Table, title: str, labels: Any) -> Slices:
    """Rows with no label are a slice of their own."""
    values, n = np.asarray(labels, object), len(table.frame)
    if values.shape != (n,):
        problem = f"must name columns, or hold one label for each of the {n:,} rows"
        raise fault(option("slices"), problem, "mismatch")
    _require_single(title, values)
    codes, found = pd.factorize(pd.Series(labels if isinstance(labels, np.ndarray) else values), sort=True)
    spelt = np.array([*map(_spelt, found), _BLANK], object)[codes]
    order = np.where(codes < 0, len(found), codes).argsort(kind="stable")
    names = pd.Index(pd.unique(spelt[order]))  # 1 and "1" are one slice
    return Slices(title, names.get_indexer(pd.Index(spelt)), tuple(names))


def _spelt(label: Any) -> str:
    if isinstance(label, float) and label.is_integer():
        return str(int(label))
    return str(composed(label)).removesuffix(" 00:00:00") if str(label).strip() else _BLANK
