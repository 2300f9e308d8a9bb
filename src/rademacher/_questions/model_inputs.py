"""From a front end's file and options to the arguments of a question that fits a model."""

from typing import TYPE_CHECKING, Any

from rademacher._options import Columns, Given, Options
from rademacher._pipelines.named_splits import splitter
from rademacher._questions.file import File, columns_in
from rademacher._tables import Purpose

if TYPE_CHECKING:
    import pandas as pd

    from rademacher._core.table import Table


def read_features(file: File, given: Given) -> "Table":
    return file.table(Purpose("cases", columns_in(given)))


def target_of(table: "Table", given: Given) -> "pd.Series[Any]":
    return table.aside[str(given["target"])]


def keywords_for(options: Options, table: "Table", given: Given) -> Given:
    """With each column in place of its name, and the folds as a splitter."""
    columns = {name: table.aside[str(value)] for name, value in given.items() if isinstance(value, Columns)}
    cv = splitter(given.get("cv"), given.get("split"), grouped="groups" in given)
    return options.keywords(given | columns | {"cv": cv})


def predicted_as(y: "pd.Series[Any]", *, classify: bool) -> str:
    return f"{y.nunique():,} classes" if classify else "numbers"
