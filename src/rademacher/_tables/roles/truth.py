"""True values that no option names. Without them, predictions would be ranked as if they were scores."""

import re
from collections.abc import Sequence

import numpy as np

from rademacher._core import FloatArray, fault, option
from rademacher._core.messages import Words, either
from rademacher._core.phrases import quoted
from rademacher._core.table import Table
from rademacher._tables.grid import Grid, without
from rademacher._tables.names import MODEL_NAME, VALUE_NAME, names_rows
from rademacher._tables.options import Reading
from rademacher._tables.roles.doubts import guessed_candidates, refuse_with_roles

_TRUTH = re.compile(
    r"(?i)y|y[ _.]?(true|test|val|obs|actual)|truth|ground[ _.]?truth|labels?|targets?"
    r"|(true|actuals?|observed|gold)([ _.]?(y|values?|labels?|class))?"
)
_PREDICTION = re.compile(r"(?i)(y[ _.]?)?(pred(s|icted|ictions?)?|hat|forecast|prob(s|a|ability)?)([ _.].*)?")


def refuse_truth_beside_predictions(
    grid: Grid, reading: Reading, aside: Sequence[str], *, is_one_model: bool = False
) -> None:
    """Before any column has a role, since words would be left out and a long table has only one score."""
    names = without(grid.names, [*grid.present([*aside, *reading.exclude]), *grid.levels])
    truths = _named_as_truth(names)
    has_score = reading.long or reading.columns or grid.stated.score
    if not truths or has_score or any(map(VALUE_NAME.fullmatch, names)):
        return
    truth, others = truths[0], [name for name in without(names, truths) if not names_rows(name)]
    if is_one_model and any(map(_PREDICTION.fullmatch, others)):
        problem = f"has the true values in {quoted(truth)}, and no scores. Add a column 'score', or put every "
        advice = (
            "model's predictions in one table and give " + option("y", truth) + " with " + option("scoring")
        )
        raise fault(grid.source, problem + advice, "ambiguous")
    is_long = is_one_model or any(map(MODEL_NAME.fullmatch, names))
    if any(map(_PREDICTION.fullmatch, others)) or (not is_long and _are_predicted(grid, truth, others)):
        way_out = "If not, rename it or leave it out" + grid.with_option("exclude", truth)
        raise fault(grid.source, _problem(truth, "is named so") + way_out, "ambiguous")


def _are_predicted(grid: Grid, truth: str, others: list[str]) -> bool:
    """Whether the other columns hold numbers as this one does, or its words, or probabilities of its two."""
    numbers = [name for name in grid.names_of("iuf") if name in others]
    if grid.frame[truth].dtype.kind != "O":
        return bool(numbers)
    classes = grid.frame[truth].dropna().unique()
    if not numbers:
        return any(grid.frame[name].isin(classes).any() for name in others)
    return len(classes) == 2 and _are_probabilities(grid.frame[numbers].to_numpy(float).T)


def refuse_truth_as_a_model(table: Table, values: FloatArray, *, are_scores: bool) -> None:
    """`values` has a row for each model. `are_scores` if the user said which way they run."""
    names, guessed = table.frame.columns.tolist(), guessed_candidates(table)
    are_chosen = any(role == "score" and reason == "option" for role, reason in table.roles.values())
    if len(names) < 2 or are_chosen:
        return
    for name in _named_as_truth(names):
        refuse_with_roles(table, _problem(name, "is named so") + "If it is a model, rename it")
    is_binary = ((values == 0) | (values == 1)).all(axis=1)
    is_alone = is_binary.sum() == 1 and np.ptp(values[is_binary]) > 0
    if guessed and not are_scores and is_alone and _are_probabilities(values[~is_binary]):
        advice = "If all the columns are scores, give " + either("higher_is_better", True, False)
        refuse_with_roles(table, _problem(names[is_binary.argmax()], "alone is all 0 and 1") + advice)


def _named_as_truth(names: list[str]) -> list[str]:
    """Models may be called x, y and z."""
    are_letters = not {"x", "X", "z", "Z"}.isdisjoint(names)
    return [name for name in names if _TRUTH.fullmatch(name) and not (are_letters and len(name) == 1)]


def _are_probabilities(columns: FloatArray) -> bool:
    return bool(((columns > 0) & (columns < 1)).any(axis=1).all() and not ((columns < 0) | (columns > 1)).any())


def _problem(truth: str, sign: str) -> Words:
    problem = f"seems to hold predictions, and their true values in {quoted(truth)}, which {sign}. Give "
    return problem + option("y", truth) + " with " + option("scoring") + ". "
