"""Searches on rows that are dated or copied, and on labels that do not say which class is meant."""

import numpy as np
import pandas as pd
import pytest
import support
from scipy import sparse
from scipy.signal import lfilter
from sklearn import metrics
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LassoCV, RidgeClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from support import assert_names, cautions, codes, option, refused, unnamed

import rademacher as rd

RUN = {"rng": 0, "n_draws": 199}
NEIGHBOURS = {"near": KNeighborsClassifier(1), "far": KNeighborsClassifier(41)}
SHUFFLED = KFold(5, shuffle=True, random_state=0)


def unrelated_series(n=400):
    parts = lfilter([1], [1, -0.9], np.random.default_rng(1).normal(size=(n, 11)), axis=0)
    frame = pd.DataFrame(parts[:, 1:], pd.date_range("2020-01-01", periods=n, name="date")).add_prefix("x")
    return frame, pd.Series(parts[:, 0] > 0, frame.index, name="up")


X, y = unrelated_series()


def test_dated_rows_get_forward_folds_in_whatever_order_they_come():
    result = rd.audit_search(NEIGHBOURS, X, y, **RUN)
    forward = TimeSeriesSplit(5, test_size=64, gap=16)  # as long as the classes' autocorrelation lasts
    assert result.score == pytest.approx(
        max(cross_val_score(model, X, y, cv=forward).mean() for model in NEIGHBOURS.values())
    )
    assert (result.lower < 0.5, result.winner, result.withheld) == (True, None, False)
    assert_names(result.assumptions[0], 320 // 14, "blocks", "dates")
    order = np.random.default_rng(0).permutation(400)
    mixed = rd.audit_search(NEIGHBOURS, X.iloc[order], y.iloc[order], **RUN)
    assert (mixed.score, mixed.lower) == pytest.approx((result.score, result.lower))


def test_shuffled_folds_of_dated_rows_get_no_verdict_and_both_remedies_work(tmp_path):
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 41]}, cv=SHUFFLED)
    result = rd.audit_search(search, X, y, **RUN)
    assert (result.withheld, result.winner, result.lower, len(result.tied)) == (True, None, -np.inf, 2)
    assert np.isnan(result.corrected)
    assert (result.verdict.startswith("No verdict"), "mixed_dates" in cautions(result)) == (True, True)
    assert not {"tied", "beaten", "Corrected"} & set(str(result).split())
    result.save(tmp_path / "search.json")
    assert str(rd.load(tmp_path / "search.json")) == str(result)

    assert rd.audit_search(search, X, y, cv=5, **RUN).lower < 0.5
    declared = rd.audit_search(search, X, y, independent=True, **RUN)
    assert (declared.lower > 0.6, declared.withheld, declared.notes) == (True, False, ())


@pytest.mark.slow
@pytest.mark.parametrize(("n_folds", "block", "withheld"), [(4, 13, False), (40, 16, True)])
def test_a_few_unbroken_stretches_are_resampled_in_blocks(n_folds, block, withheld):
    result = rd.audit_search([NEIGHBOURS["near"]], X, y, cv=KFold(n_folds), **RUN)
    assert (result.withheld, unnamed(result.assumptions[0], "blocks", block, "dates")) == (withheld, [])


def test_the_rows_of_one_date_count_once():
    once = rd.audit_search([NEIGHBOURS["near"]], X, y, **RUN)
    panel = rd.audit_search([NEIGHBOURS["near"]], pd.concat([X] * 3), pd.concat([y] * 3), **RUN)
    assert panel.table["stderr"].iloc[0] == pytest.approx(once.table["stderr"].iloc[0])


def test_groups_that_last_for_several_dates_get_no_verdict_until_they_are_declared_independent():
    groups = np.arange(400) % 40
    result = rd.audit_search([NEIGHBOURS["near"]], X, y, groups=groups, **RUN)
    assert (result.withheld, result.score > 0.6, codes(result)) == (True, True, ["mixed_dates"])
    assert rd.audit_search([NEIGHBOURS["near"]], X, y, groups=groups, independent=True, **RUN).n_groups == 40
    assert rd.audit_search([NEIGHBOURS["near"]], X, y, groups=groups, cv=TimeSeriesSplit(), **RUN).lower < 0.5


def test_related_neighbours_with_no_dates_are_read_as_a_series_too():
    features, labels, run = X.to_numpy(), y.to_numpy(), {"cv": SHUFFLED, **RUN}
    leaky = rd.audit_search(NEIGHBOURS, features, labels, **run)
    assert (leaky.withheld, codes(leaky)) == (True, ["autocorrelated_target"])
    assert rd.audit_search(NEIGHBOURS, features, labels, **run | {"cv": TimeSeriesSplit()}).lower < 0.5

    telling = (labels + np.random.default_rng(0).normal(size=400))[:, None]
    both, once = (
        rd.audit_search([RidgeClassifier()], telling, labels, independent=given, **run)
        for given in (False, True)
    )
    assert (both.withheld, both.score, cautions(both)) == (False, once.score, {})
    assert (0.55 < both.lower <= once.lower, codes(both), codes(once)) == (True, ["autocorrelated_target"], [])


