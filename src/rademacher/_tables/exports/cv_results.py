"""scikit-learn's `cv_results_`, which has a row for each candidate and a column for each fold and score.

A candidate's name holds only what is known to be safe to save. The table has no estimator to ask, so a string
is kept if one of scikit-learn's declares it.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import fault, option
from rademacher._core.choices import IN_PLACE_OF_A_STEP, scikit_learn_choices, scikit_learn_estimators
from rademacher._core.labels import matching
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Stated
from rademacher._tables.cells.text import require_numbers
from rademacher._tables.grid import TEXT, Grid
from rademacher._tables.options import Reading

KEYS = ({"split[0-9]+test.+"},)
_FOLD_SCORE = re.compile(r"split ?([0-9]+)[_ ]test[_ ](.+)", re.IGNORECASE)
_KEY = "fold"
_MOST_ITEMS = 10
_CONTAINERS = (list, tuple, set, dict)
_CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
_NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)[0-9]+\(([^()]*)\)")


def reshaped(grid: Grid, reading: Reading, aside: Sequence[str]) -> tuple[Grid, Reading] | None:
    if sum(map(bool, map(_FOLD_SCORE.fullmatch, grid.names))) < 2:
        return None
    if matching("n_resources", grid.names):
        problem = "is from a halving search, whose candidates were scored on different rows"
        problem += ". Keep the rows of one round, and drop 'n_resources'"
        raise fault(grid.source, problem, "unsupported")
    score, by_fold, chosen = _chosen_score(grid, reading)
    require_numbers(grid, by_fold, reading)
    names, values = _candidate_names(grid, reading), grid.frame[by_fold].to_numpy(float)
    if (has_failed := ~np.isfinite(values).all(axis=1)).all():
        raise fault(grid.source, f"has no candidate with a {quoted(score)} on every fold", "too_little_data")
    if has_failed.any():
        grid.info("failed_candidates", f"Left out, as they failed on a fold: {listed(names[has_failed], 6)}.")
    places = pd.Index(grid.names).get_indexer(pd.Index(by_fold)) + 1
    frame = pd.DataFrame(values[~has_failed].T, places, names[~has_failed])
    frame.insert(0, _KEY, pd.Series([f"split{at}" for at in range(len(by_fold))], places, TEXT), True)

    message = f"each candidate's test {quoted(score)} on {len(by_fold)} splits."
    grid.info("cv_results", f"Read as scikit-learn's cv_results_: {message}")
    stated = Stated(score=score, higher_is_better=True)
    left_out = grid.absent(reading.exclude)
    grid = replace(grid, frame=frame, row_word="column", column_word="candidate", stated=stated)
    return grid, replace(reading, index=_KEY, columns=chosen, exclude=left_out, transpose=None)


def _chosen_score(grid: Grid, reading: Reading) -> tuple[str, list[str], tuple[str, ...]]:
    """Its name and its columns, and the other names among `columns`, which are candidates."""
    by_score: dict[str, list[str]] = {}
    for found in sorted(filter(None, map(_FOLD_SCORE.fullmatch, grid.names)), key=lambda found: int(found[1])):
        by_score.setdefault(found[2], []).append(found[0])
    asked = {name: matching(name.removeprefix("mean_test_"), list(by_score)) for name in reading.columns}
    scores = [score for found in asked.values() for score in found] or list(by_score)
    if len(scores) > 1:
        advice = (
            "Choose one, as in " + option("columns", scores[0]) if grid.is_file else "Keep the columns of one"
        )
        problem = f"is scikit-learn's cv_results_ for several scores: {listed(by_score, 12)}. "
        raise fault(grid.source, problem + advice, "ambiguous")
    return scores[0], by_score[scores[0]], tuple(name for name, found in asked.items() if not found)


def _candidate_names(grid: Grid, reading: Reading) -> "pd.Index[str]":
    """Such as max_depth=3, C=0.1. Those that come twice get their row's number."""
    settings = [name for name in grid.names if name.casefold().startswith(("param_", "param "))]
    settings = [name for name in settings if grid.frame[name].nunique(dropna=False) > 1] or settings
    label = [grid.find(reading.index)] if reading.index else matching("params", grid.names)
    labels, texts = list(grid.frame[label[0]] if label else range(len(grid.frame))), _SettingTexts()
    if reading.index:
        names = list(map(str, labels))
    elif settings:
        parameters = [column[len("param_") :] for column in settings]
        rows = [
            dict(zip(parameters, row, strict=True)) for row in grid.frame[settings].astype(object).to_numpy()
        ]
        names = [_described(row, str(params), texts) for row, params in zip(rows, labels, strict=True)]
    else:
        names = [
            _described(params, str(params), texts) if isinstance(params, dict) else str(at)
            for at, params in enumerate(map(_literal, labels))
        ]
    is_twice = pd.Index(names).duplicated(keep=False)
    return pd.Index([f"{name} #{at + 1}" if is_twice[at] else name for at, name in enumerate(names)])


def _described(settings: Mapping[str, object], params: str, texts: "_SettingTexts") -> str:
    """None is saved as an empty cell, and so is a setting that the candidate does not have."""
    parts = []
    for name, value in settings.items():
        is_string = f"'{name}': '" in params
        if f"'{name}': None" in params:
            parts.append(f"{name}=None")
        elif not (isinstance(value, float) and np.isnan(value)):
            parts.append(f"{name}={texts.of(str(name), value, is_string=is_string)}")
    return ", ".join(parts) or "defaults"


class _SettingTexts:
    """Any other value is its type and a number, which tells it from that setting's other values."""

    def __init__(self) -> None:
        self._numbers = defaultdict[str, dict[str, int]](dict)

    def of(self, name: str, cell: object, *, is_string: bool) -> str:
        """`is_string` if the table says so, though the cell may look like a number."""
        text = str(cell)
        value = text if is_string else _literal(cell)
        if _is_safe(name.rpartition("__")[2], value):
            return f"{cell:.6g}" if isinstance(cell, float) else text
        kind = type(value).__name__
        if not is_string and (call := _CALL.fullmatch(text)) and call[1] in scikit_learn_estimators():
            if not call[2]:
                return text
            kind = call[1]
        numbers = self._numbers[name]
        return f"<{kind} {numbers.setdefault(text, len(numbers) + 1)}>"


def _literal(text: object) -> Any:
    """What a file's cell stood for. The parser would drop a comment, and warn of an unknown escape."""
    if not isinstance(text, str) or "#" in text or "\\" in text:
        return text
    if text in ("inf", "-inf"):
        return float(text)
    try:
        return ast.literal_eval(_NUMPY_NUMBER.sub(r"\1", text))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text


def _is_safe(parameter: str, value: Any) -> bool:
    if isinstance(value, str):
        return value in IN_PLACE_OF_A_STEP or value in scikit_learn_choices(parameter)
    if isinstance(value, _CONTAINERS):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        is_flat = not any(isinstance(item, _CONTAINERS) for item in items)
        return len(value) <= _MOST_ITEMS and is_flat and all(_is_safe(parameter, item) for item in items)
    return value is None or isinstance(value, Number | np.bool_)
