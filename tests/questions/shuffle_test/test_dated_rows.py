"""Dated rows are a time series, unless the user says otherwise."""

import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from support import answer, codes, option, refused, run

import rademacher as rd
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.rows import checked_rows

QUICK = {"n_draws": 39, "rng": 0}


def series(seed=0, n=200, persistence=0.9, signal=0.0):
    rng = np.random.default_rng(seed)
    paths = lfilter([1], [1, -persistence], rng.normal(size=(n + 100, 4)), axis=0)[100:]
    X = pd.DataFrame(paths[:, 1:], pd.date_range("2020-01-01", periods=n, name="date"), list("abc"))
    return X, (paths[:, 0] + signal * X["a"]).rename("y")


def classes(y):
    return (y > y.median()).astype(int)


def only_numbers(model):
    return make_pipeline(FunctionTransformer(lambda X: X[list("abc")].to_numpy()), model)


@pytest.mark.slow
def test_unrelated_series_are_seldom_significant_and_related_ones_often():
    def count(n_runs, signal=0.0, **options):
        tables = (series(seed, signal=signal) for seed in range(n_runs))
        return sum(
            rd.shuffle_test(RidgeClassifier(), X, classes(y), n_draws=39, rng=seed, **options).significant
            for seed, (X, y) in enumerate(tables)
        )

    assert count(100) <= 10  # 5 are expected, with a standard error of 2.2
    assert count(50, independent=True) >= 8
    assert count(30, signal=2) >= 24


def test_the_score_is_that_of_forward_folds_and_the_draws_are_shifts():
    X, y = series()
    result = rd.shuffle_test(Ridge(), X, y, **QUICK)
    assert (result.noise, result.kind) == ("circular shifts", "asymptotic")
    assert "time_series" in codes(result)
    by_hand = [y.to_numpy()[order] for order in [np.arange(200), *rd.Shift().draw(0, 0, 3, 200)]]
    expected = [cross_val_score(Ridge(), X, labels, cv=TimeSeriesSplit(5)).mean() for labels in by_hand]
    assert [result.score, *result.draws[:3]] == pytest.approx(expected)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "form",
    [
        lambda X, y: (X[::-1], y[::-1]),
        lambda X, y: (X.sample(frac=1, random_state=0), y.sample(frac=1, random_state=0)),
        lambda X, y: (X.to_period("D"), y.to_numpy()),
        lambda X, y: (X.tz_localize("Asia/Tokyo"), y.to_numpy()),
        lambda X, y: (X.set_axis(X.index.date), y.to_numpy()),
        lambda X, y: (X.set_axis(X.index.strftime("%d/%m/%Y").rename(None)), y.to_numpy()),
        lambda X, y: (X.reset_index(names="when"), y.to_numpy()),
        lambda X, y: (X.assign(Date=X.index.strftime("%Y-%m-%d")).reset_index(drop=True), y.to_numpy()),
        lambda X, y: (X.reset_index(drop=True), y),
        lambda X, y: (X.assign(ds=pd.Categorical(X.index.astype(str))).reset_index(drop=True), y.to_numpy()),
        lambda X, y: (X.set_axis(X.index - X.index[0]), y.to_numpy()),
        lambda X, y: (X.reset_index().set_axis(np.roll(X.index, 7)[np.arange(200) * 7 % 200]), y.to_numpy()),
        lambda X, y: (X.assign(shop="north").set_index("shop", append=True).swaplevel(), y.to_numpy()),
        lambda X, y: (pl.from_pandas(X.reset_index()), y.to_numpy()),
    ],
)
def test_dates_are_found_wherever_they_are_kept_and_in_any_order(form):
    X, y = series()
    usual = rd.shuffle_test(Ridge(), X, y, n_draws=3, rng=0)
    found = rd.shuffle_test(only_numbers(Ridge()), *form(X, y), n_draws=3, rng=0)
    assert [found.score, *found.draws] == pytest.approx([usual.score, *usual.draws])


@pytest.mark.parametrize("options", [{"noise": rd.Shuffle(block=20)}, {"cv": TimeSeriesSplit(3, gap=2)}])
def test_a_given_noise_or_splitter_for_time_series_goes_by_the_dates(options):
    X, y = series()
    usual, found = (rd.shuffle_test(Ridge(), X[::step], y[::step], **options, **QUICK) for step in (1, -1))
    assert [found.score, *found.draws] == pytest.approx([usual.score, *usual.draws])


@pytest.mark.parametrize("word", [{"independent": True}, {"noise": "shuffle"}])
def test_the_user_can_say_otherwise(word):
    X, y = series(persistence=0)
    plain = rd.shuffle_test(Ridge(), X.to_numpy(), y.to_numpy(), **QUICK)
    assert rd.shuffle_test(Ridge(), X, y, **word, **QUICK).draws == pytest.approx(plain.draws)


def test_one_date_for_every_row_is_no_time_series():
    X, y = series(persistence=0)
    X = X.set_axis([X.index[0]] * 200)
    assert rd.shuffle_test(Ridge(), X, y.to_numpy(), **QUICK).noise == "shuffles"


