"""Alphas against factors, checked with statsmodels."""

import markets
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from support import answer, assert_names, cautions, codes, refused

import rademacher as rd

from .test_cases import assert_same, audit

_rng = np.random.default_rng(0)
MONTHS = pd.date_range("1990", periods=360, freq="ME", name="date")
FACTORS = pd.DataFrame(_rng.normal([0.02, 0.01, 0], 0.04, (360, 3)), MONTHS, ["Mkt-RF", "SMB", "HML"]).round(4)
CASH = pd.Series(_rng.uniform(0.002, 0.004, 360), MONTHS, name="RF").round(4)
EXCESS = FACTORS.dot(_rng.normal(0.5, 0.5, (3, 4))) + _rng.normal([0.006, 0, 0, 0], 0.02, (360, 4))
EXCESS.columns = list("abcd")
EXCESS.iloc[:100, 1] = EXCESS.iloc[300:, 2] = np.nan
FUNDS = EXCESS.add(CASH, axis=0)


@pytest.mark.parametrize("names", [["a", "d"], list("abcd")])
@pytest.mark.parametrize("block", [1, 6])
def test_alphas_betas_and_errors_equal_statsmodels(block, names):
    table = audit(FUNDS[names], factors=FACTORS, risk_free=CASH, block=block).table
    for name, row in table.iterrows():
        model = sm.OLS(EXCESS[name], sm.add_constant(FACTORS), missing="drop")
        fit, n = model.fit(cov_type="HAC", cov_kwds={"maxlags": block - 1}), model.nobs
        assert [row["alpha"] / 12, *row.filter(like="beta_")] == pytest.approx(fit.params.tolist())
        # Ours allows for the fitted mean and betas, which for blocks of one is statsmodels' HC1.
        share_left = (1 - block / n + (block**2 - 1) / (3 * n**2)) * (n - 4) / (n - 1)
        assert row["t"] == pytest.approx(fit.tvalues["const"] * share_left**0.5)
        assert block > 1 or row["t"] == pytest.approx(model.fit(cov_type="HC1").tvalues["const"])


def test_factors_may_be_columns_and_the_hedge_is_one_more():
    expected = audit(FUNDS, factors=FACTORS, risk_free=CASH)
    assert expected.survivors == ("a",)
    assert_same(audit(FUNDS.join(FACTORS), factors=list(FACTORS), risk_free=CASH), expected)
    hedged = audit(
        FUNDS, benchmark=FACTORS["Mkt-RF"] + CASH, hedge=True, factors=FACTORS.iloc[:, 1:], risk_free=CASH
    )
    pd.testing.assert_frame_equal(
        hedged.table.rename(columns={"beta_benchmark": "beta_Mkt-RF"}), expected.table
    )


@pytest.mark.slow
@pytest.mark.parametrize("unit", [1, 100])
def test_a_french_library_file_works_as_it_comes(tmp_path, unit):
    monthly = (
        (100 * FACTORS.join(CASH)).set_axis(MONTHS.strftime("%Y%m").rename(None)).to_csv(float_format="%8.2f")
    )
    annual = " Annual Factors: January-December \n,Mkt-RF,SMB,HML,RF\n  1990,  1.5,  2.5,  3.5,  4.5\n"
    (path := tmp_path / "F-F.CSV").write_text(
        f"This file was made for a test.\n\n{monthly}\n{annual}\nCopyright\n"
    )
    expected = audit(unit * FUNDS, factors=unit * FACTORS, risk_free=unit * CASH).table

    def audited(returns, *flags):
        found = answer("audit", "-", *flags, "--draws", 199, "--seed", 0, text=(unit * returns).to_csv())
        pd.testing.assert_frame_equal(pd.DataFrame(found["table"]).set_index("name"), expected)
        return found

    found = audited(FUNDS, "--factors", path)
    assert "factors_rate" in cautions(found)
    assert ("factors_rescaled" in codes(found)) == (unit == 1)
    assert cautions(audited(FUNDS, "--factors", path, "--risk-free", "RF")) == {}
    audited(EXCESS, "--factors", f"{path}:Mkt-RF,SMB,HML", "--risk-free", 0)
    audited(FUNDS.join(FACTORS).join(CASH), "--factors", "mkt-rf, smb, hml", "--risk-free", "RF")


