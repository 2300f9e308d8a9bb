"""Where the strategies' cells are kept. They are handed out a few strategies at a time, with a row for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

if TYPE_CHECKING:
    import pandas as pd

_TILE_CELLS = 1 << 16
_STRIDE = 3  # longest histories, from the start of one window to that of the next


def _spans(start: int, stop: int, width: int) -> Iterator[slice]:
    step = 1 << (_TILE_CELLS // width).bit_length()  # a power of two fills the vector lanes
    return (slice(left, min(left + step, stop)) for left in range(start, stop, step))


class OneTable:
    """The caller's numbers stay where they are."""

    def __init__(self, frame: "pd.DataFrame") -> None:
        self.names: list[str] = frame.columns.tolist()
        self.width, self._values = len(frame), frame.to_numpy()

    def spans(self) -> Iterator[slice]:
        return _spans(0, len(self.names), self.width)

    def rows(self, at: slice) -> slice:
        return slice(0, self.width)

    def cells(self, at: slice) -> FloatArray:
        # Copied in its own layout first, since transposing straight from a wide table misses the cache.
        return np.ascontiguousarray(np.array(self._values[:, at], np.float64).T)


@dataclass(frozen=True, eq=False)
class Record:
    """One strategy of several tables, without its blanks."""

    name: str
    rows: NDArray[np.intp]  # on the tables' shared dates
    cells: FloatArray
    periods_per_year: float | None  # in its own table
    is_ruined: bool


class Staggered:
    """Records whose dates may barely overlap. One table of them would grow as the square of their number.

    So each is seen through a window on the dates, and the windows all have one width. The records of one window
    keep their correlations in a resample. Those of different windows hardly overlap, and count as unrelated.
    """

    def __init__(self, records: list[Record], n_rows: int) -> None:
        longest = max(int(one.rows[-1] - one.rows[0]) + 1 for one in records)
        stride, self.width = _STRIDE * longest, min(n_rows, (_STRIDE + 1) * longest)
        starts = np.minimum([one.rows[0] // stride * stride for one in records], n_rows - self.width)
        order = starts.argsort(kind="stable")
        self._starts, self.records = starts[order], [records[at] for at in order]
        self.names = [one.name for one in self.records]

    def spans(self) -> Iterator[slice]:
        edges = [0, *(np.flatnonzero(np.diff(self._starts)) + 1).tolist(), len(self.names)]
        return (at for start, stop in pairwise(edges) for at in _spans(start, stop, self.width))

    def rows(self, at: slice) -> slice:
        """The window of these strategies, which must lie within one of the `spans`."""
        start = int(self._starts[at.start])
        return slice(start, start + self.width)

    def cells(self, at: slice) -> FloatArray:
        cells, start = np.full((len(self.records[at]), self.width), np.nan), self.rows(at).start
        for row, record in zip(cells, self.records[at], strict=True):
            row[record.rows - start] = record.cells
        return cells

    def periods_per_year(self) -> tuple[float, FloatArray] | None:
        """The shared dates may have long holes, which would lower a rate that was taken from them."""
        rates = [one.periods_per_year for one in self.records]
        if not (known := list(filter(None, rates))):
            return None
        return max(known), np.array([rate or max(known) for rate in rates])
