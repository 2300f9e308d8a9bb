"""Classes built from classes, the paper's other measures, and bounds for other losses."""

import json
import math

import brute
import numpy as np
import pytest
from scipy.stats import kstest
from sklearn.tree import ExtraTreeClassifier
from support import option, refused, run_or_raise

import rademacher as rd
from rademacher import classes as c

RNG = np.random.default_rng(0)
X = RNG.normal(size=(10, 2))
A, B = RNG.normal(size=(10, 4)), RNG.normal(1, 2, size=(10, 3))
RISING, STUMPS = brute.rules(X[:, 0], False), brute.rules(X, True)


def pairs(combine, first, second):
    return combine(first[:, :, None], second[:, None, :]).reshape(len(first), -1)


@pytest.mark.parametrize(
    ("built", "listed"),
    [
        (c.Scaled(A, -2.5), -2.5 * A),
        (c.Scaled(rd.Thresholds(X[:, 0]), -1), -RISING),
        (c.Shifted(A, X[:, 0]), A + X[:, :1]),
        (c.Shifted(A, 3), A + 3),
        (c.Sum(A, B, rd.Stumps(X)), pairs(np.add, pairs(np.add, A, B), STUMPS)),
        (c.Union(A, B), np.hstack([A, B])),
        (c.ConvexHull(A), np.hstack([A, A @ RNG.dirichlet(np.ones(4), 50).T])),
        (c.AbsoluteHull(B), np.hstack([B, -B])),
        (c.AbsoluteHull(rd.Stumps(X)), STUMPS),
    ],
)
def test_a_built_class_equals_its_list(built, listed):
    result = rd.complexity(built)
    assert (result.value, result.kind) == (pytest.approx(brute.mean(listed)), "exact")
    np.testing.assert_allclose(
        result.patterns["score"] / 10, brute.best(brute.patterns(10), listed), atol=1e-12
    )
    assert result.value_range[0] <= listed.min() + 1e-12
    assert result.value_range[1] >= listed.max() - 1e-12
    assert result.value <= result.ceilings["parts"]
    # The sampling limit rests on this tail.
    profile, signs = built.profile(), brute.patterns(10)
    draws = brute.best(signs, listed) - (0 if profile.centre is None else signs @ profile.centre / 10)
    for tilt in (0.3, 1, 3):
        assert np.log(np.exp(tilt * (draws.mean() - draws) / profile.draw_scale).mean()) <= tilt**2 / 2


def networks(depth, count=3000):
    """Random ReLU networks whose layers have Frobenius norm 1."""
    signals = np.broadcast_to(X, (count, *X.shape))
    for width in [*[2] * (depth - 1), 1]:
        weights = RNG.normal(size=(count, 2, width))
        scores = signals @ (weights / np.linalg.norm(weights, axis=(1, 2), keepdims=True))
        signals = np.maximum(scores, 0)
    return scores[:, :, 0].T


UNITS = np.maximum(networks(1), 0)
XOR = pairs(np.multiply, RISING, STUMPS)


@pytest.mark.parametrize(
    ("built", "members"),
    [
        (c.Composed(A, lipschitz=3), np.sin(3 * A) + 7),
        (c.Boolean(rd.Thresholds(X[:, 0]), rd.Stumps(X)), XOR),
        (c.Boolean(RISING, STUMPS), pairs(np.minimum, RISING, STUMPS)),
        (c.TwoLayer(rd.Linear(X), radius=3), 3 * np.hstack([UNITS, -UNITS])),
        (c.Network(X, radii=[1, 2, 1]), 2 * networks(3)),
        (c.Union(c.Boolean(RISING, STUMPS), rd.Trees(X, depth=3)), np.hstack([XOR, brute.trees(X, 2)])),
        # The contracted class has complexity 0, but with its negation it does not.
        (
            c.AbsoluteHull(c.Composed(np.zeros(10), lipschitz=0, value_range=(0, 1))),
            np.outer([1] * 10, [1, -1]),
        ),
    ],
)
def test_a_ceiling_is_above_the_members(built, members):
    result = rd.complexity(built)
    assert (result.sup, result.kind, result.fraction) == ("upper", "certified", None)
    assert result.value >= brute.mean(members)


