"""A table as CSV that is safe to print, and to open in a spreadsheet."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@")
# Whole escape sequences, then controls other than tabs and line ends, and those that turn text round.
_CONTROLS = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\x9d]*(?:\x07|\x1b\\|\x9c)"
    r"|\x1b[ -/]*[0-~]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)


def as_csv(frame: "pd.DataFrame") -> str:
    """The table with its index."""
    safe = frame.rename(index=_as_text, columns=_as_text).rename_axis(
        [_as_text(name) for name in frame.index.names]
    )
    for at, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            safe.isetitem(at, safe.iloc[:, at].map(_as_text).to_numpy())
    # With \r\n for a line end, a cell that holds either is quoted and cannot start a row of its own.
    return safe.to_csv(lineterminator="\r\n")


def _as_text(cell: Any) -> Any:
    """A terminal obeys escapes. A spreadsheet runs what starts like a formula, unless an apostrophe leads."""
    if not isinstance(cell, str):
        return cell
    cell = _CONTROLS.sub("", cell).encode(errors="backslashreplace").decode()
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
