"""A table with a row for each candidate, turned so that each has a column."""

from dataclasses import replace

import pandas as pd

from rademacher._core.options import refuse
from rademacher._tables.cells.checks import require_labels
from rademacher._tables.cells.text import whole_if_possible
from rademacher._tables.grid import TEXT, Grid, without
from rademacher._tables.names import CANDIDATE_NAME
from rademacher._tables.options import Reading
from rademacher._tables.roles.assign import labels_and_scores
from rademacher._tables.roles.doubts import require_items

_KEY = "Unnamed: 0"


def transposed(grid: Grid, reading: Reading) -> tuple[Grid, Reading]:
    """`columns` and `exclude` may name the file's columns, which become rows, or candidates."""
    if reading.long:
        refuse("transpose", "left out, as a long table has no rows of candidates.")
    chosen, left_out = grid.present(reading.columns), grid.present(reading.exclude)
    named = [name for name in without(grid.names_of("O"), left_out) if CANDIDATE_NAME.fullmatch(name)]
    given = grid.find(reading.index) if reading.index else next(iter(named), None)
    key, items = labels_and_scores(
        grid, replace(reading, columns=tuple(chosen), exclude=tuple(left_out), index=given)
    )
    names = list(map(str, range(len(grid.frame))))
    if key is not None:
        require_labels(grid, grid.frame[key])
        names = list(map(str, whole_if_possible(grid.frame[key])))
    values = grid.frame[items].to_numpy(float)
    if not chosen:
        require_items(grid, values, items)

    places = pd.Index(grid.names).get_indexer(pd.Index(items)) + 1
    frame = pd.DataFrame(values.T, places, names)
    frame.insert(0, _KEY, pd.Series(items, places, TEXT), allow_duplicates=True)
    columns, exclude = grid.absent(reading.columns), grid.absent(reading.exclude)
    turned = replace(grid, frame=frame, row_word="column", column_word="row")
    return turned, replace(reading, index=_KEY, columns=columns, exclude=exclude)