def test_ceilings_have_their_constants():
    ball, trace = rd.complexity(rd.Linear(X)).value, np.linalg.norm(X) / 10
    assert rd.complexity(c.TwoLayer(rd.Linear(X), radius=3, lipschitz=0.5)).value == pytest.approx(3 * ball)
    assert rd.complexity(c.Network(X, radii=[2, 3])).value == pytest.approx(2.665109 * 6 * trace)
    assert rd.complexity(c.Boolean(RISING, STUMPS)).value == pytest.approx(
        brute.mean(RISING) + brute.mean(STUMPS)
    )


def test_one_refit_makes_the_whole_an_estimate():
    refit = rd.Fitted(ExtraTreeClassifier(max_depth=1), X)
    for built in (c.Union(refit, rd.Stumps(X)), c.Boolean(rd.Trees(X, depth=3), refit), c.Scaled(refit, -1)):
        result = rd.complexity(built, method="sample", n_draws=3)
        assert (result.sup, result.kind, result.upper, result.ceilings) == ("lower", "estimate", None, {})
        assert not rd.bound(result, train_error=0).certified


def test_every_setting_changes_the_hash():
    x, K = X[:, 0], X @ X.T
    built = [
        *(rd.Linear(X, **setting) for setting in ({}, {"radius": 2}, {"norm": 3}, {"intercept": 1})),
        *(rd.Lipschitz(x, **one) for one in ({}, {"constant": 2}, {"anchor": 1}, {"value_range": (0, 1)})),
        *(rd.Trees(X, depth=depth) for depth in (1, 2, 3)),
        *(rd.Kernel(K), rd.Kernel(K, radius=2), rd.Monotone(x), rd.Monotone(x, value_range=(0, 2))),
        *(c.Scaled(A, 2), c.Scaled(A, 3), c.Scaled(B, 2), c.Shifted(A, 2), c.Shifted(A, 3)),
        *(c.Sum(A, B), c.Union(A, B), c.ConvexHull(A), c.AbsoluteHull(A), c.Composed(A, lipschitz=2)),
        *(c.Network(X, radii=radii) for radii in ([1, 1], [1, 2], [1, 1, 1])),
    ]
    assert len({one.profile().input_hash for one in built}) == len(built)


def test_gaussian_noise_is_normal_and_gives_closed_forms():
    assert kstest(rd.Gaussian().draw(0, 0, 100, 1000).ravel(), "norm").pvalue > 0.01
    ball = rd.complexity(rd.Linear(np.eye(30)), noise=rd.Gaussian(), rng=0)
    expected = math.sqrt(2) * math.gamma(15.5) / math.gamma(15) / 30  # the mean of a chi variable
    assert abs(ball.value - expected) < 4 * ball.stderr
    assert expected < ball.upper < expected + 0.001
    assert not rd.bound(ball, train_error=0, margin=1).certified


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", [rd.Intervals, rd.Thresholds, rd.Linear, rd.Monotone])
def test_the_other_measures_stay_near_the_rademacher_complexity(family, seed):
    n = 16
    hypotheses = family(np.random.default_rng(seed).uniform(-1, 1, n))
    exact = rd.complexity(hypotheses).value
    gaussian = rd.complexity(hypotheses, noise=rd.Gaussian(), rng=0)
    assert math.sqrt(2 / math.pi) * exact <= gaussian.upper
    assert gaussian.value <= math.sqrt(2 * math.log(2 * n)) * exact
    halves = rd.complexity(hypotheses, noise=rd.Halves(), rng=0)
    assert abs(halves.discrepancy - 2 * exact) <= 2 * np.abs(brute.patterns(n).mean(axis=1)).mean()


def test_the_discrepancy_is_the_mean_over_every_split():
    splits = brute.patterns(10)[brute.patterns(10).sum(axis=1) == 0]
    gaps = [(A[split > 0].mean(axis=0) - A[split < 0].mean(axis=0)).max() for split in splits]
    result = rd.complexity(A, noise=rd.Halves(), rng=0)
    assert abs(result.discrepancy - np.mean(gaps)) < 8 * result.stderr
    np.testing.assert_array_equal(rd.Halves().draw(1, 7, 9, 10), rd.Halves().draw(1, 0, 9, 10)[7:])


