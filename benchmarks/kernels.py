"""How near each kernel comes to the processor's limit, and what a second thread adds.

The limit is the rate of a loop of independent 64-byte vector operations that never leaves the registers.
A job's rate is the operations of that size that its method needs, over the time of the whole public call. So
loads, stores, drawing the noise and checking the input all count against it.

Two processes that share nothing, each doing the whole job, show what a second core can add on this machine.
The input is checked and hashed on one thread, which holds back short jobs on large matrices.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from numba import njit
from speed import coins, machine, rng, timed
from threadpoolctl import threadpool_limits

import rademacher as rd
from rademacher.classes._kernels.vectors import add, load, maximum, store

VECTOR = 64  # bytes


@njit
def spin(cells, turns):
    a, b, c = load(cells, 0, 64), load(cells, 64, 64), load(cells, 128, 64)
    d, e, f = load(cells, 192, 64), load(cells, 256, 64), load(cells, 320, 64)
    for _ in range(turns):
        a, b, c = add(a, d), add(b, e), add(c, f)
        d, e, f = maximum(d, b), maximum(e, c), maximum(f, a)
    store(cells, 0, add(add(add(a, b), add(c, d)), add(e, f)))


def peak_rate():
    cells, turns = rng.integers(100, size=384, dtype=np.int32), 5_000_000
    return turns * 6 * (64 * 4 // VECTOR) / timed(lambda: spin(cells, turns), 5)[0]


def jobs():
    """A name, the class, its settings, and the vector operations that the job needs."""
    # An add and a minimum for each of the table's 10 bits, on one byte a pattern.
    yield "Exact, ±1, n=33", rd.Finite(coins(33, 1000)), {"method": "exact"}, 2**33 * 2 * 10 / VECTOR
    matrix = rd.Finite(rng.normal(size=(27, 200)))
    yield "Exact, real, n=27", matrix, {"method": "exact"}, 2**27 * 200 * 2 * 8 / VECTOR

    def sampled(name, hypotheses, n_draws, bytes_a_draw):
        return name, hypotheses, {"method": "sample", "n_draws": n_draws}, n_draws * bytes_a_draw / VECTOR

    # Exclusive or, count and add, on one bit a cell.
    yield sampled("Sampled, ±1, 10,000 × 5,000", rd.Finite(coins(10_000, 5000)), 30_000, 5e7 / 8 * 3)
    # One add of doubles for every six rows.
    yield sampled("Sampled, real, 2,500 × 2,000", rd.Finite(rng.normal(size=(2500, 2000))), 15_000, 5e6 / 6 * 8)
    # Pick a sign, add, and keep two extremes, on 32-bit sums.
    yield sampled("Stumps, 20,000 × 50", rd.Stumps(rng.normal(size=(20_000, 50))), 15_000, 1e6 * 4 * 4)
    yield sampled("Intervals, 100,000", rd.Intervals(rng.normal(size=100_000)), 20_000, 1e5 * 4 * 4)
    # An add and two extremes for each pair of points, on 16-bit sums.
    yield sampled("Half-planes, 1,000", rd.Halfplanes(rng.normal(size=(1000, 2))), 20_000, 1e6 * 3 * 2)
    # For each pair of features, row and end: 3 operations on each of 8 leaves, 5 on each of 6 levels, and 7.
    trees = rd.Trees(rng.normal(size=(500, 30)), depth=2)
    yield sampled("Depth-2 trees, 500 × 30", trees, 1024, 30 * 30 * 500 * 2 * (3 * 8 + 5 * 6 + 7) * 2)
    # A fused multiply-add of doubles for each cell.
    yield sampled("L2 ball, 5,000 × 1,000", rd.Linear(rng.normal(size=(5000, 1000))), 6000, 5e6 * 8)


kept = {}  # a worker's job, so that sending it is not timed


def keep(job):
    threadpool_limits(1)
    kept["job"] = job


def run_kept(_):
    kept["job"]()


def measure(job):
    """The best of five turns: seconds on one thread, on two, and for two jobs at once, and the limit's rate."""
    with ProcessPoolExecutor(2, initializer=keep, initargs=(job,)) as pool:
        ways = job, partial(job, n_jobs=2), lambda: list(pool.map(run_kept, range(2)))
        turns = [([timed(way, 1)[0] for way in ways], peak_rate()) for _ in range(5)]
    seconds, rates = zip(*turns, strict=True)
    return *np.min(seconds, axis=0), max(rates)


def main():
    rows = [
        (name, operations, *measure(partial(rd.complexity, hypotheses, rng=0, **settings)))
        for name, hypotheses, settings, operations in jobs()
    ]
    peak = max(rate for *_, rate in rows)
    print(f"{machine()}\nLimit: {peak / 1e9:.1f} billion vector operations a second")
    print("| Job | One thread | Share of the limit | Gain from two threads | From two processes |")
    print("|---" * 5 + "|")
    for name, operations, one, two, pair, _ in rows:
        share = operations / one / peak
        print(f"| {name} | {one:.2f} s | {share:.0%} | {one / two:.2f}× | {2 * one / pair:.2f}× |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
