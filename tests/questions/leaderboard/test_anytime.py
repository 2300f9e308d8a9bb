"""`anytime`: claims that hold at every look, when to stop, and rows that are no random stream."""

import math

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from noise_sources import seeded
from streams import STREAMS, entries_of, right_or_wrong
from support import answer, assert_names, note_of, option, refused

import rademacher as rd
from rademacher._questions.leaderboard.anytime.stream import stream_of


def look(table, **options):
    return rd.leaderboard(table, anytime=True, **options)


def stream(name, seed=0, *, has_lead=True):
    draw, lead = STREAMS[name]
    return draw(np.random.default_rng(seed), 1.5 * lead * has_lead)


def counts(only_a, only_b, both, seed=0):
    rows = np.repeat([[1, 0], [0, 1], [1, 1]], [only_a, only_b, both], axis=0)
    return pd.DataFrame(np.random.default_rng(seed).permutation(rows), columns=["a", "b"])


@pytest.mark.parametrize("name", STREAMS)
def test_each_design_finds_a_lead_with_limits_wider_than_those_of_one_look(name):
    table, options = stream(name)
    board = look(table, baseline="m1", **options)
    once = rd.leaderboard(table, baseline="m1", n_draws=399, rng=0, **options).table.loc["a"]
    assert (board.winner, board.better) == ("a", ("a",))
    assert board.kind == ("certified" if name in ("0/1 scores", "Ten models") else "asymptotic")
    own = board.table.loc["a"]
    assert own["gap"] == pytest.approx(once["gap"])
    assert own["gap_lower"] < once["gap_lower"] < once["gap_upper"] < own["gap_upper"]


@pytest.mark.parametrize("name", STREAMS)
def test_the_first_rows_get_endless_limits_and_no_error(name):
    entries = entries_of(*stream(name))
    for n in (5, 7) if name == "Three benchmarks" else (1, 2, 4):
        gaps = stream_of(entries.of_rows(np.arange(n))).gaps_to(1)
        assert np.isinf([*gaps.limits(0.025), gaps.detectable(0.025)]).all()
        assert (gaps.p_values() == 1).all()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["0/1 scores", "20 groups filling", "Dated, autocorrelation 0.5"])
def test_equal_models_are_seldom_told_apart_at_any_look(name):
    def is_ever_false(entries):
        looks = (stream_of(entries.of_rows(np.arange(n))).gaps_to(1) for n in (60, 150, 400, 1000))
        return any(min(gaps.p_values()[0], gaps.reversed().p_values()[0]) <= 0.05 for gaps in looks)

    assert sum(is_ever_false(entries_of(*stream(name, seed, has_lead=False))) for seed in range(20)) <= 2


def test_the_same_rows_give_the_same_result_whatever_the_seed():
    table = counts(30, 10, 160)
    assert look(table, rng=1).to_dict() == look(table).to_dict()
    pd.testing.assert_frame_equal(look(table).table, look(table[::-1].reset_index(drop=True)).table)


def test_a_typical_stream_with_a_gap_of_eight_points_stops_by_350_items_as_foreseen():
    early, late = look(counts(14, 6, 80)), look(counts(49, 21, 280))
    assert (early.stop, early.winner, late.stop, late.winner, late.rows_needed) == (False, None, True, "a", 0)
    assert 245 < 100 + early.rows_needed <= 350
    assert_names(early.verdict, int(round(early.rows_needed, -1)))


def test_level_models_need_endless_rows_unless_there_is_a_margin():
    assert look(counts(10, 10, 80)).rows_needed == math.inf
    early = look(counts(10, 10, 80), baseline="b", margin=0.08)
    times = math.ceil(1 + early.rows_needed / 100)
    late = look(counts(10 * times, 10 * times, 80 * times), baseline="b", margin=0.08)
    assert (early.stop, late.stop, late.no_worse, late.better) == (False, True, ("a",), ())


def test_a_loss_mirrors_a_score():
    table = counts(60, 20, 320)
    score, loss = look(table, baseline="b"), look(1 - table, baseline="b", higher_is_better=False)
    assert (loss.better, loss.stop) == (("a",), True)
    assert loss.table["gap_upper"].tolist() == pytest.approx(-score.table["gap_lower"])


