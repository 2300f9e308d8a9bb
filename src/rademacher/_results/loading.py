"""Saved results, rebuilt from JSON by their fields' annotations. Nothing in a file is ever run."""

import json
import math
import sys
from collections.abc import Iterator
from dataclasses import MISSING, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from rademacher._core import FloatArray, InputError, Note
from rademacher._core.writing import FilePath, require_path
from rademacher._results import consistency
from rademacher._results.result import FORMAT, RESULT_TYPES, Result, saved_fields


class _Misfit(Exception):
    """A value that its field cannot hold. The argument is its place."""


class _Contradiction(Exception):
    """Fields that cannot all be true. The argument says which."""


def load(path: FilePath) -> Result:
    """Open a result that was saved by this version or an earlier one.

    The file is plain JSON, and nothing in it is run. It is checked for damage, such as a missing column or a
    winner that is not the best model. That check is no signature: it does not show that nobody edited the file.

    Parameters
    ----------
    path : str or path
        A file that a result's `save` or a command's ``--json`` wrote.

    Returns
    -------
    result
        Of the class that was saved. An `Assessment` comes back without its fitted model.

    Raises
    ------
    InputError
        If the file cannot be read, is not one saved result, is damaged, or has a newer format.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.complexity(rd.Thresholds([1, 2, 3])).save("thresholds.json")
    >>> rd.load("thresholds.json").fraction
    Fraction(2, 3)
    """
    stored = _parsed(path)
    if stored["question"] not in RESULT_TYPES:
        raise InputError(
            f"{path} is not one result that this version knows. It is {stored['question']!r:.40}.",
            code="bad_file",
        )
    return next(_results(stored, path))


def load_all(path: FilePath) -> list[Result]:
    """Some commands print several results in one object."""
    return list(_results(_parsed(path), path)) or [load(path)]


def _parsed(path: FilePath) -> dict[str, Any]:
    require_path("path", path)
    advice = "Give a file written by a result's save() or by a command's --json."
    try:
        stored = json.loads(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.", code="bad_file") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON, or is cut short ({error}). {advice}", code="bad_file") from None
    if not _is_result(stored):
        raise InputError(f"{path} is not a saved result. {advice}", code="bad_file")
    if stored["format"] != FORMAT:
        raise InputError(
            f"{path} has format {stored['format']!r:.20}, and this version of rademacher reads format "
            f"{FORMAT}. Upgrade rademacher.",
            code="bad_file",
        )
    return dict(stored)


def _is_result(stored: Any) -> bool:
    return isinstance(stored, dict) and (type(stored.get("format")), type(stored.get("question"))) == (int, str)


def _results(whole: Any, path: FilePath) -> Iterator[Result]:
    ahead = [whole]
    while ahead:
        stored = ahead.pop()
        if _is_result(stored) and (kind := RESULT_TYPES.get(stored["question"])):
            yield _result(kind, stored, path)
            own = {field.name.lstrip("_") for field in fields(kind)}
            stored = {name: value for name, value in stored.items() if name not in own}
        if isinstance(stored, dict | list):
            ahead += reversed(stored.values() if isinstance(stored, dict) else stored)


def _result(kind: type[Result], stored: dict[str, Any], path: FilePath) -> Result:
    try:
        result: Result = _rebuilt(kind, stored, "", {})
    except _Misfit as misfit:
        problem = f"{misfit!s:.80} is missing or of the wrong kind"
    except _Contradiction as found:
        problem = str(found)
    except UnicodeEncodeError:
        problem = "a name in its table is not valid text"
    else:
        return result
    raise InputError(f"{path} is damaged: {problem}. Copy it again, or repeat the run.", code="bad_file")


