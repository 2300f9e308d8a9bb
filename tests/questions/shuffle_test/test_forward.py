"""The test from five fits: its law by brute force, its level with a model that remembers, and its refusals."""

import itertools
import json
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from markets import most_errors
from scipy import stats
from scipy.signal import lfilter
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from support import answer, cautions, codes, option, refused

import rademacher as rd
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.rows import checked_rows
from rademacher._questions.shuffle_test.forward import call, deals, law
from rademacher._questions.shuffle_test.forward.reading import Reading
from rademacher._questions.shuffle_test.forward.standing import standing

_rng = np.random.default_rng(0)
X = _rng.normal(size=(120, 3))
NUMBERS = X[:, 0] + _rng.normal(size=120) / 2
Y, THREE, GROUPS = (
    (NUMBERS > 0) * 1,
    np.array(list("cab"))[np.digitize(NUMBERS, [-0.5, 0.5])],
    np.arange(120) % 24,
)


def forward(model, X, y, rng=0, **options):
    return rd.shuffle_test(model, X, y, method="forward", rng=rng, **options)


def dealt(y, seed, **options):
    rows = checked_rows(np.arange(len(y))[:, None], y, classify=True, **options)
    return deals.at_random(Relabeller(rows, None), np.random.default_rng(seed))


class Nearest:
    """It remembers its rows, and records those that it is shown."""

    shown: ClassVar = []

    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        self.shown.append((self.X[:, 0], X[:, 0]))
        return self.y[abs(X[:, :1] - self.X[:, 0]).argmin(axis=1)]


def test_the_p_value_is_the_share_of_all_standings_that_total_as_much():
    points = np.rint(100 * stats.norm.ppf((np.arange(4) + 0.5) / 4))
    every = np.array(list(itertools.product(range(4), repeat=5)))
    totals = points[every] @ [2, 3, 3, 4, 4]
    for standings, total in zip(every[::7], totals[::7], strict=True):
        assert law.p_value(standings, law.WEIGHTS, 3) == pytest.approx(np.mean(totals >= total))
    assert law.p_value([999] * 5, law.WEIGHTS) == pytest.approx(1000.0**-5)


def test_a_deal_tells_nothing_of_the_labels_within_a_block():
    """By the rows' numbers, or by the order in which the model gets them."""
    rng, by_number, by_order = np.random.default_rng(0), [], []
    for seed in range(600):
        last = dealt(y := rng.permutation(np.arange(18) < 6) * 1, seed)[-1]
        by_order.append(y[last.rows].argmax())
        by_number.append(y[np.sort(last.rows)].argmax())
        assert y[last.rows].sum() == 1
    assert min(stats.chisquare(np.bincount(found)).pvalue for found in (by_order, by_number)) > 0.001


@pytest.mark.parametrize("labels", [[0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2], [0, 1, 1, 2, 3, 3]])
@pytest.mark.parametrize("strata", [[0] * 6, [0, 1, 0, 1, 0, 0]])
@pytest.mark.parametrize("classify", [True, False])
def test_a_standing_is_that_among_every_allowed_order(labels, strata, classify):
    labels, strata = np.array(labels), np.array(strata)
    predicted = np.random.default_rng(0).integers(4, size=(6, labels.max() + 1 if classify else 1)) * 1.0

    def of(order):
        block = deals.Block(np.arange(6), np.arange(6), labels[order], strata, rd.Shuffle(within=strata))
        return standing(block, predicted, 0, classify=classify)

    def by_hand(order):
        total = 0
        for part in (strata == stratum for stratum in set(strata)):
            ranks, found = stats.rankdata(predicted[part], axis=0) / (part.sum() + 1), labels[order][part]
            each = ranks[range(len(found)), found] if classify else (ranks[:, 0] - 0.5) * stats.rankdata(found)
            total += each.sum()
        return round(total, 9)

    orders = [
        list(order) for order in itertools.permutations(range(6)) if (strata[list(order)] == strata).all()
    ]
    every, real, found = np.array(list(map(by_hand, orders))), by_hand(orders[0]), of(orders[0])
    assert np.mean(every < real) - 0.05 < found.n_beaten / 999 < np.mean(every <= real) + 0.05
    assert (found.n_beaten + found.n_tied) / 999 < np.mean(every <= real) + 0.05


