"""Ways to split the rows into folds, chosen by name."""

from typing import Any

SPLITS = ("stratified", "ordered", "random", "forward")


def splitter(folds: int | None, split: str | None, *, grouped: bool) -> Any:
    if split is None:
        return folds
    from sklearn.model_selection import (
        GroupKFold,
        KFold,
        StratifiedGroupKFold,
        StratifiedKFold,
        TimeSeriesSplit,
    )

    if split == "forward":
        return TimeSeriesSplit(folds or 5)
    if split == "stratified":
        return (StratifiedGroupKFold if grouped else StratifiedKFold)(folds or 5)
    return (GroupKFold if grouped else KFold)(folds or 5, shuffle=split == "random")
