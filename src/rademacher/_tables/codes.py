"""Numbers that stand for a missing value, such as -99.99."""

from collections import Counter
from contextlib import suppress

import numpy as np

from rademacher._core import FloatArray
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading
from rademacher._tables.phrases import counted, listed

# Each is a code where the column's other values stay within its reach. A loss of 100% may stand by -99.99.
_REACH = {-99.99: 1.05, -999.0: 1.05, -999.99: 1.05, -9999.0: 1.05, -9999.99: 1.05, -99999.0: 1.05}
_REACH |= {-99.0: 0.1, -99.9: 0.1, 999.0: 0.1, 9999.0: 0.1, 99999.0: 0.1}
_OFTEN = 3


def blank_codes(values: FloatArray, names: list[str], grid: Grid, reading: Reading) -> None:
    """Sets the codes to NaN in place, with a note."""
    given = _numbers_among(reading.na)
    usual = [code for code in _REACH if code not in _numbers_among(reading.not_na) + given]
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    suspects = range(len(names)) if given else np.flatnonzero((lowest <= -99) | (highest >= 999)).tolist()
    counts, doubted = Counter[float](), []
    for at in suspects:
        column = values[:, at]
        with np.errstate(over="ignore"):
            single = column.astype(np.float32)  # the file may have held -99.99 in single precision
        found = {code: cells for code in usual if (cells := single == np.float32(code)).any()}
        others = column[~np.logical_or.reduce([np.isnan(column), *found.values()])]
        for code in list(found):
            if not _stands_apart(code, others) and found.pop(code).sum() >= _OFTEN and _REACH[code] > 1:
                doubted.append((names[at], code))
        found |= {code: cells for code in given if (cells := column == code).any()}
        for code, cells in found.items():
            column[cells] = np.nan
            counts[code] += int(cells.sum())
    for code, count in counts.items():
        where = "" if code in given else f" (see --not-na {code:g})"
        grid.note("missing_code", f"Read {code:g} as missing in {counted(count, 'cell')}{where}.")
    if doubted:
        code = doubted[0][1]
        grid.note(
            "possible_missing_code",
            f"{code:g} recurs in {listed([name for name, other in doubted if other == code])} among values "
            f"as large, and was kept as a number. If it means missing, give --na {code:g}.",
        )


def _stands_apart(code: float, others: FloatArray) -> bool:
    if _REACH[code] > 1:
        return bool((others > code * _REACH[code]).all())
    return bool(len(others) and (np.abs(others) < abs(code) * _REACH[code]).all())


def _numbers_among(words: tuple[str, ...]) -> list[float]:
    numbers = []
    for word in words:
        with suppress(ValueError):
            numbers.append(float(word.replace(",", ".")))
    return numbers
