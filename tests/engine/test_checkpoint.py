import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from paths import SAMPLES
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from support import assert_names, codes, note_of, refused

import rademacher as rd

X = (np.arange(120).reshape(40, 3) * 37 % 41).astype(float)
y = np.arange(40) % 3 % 2
CALLS, TROUBLE = [], {}
CHECKS = 5 + 1  # stored draws that are computed again, and one draw that shows whether the pipeline repeats

SLOW_RUN = """
import sys, time, numpy as np, rademacher as rd
def slow(X, y, seed):
    time.sleep(0.02)
    with open(sys.argv[1] + ".log", "a") as log:
        print(seed, file=log)
    return float(X @ y)
x = np.arange(30.0)
result = rd.shuffle_test(slow, x, x % 7, n_draws=200, n_jobs=int(sys.argv[2]), checkpoint=sys.argv[1])
print(result.seed, *result.draws)
"""


def counted(X, y):
    CALLS.append(1)
    if len(CALLS) in TROUBLE:
        raise TROUBLE.pop(len(CALLS))
    return float(X[:, 0] @ y)


@pytest.fixture
def path(tmp_path):
    CALLS.clear()
    return tmp_path / "run.sqlite"


def start(path, n_jobs):
    command = [sys.executable, "-c", SLOW_RUN, path, str(n_jobs)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finished_draws(path):
    log = Path(f"{path}.log")
    return len(log.read_text().split()) if log.exists() else 0


def assert_unbroken(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    seed, *draws = out.split()
    x = np.arange(30.0)
    np.testing.assert_array_equal(np.array(draws, float), (x % 7)[rd.Shuffle().draw(int(seed), 0, 200, 30)] @ x)
    return seed


def test_more_draws_cost_only_the_new_ones(path):
    first = rd.shuffle_test(counted, X, y, n_draws=100, checkpoint=path)
    CALLS.clear()
    longer = rd.shuffle_test(counted, X, y, n_draws=1000, checkpoint=path)
    assert len(CALLS) == 1 + CHECKS + 900
    assert longer.to_dict() == rd.shuffle_test(counted, X, y, n_draws=1000, rng=first.seed).to_dict()
    CALLS.clear()
    assert rd.shuffle_test(counted, X, y, n_draws=100, checkpoint=path).to_dict() == first.to_dict()
    stopped = rd.shuffle_test(counted, X, y, checkpoint=path, early_stop=True)
    assert len(CALLS) == 2 * (1 + CHECKS)
    assert stopped.to_dict() == rd.shuffle_test(counted, X, y, rng=first.seed, early_stop=True).to_dict()


def test_a_fit_that_raises_costs_one_draw_which_a_rerun_tries_again(path):
    TROUBLE[6] = MemoryError("out of luck")
    result = rd.shuffle_test(counted, X, y, n_draws=30, rng=0, checkpoint=path)
    assert np.flatnonzero(np.isnan(result.draws)).tolist() == [4]
    assert_names(note_of(result, "failed_draws"), "MemoryError: out of luck")
    assert rd.shuffle_test(counted, X, y, n_draws=30, checkpoint=path).n_failed == 0
    assert len(CALLS) == 31 + 1 + 2 + CHECKS


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "n_jobs"), [("SIGINT", 1), ("SIGKILL", 1), ("SIGKILL", 2)])
def test_a_stopped_run_resumes_and_repeats_little(path, stop, n_jobs):
    process = start(path, n_jobs)
    while finished_draws(path) < 130 and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(getattr(signal, stop))
    process.communicate(timeout=30)  # returns only once no orphaned worker holds the pipes
    assert process.returncode != 0
    before = finished_draws(path)
    assert_unbroken(start(path, 1))
    assert finished_draws(path) - before < 70 + 50  # 50 draws are a second's work


@pytest.mark.slow
def test_two_runs_can_share_a_file(path):
    assert len({assert_unbroken(process) for process in [start(path, 1), start(path, 1)]}) == 1
    before = finished_draws(path)
    assert_unbroken(start(path, 1))
    assert finished_draws(path) == before + 1 + CHECKS


