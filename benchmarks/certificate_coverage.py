"""How often a certificate fails at δ = 0.5, where the true error or score is known exactly.

Run with `python benchmarks/certificate_coverage.py`. Each held-out limit meets a population that makes it vary
most. The last column is a control: Clopper and Pearson's limit on the training error, as if the rule had not
been chosen on those rows.
"""

import sys
from pathlib import Path

import numpy as np
from markdown_tables import heading, row
from sklearn.frozen import FrozenEstimator
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
import known_laws


def from_training_rows(n_runs=400):
    heading(
        "Law", "Model", "True error", "Limit", "Closest", f"Fails, of {n_runs}", "Fails if the choice were free"
    )
    for title, law in known_laws.laws().items():
        for name, model in known_laws.MODELS.items():
            errors, limits, naive = known_laws.from_training_rows(law, model, n_runs).T
            means = (f"{value:.3f}" for value in (errors.mean(), limits.mean(), (limits - errors).min()))
            row(title, name, *means, f"{(limits < errors).sum()}", f"{(naive < errors).mean():.0%}")


def from_other_rows(n_runs=4_000):
    heading("Limit", f"Fails, of {n_runs:,}")
    for name, has_failed in known_laws.HELD_OUT.items():
        row(name, f"{known_laws.failure_rate(has_failed, n_runs):.1%}")


def error_and_recall_at_once(n_runs=2_000):
    """At δ = 0.05. The rule is right on 80% of the positives, a tenth of the rows, and 70% of the rest."""
    rng, misses = np.random.default_rng(0), []

    def sample(n):
        y = rng.random(n) < 0.1
        return np.c_[y == (rng.random(n) < np.where(y, 0.8, 0.7)), rng.normal(size=n) / 1e3], y

    rule = FrozenEstimator(KNeighborsClassifier(1).fit([[0, 0], [1, 0]], [False, True]))
    for _ in range(n_runs):
        result = rd.assess(rule, *sample(100), test=sample(1000), scoring="recall", independent=True)
        misses.append(result.certificate.value < 0.29 or result.score_certificate.lower > 0.8)
    print(f"\nThe limit on the error or on recall fails in {np.mean(misses):.1%} of {n_runs:,} runs.\n")


if __name__ == "__main__":
    with threadpool_limits(1):
        from_other_rows()
        error_and_recall_at_once()
        from_training_rows()