def _rebuilt(hint: Any, value: Any, place: str, infinite: dict[str, Any]) -> Any:
    import pandas as pd

    def inner(hint: Any, value: Any, key: object) -> Any:
        return _rebuilt(hint, value, f"{place}/{key}", infinite)

    origin, parts = get_origin(hint), get_args(hint)
    if value is None and place in infinite:
        value = math.inf if infinite[place] == 1 else -math.inf
    if origin in (Union, UnionType):
        return _first_that_fits(parts, value, place, infinite)
    if hint is float and (value is None or type(value) is float):
        return math.nan if value is None else value
    if hint is float and type(value) is int and abs(value) <= sys.float_info.max:
        return value if abs(value) < 2**63 else float(value)
    if hint is Any or (hint in (str, int, bool, NoneType) and type(value) is hint):
        return value
    if origin is Literal and value in parts:
        return value
    if hint is Fraction and isinstance(value, str):
        return _fraction(value, place)
    if isinstance(value, list):
        if hint == FloatArray:
            numbers = [v if type(v) is float else inner(float, v, at) for at, v in enumerate(value)]
            array = np.array(numbers, np.float64)
            array.flags.writeable = False
            return array
        if hint is pd.DataFrame:
            records = _rebuilt(tuple[dict[str, float | bool | str], ...], value, place, infinite)
            if records and all(isinstance(record.get("name"), str) for record in records):
                _require_same_keys(records, place)
                return pd.DataFrame(records).set_index("name")
        if origin is tuple and len(hints := parts[:1] * len(value) if ... in parts else parts) == len(value):
            return tuple(map(inner, hints, value, range(len(value))))
    if isinstance(value, dict):
        if origin is dict:
            return {key: inner(parts[1], item, key) for key, item in value.items()}
        if is_dataclass(hint):
            return _record(hint, value, place, infinite)
    raise _Misfit(place)


def _require_same_keys(records: tuple[dict[str, Any], ...], place: str) -> None:
    """pandas would fill an absent cell with NaN."""
    keys = {key for record in records for key in record}
    for at, record in enumerate(records):
        if len(record) < len(keys):
            raise _Misfit(f"{place}/{at}/{min(keys - set(record))}")


def _first_that_fits(hints: tuple[Any, ...], value: Any, place: str, infinite: dict[str, Any]) -> Any:
    if value is None and NoneType in hints:
        return None
    misfits = []
    for hint in hints:
        try:
            return _rebuilt(hint, value, place, infinite)
        except _Misfit as misfit:
            misfits.append(misfit)
    raise misfits[0]


def _fraction(text: str, place: str) -> Fraction:
    top, _, bottom = text.partition("/")
    if not (top.removeprefix("-").isdecimal() and bottom.isdecimal() and Decimal(bottom)):
        raise _Misfit(place)
    return Fraction(int(Decimal(top)), int(Decimal(bottom)))


def _record(kind: Any, stored: dict[str, Any], place: str, infinite: dict[str, Any]) -> Any:
    import pandas as pd

    if issubclass(kind, Result):
        signs = _rebuilt(dict[str, int], stored.get("infinite"), f"{place}/infinite", {})
        infinite = {place + key: sign for key, sign in signs.items()}
    hints, given = get_type_hints(kind, localns={"pd": pd}), {}
    for field in saved_fields(kind):
        name = field.name.lstrip("_")
        if name in stored:
            given[field.name] = _rebuilt(hints[field.name], stored[name], f"{place}/{name}", infinite)
        elif field.default is MISSING and field.default_factory is not dict:  # a later field needs a default
            raise _Misfit(f"{place}/{name}")
    if kind is Note and "brief" not in stored and given.get("severity") == "doubt":
        given["brief"] = f"see the note on {given['code'].replace('_', ' ')}"  # so that its verdict names it
    if not issubclass(kind, Result):
        return kind(**given)
    result = kind._restored(given)
    for holds, problem in chain(consistency.of_any_result(result), result._rules()):
        if not holds:
            raise _Contradiction(f"in {place:.80}, {problem}" if place else problem)
    return result
