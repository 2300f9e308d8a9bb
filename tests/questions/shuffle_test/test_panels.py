"""Panels of dates by assets, and targets that overlap."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from asset_panels import FEATURES, as_arrays, as_frame, numbered, panel
from scipy.signal import lfilter
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from support import answer, cautions, codes, note_of

import rademacher as rd
from rademacher._pipelines.autocorrelation import has_trend
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.rows import checked_rows
from rademacher._pipelines.uneven_shifts import UnevenShifts

QUICK = {"n_draws": 39, "rng": 0}
SMALL = {"n_dates": 96, "n_assets": 8}
ON_FEATURES = make_pipeline(ColumnTransformer([("features", "passthrough", FEATURES)]), Ridge())


def made(seed=0, signal=0.0, **settings):
    return panel(np.random.default_rng(seed), signal, **SMALL | settings)


def levels(frame):
    return (pd.factorize(frame.index.get_level_values(name), sort=True)[0] for name in ("date", "asset"))


def likeness(X, y):
    """With the feature that shows an asset's loading. It is quick, and the first to feel a wrong noise."""
    x = np.asarray(X)[:, 1]
    return abs((x - x.mean()) @ np.asarray(y, float))


def in_form(frame, spell):
    return as_arrays(frame, spell(frame.index.get_level_values("date")))


def by_asset(frame):
    return frame.sort_index(level="asset")


def in_no_order(frame):
    return frame.sample(frac=1, random_state=0)


def with_columns(frame):
    return {"X": frame.reset_index()[["asset", "date", *FEATURES]], "y": frame["y"].to_numpy()}


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "form",
    [
        as_arrays,
        numbered,
        as_frame,
        lambda frame: in_form(frame, lambda dates: dates.to_period("M")),
        lambda frame: in_form(frame, lambda dates: dates.strftime("%Y-%m-%d")),
        lambda frame: in_form(frame, lambda dates: 100 * dates.year + dates.month),
        lambda frame: in_form(frame, lambda dates: [f"era{at // 8}" for at in range(len(dates))]),
        lambda frame: in_form(frame, lambda dates: dates.to_numpy()[:, None]),
        lambda frame: as_arrays(frame) | {"groups": frame.reset_index()[["date"]]},
        lambda frame: as_arrays(by_asset(frame)),
        lambda frame: numbered(by_asset(frame)),
        lambda frame: as_frame(in_no_order(frame).swaplevel()),
        lambda frame: as_frame(frame.droplevel("asset")),
        lambda frame: as_frame(frame.set_axis(pd.MultiIndex.from_arrays(list(levels(frame))[::-1]))),
        lambda frame: with_columns(in_no_order(frame)),
        lambda frame: (
            with_columns(frame)
            | {
                "X": frame[FEATURES]
                .assign(rank=np.argsort(frame["a"].to_numpy().reshape(-1, 8)).ravel())
                .droplevel("asset")
            }
        ),
    ],
)
def test_a_panel_in_any_form_is_shifted_as_one_and_tested_forward_with_a_gap(form):
    frame = made(horizon=12, lasting=1)
    dates, given = next(levels(frame)), form(frame)
    folds = [
        (np.flatnonzero(np.isin(dates, train)), np.flatnonzero(np.isin(dates, test)))
        for train, test in TimeSeriesSplit(5, test_size=14, gap=11).split(range(96))
    ]
    table = frame["y"].to_numpy().reshape(96, 8)
    labellings = table, table[rd.Shift().draw(0, 0, 1, 96)[0]]
    expected = [
        cross_val_score(Ridge(), frame[FEATURES].to_numpy(), y.ravel(), cv=folds).mean() for y in labellings
    ]
    result = rd.shuffle_test(
        ON_FEATURES if hasattr(given["X"], "columns") else Ridge(), **given, n_draws=1, rng=0
    )
    assert [result.score, *result.draws] == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("form", "settings"),
    [(numbered, {}), (as_frame, {"lives": (30, 96), "classes": True})],
)
def test_unrelated_panels_are_seldom_significant_and_related_ones_often(form, settings):
    def count(n_runs, signal=0.0, **options):
        frames = (made(seed, signal, horizon=12, **settings) for seed in range(n_runs))
        return sum(
            rd.shuffle_test(
                lambda X, y: np.asarray(X)[:, 0] @ (np.asarray(y) - np.mean(y)),
                **form(frame),
                n_draws=39,
                rng=seed,
                **options,
            ).significant
            for seed, frame in enumerate(frames)
        )

    assert count(60) <= 6  # 3 are expected, with a standard error of 1.7
    assert count(30, independent=True) >= 5
    assert count(15, signal=2) >= 10


