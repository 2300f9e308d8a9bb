"""Parts for the rules that a saved result must meet. Only what has held in every release is asked."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._core.phrases import quoted

if TYPE_CHECKING:
    import pandas as pd

# Each rule, as whether it holds and what to say if not. A rule may rest on those before it.
Rules = Iterator[tuple[object, str]]
ROUNDING = 1e-9
LARGEST = 1e306  # beyond it, a figure's axis overflows
MOST_COUNTED = 2**63


def of_any_result(result: Any) -> Rules:
    if hasattr(result, "delta"):
        yield 0 < result.delta < 1, f"delta is {result.delta:g}, which is not between 0 and 1"
    for field in fields(result):
        value = getattr(result, field.name)
        if field.name in ("n", "n_draws", "n_failed", "n_reached", "n_tested", "n_test", "n_groups"):
            fewest = int(field.name in ("n", "n_test", "n_groups"))
            yield value is None or fewest <= value < MOST_COUNTED, f"{field.name} cannot be {quoted(value)}"
        elif field.name == "stderr":
            yield value is None or 0 <= value < math.inf, f"stderr cannot be {value}"
        yield not any(map(_is_vast, _floats(value))), f"{field.name} holds a number beyond {LARGEST:g}"
    if hasattr(result, "draws") and hasattr(result, "n_draws"):
        n_held = len(result.draws)
        yield n_held == result.n_draws, f"n_draws is {result.n_draws:,}, and it holds {n_held:,} draws"


def _floats(value: Any) -> Iterator[Any]:
    """The numbers, and arrays of them, that a field holds. A result within it has been checked already."""
    if isinstance(value, float | np.ndarray):
        yield value
    elif is_dataclass(value) and not hasattr(value, "question"):
        yield from _floats(tuple(vars(value).values()))
    elif isinstance(value, tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _floats(part)
    elif hasattr(value, "columns"):
        yield value.select_dtypes("float").to_numpy()


def _is_vast(numbers: Any) -> bool:
    return bool((np.isfinite(numbers) & (np.abs(numbers) > LARGEST)).any())


def finite(record: object, *names: str) -> Rules:
    for name in names:
        value = getattr(record, name)
        yield value is None or np.isfinite(value).all(), f"{name} is not a finite number"


def probabilities(record: object, *names: str) -> Rules:
    """Of a result's fields, or a table's columns."""
    for name in names:
        values = np.asarray(getattr(record, name), float)
        yield not ((values < 0) | (values > 1 + ROUNDING)).any(), f"{name} is outside 0 to 1"


def agree(first: float | None, second: float | None) -> bool:
    """A table has NaN for None."""
    first, second = (math.nan if one is None else float(one) for one in (first, second))
    return math.isclose(first, second, rel_tol=ROUNDING) or (math.isnan(first) and math.isnan(second))


def numeric_columns(table: "pd.DataFrame", names: Iterable[str], called: str = "table") -> Rules:
    yield table.index.is_unique, f"its {called} has a name twice"
    for name in names:
        yield name in table, f"its {called} lacks the column {quoted(name)}"
        yield table[name].dtype.kind in "iuf", f"the column {quoted(name)} of its {called} is not all numbers"


def in_table(result: Any, *roles: str) -> Rules:
    """Each of these fields is a name, several or None."""
    for role in roles:
        value = getattr(result, role)
        names = () if value is None else (value,) if isinstance(value, str) else value
        yield len(set(names)) == len(names), f"{role} has a name twice"
        for name in names:
            yield name in result.table.index, f"{quoted(name)} stands in {role}, and is not in its table"


def best_score(result: Any, column: str) -> Rules:
    yield from finite(result, "score")
    tabled = result.table.loc[result.best, column]
    yield agree(result.score, tabled), f"score is not the one that its table gives {quoted(result.best)}"


def first_place(result: Any, scores: "pd.Series[float]") -> Rules:
    """`scores` are better if higher."""
    yield from in_table(result, "best", "tied", "winner")
    yield from best_score(result, "score")
    top, slack = scores.max(), ROUNDING * scores.abs().max()
    yield scores[result.best] >= top - slack, f"{quoted(result.best)} is best, and another scores better"
    yield result.best in result.tied, f"{quoted(result.best)} is best, and is not among the tied"
    yield result.winner in (None, result.best), f"{quoted(result.winner)} is the winner, and is not the best"
    yield result.winner is None or len(result.tied) == 1, "it has a winner, and others are tied with it"
