"""Working memory, the gain from every core, and how soon Ctrl-C is heard. Run with `make bench-speed`.

Times are the best of two turns by the clock, so they need a quiet machine. Memory includes the draws that the
result keeps, at 8 bytes each. The workers together hold about 32 MB of noise, or 64 draws each on huge tables.
"""

import os
import signal
import threading
import time
import tracemalloc

import numpy as np
from speed import coins, rng, timed
from threadpoolctl import threadpool_limits

import rademacher as rd


def peak_megabytes(job):
    """Everything NumPy and the kernels allocate. The input and its packed copy exist beforehand."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def seconds_to_stop(job):
    delay = 0.4
    threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.perf_counter()
    try:
        job()
    except KeyboardInterrupt:
        return time.perf_counter() - start - delay
    raise RuntimeError("The job ended before it was interrupted")


def measure(name, hypotheses, **settings):
    def run(n_jobs):
        return lambda: rd.complexity(hypotheses, rng=0, n_jobs=n_jobs, **settings)

    peak = peak_megabytes(run(-1))
    (one, _), (every, _) = timed(run(1), 2), timed(run(-1), 2)
    stop = max(seconds_to_stop(run(1)), seconds_to_stop(run(-1)))
    print(f"| {name} | {one:.1f} s | {one / every:.2f}× | {peak:.0f} MB | {stop:.2f} s |", flush=True)


def main():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
    rd.verify()  # loads the kernels
    print(f"| Job | One core | Gain on {os.cpu_count()} | Peak memory | Ctrl-C |\n|---|---|---|---|---|")
    measure("Exact, ±1, n=35, 1,000 hypotheses", rd.Finite(coins(35, 1000)), method="exact")
    measure("Exact, real, n=28, 200 hypotheses", rd.Finite(rng.normal(size=(28, 200))), method="exact")
    measure("Sampled, ±1, 10,000 × 5,000, 100,000 draws", rd.Finite(coins(10_000, 5000)), n_draws=100_000)
    measure(
        "Sampled, real, 2,500 × 2,000, 50,000 draws", rd.Finite(rng.normal(size=(2500, 2000))), n_draws=50_000
    )
    measure("Stumps, 20,000 × 50, 50,000 draws", rd.Stumps(rng.normal(size=(20_000, 50))), n_draws=50_000)
    measure("Stumps, 2,000,000 × 5, 1,000 draws", rd.Stumps(rng.normal(size=(2_000_000, 5))), n_draws=1000)
    measure("Sampled, ±1, 100 × 100, 10,000,000 draws", rd.Finite(coins(100, 100)), n_draws=10**7)
    ties = rd.Thresholds(np.arange(2000) // 2, two_sided=True)
    measure("Exact, two-sided thresholds, 2,000 rows tied in pairs", ties, method="exact")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
