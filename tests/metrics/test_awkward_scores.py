"""Scores with a kink, a bias or a parameter, and rows on which a score is undefined."""

import contests
import markets
import numpy as np
import pytest
import validators_scores
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from support import option, refused

import rademacher as rd
from rademacher._metrics import METRICS, NAMES, named

RNG = np.random.default_rng(0)
X = RNG.normal(size=(400, 2))
Y = (X[:, 0] + RNG.normal(size=400) > 0) * 1
QUICK = {"n_draws": 39, "rng": 0}


@pytest.mark.parametrize("spelt", ["pinball_0.95", "Pinball:.950", "mean_pinball_loss@0.95"])
def test_a_pinball_loss_takes_its_quantile_from_its_name(spelt):
    board = rd.leaderboard({"low": X[:, 1], "high": X[:, 1] + 2}, y=X[:, 0], scoring=spelt, **QUICK)
    assert (board.scoring, board.winner) == ("pinball_0.95", "high")
    assert board.score == pytest.approx(metrics.mean_pinball_loss(X[:, 0], X[:, 1] + 2, alpha=0.95))


def test_any_quantile_works_for_a_model():
    scorer, y = metrics.make_scorer(metrics.mean_pinball_loss, alpha=0.25), X.sum(axis=1) + Y
    expected = "neg_pinball_0.25", pytest.approx(-cross_val_score(Ridge(), X, y, cv=2, scoring=scorer).mean())
    for call, model in (rd.shuffle_test, Ridge()), (rd.audit_search, [Ridge()]):
        result = call(model, X, y, scoring="pinball_0.25", cv=2, **QUICK)
        assert (result.scoring, result.score) == expected


@pytest.mark.parametrize("spelt", ["pinball_90", "pinball_0", "pinball_0.0", "pinball_1.0"])
def test_a_quantile_lies_between_0_and_1(spelt):
    with refused("bad_option", option("scoring"), "pinball_0.9"):
        rd.leaderboard(X, y=X[:, 0], scoring=spelt)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_rows_of_one_class_give_no_warning_and_no_figure_that_needs_both(name):
    metric = METRICS[name]
    for n in (1, 2, 9):
        y, chances = np.zeros(n, np.intp), np.linspace(0.2, 0.8, n)
        values = metric.by_row(y, (chances > 0.5) * 1 if metric.reads == "labels" else chances)
        if metric.reads == "ranking" or name in ("matthews_corrcoef", "precision", "recall", "f1", "r2"):
            assert np.isnan(values).all()
        elif n == 9:
            assert np.isfinite(values).all()


def test_a_model_that_predicts_one_class_has_no_correlation_and_loses():
    board = rd.leaderboard({"stuck": 0 * Y, "sound": (X[:, 0] > 0) * 1}, y=Y, scoring="mcc", **QUICK)
    assert (board.table["score"]["stuck"], board.winner) == (0, "sound")


def test_gini_is_the_area_stretched_with_its_limits_and_certificate():
    area, gini = (rd.leaderboard(X, y=Y, scoring=name, baseline=0, **QUICK).table for name in ("auc", "gini"))
    assert gini[["lower", "upper"]].to_numpy() == pytest.approx(2 * area[["lower", "upper"]].to_numpy() - 1)
    assert gini["gap_upper"].tolist() == pytest.approx((2 * area["gap_upper"]).tolist())
    area, gini = (
        rd.assess(LogisticRegression(), X, Y, holdout=0.5, scoring=name, cv=2, n_draws=1, rng=0)
        for name in ("auc", "gini")
    )
    assert gini.score_certificate.lower == pytest.approx(2 * area.score_certificate.lower - 1)


def test_the_bias_of_ks_on_noise_follows_from_kolmogorovs_mean():
    """A resample's own noise, which alone counts, is two thirds of its curve's variance."""
    y = np.arange(2000) % 2
    found = [named("ks").threshold_bias(y, RNG.normal(size=2000), 1) for _ in range(20)]
    assert np.mean(found) == pytest.approx((np.pi / 2) ** 0.5 * np.log(2) * (0.002 * 2 / 3) ** 0.5, rel=0.12)


def test_a_search_does_not_certify_the_ks_of_noise():
    noise = np.random.default_rng(1).normal(size=(1000, 2))
    found = rd.audit_search([LogisticRegression()], noise, np.arange(1000) % 2, scoring="ks", **QUICK)
    assert (found.score > 0.08, found.lower) == (True, 0)


@pytest.mark.parametrize("scoring", ["calibration", "neg_calibration"])
def test_the_lower_of_two_high_forecasts_wins_only_if_it_is_shown_to_be_high(scoring):
    """Otherwise the share of positive rows may have come out low by chance."""

    def board(excess):
        chances = Y.mean() + excess + X[:, 1] / 100
        forecasts = {"lower": chances, "higher": chances + 0.02}
        return rd.leaderboard(forecasts, y=Y, scoring=scoring, baseline="lower", margin=0.04, **QUICK)

    assert (board(0.01).winner, board(0.01).no_worse) == (None, ("higher",))
    assert board(0.15).winner == "lower"


def test_more_rows_would_settle_a_gap_in_calibration():
    chances = Y.mean() + X[:, 1] / 100
    forecasts = {"lower": chances + 0.01, "higher": chances + 0.03}
    assert 0 < rd.leaderboard(forecasts, y=Y, scoring="calibration", anytime=True).rows_needed < 100_000


def test_calibration_is_not_averaged_over_benchmarks():
    chances, options = 1 / (1 + np.exp(-X)), {"y": Y, "benchmarks": np.arange(400) % 2, **QUICK}
    with refused("conflicting_options", option("benchmarks"), option("scoring", "brier_score")):
        rd.leaderboard(chances, scoring="calibration", **options)
    assert rd.leaderboard(chances, scoring="brier_score", **options).winner == "0"


@pytest.mark.slow
@pytest.mark.parametrize(("scoring", "pair"), [("calibration", "opposite"), ("ks", "useless")])
def test_equal_models_that_a_plain_jackknife_would_part_are_tied(scoring, pair):
    """benchmarks/scores.py is the long version."""
    contest = validators_scores.contest(scoring, pair, 0.5, 1, is_equal=True)
    runs = contests.outcomes(contest, 400, 60, n_draws=39)
    assert max(runs["false winner"].sum(), (~runs["scores"]).sum()) <= markets.most_errors(60)
