"""A column of text or numbers as dates."""

from typing import Final

import numpy as np
import pandas as pd

from rademacher._core import option
from rademacher._core.messages import ErrorCode, Words, either
from rademacher._core.phrases import quoted
from rademacher._tables.cells.text import DATE, NUMBER_FORMS, TIME, WEEKDAY, ZONE, is_whole
from rademacher._tables.grid import TEXT, Column, Grid, spells

_CONVERT = "Convert the labels with pandas.to_datetime and a format"
UNIT: Final = "datetime64[us]"
_PARTS = f"^{WEEKDAY}(?P<day>.*?)(?:[T, ]+(?P<time>{TIME}) ?(?P<zone>{ZONE})?)?$"
_SURE_FORMS = (
    *("%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%Y %b"),
    *("%d %b %y", "%b %d %y", "%b %y"),
)
_ORDERED_FORMS = {
    "day-first": ("%d %m %Y", "%d %m %y"),
    "month-first": ("%m %d %Y", "%m %d %y"),
    "year-first": ("%y %m %d",),
}
_TIME_FORMS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M%p", "%I:%M:%S%p", "%I:%M:%S.%f%p")


def from_text(grid: Grid, column: Column, order: str | None) -> Column:
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    text = pd.Series(distinct, dtype=TEXT)
    parts = text.where(spells(text, DATE)).str.extract(_PARTS)
    days = _days(spaced := _spaced(parts["day"]), order)

    def refuse(is_bad: "pd.Series[bool]", problem: Words, code: ErrorCode = "ambiguous") -> None:
        grid.refuse_any(is_bad.to_numpy()[codes], str(column.name), problem, code)

    advice = "Give " + either("dates", "day-first", "month-first") if grid.is_file else _CONVERT
    if order is None and _may_start_with_years(spaced, days[0]):
        third = ", or " + option("dates", "year-first") if grid.is_file else ""
        refuse(text.notna(), "which may start with the year. " + advice + third)
    if spells(spaced, "[A-Za-z]{3} [0-3][0-9]").all() and (days[0].dt.month.diff() == 0).mean() > 0.5:
        refuse(text.notna(), "which may end in a day or a year. Write the years in full")
    if len(days) > 1 and not days[0].equals(days[1]) and (monthly := [one for one in days if _is_monthly(one)]):
        days = monthly
        message = f"The dates in {quoted(column.name)} were read as firsts of months"
        grid.doubt("monthly_dates", message + grid.see("dates"), "the dates were read as firsts of months")
    if len(days) > 1:
        differ = days[0].notna() & (days[0] != days[1])
        refuse(differ, "and no date in the column tells day from month. " + advice)
    stamps = days[0] + times_of_day(parts["time"])
    wanted = f"{order} date" if order else "date"
    refuse(stamps.isna() & text.notna(), f"not a {wanted}. Correct it or delete the row", "bad_value")
    if (stamps.dt.year > 2060).any() and (stamps.dt.year < 1975).any():
        is_short = ~text.str.contains("[0-9]{4}", na=True)
        refuse((stamps.dt.year > 2060) & is_short, "whose century is unclear. Write years in full")
    if parts["zone"].notna().any():
        stamps = _without_zone(grid, column.name, stamps, stamps - _offsets(parts["zone"]))
    return pd.Series(stamps.to_numpy(UNIT)[codes], grid.frame.index)


def from_stamps(grid: Grid, stamps: Column) -> Column:
    if stamps.dt.tz is not None:
        stamps = _without_zone(grid, stamps.name, stamps.dt.tz_localize(None), stamps.dt.tz_convert(None))
    return stamps if stamps.dt.nanosecond.any() else stamps.astype(UNIT)


def from_numbers(column: Column, form: str) -> Column:
    """NaT where a number is not a date of this form."""
    numbers = column.where(column.between(*NUMBER_FORMS[form]))
    if form == "spreadsheet serials":
        stamps = pd.to_datetime((numbers.astype(float) * 86_400).round(), unit="s", origin="1899-12-30")
    elif form.startswith("Unix"):
        stamps = pd.to_datetime(numbers, unit=form.split()[-1])  # type: ignore[call-overload]
    else:
        scale, first_day = {"years": (10_000, 101), "YYYYMM": (100, 1), "YYYYMMDD": (1, 0)}[form]
        digits = (numbers.where(numbers % 1 == 0, 0).astype(np.int64) * scale + first_day).astype(TEXT)
        stamps = pd.to_datetime(digits.where(digits.str.len() == 8), format="%Y%m%d", errors="coerce")
    return stamps.astype(UNIT)


