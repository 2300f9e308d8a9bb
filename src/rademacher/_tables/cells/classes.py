"""Labels that are text: one spelling for each, and predicted ones as codes."""

from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import option
from rademacher._core.labels import AS_WRITTEN, bare, composed, near_twins, one_spelling
from rademacher._core.phrases import quoted
from rademacher._tables.grid import Column, Grid


def is_text(labels: Any) -> bool:
    values = np.asarray(labels)
    return (
        values.dtype.kind in "OUST" and pd.api.types.infer_dtype(np.asarray(labels, object).ravel()) == "string"
    )


def in_one_spelling(grid: Grid, column: Column) -> Column:
    """One WELL among many a well would be a class, or a group, of its own."""
    column, is_as_written = column.copy(), column.name in grid.as_text
    if not is_as_written and (twins := near_twins(column.value_counts().index)):
        odd, usual = twins
        problem = f"is {quoted(odd)}, while {grid.place(int((column == usual).argmax()))} has {quoted(usual)}"
        keep = ", or give " + option("text", str(column.name)) + " if they differ" if grid.is_file else ""
        advice = f"{problem}. Spell them alike" + keep
        grid.refuse(int((column == odd).argmax()), column.name, advice, "ambiguous")
    column.attrs[AS_WRITTEN] = True  # so that no later step refuses what the user has vouched for
    spelt: Column = one_spelling(column, "label").astype(column.dtype)
    spelt.attrs[AS_WRITTEN] = is_as_written
    return spelt


def code_classes(grid: Grid, names: list[str], truth: Column) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Codes each of these columns that holds a true label. Gives the labels by code, and those columns.

    A label that is never true is one more class, unless it is a true one spelt in another way.
    """
    true = {composed(label): label for label in truth.dropna().unique()}
    meanings = {bare(str(label)): label for label in true.values()}
    classes, coded = list(true.values()), {}
    places = {label: at for at, label in enumerate(true)}
    for name in names:
        column = grid.frame[name]
        rows, labels = pd.factorize(column)
        forms = [composed(label) for label in labels]
        for at, label in enumerate(labels):
            if forms[at] not in true and (meant := meanings.get(bare(str(label)))) is not None:
                problem = f"is {quoted(label)}, while the true labels have {quoted(meant)}. Spell them alike"
                grid.refuse(int((rows == at).argmax()), name, problem, "ambiguous")
        if any(form in true for form in forms):
            for form, label in zip(forms, labels, strict=True):
                if places.setdefault(form, len(classes)) == len(classes):
                    classes.append(label)
            codes = pd.Series([places[form] for form in forms]).to_numpy()[rows]
            coded[name] = pd.Series(codes, column.index).where(rows >= 0)
    grid.replace(coded)
    return tuple(classes), tuple(coded)
