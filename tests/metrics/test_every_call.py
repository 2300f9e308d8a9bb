"""Every name of every score, in each call that takes one, from Python and from the command line."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import check_cv, cross_val_score
from sklearn.naive_bayes import GaussianNB
from support import answer, codes, refused

import rademacher as rd
from rademacher._core.messages import words_of
from rademacher._metrics import METRICS, NAMES
from rademacher._questions.audit_search.fold_scores import AnyScorer, BuiltIn
from tests.metrics.test_against_sklearn import peer

RNG = np.random.default_rng(0)
X = RNG.normal(size=(80, 2)).round(3)
NUMBERS = (X[:, 0] + 0.5 * RNG.normal(size=80)).round(3)
CLASSES, THREE = (NUMBERS > 0.2) * 1, np.digitize(NUMBERS, [-0.5, 0.5])
SPELLINGS = [(spelt, name) for name, metric in METRICS.items() for spelt in (name, *metric.other_names)]
LOSSES = (
    *("log_loss", "brier_score", "mean_absolute_error", "mean_squared_error", "root_mean_squared_error"),
    *("calibration_in_the_large", "pinball_0.1", "pinball_0.5", "pinball_0.9"),
)
RUN = {"cv": 2, "rng": 0}
MODELS = """
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
classifier, regressor = GaussianNB(), Ridge()
several_classifier, several_regressor = {"good": classifier}, {"good": regressor}
"""


def problem(name):
    """The target, a good model and a poor one."""
    if METRICS[name].reads == "numbers":
        return NUMBERS, Ridge(), DummyRegressor(strategy="constant", constant=3)
    if METRICS[name].is_absolute:  # a guess is calibrated in the large
        return CLASSES, GaussianNB(), GaussianNB(priors=[0.001, 0.999])
    return CLASSES, GaussianNB(), DummyClassifier(strategy="uniform", random_state=0)


def outputs(name, model, train, test):
    fitted = model.fit(X[train], problem(name)[0][train])
    if METRICS[name].reads in ("ranking", "probabilities"):
        return fitted.predict_proba(X[test])[:, 1]
    return fitted.predict(X[test])


def folds_of(y):
    return list(check_cv(2, y, classifier=y is CLASSES).split(X, y))


@cache
def cross_validated(name):
    """The name and the value that a call which fits models should give: a loss is negated."""
    (y, good, _), name = problem(name), f"neg_{name}" if name in LOSSES else name
    scores = [peer(name, y[test], outputs(name, good, train, test)) for train, test in folds_of(y)]
    return name, pytest.approx(np.mean(scores))


def held_out(name):
    y, good, poor = problem(name)
    train, test = folds_of(y)[0]
    table = pd.DataFrame({"poor": outputs(name, poor, train, test), "good": outputs(name, good, train, test)})
    return table, y[test]


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("spelt", "name"), SPELLINGS)
def test_a_name_has_one_value_and_the_right_direction_in_every_call(spelt, name):
    (y, good, poor), expected = problem(name), cross_validated(name)
    shuffled = rd.shuffle_test(good, X, y, scoring=spelt, n_draws=19, **RUN)
    assert (shuffled.scoring, shuffled.score) == expected
    assert shuffled.score > shuffled.noise_mean or METRICS[name].is_absolute
    assessed = rd.assess(good, X, y, scoring=spelt, n_draws=1, **RUN)
    assert (assessed.scoring, assessed.cv_score) == expected
    searched = rd.audit_search({"poor": poor, "good": good}, X, y, scoring=spelt, n_draws=39, **RUN)
    assert (searched.scoring, searched.score, searched.best) == (*expected, "good")

    table, truth = held_out(name)
    board = rd.leaderboard(table, y=truth, scoring=spelt, n_draws=39, rng=0)
    assert (board.scoring, board.best, board.higher_is_better) == (name, "good", name not in LOSSES)
    assert board.score == pytest.approx(peer(name, truth, table["good"]))


@pytest.mark.slow
@pytest.mark.parametrize(("spelt", "name"), SPELLINGS)
def test_the_command_line_takes_every_name(spelt, name, in_a_folder, monkeypatch):
    monkeypatch.syspath_prepend(".")
    y, kind = problem(name)[0], "regressor" if METRICS[name].reads == "numbers" else "classifier"
    Path("scored_models.py").write_text(MODELS)
    pd.DataFrame(X, columns=["age", "dose"]).assign(outcome=y).to_csv("rows.csv", index=False)
    shared = f"rows.csv --target outcome --folds 2 --jobs 1 --scoring {spelt} --model scored_models.py:"
    for line, field in (
        (f"shuffle {shared}{kind} --draws 1", "score"),
        (f"assess {shared}{kind} --draws 1", "cv_score"),
        (f"search {shared}several_{kind} --draws 39", "score"),
    ):
        printed = answer(*line.split())
        assert (printed["scoring"], printed[field]) == cross_validated(name)

    table, truth = held_out(name)
    table.assign(truth=truth).to_csv("predictions.csv", index=False)
    printed = answer(*f"leaderboard predictions.csv --y truth --scoring {spelt} --draws 39".split())
    assert (printed["best"], printed["score"]) == ("good", pytest.approx(peer(name, truth, table["good"])))


def each_score(model, y, **options):
    return [
        rd.shuffle_test(model, X, y, n_draws=1, **RUN, **options).score,
        rd.assess(model, X, y, n_draws=1, **RUN, **options).cv_score,
        rd.audit_search([model], X, y, n_draws=39, **RUN, **options).score,
    ]


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("model", "y", "given", "meant"),
    [
        (Ridge(), NUMBERS, metrics.mean_absolute_error, "neg_mean_absolute_error"),
        (Ridge(), NUMBERS, " MAE ", "neg_mean_absolute_error"),
        (Ridge(), NUMBERS, "median_absolute_error", "neg_median_absolute_error"),
        (GaussianNB(), CLASSES, "matthews_corrcoef", "matthews_corrcoef"),
        (GaussianNB(), THREE, "roc_auc_ovr", "roc_auc_ovr"),
        (GaussianNB(), THREE, "average_precision", "average_precision"),
        (GaussianNB(), THREE, "mae", "neg_mean_absolute_error"),
        (RidgeClassifier(), THREE, "f1_macro", "f1_macro"),
    ],
)
def test_scikit_learns_other_scorers_and_uses_work_for_models(model, y, given, meant):
    expected = cross_val_score(model, X, y, cv=2, scoring=meant).mean()
    assert each_score(model, y, scoring=given) == pytest.approx([expected] * 3)


@pytest.mark.parametrize(
    ("name", "function", "of_class"),
    [
        ("specificity", metrics.recall_score, "well"),
        ("precision", metrics.precision_score, "ill"),
        ("jaccard", metrics.jaccard_score, "ill"),
    ],
)
def test_the_positive_class_means_the_same_in_every_call(name, function, of_class):
    y = np.array(["well", "ill"])[CLASSES]
    scorer = metrics.make_scorer(function, pos_label=of_class)
    expected = cross_val_score(GaussianNB(), X, y, cv=2, scoring=scorer).mean()
    assert each_score(GaussianNB(), y, scoring=name, pos_label="ill") == pytest.approx([expected] * 3)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("model", "y", "scoring"),
    [
        (GaussianNB(), THREE, "specificity"),
        (GaussianNB(), THREE, "f1"),
        (RidgeClassifier(), THREE, "roc_auc"),
        (RidgeClassifier(), CLASSES, "log_loss"),
        (RidgeClassifier(), THREE, "roc_auc_ovr"),
        (GaussianNB(), np.array(["well", "ill"])[CLASSES], "rmse"),
        (Ridge(), NUMBERS, "recall"),
        (Ridge(), CLASSES, "brier"),
        (Ridge(), THREE, "f1"),
        (Ridge(), THREE, "auc"),
    ],
)
def test_a_score_that_cannot_work_is_refused_with_one_that_does(model, y, scoring):
    for call in (rd.shuffle_test, rd.assess, lambda one, *rows, **run: rd.audit_search([one], *rows, **run)):
        with pytest.raises(rd.InputError) as refusal:
            call(model, X, y, scoring=scoring, **RUN)
        assert (refusal.value.option, refusal.value.code != "model_failed") == ("scoring", True)
        advised = next(part.value for part in words_of(refusal.value).parts if not isinstance(part, str))
        assert np.isfinite(each_score(model, y, scoring=advised)).all()


def test_a_leaderboard_refuses_a_score_that_a_column_does_not_have():
    returns = np.tile([1.0, -1.0], 20)
    with refused("too_little_data", "foresight"):
        rd.leaderboard({"foresight": 2 * returns, "guess": X[:40, 0]}, y=returns, scoring="sharpe")


@pytest.mark.parametrize("scoring", ["mae", "mse", "rmse"])
def test_a_classifiers_error_does_not_certify_the_size_of_its_mistakes(scoring):
    result = rd.assess(GaussianNB(), X, 100 * THREE, holdout=0.5, scoring=scoring, n_draws=1, **RUN)
    assert result.test_score < -1  # beyond any limit on a share of wrong labels
    assert (result.score_certificate, result.certificate is None) == (None, False)
    assert "no_score_certificate" in codes(result)


def test_the_manual_lists_every_name():
    page = (Path(__file__).parents[2] / "docs" / "scores.md").read_text(encoding="utf-8")
    assert [
        each for name in NAMES for each in (name, *METRICS[name].other_names) if f"`{each}`" not in page
    ] == []


def test_a_search_whose_score_was_once_slow_leaves_its_coarser_figures_and_fits_afresh(tmp_path, monkeypatch):
    rows = np.random.default_rng(1).normal(size=(1100, 2))
    search = partial(
        rd.audit_search, [Ridge(), Ridge(1e3)], rows, rows[:, 0], scoring="sharpe", n_draws=39, **RUN
    )
    with monkeypatch.context() as patch:
        patch.setattr(BuiltIn, "most_units", AnyScorer.most_units)
        search(checkpoint=tmp_path / "run")
    resumed = search(checkpoint=tmp_path / "run")
    pd.testing.assert_frame_equal(resumed.table, search().table)
    assert "new_series" in codes(resumed)
