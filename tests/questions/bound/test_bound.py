import math

import brute
import numpy as np
import pytest
from scipy.stats import binom
from support import assert_names, codes

import rademacher as rd
from rademacher.theory import _certificates as certificates

rng = np.random.default_rng(0)
SIGNS = brute.coins(rng, 2000, 500)
MEASURED = rd.complexity(SIGNS, n_draws=500, rng=0)


@pytest.mark.parametrize(
    ("complexity", "train_error", "n", "expected"),
    [(0.42, 0.05, 2000, 0.561), (0.06, 0.14, 2000, 0.291), (0.24, 0.19, 5000, 0.488)],
)
def test_textbook_examples(complexity, train_error, n, expected):
    result = rd.bound(complexity, train_error=train_error, n=n)
    assert result.value == pytest.approx(expected, abs=5e-4)
    assert (result.method, result.certified, result.vacuous) == ("textbook", False, expected > 0.5)
    assert ("vacuous" in codes(result)) == result.vacuous


def test_fixed_figures():
    measured = certificates.Measured(0.02, 500, 0.5 / math.sqrt(2000))
    assert sum(certificates.b3_terms(measured, 2000, 1, 0.05).values()) == pytest.approx(0.090307, abs=5e-7)
    b4 = certificates.b4_terms(measured, 2000, 1, 0.05, 0.16)
    assert sum(b4.values()) == pytest.approx(0.096058, abs=5e-7)
    assert certificates.kl_upper(0.15, math.log(500 / 0.05) / 2000) == pytest.approx(0.186366, abs=5e-7)
    # Given as exact, the textbook form at 2δ has the tail of the one-share bound.
    one_share = rd.bound(0.02, train_error=0, n=2000, delta=0.1, loss_range=(0, 1))
    assert one_share.value == pytest.approx(0.122100, abs=5e-7)
    assert rd.bound(MEASURED, train_error=0.15, method="U1").value == pytest.approx(0.181601, abs=5e-7)


def b3_by_hand(loss_complexity, margin, n, level):
    x, u = loss_complexity + margin, level / n
    return 2 * (x + u / 2 + math.sqrt(u**2 / 4 + u * x)) + math.sqrt(level / (2 * n))


def test_a_sampled_complexity_gets_b3_with_three_shares():
    result, level = rd.bound(MEASURED, train_error=0.1), math.log(3 / 0.05)
    margin = math.sqrt(level / (2 * 2000 * 500))
    assert result.value == pytest.approx(0.1 + b3_by_hand(MEASURED.value / 2, margin, 2000, level))
    assert result.value == pytest.approx(sum(result.terms.values()))
    assert result.textbook == pytest.approx(0.1 + MEASURED.value + 3 * math.sqrt(math.log(40) / 4000))
    assert (result.method, result.certified) == ("B3", True)
    assert result.union < result.value
    assert codes(result) == ["union_is_tighter"]


def test_an_exact_complexity_drops_a_share():
    exact = rd.complexity(rd.Thresholds(range(2000)))
    result = rd.bound(exact, train_error=0.1)
    assert result.value == pytest.approx(0.1 + b3_by_hand(exact.value / 2, 0, 2000, math.log(40)))
    assert result.union is None


def test_very_few_draws_pay_in_the_textbook_form():
    few = rd.bound(rd.complexity(SIGNS, n_draws=1), train_error=0.1, method="textbook")
    spread = math.sqrt(2 * math.log(20) * (9 / 4 + 4) / 2000)
    assert few.terms["sampling"] + few.terms["confidence"] == pytest.approx(spread)


@pytest.mark.parametrize("method", ["textbook", "B3", "B4", "U1"])
def test_the_coding_of_the_labels_does_not_matter(method):
    zero_one = rd.complexity(SIGNS > 0, n_draws=500, rng=0)
    expected = rd.bound(MEASURED, train_error=0.1, method=method).value
    assert rd.bound(zero_one, train_error=0.1, method=method).value == pytest.approx(expected)


@pytest.mark.parametrize("method", ["textbook", "B3", "B4"])
def test_a_bounded_loss_scales_with_its_range(method):
    losses = np.random.default_rng(1).beta(1, 9, (900, 20))
    unit = rd.bound(rd.complexity(losses, rng=0), train_error=0.1, loss_range=(0, 1), method=method)
    wide = rd.bound(rd.complexity(8 * losses - 3, rng=0), train_error=-2.2, loss_range=(-3, 5), method=method)
    assert wide.value == pytest.approx(8 * unit.value - 3)
    assert unit.terms["complexity"] == 2 * unit.complexity
    assert wide.certified
    assert not wide.vacuous