@pytest.mark.slow
def test_a_dead_worker_is_replaced_and_a_deadly_draw_is_an_error(path):
    home, marker = os.getpid(), str(path)

    def dies_once(X, y):
        if os.getpid() != home and y[:4].sum() == 0 and not Path(marker).exists():
            Path(marker).touch()
            os._exit(1)
        return float(X[:, 0] @ y)

    result = rd.shuffle_test(dies_once, X, y, n_draws=200, rng=0, n_jobs=2)
    assert path.exists()
    np.testing.assert_array_equal(result.draws, rd.shuffle_test(counted, X, y, n_draws=200, rng=0).draws)
    with refused("unavailable", "3 times"):
        rd.shuffle_test(lambda X, y: os.getpid() == home or os._exit(1), X, y, n_jobs=2)


@pytest.mark.parametrize("method", ["sample", "exact"])
def test_complexity_resumes_too(path, method):
    class Counted(rd.classes.Sup):
        n, kind = 15, "exact"

        def best(self, draws):
            CALLS.append(len(draws.values))
            return draws.values.cumsum(axis=1).max(axis=1) / 15

    def interrupt(done, total):
        if done > total / 3:
            raise KeyboardInterrupt

    run = {"method": method, "n_draws": 2**15, "bartlett_mendelson": True}
    with pytest.raises(KeyboardInterrupt):
        rd.complexity(Counted(), checkpoint=path, progress=interrupt, **run)
    resumed = rd.complexity(Counted(), checkpoint=path, **run)
    assert sum(CALLS) == 3 * 2**15
    assert resumed.to_dict() == rd.complexity(Counted(), rng=resumed.seed, **run).to_dict()


@pytest.mark.slow
def test_assess_resumes_with_other_workers(path):
    models = [GaussianNB(), GaussianNB(var_smoothing=1)]
    seed = rd.assess(models, X, y, n_draws=3, checkpoint=path).seed
    resumed = rd.assess(models, X, y, n_draws=9, checkpoint=path, n_jobs=2)
    assert resumed.to_dict() == rd.assess(models, X, y, n_draws=9, rng=seed).to_dict()


def scaled_by(factor):
    return lambda X, y: float(X[:, 0] @ y) * factor


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"X": X + 1}, refused("bad_checkpoint", "data")),
        ({"y": y[::-1] * 2}, refused("bad_checkpoint", "data")),
        ({"sample_weight": np.arange(40)}, refused("bad_checkpoint", "data")),
        ({"model": Ridge(alpha=2)}, refused("bad_checkpoint", "model")),
        ({"cv": KFold(5, shuffle=True)}, refused("bad_checkpoint", "folds")),
        ({"scoring": "sharpe"}, refused("bad_checkpoint", "scoring")),
        ({"noise": "shift"}, refused("bad_checkpoint", "noise")),
        ({"rng": 2}, refused("bad_checkpoint", "seed 1")),
    ],
)
def test_another_runs_checkpoint_is_refused_and_left(path, changes, refusal):
    run = {"model": Ridge(), "X": X, "y": y, "rng": 1, "n_draws": 5, "checkpoint": path}
    rd.shuffle_test(**run)
    before = path.read_bytes()
    with refusal:
        rd.shuffle_test(**run | changes)
    with refused("bad_checkpoint", "shuffle_test"):
        rd.complexity(X, checkpoint=path)
    assert path.read_bytes() == before


def test_a_changed_function_is_found_by_its_code_or_by_its_score(path):
    rd.shuffle_test(scaled_by(1), X, y, n_draws=5, checkpoint=path)
    with refused("bad_checkpoint", "model"):
        rd.shuffle_test(scaled_by(2), X, y, n_draws=5, checkpoint=path)
    path.unlink()
    hidden = {"factor": 1}
    run = {"model": lambda X, y: hidden["factor"] * y[1], "X": X, "y": y, "n_draws": 5, "checkpoint": path}
    rd.shuffle_test(**run)
    hidden["factor"] = 2
    with refused("bad_checkpoint", "score", 1, 2):
        rd.shuffle_test(**run)