def test_the_scores_are_roc_auc_and_spearmans_of_rows_that_were_not_fitted():
    for y, score in ((Y, roc_auc_score), (NUMBERS.round(1), lambda *both: stats.spearmanr(*both).statistic)):
        Nearest.shown.clear()
        result, label = forward(Nearest(), X, y, independent=True), dict(zip(X[:, 0], y, strict=True))
        assert [(len(train), len(test)) for train, test in Nearest.shown] == [(20 * k, 20) for k in range(1, 6)]
        for block, (train, test) in zip(result.blocks, Nearest.shown, strict=True):
            assert not set(train) & set(test)
            said = [label[train[abs(train - x).argmin()]] for x in test]
            assert block.score == pytest.approx(score([label[x] for x in test], said))


@pytest.mark.slow
@pytest.mark.parametrize("design", ["two classes", "tied numbers", "whole groups", "within groups"])
def test_its_level_holds(design):
    rng, groups, found = np.random.default_rng(1), np.arange(48) % 16, []
    for seed in range(150):
        level, options = rng.normal(size=16)[groups], {"groups": groups} if "groups" in design else {}
        y = {
            "two classes": rng.random(48) < 0.3,
            "tied numbers": rng.poisson(1, 48) / 3,
            "whole groups": level > np.median(level),
            "within groups": 3 * level + rng.normal(size=48),
        }[design]
        x = rng.normal(size=48) + (5 * level if design == "within groups" else 9 * groups * bool(options))
        found.append(forward(Nearest(), x[:, None], y * 1, seed, independent=True, **options).p_value)
    assert sum(p <= 0.05 for p in found) <= most_errors(150)
    assert 0.19 < np.mean(np.array(found) <= 0.3) < 0.41


@pytest.mark.parametrize(
    ("model", "y", "options"),
    [
        (RidgeClassifier(), Y, {"scoring": "roc_auc", "sample_weight": 1 + Y}),
        (GaussianNB(), THREE, {}),
        (SVC(), THREE, {"groups": GROUPS}),
        (Nearest(), np.array(["yes", "no"])[Y], {}),
        (Ridge(), NUMBERS, {"groups": GROUPS}),
        (RidgeClassifier(), Y, {"groups": GROUPS + 24 * Y}),
    ],
)
def test_it_finds_a_signal_and_claims_no_null_distribution(model, y, options, tmp_path):
    result = forward(model, X, y, **options)
    assert (result.significant, result.kind, result.method, len(result.blocks)) == (True, "exact", "forward", 5)
    result.save(tmp_path / "result.json")
    saved = json.loads((tmp_path / "result.json").read_text())
    assert [saved[name] for name in ("draws", "n_draws", "noise_mean", "hurdle")] == [[], 0, None, None]
    assert str(rd.load(tmp_path / "result.json")) == str(result)


def test_groups_stay_whole():
    for y in (Y, GROUPS % 2):
        assert sum(len(set(GROUPS[block.rows])) for block in dealt(y, 0, groups=GROUPS)) == 24


def test_lucky_ties_pass_no_model():
    assert {forward(DummyClassifier(), X, Y, seed).p_value for seed in range(5)} == {1}


def test_a_few_right_guesses_are_worth_no_more_than_their_chance():
    """Of these eight rows, one block of two is tested. A coin would order it rightly half of the time."""
    y = np.arange(8) // 4
    results = [forward(Nearest(), y[:, None] + X[:8, :1] / 99, y, seed) for seed in range(10)]
    assert [(one.score, len(one.blocks)) for one in results] == [(1, 1)] * 10
    assert [(one.p_value, one.resolution) for one in results] == [pytest.approx((0.5, 0.5))] * 10


def test_no_seed_decides_which_blocks_can_tell():
    """A second reading relies on that. The labels vary in one group alone."""
    y = GROUPS % 2 + (np.arange(120) == 0)
    found = [dealt(y, seed, groups=GROUPS) for seed in range(30)]
    assert {blocks and tuple(block.can_tell for block in blocks) for blocks in found} == {
        (False,) * 5 + (True,)
    }


