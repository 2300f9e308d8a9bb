"""A setting in `cv_results_`, written with only what is known to be safe to save.

The table holds no estimator to ask, so a string is kept if one of scikit-learn's declares it.
"""

import ast
import re
from collections import defaultdict
from numbers import Number
from typing import Any

import numpy as np

from rademacher._core.choices import IN_PLACE_OF_A_STEP, scikit_learn_choices, scikit_learn_estimators

_MOST_ITEMS = 10
_CONTAINERS = (list, tuple, set, dict)
_CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
_NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)[0-9]+\(([^()]*)\)")


class SettingTexts:
    """Any other value is its type and a number, which tells it from that setting's other values."""

    def __init__(self) -> None:
        self._numbers = defaultdict[str, dict[str, int]](dict)

    def of(self, name: str, cell: object, *, is_string: bool) -> str:
        """`is_string` if the table says so, though the cell may look like a number."""
        text = str(cell)
        value = text if is_string else literal(cell)
        if _is_safe(name.rpartition("__")[2], value):
            return f"{cell:.6g}" if isinstance(cell, float) else text
        kind = type(value).__name__
        if not is_string and (call := _CALL.fullmatch(text)) and call[1] in scikit_learn_estimators():
            if not call[2]:
                return text
            kind = call[1]
        numbers = self._numbers[name]
        return f"<{kind} {numbers.setdefault(text, len(numbers) + 1)}>"


def literal(cell: object) -> Any:
    """What a file's text stood for."""
    return _parsed(cell) if isinstance(cell, str) else cell


def _parsed(text: str) -> Any:
    if "#" in text or "\\" in text:  # the parser would drop a comment, and warn of an unknown escape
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
