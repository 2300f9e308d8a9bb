"""Time and peak memory at ten times the usual rows, candidates and draws. One thread, in processor time."""

import time

import numpy as np
from resources import peak_megabytes
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from speed import coins, rng
from threadpoolctl import threadpool_limits

import rademacher as rd


def normal(rows, columns):
    return rng.normal(0, 0.01, (rows, columns))


def right_or_wrong(rows, columns):
    return rng.random((rows, columns)) < 0.7


def ridge_shuffles(table, **run):
    return rd.shuffle_test(Ridge(), table[:, 1:], table[:, 0], cv=KFold(5), **run)


# The call, a maker of its input, and the usual rows, columns and draws.
JOBS = {
    "`complexity`, ±1": (rd.complexity, coins, (2000, 1000, 10_000)),
    "`complexity`, real": (rd.complexity, normal, (2000, 500, 5000)),
    "`complexity`, stumps": (lambda X, **run: rd.complexity(rd.Stumps(X), **run), normal, (10_000, 30, 5000)),
    "`shuffle_test`, ridge": (ridge_shuffles, normal, (1000, 30, 1000)),
    "`audit`": (rd.audit, normal, (2520, 1000, 2000)),
    "`leaderboard`": (rd.leaderboard, right_or_wrong, (1000, 50, 2000)),
}


def cost(call, make, rows, columns, n_draws):
    table = make(rows, columns)

    def job():
        call(table, n_draws=n_draws, rng=0)

    peak, seconds = peak_megabytes(job), []
    for _ in range(2):
        start = time.process_time()
        job()
        seconds.append(time.process_time() - start)
    return min(seconds), peak


def main():
    print("| Job | Rows × columns × draws | Usual | 10× rows | 10× columns | 10× draws |\n" + "|---" * 6 + "|")
    for name, (call, make, usual) in JOBS.items():
        call(make(*usual[:2]), n_draws=usual[2])  # loads the kernels
        seconds, peak = cost(call, make, *usual)
        grown = [cost(call, make, *map(int, usual * (1 + 9 * tenfold))) for tenfold in np.eye(3)]
        cells = " | ".join(f"{longer / seconds:.1f}×, {more:.0f} MB" for longer, more in grown)
        size = " × ".join(f"{count:,}" for count in usual)
        print(f"| {name} | {size} | {seconds:.2f} s, {peak:.0f} MB | {cells} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
