"""A judge corrected by people's labels, which are simulated here."""

import numpy as np
import pytest
from judged import JUDGES, NOT_RANDOM, RANDOM, people, sampled, tables
from markets import most_errors
from scipy import stats
from support import codes

import rademacher as rd
from rademacher._inference.designs.clusters import clusters, independent
from rademacher._inference.pair_test import gap_errors, gaps_from_zero, gaps_to
from rademacher._inference.random_sample import p_value_of_labels, p_value_of_scores
from rademacher._inference.statistics.prediction_powered import PredictionPowered


def board(judge, human=None, **options):
    return rd.leaderboard(judge, human=human, rng=0, **{"n_draws": 499} | options)


def widths(found):
    table = found.table
    return np.r_[table["upper"] - table["lower"], (table["gap_upper"] - table["gap_lower"]).iloc[1:]]


def test_the_wordier_of_two_equal_models_no_longer_wins():
    judge, human = tables(0, 200)
    found = board(judge, human)
    assert (board(judge).winner, found.winner, found.withheld) == ("b", None, False)
    assert found.table["judge_score"].tolist() == pytest.approx(judge.mean().tolist())
    assert found.table.loc["b", "judge_bias_lower"] > 0 > found.table.loc["a", "judge_bias_lower"]
    assert found.n_labels == 200 < found.effective_labels < 2000
    assert "certified_lower" not in found.table
    assert "bias" in found.to_text()


# From `benchmarks/judges.py peers`, with ppi_py 0.2.3: the estimate and the 95% limits.
PPI_PY = {
    ("0/1", "score"): (0.7025, 0.6703, 0.7347),
    ("0/1", "gap"): (0.0125, -0.0359, 0.0609),
    ("1-10", "score"): (5.8738, 5.7431, 6.0045),
    ("1-10", "gap"): (0.0347, -0.1268, 0.1962),
}


@pytest.mark.parametrize(("scale", "what"), PPI_PY)
def test_estimates_and_limits_agree_with_ppi_py(scale, what):
    judge, human = tables(0, 300, scale=scale)
    if what == "gap":
        found = board(judge, human, baseline="a").table.loc["b", ["gap", "gap_lower", "gap_upper"]]
    else:
        found = board(judge[["a"]], human, n_draws=1999).table.loc["a", ["score", "lower", "upper"]]
    _, lower, upper = expected = PPI_PY[scale, what]
    assert found.tolist() == pytest.approx(expected, abs=0.08 * (upper - lower))


@pytest.mark.parametrize("scale", ["0/1", "1-10"])
@pytest.mark.parametrize("kind", JUDGES)
def test_intervals_are_no_wider_than_from_the_labels_alone(kind, scale):
    judge, human = tables(1, n_items=500, n_models=3, scale=scale, judge=kind)
    options = {"baseline": "a", "n_draws": 7999 if kind == "useless" else 499}
    ratios = widths(board(judge, human, **options)) / widths(board(human, **options))
    assert ratios.max() <= 1.05  # each has its own draws
    assert kind == "useless" or ratios.mean() < 0.9


@pytest.mark.parametrize("scale", ["0/1", "1-10"])
def test_a_judge_with_nothing_to_add_leaves_the_labels_result(scale):
    judge, human = tables(2, n_items=100, scale=scale)
    human, columns = human.loc[judge.index], ["score", "lower", "upper", "gap_lower", "gap_upper", "p_value"]
    for scores, labels in ((judge, human), (0 * judge + 0.3, human[::2])):
        found = board(scores, labels, baseline="a")
        assert found.table[columns].equals(board(labels, baseline="a").table[columns])
        assert found.effective_labels == len(labels)


def test_a_judge_that_the_labels_never_fault_may_still_have_three_errors_in_them():
    scores = np.random.default_rng(0).normal(size=(1, 4000))
    labels = np.where(np.arange(4000) < 50, scores, np.nan)
    found = PredictionPowered(scores, labels, independent(4000)).estimate(independent(4000))
    of_labels = scores[0, :50].var(ddof=1) / 50
    variance = (found.scale * found.errors(found.norms)) ** 2
    assert variance == pytest.approx([1 / 4000 + 3 / 50 * of_labels], rel=0.15)


def test_the_judge_s_scale_and_direction_change_no_claim():
    judge, human = tables(3, n_items=500, lead=0.8)
    plain, rescaled, reversed_ = (board(scores, human) for scores in (judge, 1 + 9 * judge, 1 - judge))
    for found in (rescaled, reversed_):
        assert found.winner == plain.winner == "a"
        assert found.table["lower"].tolist() == pytest.approx(plain.table["lower"].tolist())
    assert not {"judge_scale", "judge_reversed"} & set(codes(plain))
    assert "judge_scale" in codes(rescaled)
    assert "judge_reversed" in codes(reversed_)
    assert board(judge, 1 - human, higher_is_better=False).winner == "a"