def independent_rows(seed, n_dates=40):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40 * n_dates, 3))
    return X, X[:, 0] + rng.normal(size=len(X)), pd.date_range("2005", periods=n_dates, freq="ME").repeat(40)


@pytest.mark.parametrize("spell", [np.asarray, lambda dates: np.asarray(100.0 * dates.year + dates.month)])
def test_a_panel_of_independent_rows_with_no_asset_column_gets_a_verdict(spell):
    X, y, dates = independent_rows(0)
    result = rd.shuffle_test(Ridge(), X, y, groups=spell(dates), n_draws=199, rng=0)
    assert (result.significant, result.noise) == (True, "circular shifts")


def test_independent_labels_hardly_ever_have_a_trend():
    labels = np.random.default_rng(0).normal(size=(1500, 60))
    n_found = sum(has_trend(checked_rows(y[:, None], y, classify=False)) for y in labels)
    assert n_found <= 6  # a test at 1% would find 15


def test_assets_as_groups_are_kept_whole_and_never_trained_on_the_future():
    frame = in_no_order(made(signal=2, horizon=12))
    (dates, assets), X, y = levels(frame), frame[FEATURES], frame["y"]
    rows = checked_rows(X, y, groups=assets, classify=False)
    folds = list(Folds(None, rows, in_time_order=True).split(y, 0))
    assert all(dates[train].max() < dates[test].min() for train, test in folds)
    assert not any(np.isin(assets[test], assets[train]).any() for train, test in folds)
    tested = np.sort(np.concatenate([test for _, test in folds]))
    np.testing.assert_array_equal(tested, np.flatnonzero(dates >= dates[tested].min()))
    result = rd.shuffle_test(Ridge(), X, y, groups=assets, n_draws=99, rng=0)
    assert result.score == pytest.approx(cross_val_score(Ridge(), X, y, cv=folds).mean())
    assert result.significant


def gap_of(frame, classify=False):
    rows = checked_rows(**as_frame(frame), classify=classify)
    folds = Folds(None, rows).split(rows.y, 0)
    (gap,) = {rows.dates[test].min() - rows.dates[train].max() - 1 for train, test in folds}
    return gap


@pytest.mark.parametrize("horizon", [1, 2, 3, 12, 21])
@pytest.mark.parametrize("shape", [{"n_assets": 1, "n_dates": 360}, {"lasting": 1}, {"lives": (60, 96)}])
def test_the_gap_is_the_overlap_of_the_targets(horizon, shape):
    assert gap_of(made(horizon=horizon, **shape)) == horizon - 1
    of_classes = gap_of(made(horizon=horizon, classes=True, **shape | {"n_dates": 360}), classify=True)
    assert 0.75 * (horizon - 1) <= of_classes <= (horizon > 1) * (2 * horizon + 12)  # it errs long


