"""Part 3: the textbook bound on typed numbers, and the linear class's 1/√n law."""

import numpy as np

import rademacher as rd
from rademacher._core import InputError
from rademacher._display.layout import with_error
from rademacher._explorer import formulas
from rademacher._explorer.fields import Fields
from rademacher._explorer.shown import Answer, Shown, shown

MOST_ROWS = 10**9
_LAW_SIZES = (20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000)
_LAW_FEATURES = 3
_LAW_DRAWS = 200


def bound(fields: Fields) -> Answer:
    accuracy = fields.number("accuracy", 0.5, 1, "The noise accuracy")
    error = fields.number("train_error", 0, 1, "The training error")
    n = fields.whole_number("n", 1, MOST_ROWS, "The number of rows")
    delta, goal = fields.number("delta", 0, 1, "δ"), fields.number("goal", 0, 1, "The goal")
    limit = rd.bound(rd.theory.from_noise_accuracy(accuracy), train_error=error, n=n, delta=delta, goal=goal)
    fit, luck = limit.terms["complexity"], limit.terms["confidence"]
    verdict = "vacuous: no better than a coin flip" if limit.vacuous else "below a coin flip's 0.5"
    of_fit, of_luck = formulas.noise_fit(accuracy), formulas.luck(n, delta)
    return {
        "read": {"accuracy": accuracy, "train_error": error, "n": n, "delta": delta, "goal": goal},
        "terms": [
            shown("Training error", limit.terms["train_error"], "given", "as typed"),
            shown("Noise fit", fit, limit.kind, "standing in for R", of_fit),
            shown(
                "Luck of the sample", luck, "exact", "for all but the unluckiest share δ of samples", of_luck
            ),
        ],
        "total": shown("Textbook figure", limit.value, limit.kind, verdict, formulas.textbook(limit)),
        "vacuous": limit.vacuous,
        "rows": _rows_needed(limit),
        "notes": [note.message for note in limit.notes],
        "assumptions": limit.assumptions,
    }


def _rows_needed(limit: rd.Bound) -> list[Shown]:
    assert limit.rows_needed
    needed = limit.rows_needed
    cases = (
        ("R fixed", needed.fixed, "if the fit to noise stays as it is", formulas.rows_if_fixed),
        ("R falling", needed.projected, "if it falls as 1/√n", formulas.rows_if_falling),
    )
    return [
        Shown(
            f"Rows for {needed.goal:g}, {case}",
            rows_text(rows),
            limit.kind,
            how,
            formula=formula(limit, needed),
        )
        for case, rows, how, formula in cases
    ]


def law(fields: Fields) -> Answer:
    radius, length = fields.number("radius", 0.01, 100), fields.number("length", 0.01, 100)
    if (n := fields.whole_number("n", 1, MOST_ROWS)) not in _LAW_SIZES:
        raise InputError(f"n must be one of {_LAW_SIZES}, not {n}.", code="bad_option")
    X = np.random.default_rng(0).normal(size=(_LAW_SIZES[-1], _LAW_FEATURES))
    X *= length / np.linalg.norm(X, axis=1, keepdims=True)
    ceilings = {size: rd.theory.norm_ball(radius, length, size) for size in _LAW_SIZES}
    runs = {
        size: rd.complexity(rd.Linear(X[:size], radius=radius), method="sample", n_draws=_LAW_DRAWS, rng=0)
        for size in _LAW_SIZES
    }
    how = f"{_LAW_DRAWS} draws on {n:,} points of a sphere; ± is a standard error"
    return {
        "sizes": _LAW_SIZES,
        "lines": [list(ceilings.values()), [run.value for run in runs.values()]],
        "numbers": [
            shown(
                "Ceiling, BX/√n",
                ceilings[n],
                "certified",
                f"for any {n:,} inputs of norm at most X",
                formulas.norm_ball(radius, length, n),
            ),
            Shown("Measured R", with_error(runs[n].value, runs[n].stderr), runs[n].kind, how),
        ],
    }


def rows_text(rows: int | None) -> str:
    return "never" if rows is None else f"{rows:,}"
