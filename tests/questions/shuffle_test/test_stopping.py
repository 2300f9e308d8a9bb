"""The default's stopping rule, against its description worked through in plain arithmetic."""

import math
from functools import cache

import numpy as np
import pytest
from scipy.stats import binom, norm
from support import assert_names, codes, note_of, option

import rademacher as rd
from rademacher import _engine
from rademacher._pipelines.stopping import StoppingRule


@cache
def endings(delta, multiple=5):
    """Each as (draws, count, the share of the paths there that have not stopped before), from the best on."""
    clear, cap = math.ceil(multiple / delta) - 1, max(999, math.ceil(50 / delta) - 1)
    shares, low, last, high = np.ones(1), [], [], []
    for n in range(1, cap + 1):
        counts = np.arange(len(shares) + 1)
        shares = np.r_[shares, 0] * (n - counts) / n + np.r_[0, shares] * counts / n
        above = binom.cdf(counts, n + 1, delta)  # the chance that the endless p-value is above delta
        for count in np.flatnonzero(shares) if n >= 19 else ():
            is_low = above[count] <= 0.05 and n >= clear
            is_high = above[count] >= 0.95 and count >= 3
            if is_low or is_high or n == cap:
                (last if n == cap else low if is_low else high).append((n, count, shares[count]))
                shares[count] = 0
        shares = np.trim_zeros(shares, "b")
    return np.array(low + last + sorted(high, key=lambda ending: (-ending[0], ending[1]))).T


def p_values(delta, multiple=5):
    """On noise, each count of n draws has the chance 1/(n + 1)."""
    n, _, shares = endings(delta, multiple)
    return (shares / (n + 1)).cumsum()


def outcome(reached, delta=0.05, part=None, reading=StoppingRule.test, **options):
    """Of draws that reach the real score just where `reached` says, and the most that were computed."""
    computed = [0]

    def compute(start, stop):
        computed.append(stop)
        return _engine.Scores(np.where(reached[start:stop], 1.0, -1.0))

    job = _engine.Job(series="draws", compute=compute, threads=True, size=part)
    rule = StoppingRule(**{"delta": delta, "n_draws": None, "early_stop": False, "sequential": False} | options)
    return reading(rule, job, 1.0, _engine.Run(0, None, False)), max(computed)


@pytest.mark.parametrize("delta", [0.02, 0.05, 0.3])
def test_a_run_ends_as_described_with_the_chance_of_so_good_an_ending(delta):
    n, count, _ = endings(delta)
    expected = dict(zip(zip(n, count, strict=True), p_values(delta), strict=True))
    assert p_values(delta)[-1] == pytest.approx(1)
    rng, lengths = np.random.default_rng(0), set()
    for chance in delta * np.array([0, 0.3, 0.6, 0.8, 0.9, 1, 1, 1, 1.1, 1.3, 2, 3]):
        found, _ = outcome(rng.random(2500) < chance, delta, part=64)
        assert found.p_value == pytest.approx(expected[found.count.n_draws, found.count.n_reached])
        assert found.is_significant == (found.p_value <= delta) == (found.hurdle < 1)
        assert bool(found.close_calls) == (found.count.n_draws == n.max()) == (not found.stopped_early)
        lengths.add(found.count.n_draws)
    assert n.max() in lengths


@pytest.mark.parametrize("delta", [0.01, 0.05, 0.3])
def test_its_size_is_delta_and_its_power_that_of_every_draw(delta):
    n, count, shares = endings(delta)[:, p_values(delta) <= delta]
    assert 0.98 * delta < (shares / (n + 1)).sum() <= delta
    scores, cap = np.linspace(-5, 9, 281), n.max()
    power = binom.pmf(count, n, norm.sf(scores)[:, None]) @ shares
    whole = binom.cdf(round(delta * (cap + 1)) - 1, cap, norm.sf(scores))
    for shift in np.arange(0, 5, 0.5):
        assert np.average(whole - power, weights=norm.pdf(scores - shift)) < 0.01


