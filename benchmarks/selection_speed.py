"""`audit` through the public call against arch's StepM, and how its time and memory grow. One thread, CPU time.

env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE python benchmarks/selection_speed.py
"""

import time
import tracemalloc
from functools import partial

import numpy as np
from arch.bootstrap import StepM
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
    print(f"{PERIODS:,} × 1,000: audit {own:.3f} s, StepM {peer:.1f} s, ratio {peer / own:.0f}", flush=True)
    print(f"  with compare=True: {seconds(partial(ours(returns), compare=True)):.1f} s", flush=True)
    for width in (10_000, 50_000):
        returns = rng.normal(0, 0.01, (PERIODS, width))
        taken, peak = seconds(ours(returns)), 1 + peak_bytes(ours(returns)) / returns.nbytes
        print(
            f"{PERIODS:,} × {width:,}: {taken:.2f} s, peak {peak:.2f}× the input, itself included", flush=True
        )
    for shape in ((500, 50), (10_000, 500)):
        board = partial(rd.leaderboard, rng.random(shape) < 0.7, rng=0)
        print(f"leaderboard of {shape[0]:,} × {shape[1]:,}, 1,999 draws: {seconds(board, repeats=2):.2f} s")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
