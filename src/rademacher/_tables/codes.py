"""Numbers that stand for a missing value, such as -99.99."""

from collections import Counter
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading
from rademacher._tables.phrases import counted, listed

# Each is a code where the column's other values stay within its reach. A loss of 100% may stand by -99.99.
_REACH = dict.fromkeys((-99.99, -999.0, -999.99, -9999.0, -9999.99, -99999.0, -999999.0), 1.05)
_REACH |= dict.fromkeys((-99.0, -99.9, 999.0, 9999.0, 99999.0, 999999.0), 0.1)
_AS_FRACTION = -0.9999  # -99.99%, which may also be a real loss
# These are kept, with a note if they lie far from the column's other values.
_SUSPECTS = (*_REACH, _AS_FRACTION, -9.0, -9.99, -66.0, -77.0, -88.0, 99.0, 99.99, 999.99)
_FAR = 3  # times the largest of the others
_OFTEN = 3


def blank_codes(values: FloatArray, names: list[str], grid: Grid, reading: Reading) -> None:
    """Sets the codes to NaN in place, with a note."""
    given = _numbers_among(reading.na)
    settled = given + _numbers_among(reading.not_na)
    usual = [code for code in _SUSPECTS if code not in settled]
    lowest, highest = _single(np.fmin.reduce(values)), _single(np.fmax.reduce(values))
    is_suspect = (
        (lowest <= -99) | (highest >= 999) | np.isin([lowest, highest], _single(np.array(usual))).any(axis=0)
    )
    counts, doubted = Counter[float](), []
    for at in range(len(names)) if given else np.flatnonzero(is_suspect).tolist():
        column, single = values[:, at], _single(values[:, at])
        found = {code: cells for code in usual if (cells := single == np.float32(code)).any()}
        others = column[~np.logical_or.reduce([np.isnan(column), *found.values()])]
        for code, cells in list(found.items()):
            if not _is_code(code, cells.sum() >= _OFTEN, others):
                del found[code]
                if _is_doubtful(code, cells.sum() >= _OFTEN, others):
                    doubted.append((names[at], code))
        found |= {code: cells for code in given if (cells := _matches(column, code)).any()}
        for code, cells in found.items():
            column[cells] = np.nan
            counts[code] += int(cells.sum())
    for code, count in counts.items():
        where = "" if code in given else f" (see --not-na {code:g})"
        grid.note("missing_code", f"Read {code:g} as missing in {counted(count, 'cell')}{where}.")
    for code in dict.fromkeys(code for _, code in doubted):
        grid.note(
            "possible_missing_code",
            f"{code:g} in {listed([name for name, other in doubted if other == code])} was kept as a number. "
            f"If it means missing, give --na {code:g}.",
        )


def _single(values: FloatArray) -> NDArray[np.float32]:
    """The file may have held -99.99 in single precision, or divided it by 100."""
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _matches(column: FloatArray, code: float) -> NDArray[np.bool_]:
    return np.asarray(_single(column) == np.float32(code) if code in _SUSPECTS else column == code)


def _is_code(code: float, recurs: bool, others: FloatArray) -> bool:
    if code == _AS_FRACTION:
        return bool(recurs and len(others) and others.min() > 0.95 * code)
    if (reach := _REACH.get(code, 0)) > 1:
        return bool((others > code * reach).all())
    return bool(len(others) and (np.abs(others) < abs(code) * reach).all())


def _is_doubtful(code: float, recurs: bool, others: FloatArray) -> bool:
    is_far = len(others) >= _OFTEN and _FAR * np.abs(others).max() < abs(code)
    return bool(is_far or (recurs and _REACH.get(code, 0) > 1))


def _numbers_among(words: tuple[str, ...]) -> list[float]:
    numbers = []
    for word in words:
        with suppress(ValueError):
            numbers.append(float(word.replace(",", ".")))
    return numbers