def test_the_borderline_band():
    def is_borderline(p):
        return bool(Reading(blocks=(), score=1, p_value=p, resolution=0, delta=0.05, failure=None).close_calls)

    assert list(map(is_borderline, (0.0099, 0.0101, 0.199, 0.201))) == [False, True, True, False]


def test_an_early_fit_may_fail_and_the_last_may_not():
    result = forward(KNeighborsClassifier(30), X, Y)
    assert (result.significant, "failed_fits" in cautions(result)) == (True, True)
    assert [np.isnan(block.score) for block in result.blocks] == [True, False, False, False, False]
    with refused("model_failed", "ValueError"):
        forward(KNeighborsClassifier(110), X, Y)


def test_related_rows_and_leaks_take_the_verdict_away():
    series = lfilter([1], [1, -0.97], np.random.default_rng(3).normal(size=(5, 300)))
    x, y = series[1:].T, series[0] > np.median(series[0])
    alone = forward(KNeighborsClassifier(), x, y)
    assert (alone.p_value < 0.05, alone.withheld, "autocorrelated_target" in codes(alone)) == (True, True, True)
    assert forward(RidgeClassifier(), np.c_[x, y + _rng.normal(size=300) / 3], y).significant
    # Shuffled with the run's own seed, which must not line up with its deal.
    twice = np.r_[:120, :120][np.random.default_rng(0).permutation(240)]
    copied = forward(KNeighborsClassifier(1), X[twice, 1:], Y[twice])
    assert (copied.p_value < 0.05, copied.withheld) == (True, True)
    assert forward(RidgeClassifier(), np.c_[X, Y], Y).withheld


def test_a_reading_on_stretches_must_be_clear(monkeypatch):
    """At delta itself, it passes about a tenth of series that have nothing to find."""
    readings, read, found = [], call.read, set()
    monkeypatch.setattr(call, "read", lambda *given: readings.append(read(*given)) or readings[-1])
    for seed in range(20):
        own, *x = lfilter([1], [1, -0.9], np.random.default_rng(seed).normal(size=(4, 200)))
        result = forward(KNeighborsClassifier(), np.transpose(x), own + x[0] / 2 > 0)
        found.add((np.digitize(readings[-1].p_value, [0.01, 0.05]), result.significant))
    assert found == {(0, True), (1, False), (2, False)}


def test_what_has_no_proof_is_refused_and_the_remedies_work():
    dated = pd.DataFrame(X, pd.date_range("2020", periods=120))
    with refused("unsupported", option("independent", True)):
        forward(Ridge(), dated, NUMBERS)
    assert forward(Ridge(), dated, NUMBERS, independent=True).significant
    for code, model, y, options in [
        ("unsupported", lambda X, y: X[:, 0] @ y, NUMBERS, {}),
        ("unsupported", Ridge(), np.c_[NUMBERS, Y], {}),
        ("unsupported", Ridge(), NUMBERS, {"noise": "shift"}),
        ("unsupported", Ridge(), NUMBERS - NUMBERS.mean(), {"noise": "signs"}),
        ("unsupported", Ridge(), NUMBERS, {"noise": "whole", "groups": GROUPS}),
        ("too_little_data", Ridge(), NUMBERS, {"groups": GROUPS % 4}),
    ]:
        with refused(code, option("method")):
            forward(model, X, y, **options)
        assert rd.shuffle_test(model, X, y, n_draws=39, rng=0, **options).p_value <= 0.05
    for name, value in {"cv": 3, "scoring": "r2", "n_draws": 9, "sequential": True, "checkpoint": "x"}.items():
        with refused("conflicting_options", option(name)):
            forward(Ridge(), X, NUMBERS, **{name: value})


@pytest.mark.slow
def test_workers_and_the_command_line_give_the_same():
    weak = X[:, 1:] + X[:, :1] / 4
    assert forward(Ridge(), weak, NUMBERS, n_jobs=2).to_dict() == forward(Ridge(), weak, NUMBERS).to_dict()
    text = pd.DataFrame(X, columns=list("abc")).assign(y=Y).to_csv(index=False)
    found = answer("shuffle", "-", "--target", "y", "--model", "ridge", "--method", "forward", text=text)
    assert (found["method"], found["significant"]) == ("forward", True)