def test_other_losses_have_their_constants():
    tail = 3 * math.sqrt(math.log(40) / 20_000)
    given = {"train_error": 0.1, "n": 10_000}
    assert rd.bound(0.03, margin=0.5, **given).value == pytest.approx(0.1 + 2 * 0.03 / 0.5 + tail)
    ten = rd.bound(0.006, margin=0.5, n_classes=10, **given)
    assert (ten.value, ten.vacuous) == (pytest.approx(0.1 + 4 / 0.5 * 10 * 0.006 + tail), False)
    squared = rd.bound(0.03, lipschitz=2 * 3, loss_range=(0, 3**2), **given)
    assert squared.value == pytest.approx(0.1 + 4 * 3 * 0.03 + 9 * tail)


def test_a_margin_bound_is_the_bound_on_the_contracted_class():
    ball, run = rd.Linear(np.random.default_rng(0).normal(size=(5000, 3))), {"n_draws": 50, "rng": 0}
    margin = rd.bound(rd.complexity(ball, **run), train_error=0.1, margin=0.5)
    ramp = rd.complexity(c.Composed(ball, lipschitz=2, value_range=(0, 1)), **run)
    assert margin.certified
    assert margin.terms == pytest.approx(rd.bound(ramp, train_error=0.1, loss_range=(0, 1)).terms)
    shrunk = rd.bound(rd.complexity(c.Scaled(ball, 1e-6), **run), train_error=0.1, margin=0.5e-6)
    assert shrunk.value == pytest.approx(margin.value)


@pytest.mark.parametrize(
    ("call", "refusal"),
    [
        (
            lambda: rd.bound(rd.complexity(rd.Linear(X)), train_error=0),
            refused("unsupported", option("margin")),
        ),
        (
            lambda: rd.bound(rd.complexity(c.ConvexHull(STUMPS)), train_error=0),
            refused("unsupported", option("margin")),
        ),
        (
            lambda: rd.bound(rd.complexity(STUMPS), train_error=0, margin=1, method="U1"),
            refused("unsupported", option("method"), "union bound"),
        ),
        (lambda: rd.bound(0.1, n=9, train_error=0, margin=0), refused("bad_option", option("margin"))),
        (
            lambda: rd.bound(0.1, n=9, train_error=0, lipschitz=1),
            refused("conflicting_options", option("lipschitz"), option("loss_range")),
        ),
        (
            lambda: rd.bound(0.1, n=9, train_error=0, n_classes=3),
            refused("conflicting_options", option("n_classes"), option("margin")),
        ),
        (
            lambda: rd.bound(0.1, n=9, train_error=0, margin=1, loss_range=(0, 1)),
            refused("conflicting_options", option("margin"), option("loss_range"), option("lipschitz")),
        ),
        (lambda: rd.complexity(A[:9], noise=rd.Halves()), refused("bad_shape", 9)),
        (
            lambda: rd.complexity(rd.Trees(X, depth=3), noise=rd.Halves()),
            refused("unsupported", "trees", "halves"),
        ),
        (
            lambda: rd.complexity(c.Composed(A, lipschitz=1), bartlett_mendelson=True),
            refused("unsupported", "Composed", "AbsoluteHull"),
        ),
        (lambda: c.Union(c.Composed(A, lipschitz=1), B), refused("unsupported", "value_range")),
        (lambda: c.Sum(A, B[:5]), refused("mismatch", "Sum", 10, 5)),
        (lambda: c.Sum(), refused("bad_option", "Sum")),
        (lambda: c.Shifted(A, [1, 2]), refused("mismatch", "offset", 2, 10)),
        (lambda: c.Boolean(A), refused("unsupported", "Boolean", "±1")),
        (lambda: c.TwoLayer(rd.Stumps(X)), refused("bad_option", "TwoLayer", "Stumps")),
        (lambda: c.Network(X, radii=2), refused("bad_option", "radii", 2)),
        (lambda: c.Network(X, radii=[1e-40] * 9), refused("bad_value", "radii", "1e-50")),
    ],
)
def test_what_cannot_be_answered_is_refused(call, refusal):
    with refusal:
        call()


