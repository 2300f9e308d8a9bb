"""What an audit's printout says, and what it leaves unsaid."""

import pytest

from tests.questions.audit.test_cases import MARKET, RETURNS, audit


def said(result):
    return " ".join(result.to_text(verbose=True).split())


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({}, "Sharpe ratio"),
        ({"benchmark": 0.001}, "Sharpe ratio of the excess return"),
        ({"benchmark": MARKET}, "information ratio (mean lead over tracking error)"),
        ({"benchmark": MARKET, "metric": "sharpe_difference"}, "Sharpe ratio less the benchmark's"),
        ({"turnover": 0.1, "costs": 0.001}, "Sharpe ratio, net of costs"),
        ({"benchmark": MARKET, "metric": "mean"}, "mean excess return"),
        ({"benchmark": 0.001, "metric": "ic"}, "mean excess information coefficient"),
        ({"factors": MARKET}, "Sharpe ratio after hedging (alpha over residual volatility)"),
        ({"benchmark": MARKET, "hedge": True, "metric": "mean"}, "alpha"),
    ],
)
def test_the_printout_says_what_is_scored(options, score):
    assert f"Scores are the {score}, " in said(audit(RETURNS, **options))


def test_the_benchmarks_score_does_not_claim_a_rate_that_was_never_given():
    assert "over all the periods, net of any risk-free rate" in said(audit(RETURNS, benchmark=MARKET))


def test_a_yearly_rate_is_told_from_what_it_comes_to_in_a_period():
    assert "The yearly rate comes to 0.000194 a period" in said(audit(RETURNS, risk_free="5%"))


def test_the_ideas_that_are_not_listed_are_counted():
    twins = RETURNS[["a"]].assign(twin=RETURNS["a"] + RETURNS["c"] / 10, other=RETURNS["d"] + 0.003)
    assert "Not listed: 1 idea with only one member." in said(audit(twins))


def test_the_anti_serums_formulas_have_their_letters_and_units():
    printed = said(audit(RETURNS, compare=True))
    assert "for N strategies and T periods. The formulas are for one period" in printed


def test_the_printout_promises_nothing_about_the_highest_score_of_noise():
    """A short history can beat the best strategy's hurdle by luck, since its own is higher."""
    printed = said(audit(RETURNS))
    assert "given its history" in printed
    assert "stay below" not in printed


def test_optimism_and_the_limits_are_no_forecast():
    printed = said(audit(RETURNS))
    assert "its selection bias, for having won. It is no forecast" in printed
    assert "They are about these periods, and forecast nothing." in printed
