"""rademacher demo"""

from typing import Any

import click

from rademacher import Bound, Complexity, Fitted, Stumps, bound, complexity
from rademacher._cli import flags, output
from rademacher._results.result import FORMAT, plain

_REFITS = 20


@click.command("demo")
@flags.draws
@flags.as_json
def command(delta: float, n_draws: int | None, rng: int | None, n_jobs: int, as_json: bool) -> None:
    """Run the main job on scikit-learn's breast-cancer data. The seed is 0 unless given."""
    from sklearn.datasets import load_breast_cancer

    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    y = y.map({0: "malignant", 1: "benign"})
    run: dict[str, Any] = {
        "delta": delta,
        "rng": rng or 0,
        "n_jobs": n_jobs,
        "progress": flags.shows_progress(),
    }

    stumps = Stumps(X)
    stump = stumps.best_stump(y)
    measured = complexity(stumps, n_draws=n_draws, **run)
    models: dict[str, tuple[Complexity, Bound]] = {
        "stumps": (measured, bound(measured, train_error=stump.train_error, delta=delta, goal=0.2))
    }
    if not as_json:
        from rademacher._views.stumps import stump_text

        click.echo(f"Breast cancer data: {len(X)} tumours, {X.shape[1]} features, benign or malignant.\n")
        click.echo(f"{measured}\n\n{stump_text(stump, len(X))}\n\n{models['stumps'][1]}\n")

    for name, learner in _learners().items():
        measured = complexity(Fitted(learner, X), n_draws=_REFITS, **run)
        train_error = 1 - learner.fit(X, y).score(X, y)
        models[name] = measured, bound(measured, train_error=train_error, delta=delta)

    models = {name: (output.signed(r), output.signed(b)) for name, (r, b) in models.items()}
    if as_json:
        records = [
            {"name": name, "complexity": r.to_dict(), "bound": b.to_dict()} for name, (r, b) in models.items()
        ]
        output.show_json({"format": FORMAT, "question": "demo", "stump": plain(stump), "models": records})
    else:
        from rademacher._views.stumps import side_by_side

        click.echo(
            f"Beside two learners, each refitted on {_REFITS} sets of coin flips:\n{side_by_side(models)}"
        )
        output.show_notes(note for _, limit in models.values() for note in limit.notes)
    output.write_report([result for pair in models.values() for result in pair])


def _learners() -> dict[str, Any]:
    from sklearn.ensemble import GradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return {
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "boosted trees": GradientBoostingClassifier(random_state=0),
    }
