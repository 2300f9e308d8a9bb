"""`audit` against arch's StepM, `leaderboard` against a loop, and how they grow. One thread, CPU time.

env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE python benchmarks/selection_speed.py
"""

import time
import tracemalloc
from functools import partial
from itertools import product

import numpy as np
from arch.bootstrap import StepM
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

import rademacher as rd

PERIODS, DRAWS, BLOCK = 2520, 1000, 10
rng = np.random.default_rng(0)


def seconds(job, repeats=1):
    def once():
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def ours(returns):
    return partial(rd.audit, returns, block=BLOCK, n_draws=DRAWS, rng=0)


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    returns = rng.normal(0, 0.01, (PERIODS, 1000))
    own = seconds(ours(returns), repeats=5)
    peer = seconds(lambda: StepM(np.zeros(PERIODS), -returns, block_size=BLOCK, reps=DRAWS, seed=0).compute())
    own = min(own, seconds(ours(returns), repeats=5))  # either side of the peer, as the machine's pace drifts
    print(f"{PERIODS:,} × 1,000: audit {own:.3f} s, StepM {peer:.1f} s, ratio {peer / own:.0f}", flush=True)
    for options in ({"block": None}, {"control": "fdr"}, {"compare": True}):
        taken = seconds(partial(ours(returns), **options), repeats=3)
        print(f"  with {options}: {taken:.2f} s, {taken / own:.1f} times as long", flush=True)
    for width in (10_000, 50_000):
        returns = rng.normal(0, 0.01, (PERIODS, width))
        taken, peak = seconds(ours(returns)), 1 + peak_bytes(ours(returns)) / returns.nbytes
        print(
            f"{PERIODS:,} × {width:,}: {taken:.2f} s, peak {peak:.2f}× the input, itself included", flush=True
        )
    for shape in ((500, 50), (10_000, 500)):
        board = partial(rd.leaderboard, rng.random(shape) < 0.7, n_draws=1999, rng=0)
        print(f"leaderboard of {shape[0]:,} × {shape[1]:,}, 1,999 draws: {seconds(board, repeats=2):.2f} s")
    ten_times_the_models()
    aucs_against_a_loop()
    for width in (500, 5000):
        board = partial(rd.leaderboard, rng.random((200, width)), n_draws=39, rng=0)
        print(f"leaderboard of 200 × {width:,}: peak {peak_bytes(board) / 1e6:.0f} MB", flush=True)


def ten_times_the_models(n=500):
    """The default call, which draws more if a claim is borderline."""
    for spread, is_binary in product((0.7, 0), (True, False)):
        taken, draws = [], []
        for width in (200, 2000):
            scores = spread * rng.normal(size=width) + rng.normal(size=(n, 1)) + rng.normal(size=(n, width))
            board = partial(rd.leaderboard, scores > 0 if is_binary else scores, rng=0)
            draws.append(board().n_draws)
            taken.append(seconds(board))
        print(
            f"{'unequal' if spread else 'equal'} models, {'0/1' if is_binary else 'real'} scores: 200 take "
            f"{taken[0]:.2f} s and 2,000 take {taken[1]:.2f} s, ratio {taken[1] / taken[0]:.0f}, draws {draws}",
            flush=True,
        )


def aucs_against_a_loop(n=10_000, n_models=20, n_draws=2000, n_timed=50):
    y = rng.random(n) < 0.2
    risks = y[:, None] + rng.normal(size=(n, n_models))

    def loop():
        for rows in rng.integers(0, n, (n_timed, n)):
            for risk in risks.T:
                roc_auc_score(y[rows], risk[rows])

    own = seconds(partial(rd.leaderboard, risks, y=y, scoring="roc_auc", baseline=0, n_draws=n_draws), 5)
    peer = seconds(loop) * n_draws / n_timed
    print(f"AUC: leaderboard {own:.2f} s, loop {peer:.0f} s (from {n_timed} draws), ratio {peer / own:.0f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
