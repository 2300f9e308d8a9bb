import math
import signal
import tracemalloc

import brute
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import rademacher as rd


def test_correlated_normal_columns():
    rng = np.random.default_rng(0)
    matrix = 0.2 * rng.normal(size=(2500, 1)) + math.sqrt(0.96) * rng.normal(size=(2500, 500))
    result = rd.complexity(matrix, rng=0)
    assert result.value == pytest.approx(0.059, abs=0.002)
    assert (result.kind, result.exact, result.fraction) == ("sampled", False, None)
    assert result.value == result.draws.mean()
    assert result.stderr == pytest.approx(result.draws.std(ddof=1) / math.sqrt(len(result.draws)))


def test_the_upper_limit_of_a_sign_class():
    signs = brute.coins(np.random.default_rng(0), 400, 30)
    result = rd.complexity(signs, n_draws=50, delta=0.01)
    assert result.upper - result.value == pytest.approx(2 * math.sqrt(math.log(100) / (2 * 400 * 50)))


@pytest.mark.parametrize("law", ["normal", "uniform"])
def test_the_upper_limit_of_a_real_class_is_the_better_of_two(law):
    matrix = getattr(np.random.default_rng(0), law)(size=(300, 60 if law == "normal" else 3))
    result = rd.complexity(matrix, n_draws=50, rng=1)
    centred, level = matrix - matrix.mean(axis=1, keepdims=True), math.log(20)
    mcdiarmid = math.sqrt(2 * level * (centred**2).max(axis=1).sum() / 50) / 300
    convex = 2 * math.sqrt((centred**2).mean(axis=0).max() * level / (300 * 50))
    assert (convex < mcdiarmid) == (law == "normal")
    assert result.upper - result.value == pytest.approx(min(mcdiarmid, convex))
    np.testing.assert_allclose(result.draws, brute.best(rd.Signs().draw(1, 0, 50, 300), centred), atol=1e-14)


def test_the_upper_limit_covers():
    matrix = np.random.default_rng(0).lognormal(size=(12, 5))
    limits = [rd.complexity(matrix, method="sample", n_draws=3, delta=0.2, rng=s).upper for s in range(300)]
    assert np.mean(np.array(limits) >= brute.mean(matrix)) >= 0.8


def test_equal_columns_sample_to_zero():
    column = np.random.default_rng(0).normal(size=(99, 1))
    assert rd.complexity(np.tile(column, 3), method="sample").upper == pytest.approx(0, abs=1e-15)


def test_sums_do_not_overflow():
    n = 300_000
    signs = rd.Signs().draw(0, 0, 20, n)
    assert rd.complexity(signs.T, n_draws=20, rng=0).value == 1
    everyone = rd.classes.Draws(np.ones((64, n), np.int8), np.zeros(64))
    assert (rd.Stumps(np.arange(n)).best(everyone) == 1).all()
    assert (rd.Thresholds(np.arange(n)).best(rd.classes.Draws(-everyone.values, everyone.seeds)) == 1).all()


def test_the_seed_is_recorded_and_repeats_the_run():
    matrix = np.random.default_rng(0).normal(size=(90, 9))
    for rng in (None, np.random.default_rng(1)):
        first = rd.complexity(matrix, rng=rng)
        np.testing.assert_array_equal(rd.complexity(matrix, rng=first.seed).draws, first.draws)


def test_containers_and_layouts_agree():
    rng = np.random.default_rng(0)
    for matrix in (rng.normal(size=(130, 9)), brute.coins(rng, 4300, 70)):
        forms = [matrix.tolist(), np.asfortranarray(matrix), matrix.astype(object), pd.DataFrame(matrix)]
        forms += [pl.DataFrame(matrix), pd.DataFrame(matrix).convert_dtypes(), np.repeat(matrix, 2, 0)[::2]]
        expected = rd.complexity(matrix, rng=0, n_draws=50).to_dict()
        assert all(rd.complexity(form, rng=0, n_draws=50).to_dict() == expected for form in forms)
        matrix[-1, -1] *= -1
        assert rd.complexity(matrix, n_draws=2).input_hash != expected["input_hash"]


