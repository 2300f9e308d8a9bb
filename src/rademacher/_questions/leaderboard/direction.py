"""Which way a score runs."""

from typing import NoReturn

import numpy as np

from rademacher._core import FloatArray, InputError, option
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import METRIC_COLUMN, Table
from rademacher._metrics import Metric, is_loss
from rademacher._questions.leaderboard.predictions import Predictions


def of_predictions(given: bool | None, predictions: Predictions) -> bool:
    """Whether higher is better. `given` is what the user said, if anything."""
    if not isinstance(metric := predictions.scoring, Metric):
        return not is_loss(predictions.name) if given is None else given
    if metric.higher_is_better and given is False:
        raise InputError(
            f"A higher {metric.name} is better. Leave out " + option("higher_is_better", False) + ".",
            code="conflicting_options",
        )
    return metric.higher_is_better


def of_scores(given: bool | None, table: Table, values: FloatArray) -> bool:
    """The same, by the tool that wrote the table or by the score's name, unless something contradicts them."""
    if given is not None:
        return given
    _require_one_way(table)
    name, declared, models = table.stated.score, table.stated.higher_is_better, table.frame.columns
    if name is None and declared is None and len(models) > 1 and all(map(is_loss, models)):
        _refuse(f"{listed(models)} may hold losses, or be models that are named for theirs")
    if declared is not False and not is_loss(name):
        return True
    score = "The score" if name is None else quoted(name)
    is_negated = bool(np.nanmin(values) < 0 and np.nanmax(values) <= 0)
    if is_negated and not declared:
        _refuse(f"{score} is a loss, but it is never above 0, as if it had been negated")
    if declared and not is_negated:
        _refuse(f"{score} is named like a loss, but the tool that wrote it ranks the highest first")
    return is_negated


def require_alike(of_judge: bool, human: Table, given: bool | None) -> None:
    """People's scores run as the judge's do, unless their own name says otherwise."""
    is_named = human.stated.score not in (None, "score") or human.stated.higher_is_better is not None
    if is_named and of_scores(given, human, human.frame.dropna().to_numpy()) != of_judge:
        _refuse("By their names, people's scores and the judge's run opposite ways. People's decide")


def _require_one_way(table: Table) -> None:
    """Each data set of a long table may have a metric of its own."""
    for column in filter(METRIC_COLUMN.fullmatch, table.found):
        metrics = table.found[column].dropna().astype(str).unique()
        if losses := list(filter(is_loss, metrics)):
            problem = (
                f"{quoted(column)} has {listed(metrics)}, and a lower score is better for {listed(losses)}"
            )
            _refuse(f"{problem}. Negate some scores if need be, so that all run one way")


def _refuse(problem: str) -> NoReturn:
    advice = "Give " + option("higher_is_better", False) + " or " + option("higher_is_better", True)
    raise InputError(f"{problem}. " + advice + ".", code="ambiguous")