def test_dates_that_cannot_be_ordered_are_refused_with_a_remedy_that_works():
    X, y = series(n=12, persistence=0)
    unclear, with_a_gap = X.index.strftime("%d/%m/%Y"), X.index.where(X.index.day != 5)
    for dates, code in ((unclear, "ambiguous"), (with_a_gap, "bad_value")):
        with refused(code, option("independent", True)):
            rd.shuffle_test(Ridge(), X.set_axis(dates), y.to_numpy(), **QUICK)
        assert rd.shuffle_test(Ridge(), X.set_axis(dates), y.to_numpy(), independent=True, **QUICK).n == 12


def test_a_stretch_of_one_class_fails_no_draw():
    X, y = series()
    y = classes(y).where(np.arange(200) >= 60, 0)
    result = rd.shuffle_test(LogisticRegression(), X, y, scoring="roc_auc", **QUICK)
    assert result.n_failed == 0


def panel_rows(dates, groups=None, y=None):
    X = pd.DataFrame({"x": np.arange(len(dates))}, pd.to_datetime(dates, unit="D"))
    return checked_rows(X, np.arange(len(dates)) if y is None else y, classify=False, groups=groups)


@pytest.mark.parametrize(
    ("rows", "n_arrangements"),
    [
        (panel_rows([0, 1, 2, 0, 1, 2], y=[0, 3, 5, 4, 2, 1]), 9),  # two series, told by their places
        (panel_rows([2, 0, 1, 0, 1, 2], list("aabbab")), 9),
        (panel_rows([0, 1, 2, 1, 2], list("aaabb")), 6),  # on different dates
        (panel_rows([3, 4, 0, 1, 2], list("aabcc"), [7, 7, 8, 9, 9]), 3),  # one label a group
        (panel_rows([0, 0, 1, 2, 2]), 5),
    ],
)
def test_the_shifts_of_several_series_are_a_group(rows, n_arrangements):
    relabeller = Relabeller(rows, None)
    draws = relabeller.draw(0, 0, 200).sources
    found = {tuple(rows.codes[draw]) for draw in draws}
    assert len(found) == n_arrangements == round(np.exp(relabeller.log_arrangements))
    assert tuple(rows.codes) in found
    assert all(tuple(rows.codes[one][two]) in found for one, two in itertools.product(draws[:20], repeat=2))
    np.testing.assert_array_equal(relabeller.draw(0, 50, 60).sources, draws[50:60])


