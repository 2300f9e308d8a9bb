"""The leaderboard against exact tests and simulated truth."""

import markets
import numpy as np
import pandas as pd
import polars as pl
import pytest
from paths import SHARED
from scipy import stats
from support import answer, apart_from_options, codes, option, refused, run
from threadpoolctl import threadpool_limits

import rademacher as rd

ITEMS = pd.Index([f"topic{at % 40}/{at}" for at in range(400)], name="item")
RIGHT = pd.DataFrame(np.random.default_rng(0).random((400, 4)) < [0.5, 0.8, 0.79, 0.6], ITEMS, list("abcd")) * 1


def test_the_certificate_is_clopper_pearson_over_all_models():
    result = rd.leaderboard(RIGHT, rng=0)
    for name, row in result.table.iterrows():
        test = stats.binomtest(RIGHT[name].sum(), 400)
        assert (row["certified_lower"], row["certified_upper"]) == pytest.approx(
            test.proportion_ci(1 - 0.05 / 4)
        )
        assert row["certified_lower"] <= row["lower"] < test.proportion_ci().low
    assert sorted(result.tied) == ["b", "c"]
    assert (result.best, result.score) == (RIGHT.mean().idxmax(), pytest.approx(RIGHT.mean().max()))


def test_copies_of_one_model_pay_for_one():
    result = rd.leaderboard(np.tile(RIGHT[["a"]], 30), rng=0)
    expected = stats.binomtest(RIGHT["a"].sum(), 400).proportion_ci()
    assert tuple(result.table.iloc[0][["lower", "upper"]]) == pytest.approx(expected, abs=0.003)
    assert (len(result.tied), result.optimism) == (30, pytest.approx(0, abs=0.002))


@pytest.mark.parametrize(("wins", "losses"), [(3, 0), (9, 3), (30, 18), (14, 4)])
def test_two_models_get_a_p_value_between_mcnemars_exact_and_mid_p(wins, losses):
    scores = [[1, 0]] * wins + [[0, 1]] * losses + [[1, 1], [0, 0]] * 100
    leader, other = rd.leaderboard(scores, n_draws=999, rng=0).table["p_value"]
    exact = stats.binomtest(wins, wins + losses).pvalue
    assert leader == 1
    assert exact - stats.binom.pmf(wins, wins + losses, 0.5) < other < exact


def test_real_scores_get_the_t_interval_and_the_paired_t_test():
    rng = np.random.default_rng(2)
    scores = rng.normal(size=(1000, 1)) + rng.normal([0.005, 0], 0.1, (1000, 2))
    alone = rd.leaderboard(scores[:, 0], rng=0).table.iloc[0]
    expected = stats.ttest_1samp(scores[:, 0], 0).confidence_interval()
    assert (alone["lower"], alone["upper"]) == pytest.approx(expected, abs=0.005)
    paired = stats.ttest_rel(*scores.T).pvalue
    assert rd.leaderboard(scores, n_draws=4999, rng=0).table["p_value"].min() == pytest.approx(
        paired, abs=0.015
    )


def test_complexity_is_that_of_the_centred_columns():
    few = RIGHT[:16]
    result = rd.leaderboard(few, n_draws=9999, rng=0)
    assert result.complexity == pytest.approx(rd.complexity(few - few.mean()).value, abs=3 * result.stderr)


@pytest.mark.slow
def test_the_luck_of_equal_models_and_of_a_clear_winner():
    rng, found = np.random.default_rng(0), []
    for _ in range(12):
        result = rd.leaderboard(rng.random((400, 500)) < 0.7, n_draws=127, rng=rng)
        found.append((result.complexity, result.optimism))
    truth = (1 - stats.binom.cdf(np.arange(400), 400, 0.7) ** 500).sum() / 400 - 0.7
    assert np.mean(found, axis=0) == pytest.approx(truth, rel=0.1)
    clear = rd.leaderboard(rng.random((400, 500)) < np.where(np.arange(500) == 7, 0.9, 0.7), n_draws=255, rng=0)
    assert clear.tied == ("7",)
    assert clear.optimism < 0.003 < 0.05 < clear.complexity