@pytest.mark.parametrize("options", [{}, {"n_draws": 999}, {"sequential": True}])
def test_a_second_reading_is_one_valid_test(options):
    n, count, _ = endings(0.05, 3)
    expected = dict(zip(zip(n, count, strict=True), p_values(0.05, 3), strict=True))
    rng = np.random.default_rng(3)
    # The first would win a bet at draw 50, which must not be a second chance.
    for reached in (np.arange(999) >= 50, *(rng.random(999) < chance for chance in (0, 0.03, 0.06, 0.3))):
        found, _ = outcome(reached, part=64, reading=StoppingRule.confirm, **options)
        assert found.p_value == pytest.approx(expected[found.count.n_draws, found.count.n_reached])
        assert found.is_significant == (found.p_value <= 0.05)
    short, computed = outcome(np.arange(999) == 7, reading=StoppingRule.confirm, n_draws=39)
    assert (short.p_value, computed) == (0.05, 39)


def test_noise_takes_few_draws():
    n, _, shares = endings(0.05)
    assert (shares / (n + 1))[n == 19].sum() == pytest.approx(0.85)
    assert shares / (n + 1) @ n == pytest.approx(42.1, abs=0.1)


def test_one_more_tie_never_lowers_the_p_value():
    rng = np.random.default_rng(1)
    for chance in (0.01, 0.03, 0.045, 0.06, 0.1):
        reached, found = rng.random(999) < chance, []
        for _ in range(4):
            found.append(last := outcome(reached, part=64)[0])
            reached[rng.integers(last.count.n_draws)] = True
        assert (np.diff([one.p_value for one in found]) >= 0).all()


@pytest.mark.parametrize("options", [{}, {"early_stop": True}, {"sequential": True}])
def test_parts_of_any_size_give_one_result_and_waste_little(options):
    for chance in (0, 0.03, 0.1, 0.5):
        reached = np.random.default_rng(2).random(999) < chance
        runs = [outcome(reached, part=part, **options) for part in (1, 7, 64, None)]
        assert len({(found.count.n_draws, found.p_value) for found, _ in runs}) == 1
        assert all(computed < 2 * len(found.draws) + 64 for found, computed in runs)


@pytest.mark.parametrize(("delta", "n_draws"), [(0.05, 99), (0.01, 499), (0.1, 49)])
def test_a_clear_signal_stops_at_a_fifth_of_delta_and_says_how_to_go_lower(delta, n_draws, tmp_path):
    y = np.arange(40) % 2

    def ask(**options):
        return rd.shuffle_test(lambda X, labels: np.mean(labels == y), np.arange(40), y, delta=delta, **options)

    result = ask(checkpoint=tmp_path / "run.sqlite")
    assert (result.n_draws, result.p_value, result.resolution) == (n_draws, 1 / (n_draws + 1), result.p_value)
    assert (result.adaptive, result.stopped_early, result.extended) == (True, True, False)
    assert_names(note_of(result, "resolution"), option("n_draws", 10 * n_draws + 9))
    longer = ask(n_draws=10 * n_draws + 9, checkpoint=tmp_path / "run.sqlite")
    assert longer.p_value == pytest.approx(result.p_value / 10)
    assert ask(checkpoint=tmp_path / "run.sqlite").to_dict() == result.to_dict()


@pytest.mark.parametrize(("delta", "n_draws", "is_significant"), [(0.001, 4999, True), (1e-9, 999, False)])
def test_a_small_delta_gets_its_draws_unless_no_run_could_reach_it(delta, n_draws, is_significant):
    found, _ = outcome(np.zeros(n_draws, bool), delta, part=64)
    assert (found.count.n_draws, found.p_value) == (n_draws, 1 / (n_draws + 1))
    assert found.is_significant == is_significant


def test_a_loss_is_still_told_though_the_run_stops_at_once():
    y = np.arange(40) % 2
    result = rd.shuffle_test(lambda X, labels: np.mean(labels != y), np.arange(40), y, rng=0)
    assert (result.n_draws, result.p_value, "worse_than_noise" in codes(result)) == (19, 1, True)
