"""rademacher demo"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

import click

from rademacher import Bound, Complexity, Fitted, Note, Stumps, bound, complexity
from rademacher._cli import flags, output
from rademacher._core.messages import prefixed, with_brief
from rademacher._core.phrases import named, owners
from rademacher._options import Options
from rademacher._questions.shared_options import DRAWS
from rademacher._results.call_options import defaults_of
from rademacher._results.result import FORMAT, plain

_OPTIONS = Options(*DRAWS)
_REFITS = 20
_DATA = "scikit-learn's breast-cancer data"
_Shown = TypeVar("_Shown", Complexity, Bound)


@click.command("demo")
@flags.of(_OPTIONS, defaults_of(complexity))
@flags.as_json
def command(as_json: bool, **parameters: Any) -> None:
    """Run the main job on scikit-learn's breast-cancer data. The seed is 0 unless given."""
    from sklearn.datasets import load_breast_cancer

    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    y = y.map({0: "malignant", 1: "benign"})
    run: dict[str, Any] = {"rng": 0} | flags.given(_OPTIONS, parameters)

    refits: dict[str, Any] = run | {"n_draws": _REFITS}
    stumps = Stumps(X)
    stump = stumps.best_stump(y)
    measured = complexity(stumps, **run)
    delta = measured.delta
    models: dict[str, tuple[Complexity, Bound]] = {
        "stumps": (measured, bound(measured, train_error=stump.train_error, delta=delta, goal=0.2))
    }
    for name, learner in _learners().items():
        measured = complexity(Fitted(learner, X), **refits)
        train_error = 1 - learner.fit(X, y).score(X, y)
        models[name] = measured, bound(measured, train_error=train_error, delta=delta)

    models = {name: (_signed(r), _signed(b)) for name, (r, b) in models.items()}
    if as_json:
        records = [
            {"name": name, "complexity": r.to_dict(), "bound": b.to_dict()} for name, (r, b) in models.items()
        ]
        output.show_json({"format": FORMAT, "question": "demo", "stump": plain(stump), "models": records})
    else:
        from rademacher._cli.demo_view import view_of_demo

        notes = tuple(_about_learners(models))
        output.show_text(replace(models["stumps"][1], notes=notes), view_of_demo(models, stump))
    output.write_report([result for pair in models.values() for result in pair])


def _signed(result: _Shown) -> _Shown:
    return output.signed(replace(result, provenance=replace(result.provenance, source=_DATA)))


def _about_learners(models: dict[str, tuple[Complexity, Bound]]) -> Iterator[Note]:
    """The verdict is about the stumps, so a note on the others says whose it is and stays out of it."""
    for note, names in owners({name: limit.notes for name, (_, limit) in models.items()}).items():
        yield with_brief(prefixed(f"{named(names)}: ", note), "")


def _learners() -> dict[str, Any]:
    from sklearn.ensemble import GradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return {
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "boosted trees": GradientBoostingClassifier(random_state=0),
    }