def command(line, table):
    text = "\n".join(",".join(map(str, row)) for row in [[f"x{j}" for j in range(table.shape[1])], *table])
    return run_or_raise(*line.split(), "-", "--seed", "1", "--json", text=text)


@pytest.mark.parametrize(
    ("flags", "table", "hypotheses", "options"),
    [
        ("intervals", X[:, :1], rd.Intervals(X[:, 0]), {}),
        ("halfplanes --noise gaussian", X, rd.Halfplanes(X), {"noise": rd.Gaussian()}),
        ("trees --depth 2 --noise halves", X, rd.Trees(X, depth=2), {"noise": rd.Halves()}),
        ("trees --depth 2 --method ceiling", X, rd.Trees(X, depth=2), {"method": "ceiling"}),
        ("linear --norm inf --radius 2 --intercept 1", X, rd.Linear(X, norm=np.inf, radius=2, intercept=1), {}),
        ("kernel --radius 2", A @ A.T, rd.Kernel(A @ A.T, radius=2), {}),
        ("monotone --value-range -1 3", X[:, :1], rd.Monotone(X[:, 0], value_range=(-1, 3)), {}),
        ("lipschitz --constant 2 --anchor 1", X[:, :1], rd.Lipschitz(X[:, 0], constant=2, anchor=1), {}),
    ],
)
def test_the_command_line_reaches_every_class(flags, table, hypotheses, options, tmp_path):
    (saved := tmp_path / "result.json").write_text(command(f"complexity --class {flags}", table).stdout)
    found, expected = rd.load(saved), rd.complexity(hypotheses, rng=1, **options)
    assert (found.value, found.ceilings) == (pytest.approx(expected.value), pytest.approx(expected.ceilings))


def test_the_command_line_bounds_a_margin_and_refuses_a_stray_flag():
    fields = json.loads(command("bound --class linear --train-error 0.1 --margin 2 --n-classes 3", X).stdout)
    assert fields["terms"]["complexity"] == pytest.approx(6 * rd.complexity(rd.Linear(X)).value)
    with refused("conflicting_options", "--depth", "--class trees"):
        command("complexity --class linear --depth 2", X)
    with refused("conflicting_options", "--depth"):
        command("complexity --class trees", X)


def test_the_textbook_form_pays_for_scores_that_vary_more_than_their_loss():
    measured = rd.complexity(rd.Linear(np.ones((5000, 1)), radius=10), method="sample", n_draws=8, rng=0)
    limit = rd.bound(measured, train_error=0, margin=1, method="textbook")
    fixed, beyond = (9 / 4 + 4 / 8) / 5000, 4 * (10**2 - 1) / 8 / 5000
    rate = math.sqrt(2 * math.log(20) / fixed)
    assert limit.terms["confidence"] + limit.terms["sampling"] == pytest.approx(rate * (fixed + beyond / 2))


def test_a_union_of_ceilings_of_unknown_spread_has_no_upper_limit():
    class Loose(c.Sup):
        n, kind, outputs = 400, "upper", "±1"

        def best(self, draws):
            return abs(draws.values.mean(axis=1))

    both = c.Boolean(Loose(), Loose())
    assert rd.complexity(c.Union(both, both), n_draws=10).upper is None


def test_a_huge_offset_cannot_round_a_complexity_away():
    X = np.random.default_rng(0).normal(size=(5000, 3))
    for hypotheses in (
        c.Composed(c.Shifted(rd.Stumps(X), 1e18), lipschitz=1),
        c.Shifted(rd.Linear(X[:12]), 1e18),
    ):
        with refused("bad_value", "1e+18"):
            rd.complexity(hypotheses)


def test_half_precision_does_not_excuse_an_indefinite_kernel():
    with refused("bad_value", "semi-definite"):
        rd.Kernel(np.diag([-1] + [1] * 999).astype(np.float16))
