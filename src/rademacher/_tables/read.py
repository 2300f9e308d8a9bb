"""The public way in."""

import logging
import os
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Literal

from rademacher._core import InputError
from rademacher._tables.options import MAX_CELLS, Reading

if TYPE_CHECKING:
    import pandas as pd

_Names = str | Iterable[str]


def read_table(
    path: str | os.PathLike[str],
    *,
    features: bool = False,
    columns: _Names = (),
    exclude: _Names = (),
    index: str | None = None,
    long: tuple[str, str, str] | None = None,
    text: _Names = (),
    sheet: str | None = None,
    table: int | None = None,
    skip: int | None = None,
    header: bool | None = None,
    dates: Literal["day-first", "month-first", "year-first"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    na: _Names = (),
    not_na: _Names = (),
    max_cells: int = MAX_CELLS,
) -> "pd.DataFrame":
    """A CSV, TSV, Excel, Parquet, NumPy or JSON Lines file as floats, with one column a candidate.

    The index is the dates, oldest first, or else the items' labels. Missing cells are NaN, and a long table
    comes out wide. With `features`, text columns are kept, dates may repeat and rows keep their order.

    Whatever was skipped or set right is logged as a warning to the `rademacher` logger, and kept in
    `frame.attrs["notes"]` as a list of `{"code", "message"}`. What is ambiguous raises `InputError`, which
    names the flag that settles it. Each flag is a keyword here: `--max-cells` is `max_cells`, and `--column`
    is `columns`.
    """
    from rademacher._tables.table import read_features, read_numbers

    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the path of a file, not a {type(path).__name__}.")
    reading = Reading(
        columns=_each(columns),
        exclude=_each(exclude),
        index=None if index is None else str(index),
        long=None if long is None else _each(long),
        text=_each(text),
        sheet=None if sheet is None else str(sheet),
        table=table,
        skip=skip,
        header=header,
        dates=dates,
        decimal=decimal,
        na=_each(na),
        not_na=_each(not_na),
        max_cells=max_cells,
    )
    found = (read_features if features else read_numbers)(os.fspath(path), reading, missing=True)
    logger = logging.getLogger("rademacher")
    logger.info("Read %s", found.summary)
    for note in found.notes:
        logger.warning("%s", note.message)
    # Plain records, since pandas writes attrs into a Parquet file as JSON.
    found.frame.attrs["notes"] = [asdict(note) for note in found.notes]
    return found.frame


def _each(names: _Names | None) -> tuple[str, ...]:
    if names is None:
        return ()
    return tuple(map(str, names if isinstance(names, Iterable) and not isinstance(names, str) else [names]))