def test_the_first_partial_credit_ends_the_certificate_and_hardly_moves_the_limits():
    table = counts(40, 20, 240).astype(float)
    before, after = (
        look(table, baseline="b"),
        look(pd.concat([table, table[:1] * 0 + 0.5]).to_numpy(), baseline=1),
    )
    assert (before.kind, after.kind) == ("certified", "asymptotic")
    assert after.table["gap_lower"].iloc[0] == pytest.approx(before.table["gap_lower"].iloc[0], abs=0.005)


def test_accuracy_is_certified_like_its_own_zeros_and_ones():
    right, y = counts(60, 20, 320), np.random.default_rng(0).integers(2, size=400)
    board = look(right.where(y[:, None] == [1, 1], 1 - right), y=y, scoring="accuracy")
    assert board.kind == "certified"
    pd.testing.assert_frame_equal(board.table, look(right).table)


@pytest.mark.parametrize("seed", range(8))
def test_one_tables_claims_agree(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(300, 5)) * rng.choice([0.2, 1, 2], 5) + rng.uniform(0, 0.9, 5)
    board = look(scores > 0.4 if seed % 2 else scores, baseline=0)
    table, is_tied = board.table, board.table.index.isin(board.tied)
    assert (is_tied == (table["p_value"] > board.delta)).all()
    assert (is_tied == (table["rank_lower"] == 1)).all()
    assert table.index[table["rank_upper"] == 1].tolist() == [board.winner] * bool(board.winner)
    assert table.loc["0", ["rank_lower", "rank_upper"]].tolist() == [
        1 + len(board.better),
        5 - len(board.worse),
    ]
    assert board.stop == (len(board.better + board.worse) == 4)


def in_tasks(n=300):
    tasks = np.arange(n) * 6 // n
    return counts(n // 4, n // 20, n - n // 4 - n // 20), tasks


SORTED = {
    "labels": lambda table, tasks: table.assign(level=np.array(["easy", "hard"])[tasks // 3]),
    "names": lambda table, tasks: table.set_axis([f"org{task}__lib-{at}" for at, task in enumerate(tasks)]),
    "gap": lambda table, tasks: table.iloc[(table["a"] - table["b"]).argsort()].reset_index(drop=True),
    "difficulty": lambda table, tasks: table.iloc[table.sum(axis=1).argsort()].reset_index(drop=True),
}


@pytest.mark.parametrize("by", SORTED)
def test_sorted_rows_get_no_verdict_and_each_remedy_gives_one(by):
    table = SORTED[by](*in_tasks())
    board = look(table)
    assert (board.withheld, board.winner, board.stop, board.rows_needed) == (True, None, None, None)
    assert_names(note_of(board, "not_random"), option("block", 1), option("groups"))
    assert look(table.sample(frac=1, random_state=0)).winner == look(table, block=1).winner == "a"


def test_rows_that_come_together_may_be_named_as_groups_but_those_may_not_be_sorted():
    table, options = stream("100 groups in turn")
    table.index = [f"source{group}-{at}" for at, group in enumerate(table["source"])]
    assert look(table[["a", "m1"]]).withheld
    assert look(table, **options).winner == "a"
    by_gap = (table["a"] - table["m1"]).groupby(table["source"]).transform("mean")
    assert note_of(look(table.iloc[np.lexsort([table["source"], by_gap])], **options), "not_random")


def test_the_first_rows_of_a_table_sorted_by_one_models_score_get_no_verdict():
    scores = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 2))).sort_values(0, ascending=False)
    for n in (25, 100):
        assert note_of(look(scores[:n].reset_index(drop=True)), "not_random")