def with_month(years: Column, months: Column, days: "Column | None") -> "Column | None":
    """The dates that separate columns spell, if they do."""
    if not all(part is None or is_whole(part) for part in (years, months, days)):
        return None
    digits = (years.astype(float) * 100 + months) * 100 + (1 if days is None else days)
    stamps = from_numbers(digits, "YYYYMMDD")
    return None if stamps.hasnans else stamps


def _spaced(days: Column) -> Column:
    """Every form as numbers and three-letter months with spaces between: 31 Jan 2024."""
    for pattern, replacement in (
        (r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1 \2 \3"),
        (r"([0-9])(?:st|nd|rd|th)", r"\1"),
        *((f"[- ]?Q{quarter}$", f" {3 * quarter - 2}") for quarter in range(1, 5)),
        (r"-?[Mm]([0-9]+)$", r" \1"),
        (r"([A-Za-z]{3})[A-Za-z]*", r" \1 "),
        (r"[-/., ]+", " "),
    ):
        days = days.str.replace(pattern, replacement, regex=True)
    return days.str.strip()


def _days(spaced: Column, order: str | None) -> list[Column]:
    """The reading that makes the most dates, or both if day-first and month-first do equally well."""
    sure = _parsed(spaced, _SURE_FORMS, pd.Series(pd.NaT, spaced.index, UNIT))
    orders = [order] if order else ["day-first", "month-first"]
    readings = [_parsed(spaced, _ORDERED_FORMS[one], sure) for one in orders]
    most = max(days.count() for days in readings)
    best = [days for days in readings if days.count() == most]
    return best if most == spaced.count() else best[:1]


def _may_start_with_years(spaced: Column, days: Column) -> bool:
    """Whether dates like 24-01-15 fall in order, and closer together, if the year comes first."""
    if not spells(spaced, "[0-9]{2} [0-9]{2} [0-9]{2}").all():
        return False
    other = _days(spaced, "year-first")[0]
    if other.hasnans or not (other.is_monotonic_increasing or other.is_monotonic_decreasing):
        return False
    return bool(days.hasnans or other.max() - other.min() < days.max() - days.min())


def _is_monthly(days: Column) -> bool:
    """Years on end of firsts of months. The other reading is 1 to 12 January of each year, and no other day."""
    months = np.unique(days.dropna().to_numpy("datetime64[M]"))
    are_firsts = (days.dropna().dt.day == 1).all()
    return bool(len(months) > 12 and are_firsts and (np.diff(months).astype(int) == 1).all())


def _parsed(spaced: Column, forms: tuple[str, ...], days: Column) -> Column:
    for form in forms:
        if (left := spaced[days.isna()].dropna()).empty:
            break
        days = days.fillna(pd.to_datetime(left, format=form, errors="coerce").astype(UNIT))
    return days


def times_of_day(text: Column) -> Column:
    """Zero where there is none, and NaT where it is no time of day."""
    codes, distinct = pd.factorize(text.fillna("0:00"))
    plain = pd.Series(distinct, dtype=TEXT).str.replace(" ", "").str.replace(",", ".")
    is_leap = plain.str.contains(":[0-9]{2}:60", na=False)
    plain = plain.str.replace("(:[0-9]{2}):60", r"\1:59", regex=True)
    clock = _parsed(plain.mask(plain.str.contains(":61")), _TIME_FORMS, pd.Series(pd.NaT, plain.index, UNIT))
    # A leap second is squeezed into the last millisecond of its minute, which keeps the rows in order.
    squeezed = pd.to_timedelta(999_001 + clock.dt.microsecond // 1002, unit="us")
    clock = clock.mask(is_leap, (clock.dt.floor("s") + squeezed).astype(UNIT))
    return pd.Series((clock - clock.dt.normalize()).to_numpy()[codes], text.index)


def _offsets(zones: Column) -> Column:
    midnights = "2000-01-01T00:00" + zones.fillna("Z").str.replace("UTC|GMT", "Z", regex=True)
    in_utc = pd.to_datetime(midnights, format="ISO8601", utc=True, errors="coerce")
    return pd.Timestamp("2000-01-01", tz="UTC") - in_utc


def _without_zone(grid: Grid, name: object, local: Column, utc: Column) -> Column:
    """Daily rows keep their own dates. Times go to UTC, where no hour comes twice."""
    if local.equals(local.dt.normalize()) or (local == utc).all():
        return local
    grid.info("utc", f"The times in {quoted(name)} were converted to UTC.")
    return utc
