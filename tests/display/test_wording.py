"""The printouts of shuffle tests, complexities and bounds say what each figure is, in a reader's words."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge, RidgeClassifier

import rademacher as rd

X = np.random.default_rng(0).normal(size=(60, 3))
Y = X[:, 0] + X[:, 1]
PREDICTIONS = np.random.default_rng(0).integers(2, size=(500, 20))


def words(result):
    return " ".join(result.to_text(verbose=True).split())


def test_a_score_has_its_usual_name():
    assert "The R² is" in words(rd.shuffle_test(Ridge(), X, Y, n_draws=19, rng=0))
    ranked = rd.shuffle_test(RidgeClassifier(), X, Y > 0, scoring="roc_auc", n_draws=19, rng=0)
    assert "The ROC AUC is" in words(ranked)


def test_one_draw_is_singular_and_sets_no_hurdle():
    shuffled = words(rd.shuffle_test(Ridge(), X, Y, n_draws=1, rng=0))
    assert "0 of 1 draw reached" in shuffled
    assert "Hurdle none there are too few draws" in shuffled
    assert "1 draws" not in words(rd.complexity(PREDICTIONS, n_draws=1, rng=0))


def test_a_stopped_run_claims_no_confidence_for_its_interval():
    stopped = words(rd.shuffle_test(Ridge(), X, Y, sequential=True, rng=0))
    assert "which side of 0.05" in stopped
    assert "only rough after an early stop" in stopped
    assert "95%, for what endless" in words(rd.shuffle_test(Ridge(), X, Y, n_draws=19, rng=0))


def test_a_complexity_uses_no_symbol_that_it_does_not_explain():
    assert not {"B", "F", "X"} & set(words(rd.complexity(rd.Linear(X), rng=0)).replace("Bartlett", ""))


@pytest.mark.parametrize(
    ("options", "ending"),
    [({}, "noise + "), ({"loss_range": (0, 1)}, "noise: 2 × 0.1000"), ({"margin": 0.5}, "noise: 4 × 0.1000")],
)
def test_a_term_that_differs_from_the_complexity_says_by_how_much(options, ending):
    assert ending in words(rd.bound(0.1, train_error=0.05, n=2000, **options))


def test_the_union_bound_is_offered_by_name():
    assert "Use method='union'" in words(rd.bound(rd.complexity(PREDICTIONS, rng=0), train_error=0.1))


def test_a_ceiling_is_printed_as_a_limit_and_a_refit_as_no_guarantee():
    assert "R at most" in words(rd.complexity(rd.Trees(X, depth=3)))
    assert "not a guarantee" in words(rd.complexity(rd.Fitted(RidgeClassifier(), X), n_draws=2, rng=0))