def test_b4_uses_the_variance_of_losses_and_not_of_predictions():
    rare = np.random.default_rng(0).random((20_000, 30)) < 0.01
    measured = rd.complexity(rare, n_draws=100)
    assert measured._basis.largest_variance == pytest.approx(rare.var(axis=0, ddof=1).max())
    as_losses = rd.bound(measured, train_error=0.01, method="B4", loss_range=(0, 1))
    assert (
        as_losses.terms["confidence"]
        < rd.bound(measured, train_error=0.01, method="B4").terms["confidence"] / 2
    )
    real = np.random.default_rng(0).random((99, 4))
    assert rd.complexity(real)._basis.largest_variance == pytest.approx(real.var(axis=0, ddof=1).max())


def test_u1_counts_every_column_and_rounds_errors_up():
    twice = rd.complexity(np.hstack([SIGNS, SIGNS]), n_draws=10)
    limit = rd.bound(twice, train_error=0.1496, method="U1").value
    assert binom.cdf(300, 2000, limit) == pytest.approx(0.05 / 1000)


def test_only_coin_flips_and_a_solved_sup_certify():
    class Unfair(rd.Signs):
        name = "unfair"

        def draw(self, seed, start, stop, n):
            return np.abs(super().draw(seed, start, stop, n))

    result = rd.bound(rd.complexity(SIGNS, noise=Unfair(), n_draws=5), train_error=0.1)
    assert (result.certified, result.kind) == (False, "estimate")
    assert "not_coin_flips" in codes(result)
    for kind, certified in [("upper", True), ("lower", False)]:
        stumps = rd.Stumps(SIGNS[:, :20])
        stumps.kind = kind
        assert rd.bound(rd.complexity(stumps), train_error=0.1).certified == certified


def test_rows_needed_in_closed_form():
    tail = 3 * math.sqrt(math.log(40) / 2)
    model_a = rd.bound(0.42, train_error=0.05, n=2000, goal=0.30).rows_needed
    assert model_a.fixed is None
    assert model_a.projected == math.ceil(((0.42 * math.sqrt(2000) + tail) / 0.25) ** 2) == 8360
    assert rd.bound(0.06, train_error=0.14, n=2000, goal=0.25).rows_needed.fixed == math.ceil(
        (tail / 0.05) ** 2
    )
    hopeless = rd.bound(0.06, train_error=0.4, n=2000, goal=0.30)
    assert hopeless.rows_needed.projected is None
    assert "never" in str(hopeless)
    assert "projection" in str(hopeless)


@pytest.mark.parametrize("goal", [0.3, 0.2, 0.15, 0.11])
def test_u1_reaches_the_goal_at_the_rows_it_names(goal):
    n = rd.bound(MEASURED, train_error=0.1, method="U1", goal=goal).rows_needed.fixed
    reached = [binom.cdf(-(-rows // 10), rows, goal) <= 0.05 / 500 for rows in (n - 1, n)]
    assert reached == [False, True]


def test_u1_takes_declared_zero_one_losses():
    losses = rd.complexity(np.arange(2000)[:, None] < np.arange(300, 800), n_draws=10)
    result = rd.bound(losses, train_error=0.15, method="U1", loss_range=(0, 1))
    assert result.certified
    assert result.value == pytest.approx(0.181601, abs=5e-7)


def test_predictions_passed_off_as_losses_are_not_certified():
    predictions = rd.complexity(np.random.default_rng(0).random((20_000, 3)) < 0.005)
    for train_error in (0.4, 0):
        result = rd.bound(predictions, train_error=train_error, loss_range=(0, 1), method="B4")
        assert not result.certified
        assert "train_error_mismatch" in codes(result)


def test_a_count_that_other_rows_would_not_allow_still_pays_for_sampling():
    few_disputed = np.ones((500, 40))
    few_disputed[:9] = SIGNS[:9, :40]
    for method, shares in [("auto", 3), ("exact", 2)]:
        measured = rd.complexity(few_disputed, method=method)
        assert measured.exact
        expected = b3_by_hand(measured.value / 2, 0, 500, math.log(shares / 0.05))
        assert rd.bound(measured, train_error=0).value == pytest.approx(expected)


def test_a_printed_certificate_is_rounded_up():
    result = rd.bound(rd.complexity(np.ones((2860, 1))), train_error=0, method="U1")
    assert result.value == pytest.approx(0.001047, abs=1e-6)
    assert_names(str(result).splitlines()[0], 0.0011, "certified")


@pytest.mark.parametrize("method", ["B3", "B4"])
def test_the_present_bound_needs_the_present_rows(method):
    goal = rd.bound(MEASURED, train_error=0.1, method=method).value + 1e-9
    needed = rd.bound(MEASURED, train_error=0.1, method=method, goal=goal).rows_needed
    assert needed.fixed == needed.projected == 2000