def test_a_pipeline_that_cannot_repeat_itself_keeps_its_first_score(path):
    first, again = (
        rd.shuffle_test(lambda X, y: np.random.default_rng().random(), X, y, n_draws=5, checkpoint=path)
        for _ in range(2)
    )
    assert (again.score, again.p_value) == (first.score, first.p_value)
    assert "unrepeatable" in {note.code for note in again.notes}


def test_a_run_that_never_got_going_does_not_claim_the_file(path):
    with refused("model_failed", "alpha"):
        rd.shuffle_test(Ridge(alpha=-1), X, y, checkpoint=path)
    assert rd.shuffle_test(Ridge(), X, y, n_draws=5, checkpoint=path).n_failed == 0


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "refusal"),
    [
        (lambda path: path.write_text("name,score\n"), refused("bad_checkpoint", "rademacher checkpoint")),
        (
            lambda path: path.unlink() or execute(path, "CREATE TABLE t (x)"),
            refused("bad_checkpoint", "rademacher checkpoint"),
        ),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), refused("bad_checkpoint", "damaged")),
        (
            lambda path: path.write_bytes(path.read_bytes()[:-900] + bytes(900)),
            refused("bad_checkpoint", "damaged"),
        ),
        (
            lambda path: execute(path, "UPDATE parts SET value = zeroblob(length(value))"),
            refused("bad_checkpoint", "damaged"),
        ),
        (lambda path: execute(path, "DELETE FROM run"), refused("bad_checkpoint", "damaged")),
        (lambda path: execute(path, "PRAGMA user_version = 2"), refused("bad_checkpoint", "format 2")),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_left(path, spoil, refusal):
    rd.complexity(X, n_draws=100, checkpoint=path)
    spoil(path)
    before = path.read_bytes()
    with refusal:
        rd.complexity(X, n_draws=200, checkpoint=path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("where", "refusal"),
    [
        (".", refused("bad_checkpoint", "file")),
        ("no/such/run", refused("bad_checkpoint", "no/such")),
    ],
)
def test_a_path_that_cannot_be_used(tmp_path, where, refusal):
    with refusal:
        rd.complexity(X, checkpoint=tmp_path / where)


STORED = {
    "complexity": lambda **run: rd.complexity(X, n_draws=20, **run),
    "shuffle_test": lambda **run: rd.shuffle_test(GaussianNB(), X, y, n_draws=4, **run),
    "assess": lambda **run: rd.assess(GaussianNB(), X, y, n_draws=4, **run),
    "exact": lambda **run: rd.complexity(X[:12], **run),
    "audit": lambda **run: rd.audit(X / 100, n_draws=39, **run),
    "audit_search": lambda **run: rd.audit_search(
        [GaussianNB(), GaussianNB(var_smoothing=1)], X, y, scoring="neg_log_loss", n_draws=39, **run
    ),
    "leaderboard": lambda **run: rd.leaderboard(X > 0, n_draws=39, **run),
    "leaderboard-gaps": lambda **run: rd.leaderboard(X, y=y, scoring="roc_auc", baseline=0, n_draws=39, **run),
}


RESAMPLED = ("audit", "audit_search", "leaderboard", "leaderboard-gaps")


def parts_of(path):
    with closing(sqlite3.connect(path)) as database:
        return set(database.execute("SELECT * FROM parts"))


@pytest.mark.parametrize("question", STORED)
def test_checkpoints_of_format_1_open_with_no_work_left(path, question):
    method = "-scaled" if question == "audit" else "-resamples-2" * (question in RESAMPLED)
    shutil.copy(SAMPLES / f"{question}{method}-format-1.sqlite", path)
    resumed = STORED[question](checkpoint=path, progress=lambda *_: pytest.fail("a draw was computed again"))
    fresh = STORED[question](rng=11)
    np.testing.assert_allclose(resumed.draws, fresh.draws, rtol=1e-4)  # single precision varies by processor
    assert getattr(resumed, "value", 0) == pytest.approx(getattr(fresh, "value", 0))
    assert "new_series" not in codes(resumed)


