"""What Parquet and NumPy files share: columns that have types, of which some have no place in a table."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from rademacher._core import fault, option
from rademacher._core.phrases import listed, quoted
from rademacher._tables.grid import Grid
from rademacher._tables.options import Needs

TEXT_COST = 4  # tidying holds this many copies of a column of text
FIRST_DAY, END_DAY = -719_162, 2_932_897  # years 1 to 9999, in days from 1970


@dataclass(frozen=True)
class Unread:
    """What a column holds in place of cells that can be used."""

    what: str
    may_be_data: bool = True  # so that leaving it out takes the user's word


BYTES = Unread("bytes that are not UTF-8 text", may_be_data=False)
FAR_DATES = Unread("dates outside the years 1 to 9999")


def column_names(names: list[str]) -> list[str]:
    return [name or f"Unnamed: {at}" for at, name in enumerate(names)]


def typed_grid(frame: pd.DataFrame, unread: Mapping[str, Unread], needs: Needs, source: str) -> Grid:
    """`frame` has an empty column for each that is `unread` or excluded."""
    unread = {name: cause for name, cause in unread.items() if name not in needs.excluded}
    for name, cause in unread.items():
        if name in needs.named or (cause.may_be_data and name not in needs.spare):
            advice = "Save it as numbers, text or dates, or leave it out with " + option("exclude", name)
            raise fault(f"{source}, column {quoted(name)}", f"holds {cause.what}. " + advice, "bad_value")
    shown = listed(unread, 6, lambda name: f"{quoted(name)} ({unread[name].what})")
    if unread and len(unread) == frame.shape[1]:
        raise fault(source, f"has no columns of numbers or text, only {shown}", "bad_value")
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    grid = Grid(frame=frame, source=source, row_word="row", typed=True)
    if unread:
        grid.frame = frame.drop(columns=list(unread))
        note = grid.doubt if any(cause.may_be_data for cause in unread.values()) else grid.info
        note("unread_columns", f"Left out, as they cannot be read as cells: {shown}.")
    return grid
