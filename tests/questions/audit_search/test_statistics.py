"""The correction, the limit and the ties, on predictions whose truth is known."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from markets import autoregressive
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold, RepeatedKFold, TimeSeriesSplit
from support import assert_names, cautions, codes, unnamed

import rademacher as rd
from rademacher import _engine
from rademacher._inference import resamples
from rademacher._inference.borderline import DrawCount
from rademacher._inference.designs.clusters import independent
from rademacher._inference.statistics.estimates import of_rows
from rademacher._questions.audit_search import ties


class Reads(BaseEstimator):
    """Its predictions are a column of X."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return X[:, self.column]

    decision_function = predict


class Labels(ClassifierMixin, Reads):
    pass


class Numbers(RegressorMixin, Reads):
    pass


def audit(kind, X, y, **options):
    return rd.audit_search([kind(at) for at in range(X.shape[1])], X, y, **{"cv": KFold(2), "rng": 0} | options)


def of_hits(right, **options):
    y = np.arange(len(right)) % 2
    return audit(Labels, np.where(right, y[:, None], 1 - y[:, None]), y, **options)


def evenly(column):
    """Dealt out to the two folds in turn, so that they are alike."""
    return np.r_[column[::2], column[1::2]]


def stderr(result):
    return result.table["stderr"].iloc[0]


def test_the_correction_is_the_published_loop():
    rng = np.random.default_rng(0)
    right, winners = rng.random((100, 30)) < np.linspace(0.4, 0.7, 30), []
    for _ in range(4000):
        drawn = rng.integers(100, size=100)
        winners.append(np.delete(right[:, right[drawn].mean(axis=0).argmax()], drawn).mean())
    result = of_hits(right, n_draws=4000)
    assert result.corrected == pytest.approx(np.mean(winners), abs=0.006)
    assert result.lower == pytest.approx(np.quantile(winners, 0.05), abs=0.012)
    np.testing.assert_allclose(result.table["stderr"], stats.sem(right))


def test_copies_of_one_candidate_have_no_luck_and_all_tie():
    result = of_hits(np.tile(np.arange(40)[:, None] % 5 > 0, 4))
    assert (result.corrected, len(result.tied), result.winner) == (result.score, 4, None)
    assert list(result.table["wins"]) == [1] * 4


@pytest.mark.parametrize("n_errors", [0, 1, 2, 5])
def test_a_nearly_perfect_record_has_about_clopper_and_pearsons_limit(n_errors):
    exact = 1 - rd.theory.clopper_pearson(n_errors, 100, delta=0.05)
    assert exact - 0.02 < of_hits(evenly(np.arange(100))[:, None] >= n_errors).lower < exact + 0.001


def test_a_score_that_never_varies_has_no_limit():
    y = np.arange(20.0) % 7
    result = audit(Numbers, y[:, None], y, scoring=lambda model, X, y: 3)
    assert (result.lower, "no_spread" in codes(result)) == (-np.inf, True)


def test_a_losss_limit_is_symmetric_in_logarithms_and_outliers_are_named():
    y = np.random.default_rng(0).normal(size=200)
    result = audit(Numbers, np.linspace(-0.1, 0.1, 200)[:, None], y, scoring="mae")
    margin = result.score - np.quantile(result.draws, 0.05)
    assert np.log(result.lower / result.score) == pytest.approx(margin / -result.score, rel=0.02)
    assert "outliers" not in codes(result)
    assert "outliers" in codes(audit(Numbers, np.zeros((200, 1)), np.r_[30, y[1:]], scoring="mse"))


def test_a_rival_with_one_huge_loss_does_not_sink_the_best():
    y, good, wild = np.random.default_rng(0).normal(size=(3, 100))
    wild[7] = 1e6
    result = audit(Numbers, np.column_stack([y + good, y + wild / 2]), y, scoring="mse")
    assert result.score - 2 * stderr(result) < result.corrected
    assert result.lower > 3 * result.score


@pytest.mark.parametrize("n_ahead", [6, 8, 10])
def test_ties_and_winners_allow_for_twice_the_variance(n_ahead):
    gaps = (np.arange(40) < n_ahead) * 1.0
    shares = (gaps - gaps.mean()) ** 2 / (40 * gaps.var())
    t, dof = gaps.mean() / stats.sem(gaps) / 2**0.5, min(2 / (shares @ shares - 1 / 40), 39)
    is_clear = 2 * stats.t.sf(t, dof) <= 0.05
    assert is_clear == (n_ahead > 6)
    result = of_hits(evenly(np.arange(40))[:, None] >= [0, n_ahead])
    assert (len(result.tied), result.winner is not None) == (2 - is_clear, is_clear)