def test_rows_sorted_by_their_truth_or_weight_get_no_verdict():
    right, y = counts(30, 10, 80), np.arange(120) // 100
    said = right.where(y[:, None] == [1, 1], 1 - right)
    assert note_of(look(said, y=y, scoring="accuracy"), "not_random")
    assert note_of(look(right, weights=1 + np.arange(120) // 5), "not_random")


def test_random_groups_get_a_verdict_whatever_goes_on_within_each():
    rng, groups = np.random.default_rng(0), np.arange(1000) // 20
    of_unlike_difficulty = rng.random((1000, 2)) < rng.beta(0.3, 0.3, (50, 1))[groups]
    conversations = rng.normal(size=(50, 20, 2)).cumsum(axis=1).reshape(-1, 2)
    for scores in of_unlike_difficulty, conversations:
        assert not look(scores, groups=groups).withheld


def in_topics(gaps):
    topics = (rng := np.random.default_rng(0)).integers(len(gaps), size=1000)
    return right_or_wrong(rng, np.array(gaps)[topics]).assign(topic=[f"topic {at}" for at in topics])


def test_a_lead_must_hold_if_an_unnamed_column_is_the_groups_unless_its_values_are_all_that_matter():
    table = in_topics([0.2] * 7 + [-0.2] * 3)
    board, named = look(table), look(table, groups="topic")
    assert (board.withheld, board.winner, board.stop, board.kind) == (False, None, False, "asymptotic")
    pd.testing.assert_frame_equal(board.table, named.table)
    assert_names(note_of(board, "possible_groups"), option("groups", "topic"), option("block", 1))
    assert look(table, block=1).winner == "a"


def test_benchmarks_of_few_groups_have_their_own_winners():
    board = look(in_topics([0.2] * 12), groups="topic", benchmarks=["x", "y"] * 500)
    assert board.winners == {"x": "a", "y": "a"}


def test_a_few_kinds_of_item_are_part_of_the_mix():
    board = look(in_topics([0.2, 0.1, 0]))
    assert (board.winner, board.kind) == ("a", "certified")


def test_runs_are_judged_in_the_order_that_they_list_their_items(tmp_path):
    table, tasks = in_tasks()
    table = table.assign(id=np.arange(300), level=np.array(["easy", "hard"])[tasks // 3])
    for name, rows in {"sorted": table, "shuffled": table.sample(frac=1, random_state=0)}.items():
        (folder := tmp_path / name).mkdir()
        for model in "ab":
            rows[["id", "level"]].assign(score=rows[model]).to_csv(folder / f"{model}.csv", index=False)
        winner = "a" if name == "shuffled" else None
        assert (
            look(rd.read_runs(folder)).winner == answer("leaderboard", folder, "--anytime")["winner"] == winner
        )


def test_designs_that_more_rows_do_not_settle_are_refused_and_one_look_takes_them():
    table, rng = counts(30, 10, 60), np.random.default_rng(0)
    designs = [
        (pd.DataFrame(rng.random((10, 2))), {"folds": 5}),
        seeded((3, 3), (0.02, 0.02), n=40)(rng, 0),
        (table, {"y": rng.integers(2, size=100), "scoring": lambda y, said: np.mean(y == said)}),
    ]
    for scores, options in designs:
        with refused("unsupported", option("anytime")):
            look(scores, **options)
        assert rd.leaderboard(scores, n_draws=99, rng=0, **options).n_draws == 99
    with refused("unsupported", option("anytime")):
        look(table).items_needed("a", "b")


def test_samples_count_as_one_model_unless_they_differ_like_seeds():
    steady, erratic = (
        seeded((4, 4), (s, s), called="sample")(np.random.default_rng(0), 0.2)[0] for s in (0, 0.1)
    )
    assert (look(steady).winner, look(steady).kind) == ("a", "asymptotic")
    assert note_of(look(erratic), "samples_as_seeds")


def test_a_random_walk_gets_no_verdict():
    walks = np.random.default_rng(0).normal(size=(300, 2)).cumsum(axis=0)
    assert note_of(look(pd.DataFrame(walks, pd.date_range("2020", periods=300))), "too_persistent")


def test_the_figure_shows_the_limits_that_earlier_looks_gave_and_outlasts_saving(tmp_path):
    table = right_or_wrong(np.random.default_rng(0), 0.08)
    look(table, baseline="m1").save(tmp_path / "board.json")
    ax = rd.load(tmp_path / "board.json").plot(Figure().add_subplot())
    rows, lower = ax.lines[0].get_data()
    for at in (5, -1):
        earlier = look(table[: int(rows[at])], baseline="m1")
        assert lower[at] == pytest.approx(earlier.table["gap_lower"]["a"])


def test_a_lone_model_gets_a_certified_interval_and_no_advice():
    board = look(counts(0, 30, 170)[["a"]])
    assert (board.kind, board.stop) == ("certified", None)
    assert 0.7 < board.table["lower"]["a"] < 0.85 < board.table["upper"]["a"] < 0.95
    assert board.plot(Figure().add_subplot()).lines