@pytest.mark.parametrize("question", RESAMPLED)
def test_draws_of_an_earlier_method_stay_and_the_run_draws_afresh_from_their_seed(path, question):
    shutil.copy(SAMPLES / f"{question}-format-1.sqlite", path)
    before, resumed, fresh = parts_of(path), STORED[question](checkpoint=path), STORED[question](rng=11)
    assert set(codes(resumed)) - set(codes(fresh)) == {"new_series"}
    np.testing.assert_allclose(resumed.draws, fresh.draws, rtol=1e-4)
    added = {series for series, *_ in parts_of(path) - before}
    assert before < parts_of(path)
    assert all(series.startswith("resamples 2") for series in added)  # so a search's fits were not redone
    again = STORED[question](checkpoint=path, progress=lambda *_: pytest.fail("a draw was computed again"))
    np.testing.assert_array_equal(again.draws, resumed.draws)


def test_an_audit_from_before_erratic_strategies_were_scaled_starts_a_new_series(path):
    shutil.copy(SAMPLES / "audit-resamples-2-format-1.sqlite", path)
    before, resumed = parts_of(path), STORED["audit"](checkpoint=path)
    assert ("new_series" in codes(resumed), before < parts_of(path)) == (True, True)
    np.testing.assert_array_equal(resumed.draws, STORED["audit"](rng=11).draws)


def test_an_audit_from_before_gaps_in_levels_were_counted_starts_a_new_series(path):
    steps = (np.arange(600).reshape(200, 3) ** 2 * 37 % 101 - [44, 50, 50]) / 4096
    levels = 64 + steps.cumsum(axis=0) * 64
    levels[:40, 1] = levels[100:103, 2] = np.nan
    shutil.copy(SAMPLES / "audit-gaps-format-1.sqlite", path)
    before, seed = parts_of(path), rd.load(SAMPLES / "audit-gaps-format-1.json").seed
    for options in ({}, {"block": 3}):
        resumed = rd.audit(levels, levels=True, n_draws=299, checkpoint=path, **options)
        assert "new_series" in codes(resumed)
        assert resumed.table.equals(rd.audit(levels, levels=True, n_draws=299, rng=seed, **options).table)
    assert before < parts_of(path)


def test_block_shuffles_of_another_length_start_a_new_series(path):
    shutil.copy(SAMPLES / "shuffle_test-blocks-format-1.sqlite", path)
    rng = np.random.default_rng(0)
    X, y, before = rng.normal(size=(400, 2)), rng.integers(2, size=400), parts_of(path)
    resumed = rd.shuffle_test(GaussianNB(), X, y, noise="blocks", n_draws=4, checkpoint=path)
    fresh = rd.shuffle_test(GaussianNB(), X, y, noise="blocks", n_draws=4, rng=11)
    assert "new_series" in codes(resumed)
    assert before < parts_of(path)
    np.testing.assert_allclose(resumed.draws, fresh.draws)


def test_editing_a_step_of_the_pipeline_makes_it_another(path):
    def pipeline(column):
        source = (
            "from sklearn.base import BaseEstimator, TransformerMixin\n"
            "class Pick(TransformerMixin, BaseEstimator):\n"
            "    def fit(self, X, y): return self\n"
            f"    def transform(self, X): return X[:, [{column}]]\n"
        )
        exec(source, names := {"__name__": "mine"})
        return make_pipeline(names["Pick"](), DecisionTreeClassifier())

    first = rd.assess(pipeline(0), X, y, n_draws=1, checkpoint=path)
    assert rd.assess(pipeline(0), X, y, n_draws=1, checkpoint=path).cv_error == first.cv_error
    with refused("bad_checkpoint", "models"):
        rd.assess(pipeline(1), X, y, n_draws=1, checkpoint=path)
