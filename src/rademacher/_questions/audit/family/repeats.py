"""Finding the columns of several tables that are one strategy, in time that grows with their cells.

Two are the same if their returns agree in single precision wherever their histories overlap. The overlap must
be half of the later history or, if they have one name, hold a few returns other than zero.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._questions.audit.own_returns import Form
from rademacher._questions.audit.storage import Record

_FEWEST_SHARED = 5
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)


class Column(NamedTuple):
    table: str
    record: Record
    unit: float  # 100 if it is in percent, and other tables are not


@dataclass(eq=False)
class Strategy:
    """It has the name that it bears in `latest`, the column that ends last."""

    record: Record
    latest: Column
    columns: list[Column]
    place: int  # of its first column


class _Returns(NamedTuple):
    """What is compared of a record."""

    rows: NDArray[np.intp]
    bits: NDArray[np.uint32]

    @classmethod
    def of(cls, record: Record, unit: float, form: Form) -> "_Returns":
        rows, values = record.rows, record.cells / unit
        with np.errstate(all="ignore"):
            if form.is_differenced:
                rows, values = rows[1:], np.diff(values) / (values[:-1] if form.levels else 1)
            return cls(rows, (values + 0.0).astype(np.float32).view(np.uint32))  # adding 0 unsigns a zero

    def hashes(self) -> NDArray[np.uint64]:
        """Of each return with its row."""
        mixed = (self.rows.astype(np.uint64) << np.uint64(32) | self.bits) * _MIXERS[0]
        return np.asarray((mixed ^ mixed >> np.uint64(31)) * _MIXERS[1])

    def telltale(self) -> tuple[int, int]:
        """The length and hash of a stretch that any twin must hold. It ends halfway, or at the first trade.

        The length is a power of two, so that there are few. Zeros alone would make all that start idle alike.
        """
        n = len(self.rows)
        length, first_trade = 1 << max(n.bit_length() - 2, 0), np.flatnonzero(self.bits)[:1].sum()
        end = max((n + 1) // 2, int(first_trade) + 1)
        return length, int(self.hashes()[end - length : end].sum())

    def shared_with(self, later: "_Returns") -> NDArray[np.uint32]:
        """The returns of their overlap, or none if they differ in any."""
        start = int(np.searchsorted(self.rows, later.rows[0]))
        rows, bits = self.rows[start:][: len(later.rows)], self.bits[start:][: len(later.rows)]
        is_same = np.array_equal(bits, later.bits[: len(bits)]) and np.array_equal(
            rows, later.rows[: len(rows)]
        )
        return bits if is_same else bits[:0]

    def followed_by(self, later: "_Returns") -> "_Returns":
        is_new = later.rows > self.rows[-1]
        return _Returns(np.r_[self.rows, later.rows[is_new]], np.r_[self.bits, later.bits[is_new]])


def distinct(columns: list[Column], form: Form) -> list[Strategy]:
    """In the order of their columns. Those that start first and end last are taken first."""
    returns = [_Returns.of(one.record, one.unit, form) for one in columns]
    known = _Known(returns, form)
    for place in np.lexsort(np.array([(-one.record.rows[-1], one.record.rows[0]) for one in columns]).T):
        known.add(columns[place], returns[place], int(place))
    return sorted(known.strategies, key=lambda strategy: strategy.place)


class _Known:
    """The strategies so far. A column is compared only with those that hold its telltale or share its name."""

    def __init__(self, all_returns: list[_Returns], form: Form) -> None:
        self.strategies: dict[Strategy, _Returns] = {}
        self._form = form
        telltales = defaultdict(list)
        for returns in all_returns:
            length, telltale = returns.telltale()
            telltales[length].append(telltale)
        self._telltales = {length: np.unique(np.array(each, np.uint64)) for length, each in telltales.items()}
        self._holding: dict[int, dict[Strategy, None]] = defaultdict(dict)  # by a telltale's hash
        self._ending: dict[str, dict[int, Strategy]] = defaultdict(dict)  # by name and the last return's hash

    def add(self, column: Column, returns: _Returns, place: int) -> None:
        record, hashes = column.record, returns.hashes()
        strategy = next(self._matches(record.name, returns, hashes), None) if len(hashes) else None
        if strategy is None:
            strategy = Strategy(record, column, [], place)
            self.strategies[strategy] = returns
        elif record.rows[-1] > strategy.record.rows[-1]:
            self.strategies[strategy] = self.strategies[strategy].followed_by(returns)
            strategy.record, strategy.latest = _extended(strategy, column, self._form), column
        strategy.columns.append(column)
        if strategy.latest is column and len(hashes):
            self._ending[record.name][int(hashes[-1])] = strategy
            for telltale in self._telltales_within(hashes):
                self._holding[telltale][strategy] = None

    def _matches(self, name: str, returns: _Returns, hashes: NDArray[np.uint64]) -> Iterator[Strategy]:
        """Those of its own name first."""
        ending = self._ending[name]
        candidates = [
            *self._holding.get(returns.telltale()[1], ()),
            *filter(None, map(ending.get, hashes.tolist())),
        ]
        for strategy in sorted(candidates, key=lambda one: one.record.name != name):
            shared = self.strategies[strategy].shared_with(returns)
            is_namesake = strategy.record.name == name and np.count_nonzero(shared) >= _FEWEST_SHARED
            is_within = len(shared) == len(hashes)
            if is_namesake or is_within or (2 * len(shared) >= len(hashes) and shared.any()):
                yield strategy

    def _telltales_within(self, hashes: NDArray[np.uint64]) -> Iterator[int]:
        totals = np.r_[np.uint64(0), hashes.cumsum()]
        for length, telltales in self._telltales.items():
            runs = totals[length:] - totals[:-length]
            nearest = telltales[np.searchsorted(telltales, runs).clip(max=len(telltales) - 1)]
            yield from runs[nearest == runs].tolist()


def _extended(strategy: Strategy, column: Column, form: Form) -> Record:
    """In the units of the later column. A curve may have been set to start afresh in each table."""
    old, new = strategy.record, column.record
    n_shared = int(np.searchsorted(new.rows, old.rows[-1], side="right"))
    was, is_now = old.cells[-n_shared], new.cells[0]
    if form.profits:
        earlier = old.cells + (is_now - was)
    else:
        earlier = old.cells * (is_now / was if form.levels else column.unit / strategy.latest.unit)
    return replace(new, rows=np.r_[old.rows, new.rows[n_shared:]], cells=np.r_[earlier, new.cells[n_shared:]])
