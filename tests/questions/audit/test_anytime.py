"""Claims that hold at every look at a growing table."""

import markets
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import answer, option, refused

import rademacher as rd
from rademacher._inference.anytime import boundary

LOOKS = range(63, 757, 63)


def mirrored(sharpe, n=600):
    """With no skew, and exactly these means."""
    half = markets.normal(np.random.default_rng(0), n // 2, len(sharpe))
    return np.vstack([half, -half]) + sharpe


def level_of(result, name):
    """The share of delta at which the boundary is this strategy's hurdle."""
    row = result.table.loc[name]
    return float(boundary.p_value(row["hurdle"] * row["n"] ** 0.5, row["n"], row["n"] - 1)) / result.delta


def test_the_same_rows_give_the_same_answer_whatever_the_seed(tmp_path):
    returns = pd.DataFrame(mirrored([0.25, 0.05]), pd.bdate_range("2020-01-01", periods=600), ["a", "b"]) / 100
    result = rd.audit(returns, anytime=True)
    assert result.to_dict() == rd.audit(returns, anytime=True, rng=5, n_draws=99).to_dict()
    assert (result.survivors, result.stop, result.rows_needed, result.kind) == (("a",), True, 0, "asymptotic")
    result.save(tmp_path / "audit.json")
    assert rd.load(tmp_path / "audit.json").to_text(verbose=True) == result.to_text(verbose=True)
    returns.to_csv(tmp_path / "week.csv")
    for _ in range(2):  # the second time, its own table lies in the folder
        assert answer("audit", tmp_path, "--anytime", "--csv", tmp_path / "out.csv")["survivors"] == ["a"]


@pytest.mark.parametrize("options", [{}, {"metric": "mean"}, {"trials": 50}, {"benchmark": "0", "hedge": True}])
def test_its_claims_agree_and_the_figure_ends_at_them(options):
    result = rd.audit(mirrored(np.linspace(0, 0.25, 12)), anytime=True, **options)
    table, survives = result.table, result.table.index.isin(result.survivors)
    assert 0 < survives.sum() < len(table)
    claims = table["p_adjusted"] <= 0.05, table["lower"] > 0, table[result.metric] > table["hurdle"]
    assert all((claim == survives).all() for claim in (*claims, table["rows_needed"] == 0))
    lower, _, score = (line.get_ydata() for line in result.plot(Figure().add_subplot()).lines[:3])
    assert [lower[-1], score[-1]] == pytest.approx(table.loc[result.best, ["lower", result.metric]].tolist())
    assert (score - lower)[20] > (score - lower)[40] > (score - lower)[-1]


def test_later_starters_leave_the_earlier_hurdles_alone_and_the_shares_within_delta():
    returns = np.full((600, 8), np.nan)
    for at, start in enumerate([0, 0, 20, 40, 40, 60, 80, 100]):
        returns[start:, at] = mirrored(np.zeros(8), 600 - start)[:, at]
    few, every = (rd.audit(each, anytime=True, block=1) for each in (returns[:, :3], returns))
    assert few.table["hurdle"].tolist() == pytest.approx(every.table["hurdle"][:3].tolist())
    shares = [level_of(every, name) for name in every.table.index]
    assert shares[:2] == pytest.approx([0.45, 0.45], rel=0.02)
    assert sum(shares) == pytest.approx(1 - 0.1 * 2 / 8, rel=0.01)
    assert level_of(rd.audit(returns, anytime=True, block=1, trials=100), "0") == pytest.approx(0.009, rel=0.02)


def test_the_rows_that_it_asks_for_are_about_enough():
    returns = mirrored([0.07], 500)
    first = rd.audit(returns, anytime=True, block=1)
    assert first.stop is False
    n_copies = 1 + first.rows_needed / 500
    fewer, more = (np.tile(returns, (int(count), 1)) for count in (np.floor(n_copies), np.ceil(n_copies)))
    assert [rd.audit(each, anytime=True, block=1).stop for each in (fewer, more)] == [False, True]
    assert rd.audit(-returns, anytime=True).rows_needed == np.inf


@pytest.mark.parametrize("options", [{"compare": True}, {"control": "fdr"}])
def test_what_holds_for_one_look_only_is_refused(options):
    with refused("conflicting_options", option("anytime"), option(*options)):
        rd.audit(mirrored([0.1]), anytime=True, **options)


@pytest.mark.slow
def test_noise_seldom_survives_any_look_and_a_sharpe_ratio_of_two_mostly_does():
    rng = np.random.default_rng(0)
    n_false = sum(markets.is_ever_found(markets.negative_lognormal(rng, 756, 1), LOOKS) for _ in range(100))
    real = (markets.normal(rng, 756, 1) + 2 / 252**0.5 for _ in range(20))
    assert n_false <= 5
    assert sum(markets.is_ever_found(each, LOOKS[::-1]) for each in real) >= 12
