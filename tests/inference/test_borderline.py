"""An audit's or a leaderboard's verdict does not turn on the seed unannounced."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from paths import SHARED
from scipy import optimize, stats
from support import apart_from_options, assert_names, cautions, codes

import rademacher as rd
from rademacher._inference import borderline, false_discovery

NOISE = np.random.default_rng(0).normal(size=(400, 4)) * [1, 3, 1, 1]
NOISE = pd.DataFrame(NOISE - NOISE.mean(axis=0), columns=list("abcd"))


def with_gain(gain):
    return NOISE.assign(a=NOISE["a"] + gain)


def gain_where(figure, low=0.03, high=0.6):
    """The gain at which this figure of a result is zero."""
    return optimize.brentq(lambda gain: figure(with_gain(gain)), low, high, xtol=2e-4)


def mean_prediction(y, prediction):
    return prediction.sum() / len(y)


def audited(control):
    def ask(table, **options):
        return rd.audit(table, control=control, **options)

    return ask, lambda result: result.p_value - 0.05, lambda result: result.survivors


def ranked(**given):
    return lambda table, **options: rd.leaderboard(table, **given, **options)


# Each question, a figure that is zero at its threshold, and its claims.
QUESTIONS = {
    "fwer": audited("fwer"),
    "fdr": (
        lambda table, **more: audited("fdr")[0](table - (NOISE**2 - NOISE.var()) / NOISE.std() / 3, **more),
        *audited("fdr")[1:],
    ),
    "tied": (ranked(), lambda result: result.table["p_value"]["b"] - 0.05, lambda result: result.tied),
    "better": (
        ranked(baseline="b"),
        lambda result: result.table["gap_lower"]["a"],
        lambda result: result.better,
    ),
    "no_worse": (
        ranked(baseline="b", margin=0.1),
        lambda result: result.table["gap_lower"]["a"] + 0.1,
        lambda result: result.no_worse,
    ),
}


def at_the_threshold(kind):
    ask, figure, _ = QUESTIONS[kind]
    return with_gain(gain_where(lambda table: figure(ask(table, n_draws=4999, rng=99))))


@pytest.mark.parametrize(("n_draws", "delta"), [(199, 0.05), (1999, 0.05), (63999, 0.05), (3999, 0.01)])
def test_a_p_value_is_settled_just_when_an_exact_interval_leaves_out_delta(n_draws, delta):
    n_reached = np.arange(1, round(3 * delta * n_draws))
    low = stats.beta.ppf(0.001, n_reached, n_draws - n_reached + 1)
    high = stats.beta.isf(0.001, n_reached + 1, n_draws - n_reached)
    found = borderline.is_borderline((n_reached + 1) / (n_draws + 1), n_draws, delta)
    assert (found == ((low < delta) & (delta < high))).all()


def test_the_draws_double_up_to_a_cap_that_is_lower_for_large_tables():
    assert borderline.DrawCount(1999, may_double=True).looks(1e3) == [1999, 3999, 7999, 15999, 31999, 63999]
    assert borderline.DrawCount(1999, may_double=True).looks(1e5)[-1] == 15999
    assert borderline.DrawCount(1999, may_double=True).looks(1e9) == [1999, 3999]
    assert borderline.DrawCount(7_999_999, may_double=True).looks(1) == [7_999_999]


def test_the_limits_of_a_pooled_chance_cover_however_alike_the_strategies_are():
    rng, at, n_runs = np.random.default_rng(0), false_discovery.bins(np.array(2.5)), 60
    for shared in (0, 0.7, 1):
        n_missed = 0
        for _ in range(n_runs):
            z = shared**0.5 * rng.normal(size=(16, 128, 1)) + (1 - shared) ** 0.5 * rng.normal(
                size=(16, 128, 20)
            )
            counts = [np.bincount(false_discovery.bins(one).ravel(), minlength=4097) for one in z]
            low, high = false_discovery.chance_limits(np.array(counts), 2048)
            n_missed += not low[at] <= stats.norm.sf(2.5) <= high[at]
        assert n_missed <= 1
        assert shared or high[at] < 2 * low[at]


@pytest.mark.mostly_slow
@pytest.mark.parametrize("kind", QUESTIONS)
def test_seeds_that_disagree_say_so_and_a_given_number_of_draws_is_kept(kind):
    (ask, _, claims), table = QUESTIONS[kind], at_the_threshold(kind)
    results = [ask(table, n_draws=999, rng=seed) for seed in range(12)]
    assert len({claims(result) for result in results}) > 1
    assert {result.n_draws for result in results} == {999}
    name = "b" if kind == "tied" else "a"
    for result in results:
        assert "borderline" in result.verdict
        assert any(note.code == "close_call" and repr(name) in note.message for note in result.notes)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["fwer", "fdr", "better"])
def test_more_draws_are_made_only_near_the_threshold(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(borderline, "_MOST_DOUBLINGS", 2)
    ask, table, path = QUESTIONS[kind][0], at_the_threshold(kind), tmp_path / "run.db"
    clear = ask(with_gain(1), rng=0)
    assert (clear.n_draws, "borderline" in clear.verdict) == (1999, False)

    result = ask(table, rng=0)
    assert (result.n_draws, len(result.draws)) == (7999, 7999)
    ask(table, rng=0, n_draws=2500, checkpoint=path)
    for options in ({"n_draws": 7999}, {"n_jobs": 2}, {"checkpoint": path}):
        assert apart_from_options(ask(table, rng=0, **options)) == apart_from_options(result)
    reports = []
    ask(table, checkpoint=path, progress=lambda *counts: reports.append(counts))
    assert reports == []


@pytest.mark.slow
def test_more_draws_settle_what_is_near_and_not_at_the_threshold():
    table = with_gain(gain_where(lambda table: rd.audit(table, n_draws=4999, rng=9).p_value - 0.042))
    assert_names(cautions(rd.audit(table, n_draws=1999, rng=0))["close_call"], "a")
    result = rd.audit(table, rng=0)
    assert (result.survivors, "close_call" in codes(result)) == (("a",), False)
    assert 1999 < result.n_draws < 63999


@pytest.mark.slow
def test_a_functions_own_resamples_can_make_a_winner_borderline():
    gap = stats.t.isf(0.025, 399) * (NOISE["a"] - NOISE["b"]).sem()
    options = {"y": np.arange(400), "scoring": mean_prediction}
    results = [
        rd.leaderboard(with_gain(gap)[["a", "b"]], n_draws=999, rng=seed, **options) for seed in range(4)
    ]
    assert {result.winner for result in results} == {"a", None}
    for result in results:
        assert_names(cautions(result)["close_call"], "winner")

    near = with_gain(1.06 * gap)[["a", "b"]]
    assert "close_call" in cautions(rd.leaderboard(near, n_draws=1999, rng=0, **options))
    result = rd.leaderboard(near, rng=0, **options)
    assert (result.winner, "close_call" in cautions(result)) == ("a", False)


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared files")
def test_real_tables_near_the_threshold():
    funds, models = (rd.read_table(SHARED / name) for name in ("edhec.csv", "humaneval_plus.csv"))
    audits = [rd.audit(funds, rng=seed) for seed in range(4)]
    assert Counter(len(result.survivors) for result in audits) == {6: 4}
    by_width = {
        width: [rd.leaderboard(models.iloc[:, :width], rng=seed) for seed in range(3)] for width in range(6, 16)
    }
    for boards in by_width.values():
        flagged = " ".join(cautions(board).get("close_call", "") for board in boards)
        tied = [set(board.tied) for board in boards]
        assert_names(flagged, *(set.union(*tied) - set.intersection(*tied)))
    for board in by_width[13]:
        assert board.n_draws > 1999
        assert_names(cautions(board)["close_call"], "claude-3-haiku-20240307")


def test_uncounted_folds_are_not_withheld_by_the_seed_unannounced():
    scores = np.random.default_rng(0).normal(0.8, 0.02, (10, 4)) - [0, 0, 0, 0.032]
    folds = pd.DataFrame(scores, columns=list("abcd")).assign(fold=np.arange(10))
    boards = [rd.leaderboard(folds, rng=seed) for seed in range(12)]
    assert len({board.withheld for board in boards if "borderline" not in board.verdict}) <= 1
    assert max(board.n_draws for board in boards) > 1999
