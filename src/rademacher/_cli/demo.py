"""rademacher demo"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from rademacher import Bound, Complexity, Fitted, Note, Stumps, bound, complexity
from rademacher._cli import commands, output
from rademacher._cli.signing import signed
from rademacher._core.messages import prefixed, with_brief
from rademacher._core.phrases import named, owners
from rademacher._display.layout import Block, Paragraph, figure, table, with_error
from rademacher._display.ranking import Part
from rademacher._display.view import View
from rademacher._options import Options
from rademacher._questions.bound.view import VIEW, best_stump, status
from rademacher._questions.complexity.view import main_figures
from rademacher._questions.shared_options import DRAWS
from rademacher._results.call_options import defaults_of
from rademacher._results.result import FORMAT, plain
from rademacher.classes import Stump

_OPTIONS = Options(*DRAWS)
_FLAGS = [*commands.flags_of(_OPTIONS, defaults_of(complexity)), *commands.OUTPUTS]
_REFITS = 20
_DATA = "scikit-learn's breast-cancer data"
_Models = dict[str, tuple[Complexity, Bound]]  # the stumps come first


@click.command("demo", cls=commands.Command, params=_FLAGS)
def command(**parameters: Any) -> None:
    """Run the main job on scikit-learn's breast-cancer data. The seed is 0 unless given."""
    from sklearn.datasets import load_breast_cancer

    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    y = y.map({0: "malignant", 1: "benign"})
    run: dict[str, Any] = {"rng": 0} | commands.given_in(parameters, _OPTIONS)
    refits: dict[str, Any] = run | {"n_draws": _REFITS}

    def with_bound(
        measured: Complexity, train_error: float, goal: float | None = None
    ) -> tuple[Complexity, Bound]:
        measured = replace(measured, provenance=replace(measured.provenance, source=_DATA))
        return measured, bound(measured, train_error=train_error, delta=measured.delta, goal=goal)

    stumps = Stumps(X)
    stump = stumps.best_stump(y)
    models = {"stumps": with_bound(complexity(stumps, **run), stump.train_error, goal=0.2)}
    for name, learner in _learners().items():
        models[name] = with_bound(complexity(Fitted(learner, X), **refits), 1 - learner.fit(X, y).score(X, y))

    def as_json() -> dict[str, Any]:
        records = [
            {"name": name, "complexity": signed(measured).to_dict(), "bound": signed(limit).to_dict()}
            for name, (measured, limit) in models.items()
        ]
        return {"format": FORMAT, "question": "demo", "stump": plain(stump), "models": records}

    notes = () if parameters["json"] else tuple(_about_learners(models))  # the JSON has each one's own
    shown, results = (
        replace(models["stumps"][1], notes=notes),
        [one for pair in models.values() for one in pair],
    )
    output.show(shown, _view(models, stump), reported=results, as_json=as_json)


def _about_learners(models: _Models) -> Iterator[Note]:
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


def _view(models: _Models, stump: Stump) -> View[Bound]:
    """The best stump's bound, beside the refitted learners."""
    (stumps, _), (refitted, _), *_ = models.values()

    def numbers(limit: Bound) -> Iterator[Part]:
        yield Paragraph(
            f"Breast cancer data: {stumps.n} tumours, benign or malignant, and {stumps.hypotheses}."
        )
        yield from (*best_stump(stump, stumps.n), "", *VIEW.numbers(limit), "")
        yield f"Beside two learners, each refitted on {refitted.n_draws} sets of coin flips:"
        yield _side_by_side(models)

    return replace(
        VIEW,
        numbers=numbers,
        details=lambda limit: ("", *main_figures(stumps), *VIEW.details(limit)),
    )


def _side_by_side(models: _Models) -> Block:
    rows = [
        (
            name,
            figure(limit.train_error),
            with_error(measured.value, measured.stderr),
            figure(limit.value, up=limit.certified),
            status(limit),
        )
        for name, (measured, limit) in models.items()
    ]
    return table([("", "training error", "fit to coin flips", "with the bound's terms", ""), *rows], [1, 2, 3])
