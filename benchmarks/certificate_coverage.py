"""How often a certificate fails at δ = 0.5, where the true error or score is known exactly.

Run with `python benchmarks/certificate_coverage.py`.
"""

import sys
from pathlib import Path

from markdown_tables import heading, row
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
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


if __name__ == "__main__":
    with threadpool_limits(1):
        from_other_rows()
        from_training_rows()
