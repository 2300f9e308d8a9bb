"""A long table has a row for each date or item and candidate. This finds its columns."""

from typing import NamedTuple, NoReturn

import pandas as pd

from rademacher._core import fault, option
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._tables.cells.text import is_whole, number_share
from rademacher._tables.grid import Grid, without
from rademacher._tables.names import (
    CANDIDATE_NAME,
    MODEL_NAME,
    SOME_ID_NAME,
    VALUE_NAME,
    counts_repeats,
    names_rows,
)
from rademacher._tables.roles.labels import repeat_columns


class Long(NamedTuple):
    key: str
    candidate: str
    value: str


def name_the_columns(grid: Grid) -> Words:
    if grid.is_file:
        return (
            "give " + option("long") + ", naming the columns of the date or item, the candidate and the value"
        )
    return "keep three, named 'item' or 'date', 'model' and 'score', or pivot the frame"


def find_long(grid: Grid, names: list[str], key: str | None, chosen: list[str]) -> Long | None:
    """`key` is the column of dates or the user's index, and `chosen` the columns that the user named."""
    frame = grid.frame
    texts = [name for name in grid.names_of("O") if name in names]
    texts = [name for name in texts if name in grid.as_text or number_share(frame[name]) < 0.5]
    discrete = [name for name in names if name in texts or is_whole(frame[name])]
    repeating = [name for name in discrete if not frame[name].dropna().is_unique]
    candidate = _candidate(frame, [name for name in repeating if CANDIDATE_NAME.fullmatch(name)], texts)
    if candidate is not None and candidate not in texts and (key is None or frame[key].is_unique):
        candidate = candidate if frame[candidate].max() > 1 else None  # or else it is a column of 0/1 scores
    key = key or _key(frame, [name for name in repeating if name != candidate and names_rows(name)], texts)
    others = [name for name in repeating if name not in (key, candidate)]
    varied = [name for name in others if name in texts and frame[name].nunique() > 1]
    counters = repeat_columns(grid, [name for name in grid.names if name not in others])
    if key is None and candidate is not None:
        key = _only([name for name in varied if name not in counters] or varied)
        key = key or _only([name for name in others if not frame.duplicated([name, candidate]).any()])
    elif key is not None and candidate is None and not frame[key].is_unique:
        candidate = _only(varied) or (_only(others) if len(names) == 2 and not varied else None)
        candidate = candidate if candidate is not None and _is_grid(frame, key, candidate, counters) else None
    has_own_labels = any(names_rows(name) and frame[name].is_unique for name in texts)
    if key is None or candidate is None:
        _refuse_if_nameless(grid, names, varied, others)
        if candidate in texts and not (chosen or any(frame[name].is_unique for name in discrete)):
            _refuse_if_itemless(grid, candidate)
        return None

    numeric = [name for name in names if name not in (key, candidate, *texts) and not names_rows(name)]
    value = _only(chosen) or _only(numeric) or _only([name for name in numeric if VALUE_NAME.fullmatch(name)])
    value = value or _only([name for name in numeric if name not in counters])
    if frame[key].is_unique and (len(numeric) != 1 or candidate not in texts):
        return None
    if has_own_labels and not CANDIDATE_NAME.fullmatch(candidate):
        return None
    if has_own_labels and frame.duplicated(list({key, candidate, *counters})).any():
        return None
    if value is None:
        _refuse_values(grid, key, candidate, [name for name in numeric if name not in counters])
    return Long(key, candidate, value)


def is_stated_wide(grid: Grid, names: list[str]) -> bool:
    """A frame with an index and nothing but numbers is wide, unless its names say otherwise."""
    columns = without(names, grid.levels)
    if grid.candidates.issuperset(columns) and not grid.levels:
        return True
    if not grid.levels or set(columns) & set(grid.names_of("O")):
        return False
    if len(columns) == 1:
        return len(grid.levels) == 1 or not any(map(CANDIDATE_NAME.fullmatch, grid.levels))
    return not (any(map(MODEL_NAME.fullmatch, columns)) and any(map(VALUE_NAME.fullmatch, columns)))


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _candidate(frame: pd.DataFrame, names: list[str], texts: list[str]) -> str | None:
    """A model goes before its runs, an id before a name, and text before numbers."""

    def rank(name: str) -> tuple[bool, ...]:
        return (
            frame[name].nunique() == 1,
            counts_repeats(name),
            not SOME_ID_NAME.fullmatch(name),
            name not in texts,
        )

    return min(names, key=rank, default=None)


def _key(frame: pd.DataFrame, names: list[str], texts: list[str]) -> str | None:
    """Items outnumber their benchmarks. Then an id goes before a name, and text before numbers."""

    def rank(name: str) -> tuple[int, ...]:
        is_counter = counts_repeats(name) and not name.casefold().startswith("sample")  # which may be the item
        return is_counter, -frame[name].nunique(), not SOME_ID_NAME.fullmatch(name), name not in texts

    return min((name for name in names if frame[name].nunique() > 1), key=rank, default=None)


def _is_grid(frame: pd.DataFrame, one: str, other: str, counters: list[str]) -> bool:
    """Whether the pairs hardly repeat, and make up a fair part of all that could occur."""
    n_pairs = len(frame) - int(frame.duplicated([one, other]).sum())
    n_repeats = int(frame.duplicated(list({one, other, *counters})).sum())
    is_dense = frame[other].dtype.kind == "O" or 2 * n_pairs > frame[one].nunique() * frame[other].nunique()
    return is_dense and n_repeats < 0.1 * len(frame) and n_pairs > frame[one].nunique() * 1.2


def _refuse_if_nameless(grid: Grid, names: list[str], varied: list[str], repeating: list[str]) -> None:
    counters = [name for name in names if counts_repeats(name)] if len(names) > 3 else []
    if len(names) - len(counters) != 3 or not varied:
        return
    if counters and not grid.frame.duplicated([varied[0], *counters]).any():
        return  # a wide table, with a row for each repeat of an item
    for other in repeating:
        pair = varied[0], other
        if other not in (varied[0], *counters) and all(
            _is_grid(grid.frame, *each, counters) for each in (pair, pair[::-1])
        ):
            problem = (
                f"has a row for each {' and '.join(map(quoted, pair))}, and either could be the candidates"
            )
            raise fault(grid.source, f"{problem}. To say which, " + name_the_columns(grid), "ambiguous")


def _refuse_if_itemless(grid: Grid, candidate: str) -> None:
    """Or the measures, such as accuracy and seconds, would be ranked as models."""
    if MODEL_NAME.fullmatch(candidate) and grid.frame[candidate].nunique() > 1:
        problem = f"has several rows for each {quoted(candidate)}, but no one column of items"
        advice = "To say which, " + name_the_columns(grid) + ". " + _if_wide(grid, candidate)
        raise fault(grid.source, f"{problem}. " + advice, "ambiguous")


def _refuse_values(grid: Grid, key: str, candidate: str, numeric: list[str]) -> NoReturn:
    among = f" among {listed(numeric, 6)}" if numeric else ""
    problem = f"has a row for each {quoted(key)} and {quoted(candidate)}, but no one column of values{among}"
    advice = "Name it with " + option("columns") if grid.is_file else "Drop the others"
    advice += ", or " + name_the_columns(grid) + ". " + _if_wide(grid, candidate)
    raise fault(grid.source, f"{problem}. " + advice, "ambiguous")


def _if_wide(grid: Grid, candidate: str) -> Words:
    way = "give " + option("exclude", candidate) if grid.is_file else f"drop {quoted(candidate)}"
    return "If the columns of numbers are the candidates, " + way
