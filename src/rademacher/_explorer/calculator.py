"""Part 3: the textbook bound on typed numbers, and the linear class's 1/√n law."""

import rademacher as rd
from rademacher._explorer.fields import Fields
from rademacher._explorer.shown import Answer, Shown, shown, terms

MOST_ROWS = 10**9


def bound(fields: Fields) -> Answer:
    limit = rd.bound(
        rd.theory.from_noise_accuracy(fields.number("accuracy", 0.5, 1, "The accuracy on noise")),
        train_error=fields.number("train_error", 0, 1, "The training error"),
        n=fields.whole_number("n", 1, MOST_ROWS, "The number of rows"),
        delta=fields.number("delta", 0, 1, "δ"),
        goal=fields.number("goal", 0, 1, "The goal"),
    )
    assert limit.rows_needed
    needed, goal = limit.rows_needed, f"Rows for {limit.rows_needed.goal:g}"
    verdict = "vacuous: no better than a coin flip" if limit.vacuous else "below a coin flip's 0.5"
    return {
        "terms": terms(limit, {"train_error": "given", "complexity": "estimate"}),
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


def rows_text(rows: int | None) -> str:
    return "never" if rows is None else f"{rows:,}"
