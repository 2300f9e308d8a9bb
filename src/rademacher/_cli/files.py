"""Reading a command's FILE."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

from rademacher._cli.output import warn

if TYPE_CHECKING:
    from rademacher._tables import Table


def read(
    file: BinaryIO,
    header: bool | None,
    columns: Sequence[str],
    exclude: Sequence[str],
    target: str | None = None,
) -> tuple["Table", Any]:
    """The file's columns of numbers, and the labels in its `target` column if there is one."""
    from rademacher._tables import read_csv

    table = read_csv(file.read(), str(getattr(file, "name", "<stdin>")), header=header)
    labels = None if target is None else table.labels(target)
    numbers = table.numbers(columns, exclude if target is None else [*exclude, target])
    n, width = numbers.frame.shape
    warn(f"{n:,} × {width:,} numbers (rows × columns).", "Read ")
    return numbers, labels
