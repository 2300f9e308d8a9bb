"""Four problems made from a seed, with answers that the library works out."""

import math
from dataclasses import dataclass

import numpy as np

import rademacher as rd
from rademacher._core import InputError
from rademacher._display.layout import figure
from rademacher._explorer.calculator import rows_text
from rademacher._explorer.engine import as_class, label_vectors
from rademacher._explorer.fields import Fields
from rademacher._explorer.shown import Answer
from rademacher._explorer.typed_numbers import as_number

_TWO_DECIMALS = 0.00501  # half a unit in the last place, and room for rounding


@dataclass(frozen=True)
class Problem:
    question: str
    value: float  # infinite for "never"
    text: str
    kind: str
    working: str
    tolerance: float = _TWO_DECIMALS


def questions(fields: Fields) -> Answer:
    return {"questions": [problem.question for problem in problems(fields.seed())]}


def check(fields: Fields) -> Answer:
    problem = problems(fields.seed())[fields.whole_number("problem", 0, 3)]
    solution = {"text": problem.text, "kind": problem.kind, "working": problem.working}
    if fields.is_on("reveal"):
        return {"right": None, "solution": solution}
    right = math.isclose(_typed(fields.text("answer", "The answer")), problem.value, abs_tol=problem.tolerance)
    return {"right": right, "solution": solution if right else None}


def problems(seed: int) -> list[Problem]:
    rng = np.random.default_rng(seed)
    return [make(rng) for make in (_by_hand, _from_accuracy, _textbook_figure, _rows_needed)]


def _typed(text: str) -> float:
    if text.strip().casefold() in ("never", "none"):
        return math.inf
    if (number := as_number(text)) is None:
        raise InputError("Write a number such as 0.25, 1/4 or 25%, or the word never.", code="bad_value")
    return number


def _hundredths(rng: np.random.Generator, low: int, high: int) -> float:
    return int(rng.integers(low, high + 1)) / 100


def _by_hand(rng: np.random.Generator) -> Problem:
    every = label_vectors("shattering", 3)
    vectors = [every[index] for index in sorted(rng.choice(len(every), rng.integers(2, 5), replace=False))]
    result = rd.complexity(as_class(vectors), method="exact")
    listed = ", ".join(f"({vector})" for vector in vectors).replace("-", "−")
    scores = ", ".join(f"{row['score']:g}" for row in result.to_dict()["patterns"]).replace("-", "−")
    return Problem(
        f"A class labels three points in these ways and no others: {listed}. What is its R?",
        result.value,
        f"{result.fraction} = {figure(result.value)}",
        result.kind,
        f"From +++ to −−−, the best agreements less disagreements are {scores}. Divide their mean by 3.",
    )


def _from_accuracy(rng: np.random.Generator) -> Problem:
    accuracy = _hundredths(rng, 52, 85)
    value = rd.theory.from_noise_accuracy(accuracy)
    return Problem(
        f"Refitted on coin flips, a classifier gets {accuracy:.0%} of them right. What is its noise fit?",
        value,
        figure(value),
        "estimate",
        f"2 × {accuracy} − 1. A refit can fall short of the best fit, so the class's R may be higher.",
    )


def _textbook_figure(rng: np.random.Generator) -> Problem:
    fit, error, n = _hundredths(rng, 4, 30), _hundredths(rng, 3, 20), 500 * int(rng.integers(1, 21))
    limit = rd.bound(fit, train_error=error, n=n)
    return Problem(
        f"On {n:,} rows a model has a training error of {error} and a noise fit of {fit}. "
        f"What is the textbook figure at δ = {limit.delta}?",
        limit.value,
        figure(limit.value),
        limit.kind,
        f"{' + '.join(map(figure, limit.terms.values()))}, where the last term is 3√(ln(2/δ)/2n).",
    )


def _rows_needed(rng: np.random.Generator) -> Problem:
    fit, error = _hundredths(rng, 4, 24), _hundredths(rng, 3, 12)
    goal = round(fit + error + rng.choice([-0.05, -0.02, 0.02, 0.03, 0.04, 0.05, 0.08, 0.1]), 2)
    limit = rd.bound(fit, train_error=error, n=1, goal=goal)
    assert limit.rows_needed
    rows = limit.rows_needed.fixed
    return Problem(
        f"Suppose a training error of {error} and a noise fit of {fit} both stay as they are. How many rows "
        f"bring the textbook figure down to {goal} at δ = {limit.delta}? Answer within 1%, or write never.",
        math.inf if rows is None else rows,
        rows_text(rows),
        limit.kind,
        f"{error} + {fit} is already above {goal}. In practice a fixed class fits noise less as rows grow."
        if rows is None
        else f"Solve 3√(ln(2/δ)/2n) = {goal} − {error} − {fit} for n, and round up.",
        tolerance=(rows or 0) / 100,
    )
