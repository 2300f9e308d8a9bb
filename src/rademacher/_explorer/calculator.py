"""Part 3: the textbook bound on typed numbers, and the linear class's 1/√n law."""

import numpy as np

import rademacher as rd
from rademacher._core import InputError
from rademacher._explorer.fields import Fields
from rademacher._explorer.shown import Answer, Shown, shown
from rademacher._views.layout import with_error

MOST_ROWS = 10**9
_LAW_SIZES = (20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000)
_LAW_FEATURES = 3
_LAW_DRAWS = 200


def bound(fields: Fields) -> Answer:
    limit = rd.bound(
        rd.theory.from_noise_accuracy(fields.number("accuracy", 0.5, 1, "The noise accuracy")),
        train_error=fields.number("train_error", 0, 1, "The training error"),
        n=fields.whole_number("n", 1, MOST_ROWS, "The number of rows"),
        delta=fields.number("delta", 0, 1, "δ"),
        goal=fields.number("goal", 0, 1, "The goal"),
    )
    assert limit.rows_needed
    needed, goal = limit.rows_needed, f"Rows for {limit.rows_needed.goal:g}"
    verdict = "vacuous: no better than a coin flip" if limit.vacuous else "below a coin flip's 0.5"
    return {
        "terms": [
            shown("Training error", limit.terms["train_error"], "given", "as typed"),
            shown("Noise fit", limit.terms["complexity"], limit.kind, "2·accuracy − 1, standing in for R"),
            shown("Luck of the sample", limit.terms["confidence"], "exact", "3√(ln(2/δ)/2n)"),
        ],
        "total": shown("Textbook figure", limit.value, limit.kind, verdict),
        "vacuous": limit.vacuous,
        "rows": [
            Shown(
                f"{goal}, R fixed", rows_text(needed.fixed), limit.kind, "if the fit to noise stays as it is"
            ),
            Shown(f"{goal}, R falling", rows_text(needed.projected), limit.kind, "if it falls as 1/√n"),
        ],
        "notes": [note.message for note in limit.notes],
        "assumptions": limit.assumptions,
    }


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
            shown("Ceiling, BX/√n", ceilings[n], "certified", f"for any {n:,} inputs of norm at most X"),
            Shown("Measured R", with_error(runs[n].value, runs[n].stderr), runs[n].kind, how),
        ],
    }


def rows_text(rows: int | None) -> str:
    return "never" if rows is None else f"{rows:,}"