def misses(kind, n_runs, seed):
    """The runs in which the tied set missed the best model, and those in which an interval missed its truth."""
    with threadpool_limits(1):  # on a busy machine, threads make such small products several times slower
        coverage = markets.board_coverage(kind, n_runs, n=300, n_draws=119, seed=seed)
    return np.rint(n_runs * (1 - coverage))


@pytest.mark.slow
def test_the_tied_set_and_the_intervals_hold():
    """benchmarks/selection_errors.py is the long version.

    Over all 3,120 runs, a miss rate of 5% fails under once in 1,000, and one of 10% passes under once in 10¹².
    One board at 5% gives over 10 in its 80 runs about once in 500. Each chance is for one of the two promises.
    """
    # Most boards miss far less often than delta allows, and would hide a doubled delta. These use nearly all
    # of it, by the coverage in docs/validation/leaderboards.md, so they get more runs.
    tight = [
        "50 equal at 70%",
        "50 equal, normal scores",
        "1 very steady and 1 with lognormal losses",
        "1 very steady and 1 with rare crashes",
    ]
    by_board = {kind: misses(kind, 80, seed) for seed, kind in enumerate(markets.BOARDS)}
    further = [misses(kind, 400, seed) for seed, kind in enumerate(tight, start=len(by_board))]
    pooled = sum(by_board.values()) + sum(further)
    assert pooled.max() <= markets.most_errors(80 * len(by_board) + 400 * len(further)), pooled
    assert [kind for kind, missed in by_board.items() if missed.max() > 10] == []


def test_losses_mirror_scores():
    scores = np.random.default_rng(1).lognormal(size=(200, 6)) + np.arange(6) / 5
    high, low = rd.leaderboard(scores, rng=0), rd.leaderboard(-1e150 * scores, higher_is_better=False, rng=0)
    assert low.tied == high.tied
    assert (low.optimism, low.complexity) == pytest.approx((1e150 * high.optimism, 1e150 * high.complexity))
    assert low.table["upper"].tolist() == pytest.approx(-1e150 * high.table["lower"])
    assert rd.leaderboard(1 - RIGHT, higher_is_better=False, rng=0).tied == rd.leaderboard(RIGHT, rng=0).tied


def test_copies_of_an_item_count_once_in_a_group():
    for scores in (RIGHT.to_numpy(), RIGHT.to_numpy() + 0.5):
        plain = rd.leaderboard(scores, rng=0)
        grouped = rd.leaderboard(np.tile(scores, (5, 1)), groups=np.tile(np.arange(400), 5), rng=0)
        assert (grouped.n, grouped.n_groups, grouped.tied) == (2000, 400, plain.tied)
        assert grouped.complexity == pytest.approx(plain.complexity)
        assert grouped.table["lower"].tolist() == pytest.approx(plain.table["lower"], abs=0.005)


