"""A gate that is looked at as its table grows."""

import numpy as np
from releases import dated, losses, right_or_wrong, seeded
from support import codes, option, refused

import rademacher as rd


def stream(drop, draw=right_or_wrong, **more):
    rng = np.random.default_rng(0)
    return draw(rng, drop, **more)[0].sample(frac=1, random_state=rng).reset_index(drop=True)


def look(table, **options):
    return rd.gate(table, **{"baseline": "old", "slices": "topic", "anytime": True} | options)


def test_it_goes_on_until_the_drop_is_shown_and_about_as_long_as_it_said():
    table = stream(0.2, sizes=[2000] * 3, shared=0.5)
    early, late = look(table[:120]), look(table)
    assert (early.passed, early.stop, late.passed, late.stop, late.rows_needed) == (True, False, False, True, 0)
    assert late.kind == "certified"
    for factor, is_enough in ((0.5, False), (1.5, True)):
        again = np.resize(np.arange(120), int(120 + factor * early.rows_needed))
        assert look(table.iloc[again].reset_index(drop=True)).stop == is_enough
    assert late.plot(figure="looks").get_label().endswith(": 0")


def test_with_a_margin_it_stops_once_every_check_is_within_it():
    table = stream(0, sizes=[2000] * 2, shared=0.9)
    early, late = look(table[:100], margin=0.06), look(table, margin=0.06)
    assert (early.passed, early.stop, late.passed, late.stop) == (False, False, True, True)
    assert early.rows_needed > 100


def test_two_calibrated_models_within_the_margin_may_stop():
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.1, 0.5, 3000)
    table = {"old": risk, "new": risk + rng.normal(0, 0.01, 3000)}
    result = look(table, slices=None, y=rng.random(3000) < risk, scoring="calibration", margin=0.02)
    assert (result.passed, result.stop) == (True, True)


def test_a_slice_that_turns_up_later_changes_no_earlier_ones_limits():
    table = stream(0, sizes=[300] * 3)
    later = table.reindex(range(901), fill_value=1).assign(topic=[*table["topic"], -1])
    before, after = (look(each).table.loc[["0", "1", "2"], "gap_upper"] for each in (table, later))
    assert before.equals(after)


def test_its_limits_are_wider_than_those_of_one_look():
    table = stream(0, losses, sizes=[500] * 2)
    running, fixed = (look(table, higher_is_better=False, anytime=each) for each in (True, False))
    assert running.kind == "asymptotic"
    assert (running.table["gap_upper"] > fixed.table["gap_upper"]).all()
    assert (running.detectable > fixed.detectable).all()


def test_rows_that_are_sorted_by_slice_get_no_verdict():
    result = look(right_or_wrong(np.random.default_rng(0), 0)[0], margin=0.5)
    assert (result.withheld, result.passed, result.stop) == (True, False, None)
    assert "not_random" in codes(result)


def test_dated_rows_may_be_sliced_by_year_and_seeds_are_refused():
    assert look(dated(np.random.default_rng(0), 2)[0]).table["failed"].to_dict()["0"]
    with refused("unsupported", option("anytime")):
        look(seeded(np.random.default_rng(0), 0)[0])


def test_an_unnamed_column_of_clusters_counts_as_the_groups():
    rng = np.random.default_rng(0)
    source = rng.integers(10, size=3000)
    chances = np.array([0.3, 0.4, 0.5, *[0.8] * 4, 0.9, 0.95, 0.95])[source]
    table = {"source": [f"s{each}" for each in source], "old": rng.random(3000) < 0.8}
    table["new"] = rng.random(3000) < chances
    result = look(table, slices=None)
    assert (result.passed, result.n_groups, "found_groups" in codes(result)) == (True, 10, True)
    assert not look(table, slices="source").passed
