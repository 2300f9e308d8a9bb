"""Each class through the public call, set-up and input checks included, against its plain peer.

Run with `python benchmarks/classes.py`. Both sides have one thread and are timed in CPU seconds, after a
first run that compiles the kernels.
"""

import time

import numpy as np
from markdown_tables import heading, row
from scipy.sparse import random_array
from sklearn.datasets import load_breast_cancer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.tree import DecisionTreeClassifier
from speed import coins, machine, rng
from threadpoolctl import threadpool_limits

import rademacher as rd

GREEDY = "A greedy refit, which reaches {peer:.3f} of {ours:.3f}"
PRODUCT = "Draw signs, one product and a norm"
measured = []  # each side's answer, to show that they did the same job


def per_draw(job, n_draws, repeats):
    runs = []
    for _ in range(repeats):
        start = time.process_time()
        value = job(n_draws)
        runs.append((time.process_time() - start) / n_draws)
    return min(runs), value


def ours(build):
    return lambda n_draws: rd.complexity(build(), method="sample", n_draws=n_draws, rng=0).value


def compare(job, build, n_draws, peer_name, peer, peer_draws):
    seconds, value = per_draw(ours(build), n_draws, 4)
    peer_seconds, peer_value = per_draw(peer, peer_draws, 2)
    about_peer = peer_name.format(ours=value, peer=peer_value)
    row(
        job,
        f"{n_draws:,}",
        f"{1e6 * seconds:,.1f}",
        about_peer,
        f"{1e6 * peer_seconds:,.0f}",
        f"{peer_seconds / seconds:,.1f}×",
    )
    measured.append((job, f"{value:.4f}", f"{peer_value:.4f}"))


def signs(n_draws, n):
    return (2 * rng.integers(2, size=(n_draws, n), dtype=np.int8) - 1).astype(float)


def plain_intervals(n_draws, n):
    sums = np.cumsum(signs(n_draws, n), axis=1)
    return (2 * (sums - np.minimum.accumulate(sums.clip(max=0), axis=1)).max(axis=1) - sums[:, -1]).mean() / n


def plain_halfplanes(X):
    """Thresholds along one direction in each arc. The sorting is done once, and is not timed."""
    gaps = (X[:, None] - X)[np.triu_indices(len(X), 1)]
    turns = np.sort((np.arctan2(gaps[:, 1], gaps[:, 0]) + np.pi / 2) % np.pi)
    middles = np.array_split((turns + np.append(turns[1:], turns[0] + np.pi)) / 2, 500)
    orders = [np.argsort(np.column_stack([np.cos(a), np.sin(a)]) @ X.T).astype(np.int16) for a in middles]

    def best(draw):
        blocks = (np.cumsum(draw[order], axis=1, dtype=np.int16) for order in orders)
        return max(max(draw.sum() - 2 * sums.min(), 2 * sums.max() - draw.sum()) for sums in blocks)

    return lambda n_draws: np.mean([best(draw) for draw in coins(n_draws, len(X)).astype(np.int16)]) / len(X)


def greedy_trees(X):
    tree = DecisionTreeClassifier(max_depth=2)
    return lambda n_draws: np.mean([2 * tree.fit(X, y).score(X, y) - 1 for y in coins(n_draws, len(X))])


def by_matmul(X):
    return lambda n_draws: np.linalg.norm(signs(n_draws, X.shape[0]) @ X, axis=1).mean() / X.shape[0]


def kernel_by_matmul(K):
    def peer(n_draws):
        draws = signs(n_draws, len(K))
        return np.sqrt(np.einsum("ij,ij->i", draws @ K, draws)).mean() / len(K)

    return peer


def main():
    print(machine())
    heading("Job", "Draws", "µs a draw", "Peer", "Peer's µs", "Faster by")
    for n in (10_000, 100_000, 1_000_000):
        x = rng.random(n)
        peer = lambda n_draws, n=n: plain_intervals(n_draws, n)  # noqa: E731
        compare(f"Intervals, {n:,}", lambda x=x: rd.Intervals(x), 1000, "NumPy running sums", peer, 10**7 // n)
    plane, cancer = rng.normal(size=(500, 2)), load_breast_cancer().data
    compare(
        "Half-planes, 500",
        lambda: rd.Halfplanes(plane),
        1000,
        "Thresholds along every distinct direction",
        plain_halfplanes(plane),
        3,
    )
    for n in (1000, 2000, 4000):
        seconds, _ = per_draw(ours(lambda n=n: rd.Halfplanes(rng.normal(size=(n, 2)))), 1000, 2)
        row(f"Half-planes, {n:,}", "1,000", f"{1e6 * seconds:,.1f}", "", "", "")
    compare(
        "Depth-2 trees, 569 × 30", lambda: rd.Trees(cancer, depth=2), 1000, GREEDY, greedy_trees(cancer), 100
    )
    tall = rng.normal(size=(20_000, 10))
    compare("Depth-2 trees, 20,000 × 10", lambda: rd.Trees(tall, depth=2), 64, GREEDY, greedy_trees(tall), 10)
    wide, sparse = rng.normal(size=(5000, 1000)), random_array((20_000, 20_000), density=0.001, rng=0).tocsr()
    compare("L2 ball, 5,000 × 1,000", lambda: rd.Linear(wide), 5000, PRODUCT, by_matmul(wide), 5000)
    compare("L2 ball, 20,000 × 10", lambda: rd.Linear(tall), 2000, PRODUCT, by_matmul(tall), 2000)
    compare(
        "L2 ball, sparse, 400,000 values", lambda: rd.Linear(sparse), 1000, PRODUCT, by_matmul(sparse), 1000
    )
    K = rbf_kernel(tall[:2000])
    compare(
        "Kernel ball, 2,000",
        lambda: rd.Kernel(K),
        5000,
        "The same, with no check of K",
        kernel_by_matmul(K),
        5000,
    )
    heading("Job", "Our R", "Peer's R")
    for cells in measured:
        row(*cells)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