def tied_among(values, n_draws):
    own = of_rows(values.copy(), independent(values.shape[1]))
    paired = replace(own, shows_skew=False, is_mean=True)
    return ties.ties(paired, 0.05, DrawCount(n_draws, False), _engine.Run(0, None, False), "ties", None).tied


def test_the_ties_are_those_of_a_loop_over_all_pairs():
    values = np.random.default_rng(0).normal(size=(300, 80)) + np.linspace(1, 0, 300)[:, None]
    values = values[np.argsort(-values.mean(axis=1))]
    normals, expected = resamples.normals(0, 0, 199, 80), []
    for at, own in enumerate(values):
        gaps = np.delete(values, at, axis=0) - own
        p_value = stats.ttest_1samp(gaps, 0, axis=1, alternative="greater").pvalue.min()
        centred = gaps - gaps.mean(axis=1, keepdims=True)
        highest = (normals @ centred.T / np.linalg.norm(centred, axis=1)).max(axis=1)
        expected.append(p_value > 0.05 / 299 and (highest >= stats.norm.isf(p_value)).sum() >= 10)
    found = tied_among(values, 199)
    assert 10 < found.sum() < 290
    assert list(found) == expected


@pytest.mark.slow
def test_memory_is_linear_in_the_candidates():
    def peak(n_candidates):
        values = np.random.default_rng(0).normal(size=(n_candidates, 20))
        tracemalloc.start()
        tied_among(values, 19)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2400) < 5 * peak(600)


def test_the_standard_error_of_an_auc_is_delongs():
    rng = np.random.default_rng(0)
    y = (np.arange(400) % 10 == 0).astype(int)
    x = y + rng.normal(size=400)
    pairs = x[y == 1, None] > x[y == 0]
    delong = np.hypot(stats.sem(pairs.mean(axis=1)), stats.sem(pairs.mean(axis=0)))
    assert stderr(audit(Labels, x[:, None], y, scoring="roc_auc")) == pytest.approx(delong, rel=0.05)


def test_with_one_positive_a_fold_the_folds_differences_count():
    y, x = (np.arange(50) % 10 == 0).astype(int), np.random.default_rng(0).normal(size=(50, 1))
    folds = (x.reshape(5, 10)[:, :1] > x.reshape(5, 10)[:, 1:]).mean(axis=1)
    assert stderr(audit(Labels, x, y, scoring="roc_auc", cv=KFold(5))) > stats.sem(folds)
    assert "small_folds" in codes(audit(Labels, x, y, scoring="average_precision", cv=KFold(5)))


@pytest.mark.parametrize(("scoring", "kind"), [("f1", Labels), ("r2", Numbers)])
def test_a_slow_scorer_gives_the_figures_of_the_quick_one(scoring, kind):
    rng = np.random.default_rng(0)
    y, groups = rng.integers(2, size=60), np.arange(60) // 5
    X = np.where(rng.random((60, 2)) < 0.8, y[:, None], 1 - y[:, None])
    quick, slow = (audit(kind, X, y, scoring=given, groups=groups) for given in (scoring, get_scorer(scoring)))
    np.testing.assert_allclose(quick.table["stderr"], slow.table["stderr"])
    assert (quick.corrected, quick.tied) == (pytest.approx(slow.corrected), slow.tied)


