"""The periods a year that are given, against those that the dates show."""

import numpy as np
import pandas as pd
import pytest
from support import answer, assert_names, cautions, codes

import rademacher as rd

RETURNS = pd.DataFrame(np.random.default_rng(0).normal(0.003, 0.01, (600, 2)), columns=["a", "b"])
MONTHS, WEEKS, WEEKDAYS, DAYS, HOURS = (
    pd.date_range("1970", periods=600, freq=step) for step in ("ME", "W", "B", "D", "h")
)
PAUSED = WEEKDAYS[:300].append(WEEKDAYS[300:] + pd.Timedelta(weeks=150))


def audit(dates, per_year, table=RETURNS, **options):
    return rd.audit(table.set_axis(dates), periods_per_year=per_year, n_draws=199, rng=0, **options)


@pytest.mark.parametrize(
    ("dates", "given", "shown"),
    [
        (MONTHS, 252, "12"),
        (MONTHS.to_period(), 4, "12"),
        (WEEKS, 252, "52"),
        (WEEKDAYS, 12, "252"),
        (WEEKDAYS, 365, "252"),
        (DAYS, 252, "365"),
        (HOURS, 365, "8,760"),
    ],
)
def test_the_verdict_says_that_the_dates_contradict_it(dates, given, shown):
    result, mended = audit(dates, given), audit(dates, None)
    assert_names(cautions(result)["stated_frequency"], given, shown)
    assert (result.survivors, "stated_frequency" in codes(mended)) == (mended.survivors, False)


@pytest.mark.parametrize(
    ("dates", "given"),
    [(MONTHS, 12), (WEEKDAYS, 242), (WEEKDAYS, 261), (DAYS, 360), (PAUSED, 252), (RETURNS.index, 252)],
)
def test_a_figure_that_the_dates_allow_passes(dates, given):
    assert "stated_frequency" not in codes(audit(dates, given))


def test_each_calendar_is_judged_apart_and_only_where_scores_are_annualised():
    mixed = RETURNS.assign(b=RETURNS["b"].where(DAYS.day_of_week < 5))
    assert_names(cautions(audit(DAYS, 365, mixed))["stated_frequency"], "'b'", 252)
    assert "stated_frequency" not in codes(audit(MONTHS, 252, metric="ic"))


def test_the_command_says_so():
    found = answer("audit", "-", "--periods-per-year", 252, text=RETURNS.set_axis(MONTHS).to_csv())
    assert_names(cautions(found)["stated_frequency"], 12)


def test_a_yearly_rate_is_judged_by_the_dates():
    monthly = pd.DataFrame(np.random.default_rng(0).normal(0.015, 0.02, (len(MONTHS), 2)), MONTHS)
    result = rd.audit(monthly * 3, periods_per_year=252, risk_free="3%", n_draws=99, rng=0)
    assert_names(cautions(result)["stated_frequency"], 12)
