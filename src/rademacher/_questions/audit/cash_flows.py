"""Money paid into accounts and taken out, which moves their levels and is no return."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, calendar, doubt, option, options
from rademacher._core.phrases import listed, quoted
from rademacher._questions.audit import alignment, equity_curves

if TYPE_CHECKING:
    from rademacher._core.table import Table

_NO_FLOWS = -1  # the last series
_FAR_BETTER = 2  # times less variance of profits
_BEYOND_CHANCE = 3  # standard errors
_WRONG_SIGN = doubt(
    "cash_flows_sign",
    "The levels rise where the cash flows are negative, or the reverse. Money paid in must be positive. If "
    "it is, and the flows follow the gains and losses, give each period's return in place of the levels.",
    "the cash flows may have the wrong sign",
)


@dataclass(frozen=True, eq=False)
class CashFlows:
    totals: FloatArray  # paid in so far: one row a series, and one column a row of the levels
    places: NDArray[np.intp]  # each strategy's series
    names: list[str]  # of the strategies
    were_totals: bool

    @classmethod
    def of(cls, flows: "Table", levels: "Table", names: list[str], *, are_totals: bool) -> "CashFlows":
        """A ledger need list only the days with a flow. One between two rows belongs to the later."""
        own_names = flows.frame.columns
        if len(own_names) > 1 or own_names[0] in names:
            if unknown := own_names.difference(names).tolist():
                options.refuse("cash_flows", f"one column, or a column a strategy. It has {listed(unknown)}.")
            places = np.array([own_names.get_loc(name) if name in own_names else _NO_FLOWS for name in names])
        else:
            places = np.zeros(len(names), np.intp)
        # Beside the levels, a blank means no flow. A ledger has no reason to list such a day.
        is_blank = flows.frame.isna().all(axis=1)
        if is_blank.all() or (is_blank.any() and len(is_blank) != len(levels.frame)):
            where = calendar.spelt(is_blank.idxmax())
            options.refuse("cash_flows", f"amounts, and it has none at {where}. Write 0 if there was no flow.")
        so_far = flows.frame.ffill() if are_totals else flows.frame.fillna(0).cumsum()
        totals = np.pad(so_far.fillna(0).to_numpy(np.float64).T, ((0, 1), (1, 0)))
        on_rows = totals[:, _n_rows_so_far(flows, levels)]
        if flows.labels is not None and not np.diff(on_rows).any() and np.diff(totals[:, 1:]).any():
            options.refuse(
                "cash_flows", "on the levels' dates, and none falls after the first and by the last."
            )
        return cls(on_rows, places, names, are_totals)

    @classmethod
    def of_every_period(cls, amount: object, n_rows: int, names: list[str]) -> "CashFlows":
        totals = options.number("cash_flows", amount) * np.arange(n_rows, dtype=np.float64)[None]
        return cls(totals, np.zeros(len(names), np.intp), names, were_totals=False)

    def paid_in(self, at: slice) -> FloatArray:
        return self.totals[self.places[at]]

    def check(self, levels: FloatArray, at: slice) -> list[Note]:
        """The levels show whether the flows were misread: the true ones leave the steadiest profits."""
        totals = self.paid_in(at)
        other = totals.cumsum(axis=1) if self.were_totals else np.diff(totals, axis=1, prepend=0)
        as_given, otherwise, negated = (
            np.nansum(equity_curves.changes(levels - paid_in) ** 2, axis=1)
            for paid_in in (totals, other, -totals)
        )
        if (is_misread := as_given > _FAR_BETTER * otherwise).any():
            what, advice = (
                ("each period's flow", "Leave out ") if self.were_totals else ("a running total", "Give ")
            )
            raise InputError(
                f"The level of {quoted(self.names[at][is_misread.argmax()])} moves as if "
                + option("cash_flows")
                + f" were {what}. {advice}"
                + option("cumulative", True)
                + ".",
                code="ambiguous",
            )
        n = np.maximum((~np.isnan(levels)).sum(axis=1), 1)
        return [_WRONG_SIGN] * bool((as_given > negated * (1 + _BEYOND_CHANCE**2 / n)).any())


def one_row_a_date(ledger: Any) -> Any:
    """A ledger may have several flows on one day."""
    frame = getattr(ledger, "frame", ledger)
    if not (hasattr(frame, "iloc") and calendar.is_dated(frame.index) and frame.index.notna().all()):
        return ledger
    if frame.index.is_unique and frame is ledger:
        return ledger
    summed = frame.groupby(level=0).sum(min_count=1)
    return summed if frame is ledger else replace(ledger, frame=summed, rows=np.arange(len(summed)))


def _n_rows_so_far(flows: "Table", levels: "Table") -> NDArray[np.intp]:
    """How many rows of the flows have passed by each row of the levels."""
    own, other = levels.frame.index, flows.frame.index
    if own.equals(other):
        return np.arange(len(own)) + 1
    if calendar.is_dated(own) and calendar.is_dated(other):
        days, flow_days = calendar.day_numbers(own), calendar.day_numbers(other)
        if np.diff(days).all():
            return np.searchsorted(flow_days, days, side="right")
    if levels.labels is not None and flows.labels is not None:
        places = calendar.places(other, own, "cash_flows")
        if (places < 0).any() or (np.diff(places) < 0).any():
            options.refuse("cash_flows", "labelled as the rows of the levels are, and in their order.")
        return np.searchsorted(places, np.arange(len(own)), side="right")
    places, _ = alignment.by_position(levels, flows, "cash_flows")
    if (np.diff(places) < 0).any():
        options.refuse("cash_flows", "given with dates, as the levels were not oldest first.")
    return places + 1