def test_rows_that_are_tested_again_or_copied_within_a_group_add_nothing():
    right = np.random.default_rng(0).random((40, 1)) < 0.7
    once = stderr(of_hits(right))
    assert stderr(of_hits(right, cv=RepeatedKFold(n_splits=2, n_repeats=5))) == pytest.approx(once)
    assert stderr(of_hits(right.repeat(6, axis=0), groups=np.arange(240) // 6)) == pytest.approx(once)


def test_bundles_of_rows_keep_the_standard_error_and_blocks_keep_a_series():
    right = np.random.default_rng(0).random((6000, 1)) < 0.7
    assert stderr(of_hits(right, n_draws=19)) == pytest.approx(stats.sem(right)[0], rel=0.06)
    in_runs = of_hits(right[:600].repeat(10, axis=0), cv=TimeSeriesSplit(2), n_draws=19)
    assert stderr(in_runs) == pytest.approx(stats.sem(right[200:600])[0], rel=0.25)
    assert_names(in_runs.assumptions[0], 116, "blocks")


class Learns(Labels):
    """The sign of one column's link to the labels, so that it depends on its training rows."""

    def fit(self, X, y):
        self.slope_ = X[:, self.column] @ (y - y.mean())
        return super().fit(X, y)

    def decision_function(self, X):
        return self.slope_ * X[:, self.column]


@pytest.mark.slow
def test_a_search_over_noise_loses_most_of_its_bias():
    y, run = np.arange(100) % 2, {"scoring": "roc_auc", "cv": 5, "n_draws": 199}
    results = [audit(Learns, np.random.default_rng(at).normal(size=(100, 12)), y, **run) for at in range(60)]
    score, corrected, lower = np.transpose([(one.score, one.corrected, one.lower) for one in results]) - 0.5
    assert corrected.mean() < score.mean() / 2
    assert np.mean(lower <= 0) >= 0.94
    assert not any(one.winner for one in results)


def by_fold(accuracies, n=200):
    """Hits on five folds of n rows each."""
    return np.concatenate([np.arange(n) < round(accuracy * n) for accuracy in accuracies])


def test_fits_that_vary_widen_the_limit_as_a_prediction_interval_over_the_folds():
    accuracies = np.array([0.5, 0.7, 0.6, 0.8, 0.65])
    steady, unsteady = (of_hits(by_fold(each)[:, None], cv=KFold(5)) for each in (np.full(5, 0.65), accuracies))
    excess = accuracies.var(ddof=1) - 0.65 * 0.35 / 200 * stats.chi2.isf(0.01, 4) / 4
    margin = np.hypot(0.65 - steady.lower, stats.t.isf(0.05, 4) * (excess * (1 + 1 / 5)) ** 0.5)
    assert unsteady.lower == pytest.approx(0.65 - margin, abs=2e-4)
    assert ["unstable_fits" in codes(result) for result in (steady, unsteady)] == [False, True]


@pytest.mark.parametrize(("gap", "is_clear"), [(0.13, False), (0.15, True)])
def test_a_lead_between_fits_that_vary_needs_the_t_test_over_the_folds(gap, is_clear):
    accuracies = 0.6 + gap + np.array([-0.15, 0.05, -0.05, 0.15, 0])
    assert (stats.ttest_1samp(accuracies, 0.6).pvalue < 0.05) == is_clear
    result = of_hits(np.column_stack([by_fold(accuracies), by_fold([0.6] * 5)]), cv=KFold(5))
    assert (result.winner is not None) == is_clear


@pytest.mark.parametrize(("n_folds", "is_named"), [(10, True), (11, False)])
def test_over_ten_folds_name_no_winner(n_folds, is_named):
    result = of_hits(np.arange(220)[:, None] % 4 >= [0, 2], cv=RepeatedKFold(n_splits=n_folds, n_repeats=2))
    assert (result.winner is not None, "many_folds" not in codes(result)) == (is_named, is_named)


def test_a_perfect_recall_rests_on_the_positives_or_their_groups():
    y = (np.arange(500) % 50 == 0) * 1
    many, groups = y.repeat(10), np.arange(500).repeat(10)
    for result in (
        audit(Labels, y[:, None], y, scoring="recall"),
        audit(Labels, y[:, None], y, scoring="recall_macro"),
        audit(Labels, many[:, None], many, scoring="recall", groups=groups),
    ):
        assert result.lower == pytest.approx(0.05 ** (1 / 10))
    assert "few_groups" in codes(result)


def trailing(gap):
    """Losses on 100 rows, in two folds that are alike, of two equal candidates and a third that trails them."""
    noise = np.random.default_rng(0).normal(size=(50, 3))
    return np.tile(10 + noise - noise.mean(axis=0) + [0, 0, gap], (2, 1)), np.arange(100) % 2 * 1e-9


@pytest.mark.slow
def test_a_tie_near_the_threshold_gets_more_draws_and_then_is_called_borderline():
    def outcome(gap, **options):
        result = audit(Numbers, *trailing(gap), scoring="mae", independent=True, **options)
        return (
            result.n_draws,
            len(result.tied),
            not unnamed(cautions(result).get("close_call", ""), "Numbers #3", "tied"),
        )

    assert (outcome(0.1), outcome(0.6)) == ((1999, 3, False), (1999, 2, False))
    n_draws, n_tied, is_borderline = outcome(0.324)
    assert (1999 < n_draws < 63_999, n_tied, is_borderline) == (True, 3, False)
    assert outcome(0.324, n_draws=1999)[::2] == (1999, True)
    assert outcome(0.338)[::2] == (63_999, True)


def test_bundles_of_rows_do_not_follow_the_seed():
    right = np.random.default_rng(0).random((3000, 2)) < 0.7
    assert stderr(of_hits(right, n_draws=19, rng=1)) == stderr(of_hits(right, n_draws=19, rng=2))


def test_a_clear_leader_whose_losses_are_dependent_is_still_found():
    rng = np.random.default_rng(0)
    for _ in range(5):
        losses, y = 10 + rng.normal(size=(480, 3)), rng.normal(size=480)
        losses[:, 0] = 9 + 0.5 * autoregressive(0.9)(rng, 480, 1)[:, 0]
        result = audit(Numbers, y[:, None] + losses, y, scoring="mae", cv=TimeSeriesSplit(3), n_draws=39)
        assert result.winner == result.table.index[0]
