"""What a front end hands to a question that fits a model, and what it notes of the file."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from rademacher._core import Note, info
from rademacher._core.phrases import listed
from rademacher._core.table import Table
from rademacher._options import Columns, Given, Options
from rademacher._pipelines.named_splits import splitter
from rademacher._questions.file import File, columns_in
from rademacher._results.result import Result
from rademacher._tables import Purpose

if TYPE_CHECKING:
    import pandas as pd

_Result = TypeVar("_Result", bound=Result)
_MOST_LISTED = 12


def read_features(file: File, given: Given) -> Table:
    return file.table(Purpose("cases", columns_in(given)))


def target_of(table: Table, given: Given) -> "pd.Series[Any]":
    return table.aside[str(given["target"])]


def keywords_for(options: Options, table: Table, given: Given) -> Given:
    """With each column in place of its name, and the folds as a splitter."""
    columns = {name: table.aside[str(value)] for name, value in given.items() if isinstance(value, Columns)}
    cv = splitter(given.get("cv"), given.get("split"), grouped="groups" in given)
    return options.keywords(given | columns | {"cv": cv})


def predicted_as(y: "pd.Series[Any]", *, classify: bool) -> str:
    return f"{y.nunique():,} classes" if classify else "numbers"


def with_reading(result: _Result, table: Table, given: Given) -> _Result:
    """With the notes on its file, of which the question knew nothing."""
    return replace(result, notes=(features_note(table, given), *table.notes, *result.notes))


def features_note(table: Table, given: Given) -> Note:
    """An id or a remark that was taken for a feature should be plain to see, in the report as well."""
    kinds: dict[str, list[str]] = {"numbers": [], "text": []}
    for name, column in table.frame.items():
        if column.dtype.kind in "biuf":
            kinds["numbers"].append(repr(name))
        else:
            kinds["text"].append(f"{name!r} ({column.nunique():,} values)")
    used = {*table.frame, *(column.name for column in table.aside.values())}
    kinds["not used"] = [repr(name) for name in table.roles if name not in used]
    lists = [f"{kind}: {listed(names, _MOST_LISTED, str)}" for kind, names in kinds.items() if names]
    target = target_of(table, given).name
    return info("features", f"The target is {target!r}. The other columns are {'; '.join(lists)}.")