def test_the_certificate_holds_when_a_group_is_all_alike():
    """With 12 such groups the chance of a miss can be counted."""
    limits = [
        rd.leaderboard(np.repeat(np.arange(12) < k, 3), groups=np.arange(36) // 3, n_draws=39).table.iloc[0]
        for k in range(13)
    ]
    for rate in np.linspace(0.01, 0.99, 99):
        holds = [row["certified_lower"] <= rate <= row["certified_upper"] for row in limits]
        assert stats.binom.pmf(range(13), 12, rate) @ holds >= 0.95


def test_every_way_to_give_the_table_and_its_groups():
    topics = pd.Series(ITEMS.str.partition("/").get_level_values(0), ITEMS)
    expected = apart_from_options(rd.leaderboard(RIGHT, groups=topics.tolist(), rng=0))
    wide = RIGHT.assign(topic=topics)
    for scores, groups in [
        (RIGHT == 1, topics[::-1]),
        (wide, "topic"),
        (pl.from_pandas(wide.reset_index()), "topic"),
    ]:
        assert apart_from_options(rd.leaderboard(scores, groups=groups, rng=0, n_jobs=2)) == expected
    for flags, frame in ((["--groups", "topic"], wide), (["--groups-before", "/"], RIGHT)):
        assert (
            answer("leaderboard", "-", "--seed", 0, *flags, text=frame.to_csv())["table"] == expected["table"]
        )


def test_scores_that_hardly_vary():
    perfect = rd.leaderboard(np.ones((50, 3)), rng=0)
    assert len(perfect.tied) == 3
    assert perfect.table["lower"].tolist() == pytest.approx([(0.05 / 6) ** (1 / 50)] * 3)
    flat = rd.leaderboard(RIGHT.assign(flat=0.1, rare=0.5 * (np.arange(400) > 0)), rng=0)
    assert codes(flat) == ["no_interval"]
    assert np.isfinite(flat.table["upper"]).tolist() == [True] * 4 + [False] * 2
    assert "few_groups" in codes(rd.leaderboard(RIGHT, groups=np.arange(400) % 6, rng=0))


def test_a_checkpoint_and_a_saved_result(tmp_path):
    rd.leaderboard(RIGHT, n_draws=200, rng=3, checkpoint=tmp_path / "run.db")
    result = rd.leaderboard(RIGHT, n_draws=300, checkpoint=tmp_path / "run.db")
    assert result.to_dict() == rd.leaderboard(RIGHT, n_draws=300, rng=3).to_dict()
    result.save(tmp_path / "board.json")
    assert str(rd.load(tmp_path / "board.json")) == str(result)


@pytest.mark.parametrize(
    ("scores", "options", "refusal"),
    [
        (RIGHT[:1], {}, refused("too_little_data", "1 row", 5)),
        (RIGHT.assign(b=RIGHT["b"][1:]), {}, refused("bad_value", "row 0", "column 'b'")),
        (np.zeros((6, 5001)), {}, refused("too_large", "5,001", "transpose")),
        (RIGHT, {"groups": [1, 2]}, refused("mismatch", 2, 400)),
        (RIGHT, {"groups": np.arange(400) % 2}, refused("too_little_data", "2 groups", 5)),
        (RIGHT, {"groups": "topic"}, refused("bad_option", "'topic'", option("groups"))),
        (RIGHT, {"higher_is_better": "no"}, refused("bad_option", option("higher_is_better"))),
        (RIGHT, {"n_draws": 20}, refused("bad_option", 39, option("n_draws"))),
    ],
)
def test_bad_input_is_refused_with_its_cause(scores, options, refusal):
    with refusal:
        rd.leaderboard(scores, **options)


def test_the_command(tmp_path):
    shown = run("leaderboard", "-", "--lower-is-better", "--csv", tmp_path / "out.csv", text=RIGHT.to_csv())
    assert "a " in shown.stdout.splitlines()[0]
    assert pd.read_csv(tmp_path / "out.csv")["score"].tolist() == pytest.approx(RIGHT.mean())
    assert run("leaderboard", "-", "--groups-before", "#", text=RIGHT.to_csv()).exit_code == 2


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared files")
def test_real_files():
    human = answer("leaderboard", SHARED / "humaneval_plus.csv", "--seed", 0, "--draws", 20_000)
    assert human["complexity"] == pytest.approx(0.0633, abs=0.0006)
    assert len(human["tied"]) > 10
    tasks = SHARED / "swebench_verified_bash_only.csv"
    assert answer("leaderboard", tasks, "--groups-before", "__")["n_groups"] == 12


@pytest.mark.slow
def test_a_steady_best_model_stays_tied_among_skewed_rivals_on_thirty_items():
    rng, draw = np.random.default_rng(0), markets.steady(10, markets.negative_lognormal)
    boards = (rd.leaderboard(draw(rng, 30)[0], n_draws=119, rng=rng) for _ in range(300))
    assert sum("0" not in board.tied for board in boards) <= markets.most_errors(300)
