"""The factors that alphas are measured against, among them the tables of Kenneth French's data library."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, doubt, info, option, options
from rademacher._core.labels import plain_name
from rademacher._core.phrases import counted, quoted
from rademacher._questions.audit import equity_curves, usual_sizes
from rademacher._questions.audit.companions import Companion, Placer
from rademacher._questions.audit.own_returns import OwnReturns

MOST_FACTORS = 50
_UNSURE = 3  # returns within this factor of looking like percent could be either
_MARKET, CASH = "mktrf", "rf"  # the French library's Mkt-RF and RF


@dataclass(frozen=True, eq=False)
class Factors:
    series: dict[str, Companion]
    cash: Companion | None  # a column RF is no factor
    unit: float = 1.0  # that they were multiplied by


def placed_factors(own: OwnReturns, placer: Placer, per_year: float | None) -> Factors:
    """It cuts `own` to the span that the factors cover, as published ones lag behind the present."""
    table = placer.table("factors")
    names = table.frame.columns.tolist()
    folded = list(map(plain_name, names))
    if not 0 < len(names) - (CASH in folded) <= MOST_FACTORS:
        options.refuse("factors", f"from 1 to {MOST_FACTORS} columns of returns, beside any RF.")
    if (is_empty := table.frame.isna().all()).any():
        options.refuse("factors", f"columns of returns, and {quoted(is_empty.idxmax())} is empty.")
    values = placer.on_rows(table, "factors")
    if (curves := equity_curves.look_like_levels(values) & (np.array(folded) != CASH)).any():
        options.refuse("factors", f"returns, and {quoted(names[curves.argmax()])} looks like a price.")
    _keep_covered(own, np.asarray(np.isfinite(values).all(axis=0)), placer)
    values = np.array([placer.on_periods(row, "factors") for row in values])
    unit = (
        _unit_of_french_table(values[folded.index(_MARKET)], own, placer, per_year)
        if _MARKET in folded
        else 1.0
    )
    series = dict(zip(names, map(Companion, unit * values), strict=True))
    cash = series.pop(names[folded.index(CASH)]) if CASH in folded else None
    return Factors(series, cash, unit)


def _keep_covered(own: OwnReturns, is_covered: NDArray[np.bool_], placer: Placer) -> None:
    within = own.used & (is_covered.cumsum() > 0) & (is_covered[::-1].cumsum()[::-1] > 0)
    if not within.any():
        raise InputError(
            option("factors") + " has none of the returns' periods. Check the dates.", code="mismatch"
        )
    if n_lost := own.n - int(within.sum()):
        lost = f"the factors leave out {n_lost:,} of the {counted(own.n, 'period')}"
        message = f"Only the span that the factors cover is tested: {lost}."
        placer.notes.append(doubt("factors_span", message, lost))
        own.keep(within)


def _unit_of_french_table(market: FloatArray, own: OwnReturns, placer: Placer, per_year: float | None) -> float:
    """The market's volatility is known well enough to tell percent from decimals."""
    if own.form.profits:
        return 1.0
    mean, deviation, _ = usual_sizes.moments(own)
    typical = np.median(np.array([abs(mean), deviation]), axis=1)
    are_percent = not own.form.levels and bool(usual_sizes.look_like_percent(typical[0], typical[1], per_year))
    sizes = typical[:, None] * [1 / _UNSURE, _UNSURE]
    if not own.form.levels and np.ptp(1 * usual_sizes.look_like_percent(sizes[0], sizes[1], per_year)):
        brief = f"the returns were taken to be in {'percent' if are_percent else 'decimals'}"
        advice = "If they are not, put the factors in their units and rename Mkt-RF, so that none is rescaled."
        placer.notes.append(doubt("returns_units", f"Their size leaves it open, and {brief}. {advice}", brief))
    if are_percent == usual_sizes.look_like_percent(abs(market.mean()), market.std(), per_year):
        return 1.0
    theirs, ours, change = (
        ("decimals", "percent", "multiplied") if are_percent else ("percent", "decimals", "divided")
    )
    message = (
        f"The factors are in {theirs} and the returns look like {ours}, so the factors were {change} by 100."
    )
    placer.notes.append(info("factors_rescaled", message))
    return 100 if are_percent else 0.01
