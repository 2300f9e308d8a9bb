"""Gaps to a baseline, ranks, winners and the items that a comparison needs."""

import itertools
import json
import math
import tracemalloc
from functools import partial

import contests
import markets
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import optimize, stats
from support import option, refused, run, run_or_raise

import rademacher as rd
from rademacher._inference import differences

from .test_statistics import RIGHT

board = partial(rd.leaderboard, n_draws=199, rng=0)
NOISE = stats.zscore(np.random.default_rng(0).normal(size=(400, 6)))


def gap_limits(scores, **options):
    return board(scores, baseline=0, **options).table[["gap_lower", "gap_upper"]].to_numpy()[1:]


def discordant(wins, losses, n=200):
    return [[0, 1]] * wins + [[1, 0]] * losses + [[1, 1]] * (n - wins - losses)


def test_one_gap_in_normal_scores_has_the_paired_t_interval():
    expected = stats.ttest_rel(NOISE[:, 1] + 0.1, NOISE[:, 0]).confidence_interval()
    assert gap_limits(NOISE[:, :2] + [0, 0.1])[0] == pytest.approx(expected, abs=0.002)


def test_several_gaps_have_dunnetts_limits_and_copies_pay_for_one():
    expected = stats.dunnett(*NOISE.T[1:], control=NOISE[:, 0]).confidence_interval()
    found = rd.leaderboard(NOISE, baseline=0, n_draws=9999, rng=0).table["gap_upper"][1:]
    assert found.mean() == pytest.approx(expected.high.mean(), rel=0.025)
    copies = rd.leaderboard(NOISE[:, [0, *[1] * 10]], baseline=0, n_draws=9999, rng=0).table["gap_upper"]
    assert copies.iloc[1] == pytest.approx(gap_limits(NOISE[:, :2])[0, 1], rel=0.02)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_skewed_gap_is_widened_on_its_long_side_and_has_few_degrees_of_freedom(sign):
    d = sign * np.random.default_rng(0).lognormal(size=60)
    r, own = d - d.mean(), np.linspace(0, 1, 60)
    t = stats.t.isf(0.025, 2 / ((r**4).sum() / (r @ r) ** 2 - 1 / 60))
    variance = d.var(ddof=1) / 60
    slope = abs((r**3).sum()) / (r @ r) ** 1.5 * variance**0.5
    long = optimize.brentq(lambda width: width**2 - t**2 * (variance + slope * width), 0, 10)
    widths = [t * variance**0.5, long][::sign]
    assert gap_limits(np.column_stack([own, own + d]))[0] == pytest.approx(
        d.mean() + np.array([-1, 1]) * widths
    )


@pytest.mark.slow
def test_right_or_wrong_gaps_cover_at_every_rate_of_disagreement():
    """The chance of a miss is counted over all tables of 40 items with up to 16 disagreements."""
    tables = [(wins, losses) for wins in range(17) for losses in range(17 - wins)]
    limits = np.array([gap_limits(discordant(*table, 40), n_draws=39)[0] for table in tables])
    for win in (0.001, 0.02, 0.05, 0.08, 0.1, 0.15):
        for loss in (0.001, 0.02, 0.05):
            chances = stats.multinomial.pmf(
                [(*each, 40 - sum(each)) for each in tables], 40, [win, loss, 1 - win - loss]
            )
            assert chances @ ((limits[:, 0] <= win - loss) & (win - loss <= limits[:, 1])) >= 0.945


def test_models_that_never_disagree_get_the_rule_of_three():
    assert gap_limits(discordant(0, 0))[0] == pytest.approx(np.array([1, -1]) * math.log(0.025) / 200)


@pytest.mark.parametrize(("wins", "losses"), [(5, 0), (6, 0), (13, 5), (14, 4), (30, 18), (33, 16)])
def test_a_winner_of_two_takes_mcnemars_two_sided_test(wins, losses):
    result = rd.leaderboard(discordant(wins, losses), baseline=0, rng=0)
    is_clear = stats.binomtest(wins, wins + losses).pvalue <= 0.05
    assert (result.winner, result.better) == (("1", ("1",)) if is_clear else (None, ()))


def test_a_lead_that_only_a_one_sided_test_would_pass_leaves_both_tied():
    assert 0.025 < stats.binomtest(33, 52, alternative="greater").pvalue < 0.05
    result = rd.leaderboard(discordant(33, 19), n_draws=9999, rng=0)
    assert (result.tied, result.winner) == (("1", "0"), None)


