"""A search's data, checked."""

from typing import Any

from rademacher._core import InputError
from rademacher._pipelines import estimators
from rademacher._pipelines.rows import Rows, checked_rows, refuse_target_as_groups
from rademacher._questions.audit_search.search import Search


def search_rows(search: Search, X: Any, y: Any, groups: Any, weights: Any, *, independent: bool) -> Rows:
    classify = estimators.all_classify(search.estimators)
    rows = checked_rows(X, y, classify=classify, groups=groups, weights=weights, independent=independent)
    refuse_target_as_groups(y, groups)
    if classify and rows.values.dtype.kind == "f" and (rows.values != rows.values.round()).any():
        raise InputError(
            "The candidates are classifiers, and the target has fractions. Use regressors, or give classes.",
            code="bad_value",
        )
    _require_one_order({"X": X, "y": y, "groups": groups, "sample_weight": weights})
    return rows


def _require_one_order(given: dict[str, Any]) -> None:
    """Rows are paired by position. An index of 0, 1, 2, … beside other labels may only have been reset."""
    indexes = [(name, thing.index) for name, thing in given.items() if hasattr(thing, "iloc")]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if index.equals(first):
            continue
        is_reset = any(list(one) == list(range(len(one))) for one in (first, index))
        if not is_reset or set(first) == set(index):
            at = next(at for at, (one, other) in enumerate(zip(first, index, strict=True)) if one != other)
            raise InputError(
                f"The indexes of {first_name} and {name} disagree: row {at:,} (counting from 0) is "
                f"{first[at]!s:.40} in one and {index[at]!s:.40} in the other. Align them, or give arrays to "
                "pair the rows by position.",
                code="mismatch",
            )
