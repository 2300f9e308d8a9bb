"""The table that `audit` is given, as checked excess returns, a few strategies at a time."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._backtests import alignment, equity_curves
from rademacher._core import FloatArray, InputError, Note, options
from rademacher._core.digests import digest
from rademacher._tables import calendar, date_labels, frames

FEWEST_PERIODS = 10
_TILE_CELLS = 1 << 16
_MISSING_CODES = (-99.99, -999.0)
_ROUNDING = 1e-7  # single precision, which the returns may have passed through


@dataclass(frozen=True, eq=False)
class Tile:
    """One row a strategy. A period it lacks holds 0 in `z`, and so adds nothing to any sum."""

    at: slice
    z: FloatArray  # less the mean, over the standard deviation; all 0 for a constant
    present: NDArray[np.bool_] | None  # None if nothing is missing
    active: NDArray[np.bool_]  # the excess return is present and not zero
    n: NDArray[np.intp]
    mean: FloatArray
    deviation: FloatArray  # 0 for a constant
    leverage: FloatArray | None  # each period's weight in the mean, once the hedge is allowed for


class Returns:
    """The caller's numbers stay where they are. `tiles` converts them afresh on each pass."""

    def __init__(self, data: Any, benchmark: Any, risk_free: Any, *, hedge: bool, are_levels: bool | None):
        if hedge and benchmark is None:
            raise InputError("hedge needs a benchmark to hedge with. Give benchmark (--benchmark) too.")
        self._matrix, labels = frames.labelled(data, "returns")
        self._hedge, self._are_levels = hedge, are_levels
        self.notes: list[Note] = []
        self.labels = date_labels.as_dates(labels, "returns", self.notes)
        n_rows, width = self._matrix.values.shape
        if n_rows < FEWEST_PERIODS:
            raise InputError(
                f"returns has {n_rows} row{'s' * (n_rows > 1)}. It needs a row per period, at least "
                f"{FEWEST_PERIODS}, and a column per strategy. Summary figures cannot show how noisy they are."
            )
        roles = [self._place_of(given) for given in (benchmark, risk_free) if isinstance(given, str)]
        self._columns = np.setdiff1d(np.arange(width), np.array(roles, np.intp))
        self.names = [self._matrix.name(column) for column in self._columns.tolist()]
        if not self.names:
            raise InputError("returns has no strategy beside the benchmark and the risk-free rate.")
        # `read_table` has already settled the codes, as its caller wished.
        self._blanks_codes = "notes" not in getattr(data, "attrs", {})
        self._order = self._time_order()
        self._periods: slice | NDArray[np.intp] = slice(None)
        self._used, cells_hash = self._checked_periods()
        if not self._used.all():
            self._periods = np.flatnonzero(self._used)
        self.n = int(self._used.sum())
        if self.n < FEWEST_PERIODS:
            raise InputError(f"Only {self.n} rows of returns hold a return. It needs {FEWEST_PERIODS} periods.")
        self.benchmark = self._beside(benchmark, "benchmark")
        self.risk_free = self._beside(risk_free, "risk_free")
        self.input_hash = digest(cells_hash, self.names, self.benchmark, self.risk_free)
        if hedge and self.benchmark is not None and np.ptp(self.market()) == 0:
            raise InputError("The benchmark is constant, so it cannot hedge. Leave out hedge (--hedge).")

    def periods_per_year(self) -> float | None:
        if self.labels is None or not calendar.is_dated(self.labels):
            return None
        return calendar.periods_per_year(self.labels[self._order][self._used])

    def market(self) -> FloatArray:
        """The benchmark over the risk-free rate."""
        assert self.benchmark is not None
        return self.benchmark if self.risk_free is None else self.benchmark - self.risk_free

    def as_given(self) -> tuple[FloatArray, FloatArray, FloatArray]:
        """With nothing subtracted: each strategy's mean and deviation, and their standardised sum by period."""
        means, deviations, total = [], [], np.zeros(self.n)
        for at in self._spans():
            series = self._series(self._columns[at])[0][:, self._periods]
            present = ~np.isnan(series)
            series[~present], n = 0, present.sum(axis=1)
            size = np.maximum(abs(series).max(axis=1), np.finfo(np.float64).tiny)
            series /= size[:, None]
            means.append(_centre(series, present, n) * size)
            spread = np.sqrt(np.vecdot(series, series) / np.maximum(n, 1))
            spread[spread <= _ROUNDING] = 0
            deviations.append(spread * size)
            total += 1 / np.where(spread > 0, spread, np.inf) @ series
        return np.concatenate(means), np.concatenate(deviations), total

    def tiles(self, among: NDArray[np.bool_] | None = None) -> Iterator[Tile]:
        return (self.tile(at) for at in self._spans() if among is None or among[at].any())

    def tile(self, at: slice) -> Tile:
        excess = self._series(self._columns[at])[0][:, self._periods]
        gaps = np.isnan(excess)
        present = ~gaps if gaps.any() else None
        n = np.full(len(excess), self.n) if present is None else present.sum(axis=1)
        size = np.nan_to_num(np.fmax(np.fmax.reduce(excess, axis=1), -np.fmin.reduce(excess, axis=1)))
        base = self.risk_free if self._hedge or self.benchmark is None else self.benchmark
        if base is not None:
            excess -= base
            size = np.maximum(size, abs(base).max())
        if present is not None:
            excess[gaps] = 0
        active = excess != 0
        size[size == 0] = 1
        excess /= size[:, None]  # so that no square overflows
        mean = _centre(excess, present, n)
        leverage = self._hedged(excess, mean, present, n) if self._hedge else None
        deviation = np.sqrt(np.vecdot(excess, excess) / np.maximum(n - 1, 1))
        deviation[deviation <= _ROUNDING] = 0
        excess *= np.divide(1, deviation, out=np.zeros(len(n)), where=deviation > 0)[:, None]
        return Tile(at, excess, present, active, n, mean * size, deviation * size, leverage)

    def _hedged(
        self, centred: FloatArray, mean: FloatArray, present: NDArray[np.bool_] | None, n: NDArray[np.intp]
    ) -> FloatArray:
        """Takes each strategy's own beta out of `centred` and `mean`, in place."""
        market = self.market()
        market = market / abs(market).max() * (np.ones((len(n), 1)) if present is None else present)
        premium = _centre(market, present, n)
        spread = np.vecdot(market, market)
        inverse = np.divide(1, spread, out=np.zeros(len(n)), where=spread > _ROUNDING**2)
        beta = np.vecdot(centred, market) * inverse
        centred -= beta[:, None] * market
        mean -= beta * premium
        return np.asarray(1 - (n * premium * inverse)[:, None] * market)

    def _spans(self) -> Iterator[slice]:
        step = max(1, _TILE_CELLS // len(self._matrix.values))
        return (slice(left, left + step) for left in range(0, len(self.names), step))

    def _place_of(self, name: str) -> int:
        names = self._matrix.names or []
        if name not in names:
            raise InputError(f"returns has no column {name!r}. It has {frames.some(names, 8)}.")
        return names.index(name)

    def _time_order(self) -> slice | NDArray[np.intp]:
        if self.labels is None or not calendar.is_dated(self.labels):
            if self._are_levels and self.labels is not None:
                equity_curves.require_oldest_first(self.labels)
            return slice(None)
        calendar.require_distinct(self.labels, "returns")
        if self.labels.is_monotonic_increasing:
            return slice(None)
        self.notes.append(Note("sorted_by_date", "The rows were not oldest first, and were sorted by date."))
        return self.labels.argsort()

    def _series(self, columns: NDArray[np.intp], *, convert: bool = True) -> tuple[FloatArray, int]:
        """A copy with one row a column, in time order, and the number of codes for missing that it held."""
        is_run = columns[-1] - columns[0] == len(columns) - 1
        chosen = self._matrix.values[:, slice(columns[0], columns[-1] + 1) if is_run else columns]
        # Copied in its own layout first, since transposing straight from a wide table misses the cache.
        series = np.ascontiguousarray(np.array(chosen[self._order], np.float64).T)
        n_codes = _blank_codes(series) if self._blanks_codes else 0
        if self._are_levels and convert:
            series = equity_curves.as_returns(series, [self._matrix.name(column) for column in columns])
        return series, n_codes

    def _checked_periods(self) -> tuple[NDArray[np.bool_], str]:
        """Refuses what is not returns. Gives the rows on which some strategy has one, and a hash of them."""
        used, n_codes, n_bridges = np.zeros(len(self._matrix.values), np.bool_), 0, 0
        hashed = hashlib.sha256()
        for at in self._spans():
            series, found = self._series(self._columns[at], convert=False)
            if (infinite := np.isinf(series)).any():
                column, row = np.argwhere(infinite)[0]
                row = np.arange(len(used))[self._order][row]
                self._matrix.refuse("an infinite value", row, self._columns[at][column])
            if self._are_levels is None and (curves := equity_curves.look_like_levels(series)).any():
                raise equity_curves.refusal(f"Column {self.names[at][curves.argmax()]!r}")
            if self._are_levels:
                starts = np.diff(~np.isnan(series) * 1, axis=1, prepend=0) == 1
                n_bridges += int(starts.sum() - starts.any(axis=1).sum())
                series = equity_curves.as_returns(series, self.names[at])
            gaps = np.isnan(series)
            series[gaps] = np.nan  # it has many bit patterns
            hashed.update(series.data)
            used |= ~gaps.all(axis=0)
            n_codes += found
        self._note_codes(n_codes, "returns")
        if n_bridges:
            message = f"The levels have {n_bridges:,} gaps. The change across a gap is not counted as a return."
            self.notes.append(Note("gaps_in_levels", message))
        return used, hashed.hexdigest()

    def _note_codes(self, count: int, what: str) -> None:
        if count:
            message = f"Read -99.99 or -999 as missing in {count:,} cell{'s' * (count > 1)} of {what}."
            self.notes.append(Note("missing_code", message))

    def _beside(self, given: Any, what: str) -> FloatArray | None:
        """The benchmark or the risk-free rate in each period. A risk-free rate is never a level."""
        if given is None:
            return None
        if isinstance(given, Real):
            return np.full(self.n, options.number(what, given))
        if isinstance(given, str):
            series, n_codes = self._series(np.array([self._place_of(given)]), convert=False)
            self._check_skipped(series[0], np.arange(len(self._used)), what)
        else:
            series = self._aligned(given, what)[None]
            n_codes = _blank_codes(series) if self._blanks_codes else 0
        self._note_codes(n_codes, what)
        if what == "benchmark" and self._are_levels:
            series = equity_curves.as_returns(series, [what])
        elif what == "benchmark" and self._are_levels is None and equity_curves.look_like_levels(series)[0]:
            raise InputError(
                "benchmark looks like a price, and the strategies do not. Pass its returns, or give levels for "
                f"both with {equity_curves.FLAG}. If it does hold returns, give levels=False (--no-levels)."
            )
        if (lacking := self._used & ~np.isfinite(series[0])).any():
            first = np.arange(len(lacking))[self._order][lacking.argmax()]
            where = (
                f"row {first} (counting from 0)" if self.labels is None else calendar.spelt(self.labels[first])
            )
            raise InputError(
                f"{what} has no value for {lacking.sum():,} of the {self.n:,} periods, first at {where}. "
                "Extend it, or cut the returns to the periods that it covers."
            )
        return np.asarray(series[0, self._periods])

    def _aligned(self, given: Any, what: str) -> FloatArray:
        matrix, labels = frames.labelled(given, what)
        if matrix.values.shape[1] != 1:
            raise InputError(f"{what} must be one column, and it has {frames.some(matrix.names or [], 8)}.")
        values, n_rows = matrix.values[:, 0].astype(np.float64), len(self._matrix.values)
        labels = date_labels.as_dates(labels, what, self.notes)
        if labels is None or self.labels is None:
            if len(values) != n_rows:
                raise InputError(
                    f"{what} has {len(values):,} rows and returns has {n_rows:,}. Give both dates, or give "
                    "them the same rows."
                )
            if labels is not None or self.labels is not None:
                message = f"Only one of returns and {what} has dates, so their rows were matched by position."
                self.notes.append(Note("matched_by_position", message))
            self._check_skipped(values[self._order], np.arange(n_rows), what)
            return values[self._order]
        calendar.require_distinct(labels, what)
        if labels.dtype.kind in "Miuf":
            order = labels.argsort()
            labels, values = labels[order], values[order]
        own = self.labels[self._order]
        places = calendar.places(own, labels, what)
        if self._are_levels and what == "benchmark":
            calendar.require_same_days(own[places >= 0], labels[places[places >= 0]], what)
        self._check_skipped(values, places, what)
        return np.where(places >= 0, values[places], np.nan)

    def _check_skipped(self, values: FloatArray, places: NDArray[np.intp], what: str) -> None:
        """A level takes in whatever rows were skipped, and a return does not."""
        if not (self._are_levels and what == "benchmark"):
            self.notes += alignment.checked(
                values, places[places >= 0], places[self._used & (places >= 0)], what
            )


def _centre(series: FloatArray, present: NDArray[np.bool_] | None, n: NDArray[np.intp]) -> FloatArray:
    """Takes each row's mean out in place, and gives it."""
    mean: FloatArray = series.sum(axis=1) / np.maximum(n, 1)
    series -= mean[:, None]
    if present is not None:
        series *= present
    return mean


def _blank_codes(series: FloatArray) -> int:
    """Where values run as low as a code, as profits in dollars may, it is a value."""
    count = 0
    for at in np.flatnonzero(np.fmin.reduce(series, axis=1) < -99):
        codes = np.isclose(series[at, :, None], _MISSING_CODES, rtol=_ROUNDING, atol=0).any(axis=1)
        if not (series[at, ~codes] < -100).any():
            series[at, codes] = np.nan
            count += int(codes.sum())
    return count