def test_a_third_value_in_the_last_cell_is_seen():
    matrix = brute.coins(np.random.default_rng(0), 700, 1500)
    matrix[-1, -1] = 0
    assert rd.complexity(matrix, n_draws=2).outputs == "real"


@pytest.mark.slow
@pytest.mark.parametrize("n_jobs", [1, 8])
def test_memory_does_not_grow_with_draws(n_jobs):
    matrix = np.random.default_rng(0).integers(2, size=(100_000, 200), dtype=np.int8) * 2 - 1
    tracemalloc.start()
    rd.complexity(matrix, n_draws=8000, n_jobs=n_jobs)  # 800 MB of signs in all
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 128e6


def test_progress_is_reported_and_can_stop_the_run():
    matrix, seen = np.random.default_rng(0).normal(size=(50, 9)), []
    rd.complexity(matrix, n_draws=30_000, progress=lambda *step: seen.append(step))
    assert seen == [(7500, 30_000), (15_000, 30_000), (22_500, 30_000), (30_000, 30_000)]

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rd.complexity(matrix, n_draws=10**7, n_jobs=2, progress=interrupt)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize("kernel", ["signs", "real", "stumps", "ties"])
def test_ctrl_c_inside_a_kernel_is_a_keyboard_interrupt(kernel):
    values = np.random.default_rng(0).normal(size=(640, 4000))
    if kernel == "ties":
        job = {"hypotheses": rd.Thresholds(np.arange(9000) // 2, two_sided=True), "method": "exact"}
    else:
        sup = rd.Stumps(values) if kernel == "stumps" else rd.Finite(values if kernel == "real" else values > 0)
        job = {"hypotheses": sup, "n_draws": 10**7}

    steps = []

    def interrupt_soon(done, total):
        if not steps:
            signal.setitimer(signal.ITIMER_REAL, 0.005)
        steps.append(done)

    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            rd.complexity(**job, progress=interrupt_soon)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


@pytest.mark.slow
def test_a_refit_is_an_estimate():
    X, _ = load_breast_cancer(return_X_y=True)
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    result = rd.complexity(rd.Fitted(model, X), n_draws=200, rng=0)
    assert result.value == pytest.approx(0.170, abs=0.006)
    assert (result.kind, result.sup, result.upper) == ("estimate", "lower", None)


def test_a_majority_guesser_meets_coin_flips_not_shuffles():
    result = rd.complexity(rd.Fitted(DummyClassifier(), np.zeros((569, 1))), n_draws=500, rng=0)
    assert result.value == pytest.approx(math.sqrt(2 / (math.pi * 569)), abs=0.004)


def test_an_enumerated_refit_is_still_an_estimate():
    result = rd.complexity(rd.Fitted(DecisionTreeClassifier(), [[0], [1], [2], [3]]))
    assert (result.exact, result.fraction, result.kind, result.upper) == (True, 1, "estimate", None)
    assert not rd.bound(result, train_error=0).certified


def test_a_pipeline_gets_its_frame_as_it_came():
    frame = pd.DataFrame({"town": [f"town {i}" for i in range(30)]})
    model = make_pipeline(FunctionTransformer(lambda X: X[["town"]]), OneHotEncoder(), DecisionTreeClassifier())
    assert rd.complexity(rd.Fitted(model, frame), n_draws=3).value == 1
    assert model[-1].random_state is None


@pytest.mark.parametrize(("n_draws", "n"), [(1, 1), (64, 64), (65, 129), (200, 4100)])
def test_bits_are_turned_as_numpy_would(n_draws, n):
    from rademacher._core.bits import pack_across, pack_down
    from rademacher.classes._kernels.transpose import draws_across_bits

    bits = np.random.default_rng(0).random((n_draws, n)) < 0.5
    in_use = pack_down(np.ones_like(bits))
    assert np.array_equal(draws_across_bits(pack_across(bits))[:, :n] & in_use, pack_down(bits))
