"""The public way in."""

import logging
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from rademacher._core.options import switch
from rademacher._core.types import Cells
from rademacher._core.writing import FilePath, require_path
from rademacher._tables.options import MAX_CELLS, Reading, each

if TYPE_CHECKING:
    import pandas as pd

_Names = str | Iterable[str]


def read_table(
    path: FilePath,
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
    na: Cells = (),
    not_na: Cells = (),
    max_cells: int = MAX_CELLS,
) -> "pd.DataFrame":
    """A CSV, TSV, Excel, Parquet, NumPy or JSON Lines file as floats, with one column a candidate.

    The index is the dates, oldest first, or else the items' labels. Missing cells are NaN, and a long table
    comes out wide. With `features`, text columns are kept, dates may repeat and rows keep their order.

    Whatever was skipped or set right is logged as a warning to the `rademacher` logger, and kept in
    `frame.attrs["notes"]` as a list of each note's fields. What is ambiguous raises `InputError`, which names
    the keyword that settles it. docs/input-files.md describes them.
    """
    from rademacher._tables.files import read_features, read_numbers
    from rademacher._tables.frames import with_record

    require_path("path", path)
    read = read_features if switch("features", features) else read_numbers
    reading = Reading(
        columns=each(columns),
        exclude=each(exclude),
        index=None if index is None else str(index),
        long=None if long is None else each(long),
        text=each(text),
        sheet=None if sheet is None else str(sheet),
        table=table,
        skip=skip,
        header=header,
        dates=dates,
        decimal=decimal,
        na=each(na),
        not_na=each(not_na),
        max_cells=max_cells,
    )
    found = read(os.fspath(path), reading, missing=True)
    logger = logging.getLogger("rademacher")
    logger.info("Read %s", found.summary)
    for note in found.notes:
        logger.warning("%s", note.message)
    return with_record(found, reading)
