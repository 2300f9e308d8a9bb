"""A result depends on the data, the pipeline and the seed: not on a checkpoint, the workers or a cache."""

import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
import sklearn
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from support import codes, refused, run, unnamed
from threadpoolctl import threadpool_info, threadpool_limits

import rademacher as rd
from rademacher._engine import checkpoint
from rademacher._pipelines.fast import choosing

X = np.random.default_rng(0).normal(size=(60, 30))
y = (X[:, 0] + 2 * np.random.default_rng(1).normal(size=60) > 0) * 1
TRIED = [0]


def best_correlation(X, y):
    return max(abs(np.corrcoef(X[:, column], y)[0, 1]) for column in TRIED)


@pytest.mark.slow
def test_a_search_widened_behind_a_checkpoints_back_is_refused(tmp_path):
    TRIED[:] = [int(abs(np.corrcoef(X.T, y)[-1, :-1]).argmax())]
    narrow = rd.shuffle_test(best_correlation, X, y, n_draws=99, checkpoint=tmp_path / "run")
    assert (
        rd.shuffle_test(best_correlation, X, y, n_draws=99, checkpoint=tmp_path / "run").p_value
        == narrow.p_value
    )
    TRIED[:] = range(30)
    assert best_correlation(X, y) == narrow.score
    with refused("bad_checkpoint", "pipeline", "draw"):
        rd.shuffle_test(best_correlation, X, y, n_draws=99, checkpoint=tmp_path / "run")


@pytest.mark.slow
@pytest.mark.parametrize("question", [rd.shuffle_test, rd.assess])
def test_a_checkpoint_of_plain_refits_goes_on_with_them(tmp_path, monkeypatch, question):
    options = {"model": LogisticRegression(C=10), "X": X, "y": y, "rng": 0}
    with monkeypatch.context() as patch:
        patch.setattr(choosing, "attempt", lambda _: None)
        question(**options, n_draws=5, checkpoint=tmp_path / "run")
        plain = question(**options, n_draws=9)
    assert question(**options, n_draws=9, checkpoint=tmp_path / "run").to_dict() == plain.to_dict()
    with closing(sqlite3.connect(tmp_path / "run")) as database:
        assert not database.execute("SELECT 1 FROM parts WHERE series LIKE 'checked%'").fetchall()


def cleaning_in_place(X, y):
    return float(np.nan_to_num(X, copy=False)[:, 0] @ y)


def by_name(X, y):
    return float(StandardScaler().fit_transform(X)["x0"] @ y)


@pytest.mark.slow
def test_workers_get_writable_arrays_and_the_callers_settings():
    with sklearn.config_context(transform_output="pandas"):
        for function, rows in ((cleaning_in_place, np.tile(X, 100)), (by_name, X)):
            one, two = (rd.shuffle_test(function, rows, y, n_draws=19, rng=0, n_jobs=n) for n in (1, 2))
            assert (two.n_failed, two.to_dict()) == (0, one.to_dict())


@pytest.mark.slow
def test_a_search_with_workers_of_its_own_repeats():
    grid = {
        "model": [ExtraTreesClassifier(2, max_depth=2), DecisionTreeClassifier(max_features=1, max_depth=2)]
    }
    search = GridSearchCV(Pipeline([("model", LogisticRegression())]), grid, cv=2, n_jobs=2)
    one, other = (rd.shuffle_test(search, X, y, cv=2, n_draws=4, rng=0) for _ in range(2))
    assert one.to_dict() == other.to_dict()


def test_a_users_code_gets_one_thread_however_many_the_caller_has():
    seen = set()

    def watched(_, y):
        seen.update(pool["num_threads"] for pool in threadpool_info())
        return float(y[0])

    with threadpool_limits(3):
        assert {pool["num_threads"] for pool in threadpool_info()} == {3}
        rd.shuffle_test(watched, X, y, n_draws=3)
    assert seen == {1}


def test_pytorch_is_seeded_and_then_put_back(monkeypatch):
    state = [123]
    torch = SimpleNamespace(get_rng_state=lambda: state[0], manual_seed=lambda seed: state.__setitem__(0, seed))
    torch.set_rng_state = torch.manual_seed
    monkeypatch.setitem(sys.modules, "torch", torch)
    result = rd.shuffle_test(lambda X, y, seed: float(seed == state[0]), X, y, n_draws=5)
    assert (result.score, set(result.draws), state) == (1, {1}, [123])


class Restless(DecisionTreeClassifier):
    def predict(self, X):
        return np.random.default_rng().integers(2, size=len(X))


def test_a_model_that_does_not_repeat_is_named():
    def restless(X, y):
        return np.random.default_rng().random()

    assert "unrepeatable" in codes(rd.shuffle_test(restless, X, y, n_draws=3))
    assert "unrepeatable" not in codes(rd.shuffle_test(DecisionTreeClassifier(), X, y, n_draws=3))
    rows, labels = np.arange(20_000)[:, None] % 2, np.arange(20_000) // 2 % 2
    assert any("unrepeatable" in codes(rd.assess(Restless(), rows, labels, n_draws=1)) for _ in range(3))


def test_a_locked_checkpoint_is_not_called_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "_WAIT_SECONDS", 0.01)
    rd.shuffle_test(cleaning_in_place, X, y, n_draws=3, checkpoint=(path := tmp_path / "run"))
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with refused("unavailable", "locked"):
            rd.shuffle_test(cleaning_in_place, X, y, n_draws=5, checkpoint=path)
    assert rd.shuffle_test(cleaning_in_place, X, y, n_draws=5, checkpoint=path).n_draws == 5


def test_a_full_disk_is_named_and_loses_nothing(tmp_path, monkeypatch):
    first, connect = (
        rd.shuffle_test(cleaning_in_place, X, y, n_draws=3, checkpoint=tmp_path / "run"),
        sqlite3.connect,
    )

    def with_no_room(*arguments, **options):
        (database := connect(*arguments, **options)).execute("PRAGMA max_page_count = 1")
        return database

    with monkeypatch.context() as patch, refused("unavailable", "disk", "full"):
        patch.setattr(sqlite3, "connect", with_no_room)
        rd.shuffle_test(cleaning_in_place, X, y, n_draws=2000, checkpoint=tmp_path / "run")
    assert (
        rd.shuffle_test(cleaning_in_place, X, y, n_draws=3, checkpoint=tmp_path / "run").to_dict()
        == first.to_dict()
    )


def test_running_out_of_memory_is_an_error_with_its_cause(monkeypatch):
    monkeypatch.setattr(choosing, "in_blocks", lambda *_: np.empty(2**50))
    said = run("shuffle", "-", "--target=y", "--model=ridge", "--jobs=1", text="x,y\n" + "1,0\n3,1\n" * 9)
    assert (said.exit_code, unnamed(said.stderr, "Memory", "8.00 PiB")) == (2, [])