def test_the_verdict_says_when_cash_was_taken_to_earn_nothing():
    for options in ({"factors": FACTORS}, {"benchmark": FACTORS["Mkt-RF"], "hedge": True}):
        assert "no_risk_free" in cautions(audit(FUNDS, **options))
        assert cautions(audit(FUNDS, risk_free=0, n_draws=None, **options)) == {}


def test_other_units_scale_the_betas_and_are_named():
    named = FACTORS.set_axis(list("xyz"), axis=1)
    plain, scaled = (audit(EXCESS, factors=unit * named) for unit in (1, 100))
    assert scaled.table["alpha"].tolist() == pytest.approx(plain.table["alpha"])
    assert scaled.table["beta_x"].tolist() == pytest.approx(plain.table["beta_x"] / 100)
    assert ("factor_units" in codes(plain), "factor_units" in codes(scaled)) == (False, True)


def test_only_the_span_of_the_factors_is_tested_and_the_verdict_says_so():
    result = audit(EXCESS, factors=FACTORS[12:-6])
    pd.testing.assert_frame_equal(result.table, audit(EXCESS[12:-6], factors=FACTORS).table)
    assert_names(cautions(result)["factors_span"], 18, 360)


def test_a_history_too_short_for_its_betas_is_set_aside():
    table = audit(EXCESS.assign(new=EXCESS["a"][-12:], newer=EXCESS["a"][-3:]), factors=FACTORS).table
    assert table["p_adjusted"].isna().tolist() == [False] * 4 + [True] * 2
    assert np.isnan(table.loc["newer", "alpha"])


@pytest.mark.slow
def test_the_betas_own_error_is_allowed_for():
    """The factors' premiums are so large that it doubles the variance of an alpha."""
    rng, n_false = np.random.default_rng(0), 0
    for _ in range(200):
        factors = rng.normal(0.6, 1, (150, 3))
        returns = factors @ rng.normal(size=(3, 20)) + markets.normal(rng, 150, 20)
        n_false += bool(rd.audit(returns, factors=factors, levels=False, n_draws=119, rng=rng).survivors)
    assert n_false <= markets.most_errors(200)


@pytest.mark.parametrize(
    ("factors", "refusal"),
    [
        (FACTORS.assign(twice=2 * FACTORS["SMB"]), refused("unsupported", "'twice'")),
        (FACTORS.assign(flat=0.01), refused("unsupported", "'flat'")),
        (FACTORS.drop(MONTHS[50]), refused("mismatch", 1, 360, "1994-03-31")),
        (FACTORS.shift(600, freq="ME"), refused("mismatch", "periods")),
        ((1 + FACTORS).cumprod(), refused("bad_option", "'Mkt-RF'")),
        (FACTORS.assign(size=np.nan), refused("bad_option", "'size'")),
        (CASH, refused("bad_option", 50)),
        (["a", "size"], refused("bad_option", "'size'")),
        (list("abcd"), refused("bad_shape", "returns", "'a'", "'d'")),
        (0.01, refused("bad_shape", "factors")),
    ],
)
def test_bad_factors_are_refused_with_their_cause(factors, refusal):
    with refusal:
        audit(EXCESS, factors=factors)


def test_the_french_rate_is_rescaled_however_it_is_given_and_unclear_units_are_in_the_verdict():
    french = 100 * FACTORS.join(CASH)
    assert_same(
        audit(FUNDS, factors=french, risk_free=french["RF"]), audit(FUNDS, factors=french, risk_free="RF")
    )
    assert_names(cautions(audit(3 * FUNDS, factors=french, risk_free="RF"))["returns_units"], "decimals")


def test_a_return_that_began_before_the_factors_is_left_out():
    levels = (1 + EXCESS[["a", "d"]]).cumprod()
    levels.iloc[30:130, 0] = np.nan
    table = audit(levels, levels=True, factors=FACTORS[120:]).table
    assert table["n"].tolist() == [229, 240]
    assert table.loc["a", "alpha"] == pytest.approx(
        audit(EXCESS["a"][131:], factors=FACTORS).table["alpha"].item()
    )