@pytest.mark.parametrize("sign", [1, -1])
def test_better_no_worse_and_worse_follow_the_direction(sign):
    scores = pd.DataFrame(NOISE[:, :5] + [0, 0.5, 0, -0.25, -1], columns=["base", "up", "same", "near", "down"])
    result = board(sign * scores, baseline="Base", margin=0.5, higher_is_better=sign > 0)
    assert (result.better, result.no_worse, result.worse) == (("up",), ("up", "same", "near"), ("near", "down"))
    assert result.table["gap"].tolist() == pytest.approx(sign * scores.mean())
    assert result.verdict == (
        "up is better than the baseline base, by more than luck explains. same and near are no worse than it, "
        f"within the margin of 0.5. Ranked by score: {'higher' if sign > 0 else 'lower'} is better."
    )


@pytest.mark.parametrize(
    ("columns", "flags", "exit_code", "shown"),
    [
        ("ab", "--baseline a --require-better", 0, {"better": ["b"]}),
        ("ab", "--baseline b --require-better", 1, {"better": [], "worse": ["a"]}),
        ("bc", "--baseline b --require-better", 1, {"better": [], "worse": []}),
        ("bc", "--baseline b --margin 0.15 --require-no-worse", 0, {"no_worse": ["c"]}),
        ("bc", "--baseline b --margin 0.001 --require-no-worse", 1, {"no_worse": []}),
        ("abc", "--baseline b --margin 0.15 --require-no-worse", 1, {"better": [], "no_worse": ["c"]}),
    ],
)
def test_the_gates(columns, flags, exit_code, shown):
    outcome = run("leaderboard", "-", *flags.split(), "--seed=0", "--json", text=RIGHT[list(columns)].to_csv())
    fields = json.loads(outcome.stdout)
    assert (outcome.exit_code, {name: fields[name] for name in shown}) == (exit_code, shown)


@pytest.mark.parametrize(
    ("columns", "flags", "refusal"),
    [
        ("ab", "--require-better", refused("conflicting_options", "--baseline")),
        ("ab", "--baseline a --require-no-worse", refused("conflicting_options", "--baseline", "--margin")),
        ("ab", "--margin 0.1", refused("conflicting_options", option("margin"), option("baseline"))),
        ("ab", "--baseline a --margin -0.1", refused("bad_option", option("margin"), -0.1)),
        ("ab", "--baseline z", refused("bad_option", option("baseline"), "'z'", "'a'", "'b'")),
        ("a", "--baseline a", refused("too_little_data", "only")),
    ],
)
def test_a_gate_that_cannot_be_decided_is_refused(columns, flags, refusal):
    with refusal:
        run_or_raise("leaderboard", "-", *flags.split(), text=RIGHT[list(columns)].to_csv())


def test_ranks_count_the_paired_tests_that_pass_at_their_share_of_delta():
    scores = NOISE + np.array([0, 0.1, 0.16, 0.45, 0.5, 1.2])
    beats = np.zeros((6, 6), bool)
    for one, other in itertools.permutations(range(6), 2):
        beats[one, other] = stats.ttest_rel(*scores.T[[one, other]], alternative="greater").pvalue < 0.05 / 30
    table = board(scores).table
    assert table["rank_lower"].tolist() == (1 + beats.sum(axis=0)).tolist() == [4, 4, 4, 2, 2, 1]
    assert table["rank_upper"].tolist() == (6 - beats.sum(axis=1)).tolist()


@pytest.mark.slow
@pytest.mark.parametrize(("factor", "rank"), [(1.03, 3), (0.97, 2)])
def test_ranks_have_tukeys_hurdle(factor, rank):
    """The last model is beaten by the first, and by the second if it clears the studentised range."""
    noise = np.linalg.qr(NOISE[:, :4])[0] * 399**0.5
    hurdle = stats.studentized_range.isf(0.05, 3, 399) / 20
    scores = noise[:, :3] + [5, factor * hurdle, 0]
    assert rd.leaderboard(scores, n_draws=19999, rng=0).table["rank_lower"].iloc[2] == rank


def test_the_figures_hold_the_gaps_and_the_ranks():
    result = board(RIGHT, baseline="d", margin=0.02)
    ranked = result.table.sort_values("score", ascending=False)

    def spans(name):
        ax = result.plot(Figure().add_subplot(), figure=name)
        return [segment[:, 0].tolist() for lines in ax.collections for segment in lines.get_segments()]

    assert spans(None) == ranked.drop(index="d")[["gap_lower", "gap_upper"]].to_numpy().tolist()
    assert spans("ranks") == ranked[["rank_lower", "rank_upper"]].to_numpy().tolist()
    texts = result.plot(Figure().add_subplot(), figure="candidates").texts
    assert [text.get_text() for text in texts] == ["rank 1-2", "rank 1-2", "rank 3", "rank 4"]
    with refused("bad_option", "'candidates'", "'ranks'", "'noise'", option("figure")):
        board(RIGHT).plot(figure="gaps")


