"""Against a real scheduler and two workers, all on loopback."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from support import refused, run

import rademacher as rd

pytestmark = pytest.mark.slow

X = np.random.default_rng(0).normal(size=(40, 2))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    shared = [
        "--scheduler-file",
        "scheduler.json",
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    worker = ["worker", *shared, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *args], cwd=folder, stderr=subprocess.DEVNULL)
        for args in (["scheduler", *shared, "--port", "0"], worker, worker)
    ]
    try:
        with Client(scheduler_file=folder / "scheduler.json", timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_command_line_and_complexity_give_the_same_draws_on_a_cluster(cluster, tmp_path):
    client, _ = cluster
    pd.DataFrame({"a": X[:, 0], "y": X[:, 1] > 0}).to_csv(path := tmp_path / "rows.csv", index=False)
    args = ["shuffle", str(path), "--target=y", "--model=tree", "--draws=10", "--seed=1", "--json"]
    local = run(*args, "--jobs=1")
    remote = run(*args, "--scheduler", client.scheduler.address)
    assert json.loads(remote.stdout) == json.loads(local.stdout)
    with joblib.parallel_config(backend="dask", client=client):
        draws = rd.complexity(X, rng=0).draws
    np.testing.assert_array_equal(draws, rd.complexity(X, rng=0).draws)


def test_a_market_test_is_the_same_on_a_cluster(cluster):
    def test():
        return rd.market_test(lambda prices: prices[20, 0] / 50, 50 + X.cumsum(axis=0), n_draws=9, rng=0)

    with joblib.parallel_config(backend="dask", client=cluster[0]):
        remote = test()
    assert remote.to_dict() == test().to_dict()


def test_data_reaches_each_worker_once_and_a_killed_worker_loses_nothing(cluster, tmp_path):
    client, workers = cluster
    arrivals, fits = tmp_path / "arrivals", tmp_path / "fits"

    def log(path):
        with Path(path).open("a") as file:
            print(os.getpid(), file=file)

    class Pipeline:
        def __init__(self):
            self.pause = 0.01

        def __call__(self, X, y):
            time.sleep(self.pause)
            log(fits)
            return float(X[:, 0] @ y)

        def __setstate__(self, state):
            log(arrivals)
            vars(self).update(state)

    def kill_one(done, total):
        if done > 100 and str(workers[0].pid) in fits.read_text().split():
            workers[0].kill()

    with joblib.parallel_config(backend="dask", client=client):
        result = rd.shuffle_test(Pipeline(), X, X[:, 1], n_draws=400, rng=0, progress=kill_one)
    assert workers[0].wait(5) != 0
    np.testing.assert_allclose(result.draws, X[:, 1][rd.Shuffle().draw(0, 0, 400, 40)] @ X[:, 0], atol=1e-12)
    assert [arrivals.read_text().split().count(str(worker.pid)) for worker in workers] == [1, 1]


def test_a_cluster_that_loses_its_last_worker_is_not_waited_for(cluster, monkeypatch, tmp_path):
    client, processes = cluster
    monkeypatch.setattr("rademacher._engine.workers._SECONDS_WITHOUT_WORKERS", 1)

    def kill_all(done, total):
        for process in processes:
            process.kill()

    run = {"model": lambda X, y: float(X[:, 0] @ y), "X": X, "y": X[:, 1], "checkpoint": tmp_path / "run"}
    with (
        joblib.parallel_config(backend="dask", client=client),
        refused("unavailable", "workers"),
    ):
        rd.shuffle_test(**run, n_draws=10**6, progress=kill_all)
    assert rd.shuffle_test(**run, n_draws=5).n_draws == 5
