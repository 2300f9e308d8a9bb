"""Which cells are numbers, and what to say of those that are not."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading
from rademacher._tables.phrases import listed, quoted
from rademacher._tables.spelling import BOOLEAN, NUMBER, decimal_marks, missing_words

_PROBE = 200  # rows
_STACKED_CELLS = 250_000
_PLAIN_DIGITS = r"[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?"


def tidy(grid: Grid, reading: Reading) -> None:
    """Leaves each column as NumPy numbers, dates, or trimmed text."""
    gaps, texts = missing_words(reading), {}
    tidied: dict[str, pd.Series[Any]] = {}
    for name, dtype in zip(grid.names, grid.frame.dtypes, strict=True):
        if dtype.kind == "M" or (isinstance(dtype, np.dtype) and dtype.kind in "iuf"):
            continue
        column = grid.frame[name]
        if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "iuf":
            tidied[name] = column.astype(float)
        elif dtype.kind in "biuf":
            tidied[name] = column.astype(float if column.hasnans or dtype.kind == "f" else np.int64)
        else:
            texts[name] = column.astype("str")
    for names, text in _stacked(texts):
        text = text.str.strip()
        cells, n_rows = text.mask(text.isin(gaps)).array, len(grid.frame)
        for at, name in enumerate(names):
            tidied[name] = pd.Series(cells[at * n_rows : (at + 1) * n_rows], grid.frame.index)
    grid.replace(tidied)


def parse_numbers(grid: Grid, reading: Reading) -> None:
    """Converts each column of text that holds nothing but numbers and gaps."""
    gaps = missing_words(reading, among_numbers=True)
    texts = {name: grid.frame[name] for name in grid.names_of("O") if name not in grid.as_text}
    texts = {name: text for name, text in texts.items() if _may_be_numbers(text, gaps)}
    if not texts:
        return
    grid.decimal = grid.decimal or _settled_mark(grid, [text for _, text in _stacked(texts)])
    parsed, percent = {}, []
    for names, text in _stacked(texts):
        text = text.mask(text.isin(gaps))
        values, is_percent = _numbers(text, grid.decimal)
        cells = (values.to_numpy(), is_percent.to_numpy(), (values.isna() & text.notna()).to_numpy())
        for name, numbers, percents, words in zip(
            names, *(part.reshape(len(names), -1) for part in cells), strict=True
        ):
            if not (words.any() or _lacks_percent(numbers, percents).any()):
                parsed[name] = pd.Series(numbers, grid.frame.index)
                percent += [name] * bool(percents.any())
    grid.replace(parsed)
    if percent:
        grid.note("percent", f"Percentages in {listed(percent)} were read as fractions: 1.2% is 0.012.")
    if grid.typed and parsed:
        grid.note("text_as_numbers", f"Text in {listed(list(parsed))} was read as numbers (see --text).")


def number_share(text: "pd.Series[str]") -> float:
    """Of the filled cells, or of a thousand or so spread among them, under either decimal mark."""
    filled = text.dropna()
    return float(is_number(filled.iloc[:: len(filled) // 1000 | 1]).mean()) if len(filled) else 0.0


def is_number(text: "pd.Series[str]") -> "pd.Series[bool]":
    return text.str.fullmatch(f"(?:{NUMBER['.']}|{NUMBER[',']}|{BOOLEAN})")


def starts_as_numbers(text: "pd.Series[str]") -> bool:
    """As 12 kg and 1.5x do."""
    return bool(text.dropna().str.match(r"\W{0,2}[0-9]").all())


def refuse_text(grid: Grid, name: str, reading: Reading, way_out: str) -> NoReturn:
    """Names the cell that kept a column from being numbers."""
    text = grid.frame[name]
    text = text.mask(text.isin(missing_words(reading, among_numbers=True)))
    values, is_percent = _numbers(text, grid.decimal)
    is_bad = (values.isna() & text.notna()).to_numpy()
    row = int(
        (is_bad if is_bad.any() else _lacks_percent(np.asarray(values, float), is_percent.to_numpy())).argmax()
    )
    cell = text.iloc[row]
    if not is_bad.any():
        problem = "while other cells end in %. Write all of them with % or all without"
    elif len(decimal_marks(cell)) == 2:
        problem = "which may have a decimal mark or thousands. Give --decimal comma or --decimal point"
    elif decimal_marks(cell):
        problem = "which has another decimal mark than the rest. Correct it, or give --decimal comma or point"
    elif cell == name:
        problem = "which repeats the header. Delete that row, or put an empty one above it and give --table"
    else:
        problem = f"not a number. Correct it, read it as missing with --na {quoted(cell)}, or {way_out}"
        problem += ". If the header is further down, give --skip" if row < 3 and not grid.typed else ""
    grid.refuse(row, name, f"is {quoted(cell)}, {problem}")


def whole_if_possible(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """So that 1 and 1.0 give one result, whichever way the file spells them."""
    return column.astype(np.int64) if column.dtype.kind == "f" and is_whole(column) else column


def is_whole(column: "pd.Series[Any]") -> bool:
    values = column.to_numpy()
    if column.dtype.kind != "f":
        return column.dtype.kind in "iu"
    return bool(((values == np.round(values)) & (np.abs(values) < np.float64(2**63))).all())


def _may_be_numbers(text: "pd.Series[str]", gaps: list[str]) -> bool:
    """Most columns of words show it in their first cell."""
    first = next(
        (cell for cell in islice(text.array, _PROBE) if isinstance(cell, str) and cell not in gaps), "0"
    )
    return bool(decimal_marks(first) or re.fullmatch(BOOLEAN, first))


def _settled_mark(grid: Grid, texts: list["pd.Series[str]"]) -> str | None:
    """None if every number that has a mark could have either, as 1,234 does."""
    if not any(text.str.contains(",", regex=False).any() for text in texts):
        return "."
    if any((grid.frame[name] % 1 > 0).any() for name in grid.names_of("f")):
        return "."
    for mark, other in (".,", ",."):
        if any((text.str.fullmatch(NUMBER[mark]) & ~text.str.fullmatch(NUMBER[other])).any() for text in texts):
            return mark
    return None


def _numbers(text: "pd.Series[str]", mark: str | None) -> tuple["pd.Series[float]", "pd.Series[bool]"]:
    """Each cell's number or NaN, and whether it is a percentage."""
    is_percent = text.str.contains("%", regex=False)
    if mark is None:
        text, mark = text.mask(text.str.contains(",", regex=False)), "."
    digits = (
        text.str.rstrip("%")
        if mark == "."
        else text.mask(text.str.contains(".", regex=False)).str.replace(",", ".").str.rstrip("%")
    )
    if (is_styled := text.notna() & ~digits.str.fullmatch(_PLAIN_DIGITS)).any():
        digits = digits.mask(is_styled, _plain(text[is_styled], mark))
    if is_percent.any():
        # Shifting the exponent gives the very float that the fraction would, which dividing does not.
        has_exponent = digits.str.contains("e", case=False, regex=False)
        digits = digits.mask(is_percent & ~has_exponent, digits + "e-2")
        return _floats(digits) / np.where(is_percent & has_exponent, 100, 1), is_percent
    return _floats(digits), is_percent