def test_a_winner_must_lead_on_both_readings():
    # One column tells the label in a single long stretch, which many rows but few blocks of time bear out.
    labels = np.arange(900) // 5 % 2
    right = np.random.default_rng(0).random((900, 2)) < 0.7
    right[100:220] = [True, False]
    columns = np.where(right, labels[:, None], 1 - labels[:, None]) + np.linspace(0, 0.1, 900)[:, None]
    models = {
        at: make_pipeline(ColumnTransformer([("one", "passthrough", [at])]), RidgeClassifier()) for at in (0, 1)
    }
    declared, plain = (
        rd.audit_search(models, columns, labels, cv=SHUFFLED, independent=given, **RUN)
        for given in (True, False)
    )
    assert (declared.winner, plain.winner, len(plain.tied)) == ("0", None, 2)


def test_the_command_reads_a_files_dates(in_a_folder):
    X.assign(up=y).to_csv("rows.csv")
    start = (
        "search",
        "rows.csv",
        "--target",
        "up",
        "--model",
        "ridge",
        "--seed",
        0,
        "--draws",
        99,
        "--jobs",
        1,
    )
    assert support.answer(*start)["folds"] == "TimeSeriesSplit(5, gap=16) by date"
    assert support.answer(*start, "--split", "random")["withheld"]
    assert not support.answer(*start, "--split", "random", "--independent")["withheld"]


NOISE = np.random.default_rng(0).normal(size=(100, 4))
COINS = np.random.default_rng(1).integers(2, size=100)


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, sparse.csr_array, np.ndarray.tolist])
def test_copies_of_a_row_stay_in_one_fold(form):
    twice, labels = form(np.tile(NOISE, (2, 1))), np.tile(COINS, 2)
    result = rd.audit_search([NEIGHBOURS["near"]], twice, labels, **RUN)
    assert (result.n_groups, codes(result)) == (100, ["repeated_rows"])
    assert result.lower < 0.5
    assert result.table["stderr"].iloc[0] == pytest.approx(0.05, rel=0.1)
    assert rd.audit_search([NEIGHBOURS["near"]], twice, labels, independent=True, **RUN).score == 1


def test_coarse_rows_that_repeat_by_chance_keep_their_folds():
    coarse = np.random.default_rng(0).integers(3, size=(200, 4))
    labels = coarse[:, 0] + np.tile(COINS, 2) > coarse[:, 1]
    result = rd.audit_search([NEIGHBOURS["near"]], coarse, labels, **RUN)
    assert result.score == pytest.approx(cross_val_score(NEIGHBOURS["near"], coarse, labels).mean())
    assert (result.n_groups, codes(result)) == (None, ["repeated_rows"])


def test_coarse_rows_that_may_be_copies_get_no_verdict_if_that_matters():
    distinct = np.unique(np.random.default_rng(0).integers(3, size=(100, 6)), axis=0)[:90]
    twice, labels = np.tile(distinct, (2, 1)), np.tile(COINS[:90], 2)
    result = rd.audit_search([NEIGHBOURS["near"]], twice, labels, **RUN)
    assert (result.withheld, result.score, codes(result)) == (True, 1, ["repeated_rows"])
    assert rd.audit_search([NEIGHBOURS["near"]], twice, labels, groups=np.arange(180) % 90, **RUN).lower < 0.5


def test_a_checkpoint_does_not_mix_two_readings_of_the_rows(tmp_path):
    call = {"search": [NEIGHBOURS["near"]], "X": np.tile(NOISE, (2, 1)), "y": np.tile(COINS, 2), **RUN}
    for independent in (True, False):
        kept = rd.audit_search(**call, independent=independent, checkpoint=tmp_path / "run.sqlite")
        assert kept.to_dict() == rd.audit_search(**call, independent=independent).to_dict()


@pytest.mark.mostly_slow
@pytest.mark.parametrize("labels", [("bad", "good"), (1, 2)])
@pytest.mark.parametrize(("scoring", "weights"), [("f1", None), ("recall", np.ones(100)), ("jaccard", None)])
def test_the_positive_class_is_asked_for(labels, scoring, weights):
    named, run = np.array(labels)[COINS], {"scoring": scoring, "sample_weight": weights, "cv": KFold(2), **RUN}
    with refused("ambiguous", option("pos_label")):
        rd.audit_search([RidgeClassifier()], NOISE, named, **run)
    scorer = metrics.make_scorer(getattr(metrics, f"{scoring}_score"), pos_label=labels[0])
    expected = cross_val_score(RidgeClassifier(), NOISE, named, scoring=scorer, cv=KFold(2)).mean()
    found = rd.audit_search([RidgeClassifier()], NOISE, named, pos_label=labels[0], **run)
    assert found.score == pytest.approx(expected)


def test_no_and_yes_settle_it_and_a_searchs_own_score_is_scikit_learns():
    search = GridSearchCV(RidgeClassifier(), {"alpha": [1]}, scoring="f1", cv=KFold(2))
    expected = rd.audit_search(search, NOISE, COINS, **RUN)
    assert rd.audit_search(search, NOISE, np.where(COINS, "yes", "no"), **RUN).score == expected.score
    own = rd.audit_search(search, NOISE, 2 - COINS, **RUN)
    assert (own.score, expected.notes) == (expected.score, ())
    assert_names(cautions(own)["positive_class"], 1)


def test_groups_reach_an_inner_splitter_and_may_not_be_the_target():
    model, groups = LassoCV(cv=GroupKFold(2), eps=0.5), np.arange(100) // 4
    result = rd.audit_search([model], NOISE, NOISE[:, 0] + COINS, groups=groups, cv=2, **RUN)
    assert (result.n_failed, result.fitted.coef_.argmax()) == (0, 0)
    with refused("conflicting_options", "target", option("groups")):
        rd.audit_search([RidgeClassifier()], NOISE, groups % 6, groups=groups % 6)