def test_items_needed_is_the_size_for_a_paired_t_test(tmp_path):
    from statsmodels.stats.power import TTestPower

    result = board(NOISE + np.array([0, 0.05, 0.1, 0, 0, 0]))
    result.save(tmp_path / "board.json")
    for a, b, power in ((0, 1, 0.8), (2, 1, 0.95), (5, 2, 0.8)):
        d = NOISE[:, a] - NOISE[:, b]
        effect = abs(result.table["score"].iloc[a] - result.table["score"].iloc[b]) / d.std(ddof=1)
        expected = TTestPower().solve_power(effect, alpha=0.05, power=power)
        assert rd.load(tmp_path / "board.json").items_needed(a, b, power) == pytest.approx(expected, rel=0.005)


def test_items_needed_says_when_it_cannot_tell():
    many = board(np.random.default_rng(0).normal(size=(20, 103)) + np.arange(103) * 10, baseline=0)
    assert many.items_needed(0, 3) > 0
    for result, arguments, refusal in [
        (many, (1, 102), refused("too_large", "'1'", "'102'")),
        (many, (0, "z"), refused("bad_option", "'z'")),
        (many, (0, 3, 80), refused("bad_option", 0.8)),
        (board(discordant(3, 3)), (0, 1), refused("too_little_data", "same")),
        (board(NOISE, folds=5), (0, 1), refused("unsupported", "folds")),
    ]:
        with refusal:
            result.items_needed(*arguments)


@pytest.mark.parametrize("is_binary", [True, False])
def test_tiles_of_pairs_change_nothing(monkeypatch, is_binary):
    scores = np.random.default_rng(0).lognormal(size=(12, 40)) + np.linspace(0, 6, 40)
    scores = scores > 4 if is_binary else scores
    whole = board(scores).table
    monkeypatch.setattr(differences, "_TILE_PAIRS", 1)
    pd.testing.assert_frame_equal(board(scores).table, whole)


@pytest.mark.slow
def test_memory_is_linear_in_the_models():
    def peak(n_models):
        scores = np.random.default_rng(0).random((200, n_models))
        tracemalloc.start()
        rd.leaderboard(scores, n_draws=39)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    peak(10)
    assert peak(2000) < 5 * peak(400)


@pytest.mark.slow
def test_gaps_ranks_and_winners_hold_for_every_score_and_kind_of_dependence():
    """benchmarks/comparisons.py is the long version. Two equal models use up nearly all of delta."""
    rare = [contests.of_predictions(scoring, contests.TWO_EQUAL) for scoring in contests.SCORES]
    dependent = [make(contests.TWO_EQUAL) for make in contests.DEPENDENT.values()]
    by_contest = [
        contests.outcomes(contest, 1000, 80, seed=seed, n_draws=39)
        for seed, contest in enumerate(rare + dependent)
    ]
    misses = pd.DataFrame([(~runs[["gaps", "ranks"]]).join(runs["false winner"]).sum() for runs in by_contest])
    assert misses.sum().max() <= markets.most_errors(80 * len(misses)), misses.sum()
    assert misses.max(axis=None) <= 12, misses
    assert misses["false winner"].sum() > 0.02 * 80 * len(misses)


def test_a_model_that_wins_every_item_needs_as_many_as_a_sign_test():
    assert board(discordant(200, 0)).items_needed(0, 1) == 6


def test_partial_credit_gets_the_rule_of_three_for_the_usual_step_or_its_own():
    scores = np.ones((100, 5))
    scores[[0, 1, 2], [2, 3, 4]] = 0.6, 0.5, -50
    widths = np.ptp(gap_limits(scores), axis=1)
    # Against a flawless baseline: another flawless model, which gets the median step, and the wildest.
    assert -2 * math.log(0.025) * 0.5 / 100 <= widths[0] <= -2 * math.log(0.025 / 4) * 0.5 / 100 + 1e-12
    assert widths[3] >= -2 * math.log(0.025) * 51 / 100


def test_the_order_of_the_columns_changes_nothing():
    y, risks = contests.predict(np.random.default_rng(0), 300, "ranking", contests.GRADED, 0.3)
    one, other = (
        board(frame, y=y, scoring="roc_auc", baseline=0)
        for frame in (pd.DataFrame(risks), pd.DataFrame(risks).iloc[:, ::-1])
    )
    pd.testing.assert_frame_equal(one.table, other.table[::-1])