def _plain(text: "pd.Series[str]", mark: str) -> "pd.Series[str]":
    """(1 234,5) as -1234.5, true as 1, and what is not a number as a gap."""
    digits = text.where(text.str.fullmatch(NUMBER[mark])).str.replace("[−–]", "-", regex=True)
    is_negative = digits.str.contains(r"^[^0-9]*[-(]|-$")
    digits = digits.str.replace(f"^[^0-9{mark}]+|[^0-9]+$|[^0-9eE+{mark}-]", "", regex=True).str.replace(
        ",", "."
    )
    lower = text.str.lower()
    return digits.mask(is_negative, "-" + digits).mask(lower == "true", "1").mask(lower == "false", "0")


def _floats(digits: "pd.Series[str]") -> "pd.Series[float]":
    return pd.Series(digits.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan), digits.index)


def _lacks_percent(values: FloatArray, is_percent: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return ~is_percent & (np.abs(values) > 0) & bool(is_percent.any())


def _stacked(texts: dict[str, "pd.Series[str]"]) -> Iterator[tuple[list[str], "pd.Series[str]"]]:
    """Several columns end to end, since each call on text has a cost of its own."""
    names = list(texts)
    step = max(1, _STACKED_CELLS // len(texts[names[0]])) if names else 1
    for first in range(0, len(names), step):
        batch = names[first : first + step]
        yield batch, pd.concat([texts[name] for name in batch], ignore_index=True)