def test_weights_count_in_both_tables():
    judge, human = tables(4, 300, scale="1-10", judge="nearly flawless")
    weights = np.where(judge["a"] > 6, 9.0, 1.0)
    score = board(judge, human, weights=weights).table.loc["a", "score"]
    assert score == pytest.approx(
        np.average(judge["a"], weights=weights), abs=0.01
    )  # it is right about this one


def test_a_result_is_saved_whole(tmp_path):
    found = board(*tables(5, n_items=300))
    found.save(tmp_path / "board.json")
    loaded = rd.load(tmp_path / "board.json")
    assert (loaded.n_labels, loaded.effective_labels) == (found.n_labels, found.effective_labels)
    assert loaded.to_text() == found.to_text()
    assert found.input_hash != board(tables(5, n_items=300)[0]).input_hash


@pytest.mark.slow
@pytest.mark.parametrize(("case", "n_labels"), [("items", 30), ("items in groups", 100), ("whole groups", 160)])
def test_errors_match_the_spread_of_new_samples_and_few_claims_are_false(case, n_labels):
    groups, found = None if case == "items" else np.arange(400) // 8, []
    design = independent(400) if groups is None else clusters(groups)
    for seed in range(200):
        rng = np.random.default_rng(seed)
        human = people(rng, 400, 2, "1-10", groups=groups)
        judge = JUDGES["good"](rng, human, "1-10")
        human[:, (np.arange(400) if case == "whole groups" else rng.permutation(400))[n_labels:]] = np.nan
        statistic = PredictionPowered(judge, human, design)
        each, bias = statistic.estimate(design), statistic.bias(design)
        lower, upper = (limit[0, 1] for limit in gaps_to(each, 0).limits(0.025))
        error = each.scale * gap_errors(each, np.arange(2))[0, 1]
        found.append(
            (
                np.diff(each.scores)[0],
                error,
                lower * upper > 0,
                bias.scores[0],
                bias.scale * gaps_from_zero(bias).error[0],
            )
        )
    gaps, errors, is_false, biases, bias_errors = np.transpose(found)
    assert abs(gaps.mean()) < 3 * stats.sem(gaps)
    assert np.mean(errors**2) ** 0.5 == pytest.approx(gaps.std(), rel=0.2)
    assert np.mean(bias_errors**2) ** 0.5 == pytest.approx(biases.std(), rel=0.2)
    assert is_false.sum() <= most_errors(len(found))


@pytest.mark.parametrize("how", NOT_RANDOM)
def test_labels_that_are_no_random_sample_get_no_verdict(how):
    judge, human, options = sampled(0, how, 300, 1000)
    found = board(judge, human, baseline="a", **options)
    assert (found.withheld, found.winner, found.better, found.n_labels) == (True, None, (), None)
    assert {"labels_not_random", "uncorrected"} <= set(codes(found))
    assert np.isinf(found.table["lower"]).all()


@pytest.mark.parametrize("how", RANDOM)
def test_random_samples_get_one(how):
    judge, human, options = sampled(0, how, 300, 1000)
    assert not board(judge, human, **options).withheld


def test_the_bounds_on_chance_hold_where_nearly_all_scores_tie():
    rng, strata = np.random.default_rng(0), np.zeros(400, np.intp)
    scores = np.r_[1, -1, np.zeros(398)][None]
    chosen = [rng.permutation(400) < 10 for _ in range(300)]
    for p_value, of in ((p_value_of_scores, scores), (p_value_of_labels, np.arange(400) // 2)):
        assert sum(p_value(of, each, strata) <= 0.02 for each in chosen) <= 6


def test_labels_only_where_the_judge_passed_an_answer_get_no_verdict():
    judge, human = tables(0, 500, n_items=500)
    assert board(judge, human[judge["a"].reindex(human.index) == 1][:35]).withheld


@pytest.mark.parametrize("n_passed", [10, 25, 30, 48, 50])
def test_the_bound_on_a_count_of_passes_lies_a_little_above_the_exact_tail(n_passed):
    passed, places = np.arange(500) < 350, np.arange(500)
    is_chosen = (places < n_passed) | (places >= 450 + n_passed)
    law = stats.hypergeom(500, 350, 50)
    exact = 2 * min(law.cdf(n_passed), law.sf(n_passed - 1))
    bound = p_value_of_scores(passed[None] * 1.0, is_chosen, 0 * places)
    assert exact <= bound <= max(100 * exact, 1e-5)  # below that, it refuses either way
