"""Each job through the public call, input checks included, against its plain peer. One thread each side.

Run with `make bench-speed`. Kernels are compiled before timing. Both sides take their best CPU time of several
runs. The matrix products use float32 for ±1 values, and float64 for real ones.
"""

import math
import platform
import re
import time
from pathlib import Path

import numpy as np
from markdown_tables import heading, row
from scipy.stats import permutation_test
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_info, threadpool_limits

import rademacher as rd

rng = np.random.default_rng(0)
measured = []  # each side's answer, to show that they did the same job


def timed(job, repeats, clock=time.perf_counter):
    seconds = math.inf
    for _ in range(repeats):
        start = clock()
        value = job()
        seconds = min(seconds, clock() - start)
    return seconds, value


def coins(*shape):
    return rng.choice([-1.0, 1.0], shape)


def enumerate_by_matmul(matrix, dtype):
    """A block of patterns stays in cache, and only its high bits are rewritten."""
    n, low_bits = len(matrix), 8
    values = matrix.astype(dtype)
    signs = (1 - 2 * ((np.arange(1 << low_bits)[:, None] >> np.arange(n)) & 1)).astype(dtype)
    scores, shifts, total = np.empty((len(signs), matrix.shape[1]), dtype), np.arange(n - low_bits), 0.0
    for high in range(1 << (n - low_bits)):
        signs[:, low_bits:] = 1 - 2 * ((high >> shifts) & 1)
        total += np.matmul(signs, values, out=scores).max(axis=1).sum(dtype=np.float64)
    return total / n / 2**n


def sample_by_matmul(matrix, dtype, n_draws):
    signs = (2 * rng.integers(2, size=(n_draws, len(matrix)), dtype=np.int8) - 1).astype(dtype)
    return float((signs @ matrix.astype(dtype, copy=False)).max(axis=1).mean()) / len(matrix)


def flip_with_scipy(matrix, n_draws):
    """With one sample, SciPy's test flips its signs. A sample of ones leaves the work to one matrix product."""
    flips = permutation_test(
        (np.ones(len(matrix)),),
        lambda signs, axis: (signs @ matrix).max(axis=-1) / len(matrix),
        permutation_type="samples",
        vectorized=True,
        n_resamples=n_draws,
        batch=1000,
    )
    return flips.null_distribution.mean()


def refit_stumps(features, n_draws):
    labels = coins(n_draws, len(features))
    return np.mean(
        [2 * DecisionTreeClassifier(max_depth=1).fit(features, y).score(features, y) - 1 for y in labels]
    )


def compare(job, ours, peer, peer_scale=1):
    ours()
    our_seconds, result = timed(ours, 7, time.process_time)
    peer_seconds, peer_value = timed(peer, 2, time.process_time)
    peer_seconds *= peer_scale
    row(job, f"{our_seconds:.4f} s", f"{peer_seconds:.2f} s", f"{peer_seconds / our_seconds:,.1f}×")
    measured.append((job, f"{result.value:.5f}", f"{peer_value:.5f}"))


def machine():
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    blas = {pool.get("architecture") for pool in threadpool_info() if pool["user_api"] == "blas"}
    return f"{named[1] if named else platform.processor()}, NumPy {np.__version__}, BLAS kernel {blas}"


def main():
    print(machine())
    heading("Job", "Ours", "Peer", "Faster by")
    for job, matrix, peer_rows, dtype in [
        ("Exact, ±1, n=24, 1,000 hypotheses", coins(24, 1000), 24, np.float32),
        ("Exact, ±1, n=32 against the peer's n=22", coins(32, 1000), 22, np.float32),
        ("Exact, real, n=23, 200 hypotheses", rng.normal(size=(23, 200)), 23, np.float64),
    ]:
        compare(
            job,
            lambda m=matrix: rd.complexity(m, method="exact"),
            lambda m=matrix[:peer_rows], t=dtype: enumerate_by_matmul(m, t),
        )
    for job, matrix, dtype in [
        ("Sampled, ±1, 10,000 × 5,000, 5,000 draws", coins(10_000, 5000).astype(np.float32), np.float32),
        ("Sampled, real, 2,500 × 2,000, 5,000 draws", rng.normal(size=(2500, 2000)), np.float64),
    ]:
        compare(
            job,
            lambda m=matrix: rd.complexity(m, method="sample", n_draws=5000),
            lambda m=matrix, t=dtype: sample_by_matmul(m, t, 5000),
        )
    returns = rng.normal(size=(2500, 200))
    compare(
        "Sign flips, 2,500 × 200, 5,000 draws (peer: SciPy)",
        lambda: rd.complexity(returns, n_draws=5000),
        lambda: flip_with_scipy(returns, 5000),
    )
    features = rng.normal(size=(20_000, 50))
    compare(
        "Stumps, 20,000 × 50, 1,000 draws (peer: 50 refits × 20)",
        lambda: rd.complexity(rd.Stumps(features), n_draws=1000),
        lambda: refit_stumps(features, 50),
        peer_scale=20,
    )
    heading("Job", "Our R", "Peer's R")
    for cells in measured:
        row(*cells)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
