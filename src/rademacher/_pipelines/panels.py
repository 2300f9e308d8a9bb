"""What rows that share dates show of their series, such as assets or shops, where nothing names them."""

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes, is_monotone, places_within
from rademacher.noise import Shuffle

_MOST_CELLS = 1 << 20  # of a table of dates by series
_MOST_COMPARED = 200  # dates, and series
_N_SHUFFLES = 40
_BEYOND_SHUFFLES = 4.0  # standard deviations, as three skewed figures are compared
_BY_CHANCE = 1e-4  # of taking unrelated groups for dates
_STEADY_BY_CHANCE = 1e-3


def series_by_order(dates: Codes) -> Codes | None:
    """Of rows that come date by date, equally many on each, or else series by series."""
    counts, steps, places = np.bincount(dates), np.diff(dates), places_within(dates)
    is_date_by_date = np.count_nonzero(steps) < len(counts)
    if not np.ptp(counts) and (is_date_by_date or is_monotone(places)):
        return places
    for onwards in () if is_date_by_date else (steps, -steps):
        if 2 * np.count_nonzero(onwards == 1) > len(steps):
            return np.cumsum(np.r_[False, onwards <= 0])
    return None


def as_table(values: FloatArray, dates: Codes, series: Codes) -> FloatArray:
    """One row a date and one column a series, with NaN in the gaps. Of very many, the longest are kept."""
    n_dates = int(dates.max()) + 1
    columns = np.argsort(np.argsort(-np.bincount(series), kind="stable"))[series]
    is_kept = columns < max(_MOST_CELLS // n_dates, 1)
    table = np.full((n_dates, columns[is_kept].max() + 1), np.nan)
    table[dates[is_kept], columns[is_kept]] = values[is_kept]
    return table


def means_within(values: FloatArray | Codes, groups: Codes) -> FloatArray:
    """For each row, the mean of its group."""
    return np.asarray(np.bincount(groups, values)[groups] / np.bincount(groups)[groups])


def follow_in_time(columns: list[Codes], groups: Codes, series: Codes) -> bool:
    """Whether a series' rows are more alike in successive groups than in distant ones, beyond chance.

    Subjects or sites come in no order, so only dates or the like do that.
    """
    from scipy.special import stdtrit

    n_groups = int(groups.max()) + 1
    if n_groups < 4:
        return False
    excess = np.zeros(n_groups)
    for column in columns:
        apart = column - means_within(column, groups)
        table = as_table(apart / (apart.std() or 1), groups, series)
        for lag, sign in ((1, 1), (n_groups // 2 - 1, -1)):
            products = table * np.roll(table, lag, axis=0)
            excess += sign * np.nansum(products, axis=1) / np.maximum(np.isfinite(products).sum(axis=1), 1)
    error = max(excess.std(ddof=1), 1e-9) / np.sqrt(n_groups)
    return bool(excess.mean() > stdtrit(n_groups - 1, 1 - _BY_CHANCE) * error)


def series_differ(labels: Codes, dates: Codes, series: Codes) -> bool:
    """Whether the labels show that a date's rows are not exchangeable.

    Series may differ in their means, in how they follow a common factor, or by remembering their own past.
    """
    is_kept = dates < _MOST_COMPARED
    dates, series = dates[is_kept], np.unique(series[is_kept], return_inverse=True)[1]
    apart = labels[is_kept] - means_within(labels[is_kept], dates)

    def figures(values: FloatArray) -> tuple[float, float, float]:
        table = np.nan_to_num(as_table(values, dates, series)[:, :_MOST_COMPARED])
        products = table @ table.T
        np.fill_diagonal(products, 0)
        return products.sum(), (products**2).sum(), products.trace(1)

    orders = (Shuffle(within=dates).draw(0, at, at + 1, len(dates))[0] for at in range(_N_SHUFFLES))
    by_chance = np.array([figures(apart[order]) for order in orders])
    excess = figures(apart) - by_chance.mean(axis=0)
    return bool((excess > _BEYOND_SHUFFLES * by_chance.std(axis=0) + 1e-9 * abs(by_chance).max(axis=0)).any())


def has_steady_counts(dates: Codes) -> bool:
    """Whether the number of rows a date varies less than that of events, such as sales, would by chance."""
    from scipy.special import chdtr

    # A date is known only by its first row, so the others are counted. Poisson pairs split their sum by coins.
    more = np.bincount(dates) - 1
    one, two = more[:-1:2], more[1::2]
    if not np.ptp(more) or not (has_any := one + two > 0).any():
        return bool(more.min())
    dispersion = ((one - two)[has_any] ** 2 / (one + two)[has_any]).sum()
    return bool(chdtr(has_any.sum(), dispersion) < _STEADY_BY_CHANCE)