def test_uneven_shifts_are_plain_ones_on_a_full_panel_and_can_leave_the_labels_alone():
    frame = in_no_order(made(n_dates=24))
    rows = checked_rows(**as_frame(frame), classify=False)
    np.testing.assert_array_equal(
        UnevenShifts.of(rows.codes, *levels(frame)).draw(0, 0, 30, rows.n),
        Relabeller(rows, None).draw(0, 0, 30).sources,
    )
    # Two assets make a group, which then has up to two rows a date.
    rows = checked_rows(**as_frame(frame[:150]), classify=False, groups=list(levels(frame))[1][:150] // 2)
    for noise in (shifts := Relabeller(rows, None).noise, shifts.within_series()):
        draws = noise.draw(0, 0, 200, 150)
        assert (np.sort(draws) == np.arange(150)).all()
        assert (draws == np.arange(150)).all(axis=1).any()
        np.testing.assert_array_equal(noise.draw(0, 50, 60, 150), draws[50:60])


def test_uneven_shifts_keep_the_common_factor_and_the_lasting_differences():
    frame = made(n_assets=40, lives=(20, 60), lasting=1)
    rows, (dates, assets) = checked_rows(**as_frame(frame), classify=False), levels(frame)

    def shared(y):
        by_asset = pd.Series(y).groupby(assets).transform("mean")
        return by_asset.var(), (y - by_asset).groupby(dates).transform("mean").var()

    on_noise = np.mean(
        [shared(rows.values[draw]) for draw in Relabeller(rows, None).draw(0, 0, 20).sources], axis=0
    )
    assert on_noise == pytest.approx(shared(rows.values), rel=0.15)


def test_a_score_from_lasting_differences_alone_gets_no_verdict_until_the_table_is_full():
    def result(frame):
        def knows_each_assets_level(X, y):
            return -(y - frame["y"]).groupby("asset").mean().abs().sum().round(6)

        return rd.shuffle_test(knows_each_assets_level, **as_frame(frame), **QUICK)

    frame = made(lasting=3)[4:-4]
    frame["y"] = np.exp(frame["y"])
    assert (result(frame).withheld, "uneven_series" in codes(result(frame))) == (True, True)
    full = frame.unstack().dropna().stack(future_stack=True)
    assert (result(full).withheld, result(full).p_value) == (False, 1)


@pytest.mark.parametrize(
    "spoil", [lambda frame: frame.sample(frac=0.9, random_state=0).sort_index(), in_no_order]
)
@pytest.mark.parametrize("form", [as_arrays, lambda frame: as_frame(frame.droplevel("asset"))])
def test_a_panel_whose_assets_are_unknown_gets_no_verdict_until_they_are_named(spoil, form):
    frame = spoil(made(signal=2))
    result = rd.shuffle_test(Ridge(), **form(frame), **QUICK)
    assert (result.withheld, note_of(result, "shared_dates").option) == (True, "independent")
    assert rd.shuffle_test(Ridge(), **as_frame(frame), **QUICK).significant
    assert rd.shuffle_test(Ridge(), **form(frame), independent=True, **QUICK).significant


def test_assets_that_come_and_go_are_found_by_a_column_or_by_the_order_of_the_rows():
    frame = by_asset(made(n_assets=30, lives=(10, 25)))
    _, assets = levels(frame)
    numbers = with_columns(frame)["X"].assign(asset=10_000.0 + assets)
    for given in (with_columns(frame), with_columns(frame) | {"X": numbers}):
        assert pd.crosstab(checked_rows(**given, classify=False).series_of_rows, assets).gt(0).sum().max() == 1
    # One that starts after the last has ended carries on its series.
    stacked = checked_rows(**as_arrays(frame), classify=False)
    assert pd.crosstab(stacked.series_of_rows, assets).gt(0).sum().max() == 1
    assert not pd.MultiIndex.from_arrays([stacked.series_of_rows, stacked.dates]).has_duplicates


def test_events_and_sites_are_no_panel():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 3))
    y, days = X[:, 0] + rng.normal(size=300), pd.to_datetime(np.sort(rng.integers(60, size=300)), unit="D")
    events = rd.shuffle_test(Ridge(), X, y, groups=days, **QUICK)
    assert (events.significant, "shared_dates" in cautions(events)) == (True, True)
    sites = np.arange(300) // 10
    for rows in (np.arange(300), np.lexsort((y, sites))):
        result = rd.shuffle_test(Ridge(), X[rows], y[rows] + 3 * np.cos(sites), groups=sites, **QUICK)
        assert (result.significant, result.noise, "panel" in codes(result)) == (
            True,
            "shuffles within groups",
            False,
        )


def test_numbered_groups_that_may_be_dates_or_sites_are_tested_both_ways():
    """Nothing runs on from one date to the next, but the assets load unequally on the factor."""
    rng = np.random.default_rng(1)
    loadings = rng.normal(size=20)
    x, y = loadings * rng.normal(size=(2, 40, 1)) + rng.normal(size=(2, 40, 20)) / 2
    X, dates = np.c_[x.ravel(), x.ravel()], np.arange(800) // 20
    unrelated = rd.shuffle_test(likeness, X, y.ravel(), groups=dates, **QUICK)
    assert (unrelated.withheld, "panel" in codes(unrelated)) == (True, True)
    for as_dates in (pd.to_datetime(dates, unit="D"), pd.Series(dates, name="date")):
        result = rd.shuffle_test(likeness, X, y.ravel(), groups=as_dates, **QUICK)
        assert (result.withheld, result.significant) == (False, False)
    assert rd.shuffle_test(likeness, X, (y + x).ravel(), groups=dates, **QUICK).significant