def test_a_panel_keeps_its_series_apart_and_its_dates_whole():
    rows = panel_rows(np.tile(np.arange(20), 3))
    for draw in Relabeller(rows, None).draw(0, 0, 20).sources:
        assert (draw // 20 == np.arange(60) // 20).all()
        assert np.ptp((draw - np.arange(60)) % 20) == 0
    for train, test in Folds(None, rows).split(rows.y, 0):
        assert rows.dates[train].max() < rows.dates[test].min()


def test_short_groups_on_different_dates_share_a_lag_only_if_they_move_together():
    rng, groups = np.random.default_rng(0), np.arange(10).repeat(15)
    dates, own = np.tile(np.arange(15), 10) + groups, rng.normal(size=150)
    for y, n_arrangements in ((own, 15**10), (own + rng.normal(size=24)[dates], 24)):
        draws = Relabeller(panel_rows(dates, groups, y), None).draw(0, 0, 200).sources
        assert len(np.unique(draws, axis=0)) == min(n_arrangements, 200)


def test_dates_in_an_unknown_form_are_a_series_in_the_order_given():
    X, y = series()
    weeks = X.set_axis(pd.Index([f"wk {at}" for at in range(200)], name="date"))
    usual, found = (rd.shuffle_test(Ridge(), rows, y.to_numpy(), **QUICK) for rows in (X, weeks))
    assert found.draws == pytest.approx(usual.draws)


def test_groups_that_are_dates_date_the_rows():
    X, y = series()
    bare = X.to_numpy(), classes(y).to_numpy()
    assert rd.shuffle_test(RidgeClassifier(), *bare, groups=X.index, **QUICK).noise == "circular shifts"
    assert rd.assess(RidgeClassifier(), *bare, groups=X.index, holdout=0.3, n_draws=1).certificate is None


@pytest.mark.slow
def test_dates_that_describe_a_subject_do_not_date_the_rows():
    X, y = series(persistence=0)
    X = X.reset_index(names="date_of_birth")
    X = X.assign(
        spend_to_date=np.arange(30_000, 30_200), end_date=["unknown", *X["date_of_birth"][1:].astype(str)]
    )
    assert rd.shuffle_test(only_numbers(Ridge()), X, y.to_numpy(), **QUICK).noise == "shuffles"


@pytest.mark.parametrize("in_index", [False, True])
def test_the_series_of_a_panel_are_found_in_any_order_and_with_gaps(in_index):
    rng = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product(
        [list("pqrs"), pd.date_range("2020", periods=30)], names=["shop", "date"]
    )
    X = pd.DataFrame({"a": rng.normal(size=120)}, cells).sample(110, random_state=0)
    shops, dates = (X.index.get_level_values(level).to_numpy() for level in (0, 1))
    for groups in (None, dates):
        rows = checked_rows(
            X if in_index else X.reset_index(), rng.normal(size=110), classify=False, groups=groups
        )
        assert (shops[Relabeller(rows, None).noise.within_series().draw(0, 0, 9, 110)] == shops).all()


def test_a_few_dates_with_many_rows_can_show_a_signal():
    X, y = series(persistence=0, signal=2)
    assert rd.shuffle_test(Ridge(), X.set_axis(X.index[:4].repeat(50)), y.to_numpy(), **QUICK).significant


def test_a_trend_gets_no_verdict_and_its_changes_do():
    X, y = series(persistence=0.3, signal=2)
    X, y = X.add(np.arange(200) / 5, axis=0), y + np.arange(200) / 5
    result = rd.shuffle_test(Ridge(), X, y, **QUICK)
    assert (result.p_value <= 0.05, result.significant, result.withheld) == (True, False, True)
    assert "trend" in codes(result)
    assert rd.shuffle_test(Ridge(), X.diff()[1:], y.diff()[1:], rng=0).significant


@pytest.mark.usefixtures("in_a_folder")
def test_a_dated_file_of_noise_does_not_pass_the_gate():
    command = ("shuffle", "days.csv", "--target", "y", "--model", "ridge", "--draws", 99, "--seed", 0)
    X, y = series(seed=2)
    X.assign(y=classes(y))[::-1].to_csv("days.csv")
    assert run(*command, "--require-significant").exit_code == 1
    assert run(*command, "--require-significant", "--independent").exit_code == 0
    assert answer(*command)["noise"] == answer(*command, "--index", "a")["noise"] == "circular shifts"


@pytest.mark.usefixtures("in_a_folder")
def test_a_checkpoint_of_plain_shuffles_keeps_its_draws_beside_the_new_ones():
    X, y = series()
    options = QUICK | {"checkpoint": "draws.db"}
    plain = rd.shuffle_test(Ridge(), X, y, independent=True, **options)
    dated = rd.shuffle_test(Ridge(), X, y, **options)
    assert "new_series" in codes(dated)
    np.testing.assert_array_equal(dated.draws, rd.shuffle_test(Ridge(), X, y, **QUICK).draws)
    reported = []
    for before, word in ((plain, True), (dated, False)):
        again = rd.shuffle_test(
            Ridge(), X, y, independent=word, progress=lambda *at: reported.append(at), **options
        )
        np.testing.assert_array_equal(again.draws, before.draws)
    assert not reported


@pytest.mark.parametrize(
    "other_rows",
    [
        lambda X, y: {},
        lambda X, y: {"holdout": 0.3},
        lambda X, y: {"test": (X, y)},
        lambda X, y: {"unlabelled": X},
    ],
)
def test_dated_rows_get_no_certificate_unless_they_are_independent(other_rows):
    X, y = series(persistence=0, n=400, signal=2)
    y = classes(y)
    options = other_rows(X[300:], y[300:]) | {"n_draws": 1, "scoring": "accuracy", "rng": 0}
    result = rd.assess(RidgeClassifier(), X[:300], y[:300], **options)
    assert result.certificate is result.score_certificate is result.rademacher_bound is None
    assert [note.option for note in result.notes if note.code == "no_certificate"] == ["independent"]
    assert rd.assess(RidgeClassifier(), X[:300], y[:300], independent=True, **options).certificate


def test_a_slow_series_is_held_out_at_its_end_and_is_caught_without_its_dates():
    X, y = series(persistence=0.99, n=1000)
    y, options = classes(y), {"holdout": 0.3, "n_draws": 1, "rng": 0}
    dated = rd.assess(KNeighborsClassifier(1), X, y, **options)
    assert dated.held_out == tuple(range(700, 1000))
    assert dated.test_error > 0.3
    bare = X.to_numpy(), y.to_numpy()
    assert rd.assess(KNeighborsClassifier(1), *bare, independent=True, **options).certificate.value < 0.3
    assert rd.assess(KNeighborsClassifier(1), *bare, **options).certificate is None
    train, test = ([part[half::2] for part in bare] for half in (0, 1))
    assert rd.assess(KNeighborsClassifier(1), *train, test=test, n_draws=1).certificate is None


@pytest.mark.parametrize("seed", [5, 7])
def test_a_second_reading_on_the_fast_path_has_draws_of_its_own(seed):
    X, y = series(seed)

    def verdict(model):
        result = rd.shuffle_test(model, X.to_numpy(), y.to_numpy() > y.median(), **QUICK)
        return result.p_value <= 0.05, result.withheld

    refitted = type("Refitted", (RidgeClassifier,), {})
    assert verdict(RidgeClassifier()) == verdict(refitted()) == (True, True)
