"""The way in."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def read_table(path: str | Path) -> "pd.DataFrame":
    """The numbers in a file, with one column a candidate."""
    from rademacher._tables.csv_file import read_csv

    return read_csv(Path(path).read_bytes(), str(path)).numbers().frame