@pytest.mark.parametrize(
    "options",
    [
        lambda dates: {"noise": "shuffle"},
        lambda dates: {"groups": np.arange(300)},
        lambda dates: {"groups": dates, "noise": "whole"},
    ],
)
def test_a_noise_that_a_series_refutes_gets_no_verdict_unless_the_rows_are_declared_independent(options):
    x, y = lfilter([1], [1, -0.9], np.random.default_rng(4).normal(size=(2, 300)))
    given = {"X": np.c_[x, x], "y": y} | options(pd.date_range("2020", periods=300)) | QUICK
    result = rd.shuffle_test(likeness, **given)
    assert (result.withheld, "autocorrelated_target" in codes(result)) == (True, True)
    assert rd.shuffle_test(likeness, **given, independent=True).significant
    assert rd.shuffle_test(likeness, **given | {"noise": "shift"}).p_value > 0.05
    assert rd.shuffle_test(likeness, **given | {"y": y + x}).significant


@pytest.mark.parametrize("options", [{"noise": "shuffle"}, {"noise": "within", "groups": np.arange(768) // 8}])
def test_a_shuffle_that_was_asked_for_is_refuted_by_a_panel(options):
    result = rd.shuffle_test(likeness, **as_frame(made(lasting=2)), **options, **QUICK)
    assert (result.p_value <= 0.05, result.withheld) == (True, True)


@pytest.mark.slow
def test_assess_and_a_search_use_the_same_folds():
    given = numbered(made(signal=1, horizon=12))
    tested = rd.shuffle_test(Ridge(), **given, scoring="mse", n_draws=1)
    assessed = rd.assess(Ridge(), **given, n_draws=1)
    searched = rd.audit_search(
        GridSearchCV(Ridge(), {"alpha": [1, 1e6]}), **given, scoring="mse", n_draws=99, rng=0
    )
    assert [-assessed.cv_error, searched.table["score"].iloc[0]] == pytest.approx([tested.score] * 2)
    assert ("time_series" in codes(searched), assessed.certificate) == (True, None)


@pytest.mark.slow
@pytest.mark.usefixtures("in_a_folder")
@pytest.mark.parametrize("flags", [[], ["--groups", "date"]])
@pytest.mark.parametrize("spell", [lambda dates: dates, lambda dates: 100 * dates.dt.year + dates.dt.month])
def test_a_file_is_tested_as_its_frame_is(flags, spell):
    frame = in_no_order(made(horizon=12, lives=(60, 96)))
    frame.reset_index().assign(date=lambda table: spell(table["date"])).to_csv("panel.csv", index=False)
    Path("mine.py").write_text(f"from {__name__} import ON_FEATURES")
    found = answer(
        "shuffle",
        "panel.csv",
        "--target",
        "y",
        "--model",
        "mine.py:ON_FEATURES",
        "--draws",
        3,
        "--seed",
        0,
        *flags,
    )
    expected = rd.shuffle_test(Ridge(), **as_frame(frame), n_draws=3, rng=0)
    assert [found["score"], *found["draws"]] == pytest.approx([expected.score, *expected.draws])


@pytest.mark.slow
@pytest.mark.parametrize(
    "ask",
    [
        lambda **given: rd.shuffle_test(Ridge(), n_draws=3, **given),
        lambda **given: rd.assess(Ridge(), n_draws=3, **given),
        lambda **given: rd.audit_search(GridSearchCV(Ridge(), {"alpha": [1, 1e6]}), n_draws=99, **given),
    ],
)
def test_a_checkpoint_that_took_the_dates_for_sites_starts_a_new_series(ask, tmp_path):
    given = numbered(made(horizon=12)) | {"rng": 0}
    ask(**given, independent=True, checkpoint=tmp_path / "draws.db")
    resumed, fresh = ask(**given, checkpoint=tmp_path / "draws.db"), ask(**given)
    assert "new_series" in codes(resumed)
    assert getattr(resumed, "cv_error", None) == getattr(fresh, "cv_error", None)
    np.testing.assert_allclose(resumed.draws, fresh.draws)
    reported = []
    again = ask(**given, checkpoint=tmp_path / "draws.db", progress=lambda *at: reported.append(at))
    assert ("new_series" in codes(again), reported) == (False, [])
