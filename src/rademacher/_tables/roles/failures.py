"""Cells of a score that stand for a failed judgement: a code such as -1, or a zero beside a flag."""

import re
from collections.abc import Iterator, Sequence
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, fault, option
from rademacher._core.messages import Words, for_each, see
from rademacher._core.phrases import counted, listed, quoted
from rademacher._tables.cells.checks import KEEP_SHARED, KNOWN_CODES, numbers_among
from rademacher._tables.cells.grades import GRADES
from rademacher._tables.grid import Column, Grid, without
from rademacher._tables.options import Reading

_START = r"(?:(?<![a-z])|(?-i:(?=[A-Z])))"  # of a word, as in judge_error and judgeError
_FAILURE = re.compile(
    rf"(?i){_START}(fail(ed|ure)?|error(ed)?|exception|time(d[ _]?)?out|invalid|unparsed|crashed)"
    r"(?-i:(?![a-z]))"
)
_SUCCESS = re.compile(r"(?i)(?<![a-z])((valid|parsed|graded|judged)(?![a-z])|(ok|success)$)")
_STATUS = re.compile(r"(?i)(.*[ _.])?(status|state|(finish|stop)[ _]reason)")
_NO_FAILURE = ("", "none", "ok", *(word for word, grade in GRADES.items() if grade == 0 and "fail" not in word))


def blank_failures(
    grid: Grid, scores: list[str], reading: Reading, aside: Sequence[str], *, missing: bool
) -> list[str]:
    """They become missing if cells may be, and are refused if not. Gives the columns that flagged some."""
    scores = without(scores, without(scores, grid.names_of("iuf")))
    others = without(grid.names, [*grid.present([*aside, *reading.exclude, *reading.columns]), *grid.levels])
    flags = dict(_flagged(grid, scores, others))
    if flags and not missing:
        _refuse_flags(grid, flags)
    for flag, (names, is_flagged) in flags.items():
        grid.replace({name: grid.frame[name].mask(is_flagged) for name in names})
        said = f"{counted(int(is_flagged.sum()), 'row')} that {quoted(flag)} marks as failed had no score"
        grid.doubt("failed_scores", f"The {said}" + grid.see("exclude"), f"the {said}")
    _blank_code(grid, without(scores, flags), reading, missing=missing)
    return list(flags)


def _flagged(
    grid: Grid, scores: list[str], others: list[str]
) -> Iterator[tuple[str, tuple[list[str], NDArray[np.bool_]]]]:
    """Each column that marks failures on rows which all score 0 or the lowest, with those scores and rows."""
    named = [
        name for name in others if _FAILURE.search(name) or _SUCCESS.search(name) or _STATUS.fullmatch(name)
    ]
    marks = {name: rows for name in named if (rows := _failed_rows(grid.frame[name])) is not None}
    for flag, is_flagged in marks.items():
        names = without(scores, marks)
        names = [name for name in names if name in flag] or names  # as a_failed is about a alone
        if not names:
            continue
        values = grid.frame[names].to_numpy(float)
        marked, rest = np.unique(values[is_flagged & ~np.isnan(values).all(axis=1)]), values[~is_flagged]
        is_placeholder = len(marked) == 1 and marked[0] in (0, np.fmin.reduce(values, axis=None))
        # Or else it is a 0/1 score said again in other words.
        if is_placeholder and np.fmin.reduce(rest, axis=None) < np.fmax.reduce(rest, axis=None):
            yield flag, (names, is_flagged)


def _failed_rows(column: Column) -> NDArray[np.bool_] | None:
    """None unless the column marks some rows as failed, and not all."""
    name = str(column.name)
    if column.dtype.kind == "O":
        words = column.fillna("").astype(str).str.lower()
        if _STATUS.fullmatch(name):
            rows = words.isin(list(filter(_FAILURE.search, words.unique())))
        else:
            rows = ~words.isin(_NO_FAILURE) if _FAILURE.search(name) else words.map(GRADES) == 0
    elif _STATUS.fullmatch(name) or not column.dropna().isin((0, 1)).all():
        return None
    else:
        rows = column == (1 if _FAILURE.search(name) else 0)
    return rows.to_numpy(bool) if 0 < rows.sum() < len(rows) else None


def _refuse_flags(grid: Grid, flags: dict[str, tuple[list[str], NDArray[np.bool_]]]) -> NoReturn:
    (flag, (names, is_flagged)), *_ = flags.items()
    score = np.nanmin(grid.frame[names].to_numpy(float)[is_flagged])
    problem = f"has {score:g} in {listed(names)} wherever {quoted(flag)} marks a failure, first at "
    keep: Words = f"drop {listed(flags, len(flags))}"
    if grid.is_file:
        keep = "give " + for_each("exclude", list(flags))
    advice = "If those rows were never judged, " + KEEP_SHARED + f". If {score:g} is their score, " + keep
    raise fault(grid.source, f"{problem}{grid.place(int(is_flagged.argmax()))}. " + advice, "ambiguous")


def _blank_code(grid: Grid, scores: list[str], reading: Reading, *, missing: bool) -> None:
    values = grid.frame[scores].to_numpy(float)
    code = _lone_negative(values, numbers_among((*reading.na, *reading.not_na)))
    if code is None:
        return
    is_code, spelt = values == code, f"{code:g}"
    if not missing:
        row, at = np.argwhere(is_code)[0]
        problem = (
            f"is {spelt}, the only value below 0, as a code for a failed judgement would be. If it is one, "
        )
        advice = KEEP_SHARED + ". If it is a score, give " + option("not_na", spelt)
        grid.refuse(row, scores[at], problem + advice, "ambiguous")
    grid.replace({name: grid.frame[name].mask(rows) for name, rows in zip(scores, is_code.T, strict=True)})
    message = f"Read {spelt} as a failed judgement in {counted(int(is_code.sum()), 'cell')}"
    grid.doubt("missing_code", message + see("not_na", spelt), f"{spelt} was read as missing")


def _lone_negative(values: FloatArray, settled: list[float]) -> float | None:
    """A true scale that goes below 0 has several steps there, unless it is lose, draw and win."""
    lowest, known = np.fmin.reduce(values, axis=None, initial=0), [*settled, *KNOWN_CODES]
    if lowest not in known and (lowest == 0 or not lowest.is_integer()):  # as most tables show at once
        return None
    below = values[values < 0]
    below = below[~np.isin(below, known)]
    if not len(below) or below.min() < below.max() or below[0] % 1:
        return None
    above = values[values > 0]
    return float(below[0]) if len(above) and above.min() < above.max() else None
