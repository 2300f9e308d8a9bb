"""Calling a user's code: a failure on the real labels is an error, and on noise it is a missing draw."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from rademacher._core import InputError, Note, doubt, learners
from rademacher._engine import Scores
from rademacher._pipelines.refit import NotANumber

_Value = TypeVar("_Value")


def on_real_labels(
    work: Callable[[], _Value], seed: int, subject: str, *, data: str = "labels"
) -> tuple[_Value, list[Note]]:
    with learners.repeatable() as warned:
        learners.seed_globals(seed)
        try:
            value = work()
        except Exception as error:
            problem = f"{subject} failed on the real {data} (" + cause(error, warned) + ")."
            advice = error.advice if isinstance(error, NotANumber) else ""
            raise InputError(problem + advice, code="model_failed") from error
    warned.sort(key=lambda warning: warning.category.__name__ != "ConvergenceWarning")  # it matters most
    notes = [
        doubt(
            "pipeline_warning", f"{subject} gave a warning (" + _said(first) + ").", "the model gave a warning"
        )
        for first in warned[:1]
    ]
    return value, notes


def on_noise(
    work: Callable[[int, int], Any], indices: Sequence[int], seeds: Sequence[int], width: int
) -> Scores:
    """`work(index, seed)` for each draw."""
    values, failure = np.full((len(indices), width), np.nan), None
    with learners.repeatable() as warned:
        for place, (index, seed) in enumerate(zip(indices, seeds, strict=True)):
            learners.seed_globals(seed)
            try:
                values[place] = work(index, seed)
            except Exception as error:
                failure = failure or cause(error, warned)
    return Scores(values, failure)


def cause(error: Exception, warned: list[warnings.WarningMessage]) -> str:
    if not isinstance(error, NotANumber):
        return learners.cause(error)
    return f"{error}; " + _said(warned[-1]) if warned else str(error)


def _said(warning: warnings.WarningMessage) -> str:
    assert isinstance(warning.message, Warning)
    return learners.cause(warning.message)


def unrepeatable(notes: list[Note]) -> list[Note]:
    """The note, unless `notes` has it."""
    message = (
        "One draw gave two figures when it was run twice, so another run with this seed will differ. Take the "
        "model's randomness from random_state, or from the global generator of NumPy, Python or PyTorch."
    )
    return (
        []
        if any(note.code == "unrepeatable" for note in notes)
        else [doubt("unrepeatable", message, "the scores change from run to run")]
    )
