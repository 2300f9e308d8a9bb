"""Whether text is a gap, a word, a number or a date, and its reading as numbers.

The patterns that are plain strings also run on whole columns, so they keep to what RE2 understands.
"""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from itertools import islice
from typing import NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import FloatArray, option
from rademacher._core.messages import Words, either
from rademacher._core.phrases import listed, quoted
from rademacher._tables.grid import TEXT, Column, Grid, holds, spells
from rademacher._tables.names import DATE_NAME
from rademacher._tables.options import Needs, Reading

_MISSING = ("NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "-nan", "NaT", "NULL", "null")
# In a column of words these may be words.
_MISSING_NUMBER = (
    *("-", "--", "–", "—", ".", "?", "None", "na", "n.a.", "NAN", "Null"),
    *("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#N/A N/A", "#NV"),
)

SPACES = " \u00a0\u202f\u2009"
_SIGN = "[-+−–]"
_MONEY = f"[{SPACES}]?[$€£¥]?[{SPACES}]?"
EITHER_MARK = "which may have a decimal mark or thousands. Give " + either("decimal", "comma", "point")
_PROBE = 200  # rows
_STACKED_CELLS = 250_000
_PLAIN_DIGITS = r"[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?"
_FIGURE = r"[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?%?"
_PLUS_MINUS = r"(?:±|\+/?-|\$?\\pm\$?)"
_WITH_SPREAD = rf"^([-+−]?{_FIGURE}) *(?:\({_PLUS_MINUS}? ?{_FIGURE}\)|{_PLUS_MINUS} *{_FIGURE})$"


def _number(mark: str, grouping: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}'\u2019{SPACES}][0-9]{{3}})+)"
    digits = f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE]{_SIGN}?[0-9]+)?"
    amount = f"{_MONEY}{digits}{_MONEY}"
    return rf"(?:{_MONEY}{_SIGN}?{amount}%?|{_MONEY}\({amount}(?:%?\)|\)%)|{amount}%?[-−])"


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}  # by decimal mark
BOOLEAN = "(?i:true|false)"
TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[AaPp][Mm])?"
ZONE = "Z|UTC|GMT|[-+][0-9]{2}(?::?[0-9]{2})?"
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_NTH = "[0-9]{1,2}(?:st|nd|rd|th)?"
DAY = "|".join(
    [
        "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
        "[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{4}|[0-9]{2})",
        "(?:1[89]|2[01])[0-9]{2}(?:[-/]|-?[Mm])[0-9]{1,2}",
        "[0-9]{1,2}/[0-9]{4}",
        "[0-9]{4}[- ]?Q[1-4]",
        f"(?:{_NTH}[-/. ]*)?{_MONTH}[-/, ]*(?:[0-9]{{4}}|[0-9]{{2}})",
        f"{_MONTH}[-/ ]*{_NTH}[-/, ]+(?:[0-9]{{4}}|[0-9]{{2}})",
        f"[0-9]{{4}}[-/ ]{_MONTH}(?:[-/ ][0-9]{{1,2}})?",
    ]
)
WEEKDAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
DATE = f"(?:{WEEKDAY}(?:{DAY})(?:[T, ]+{TIME} ?(?:{ZONE})?)?|[0-9]{{8}}[T ]+{TIME} ?(?:{ZONE})?)"
_TICKS_A_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
# The range of each way to write a date as a number.
NUMBER_FORMS = {
    "years": (1800, 2200),
    "spreadsheet serials": (3000, 80_000),
    "YYYYMM": (180_001, 220_012),
    "YYYYMMDD": (18_000_101, 22_001_231),
    **{f"Unix time in {unit}": (3e8 * ticks, 4e9 * ticks) for unit, ticks in _TICKS_A_SECOND.items()},
}

_NUMBER = {mark: re.compile(pattern) for mark, pattern in NUMBER.items()}
_ANY_NUMBER = re.compile(f"{NUMBER['.']}|{NUMBER[',']}|{BOOLEAN}")
_OTHER_NUMBER = re.compile(f"{BOOLEAN}|(?i:[-+]?inf(?:inity)?)")
_DATE = re.compile(DATE)


class Kind(Enum):
    GAP = 0
    WORD = 1
    NUMBER = 2
    DATE = 3

    @property
    def is_value(self) -> bool:
        return self in (Kind.NUMBER, Kind.DATE)


def kind_of(cell: str) -> Kind:
    if not cell or cell in _MISSING or cell in _MISSING_NUMBER:
        return Kind.GAP
    if decimal_marks(cell) or _OTHER_NUMBER.fullmatch(cell):
        return Kind.NUMBER
    return Kind.DATE if _DATE.fullmatch(cell) else Kind.WORD


def decimal_marks(cell: str) -> str:
    """The marks under which this is a number: both for 12 and for 1,234."""
    return "".join(mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell))


def number_form(number: float) -> str | None:
    return next((form for form, (low, high) in NUMBER_FORMS.items() if low <= number <= high), None)


def missing_words(reading: Reading, *, among_numbers: bool = False) -> list[str]:
    usual = _MISSING + _MISSING_NUMBER if among_numbers else _MISSING
    return [word for word in ("", *usual, *reading.na) if word not in reading.not_na]


def tidy(grid: Grid, reading: Reading, verbatim: Collection[str] = ()) -> None:
    """Leaves each column as NumPy numbers, dates, or text, which is trimmed unless it is `verbatim`."""
    gaps, texts = missing_words(reading), dict[str, Column]()
    tidied: dict[str, Column] = {}
    for name, dtype in zip(grid.names, grid.frame.dtypes, strict=True):
        if dtype.kind == "M" or (isinstance(dtype, np.dtype) and dtype.kind in "iuf"):
            continue
        column = grid.frame[name]
        if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "iuf":
            tidied[name] = column.astype(float)
        elif dtype.kind in "biuf":
            tidied[name] = column.astype(float if column.hasnans or dtype.kind == "f" else np.int64)
        else:
            (tidied if name in verbatim else texts)[name] = column.astype(TEXT)
    for names, text in _stacked(texts):
        text = text.str.strip()
        cells, n_rows = text.mask(text.isin(gaps)).array, len(grid.frame)
        for at, name in enumerate(names):
            tidied[name] = pd.Series(cells[at * n_rows : (at + 1) * n_rows], grid.frame.index)
    grid.replace(tidied)


def parse_numbers(grid: Grid, reading: Reading, needs: Needs) -> None:
    """Converts each column of text that holds nothing but numbers and gaps, unless it is excluded."""
    gaps = missing_words(reading, among_numbers=True)
    names = [name for name in grid.names_of("O") if name not in grid.as_text]
    _drop_spreads(grid, [name for name in names if name not in needs.spare], gaps)
    texts = {name: grid.frame[name] for name in names}
    texts = {name: text for name, text in texts.items() if _may_be_numbers(text, gaps)}
    if not texts:
        return
    grid.decimal = grid.decimal or _settled_mark(grid, texts, needs.spare)
    texts = {name: text for name, text in texts.items() if name not in needs.excluded}
    parsed, percent = {}, []
    for names, text in _stacked(texts):
        text = text.mask(text.isin(gaps))
        values, is_percent = _numbers(text, grid.decimal)
        parts = values, is_percent, values.isna() & text.notna()
        by_column = (part.to_numpy().reshape(len(names), -1) for part in parts)
        for name, numbers, percents, words in zip(names, *by_column, strict=True):
            if not (words.any() or _lacks_percent(numbers, percents).any()):
                parsed[name] = pd.Series(numbers, grid.frame.index)
                if percents.any() and name not in needs.spare:
                    percent.append(name)
    grid.replace(parsed)
    if percent:
        grid.info("percent", f"Percentages in {listed(percent)} were read as fractions: 1.2% is 0.012.")
    if grid.typed and parsed:
        grid.info("text_as_numbers", f"Text in {listed(parsed)} was read as numbers" + grid.see("text"))


def number_share(text: Column) -> float:
    """Of the filled cells, or of a thousand or so spread among them, under either decimal mark."""
    filled = text.dropna()
    cells = filled.iloc[:: len(filled) // 1000 | 1].tolist()  # too few to repay RE2's time to compile
    return sum(map(bool, map(_ANY_NUMBER.fullmatch, cells))) / max(len(cells), 1)


def is_number(text: Column) -> "pd.Series[bool]":
    return spells(text, _ANY_NUMBER.pattern)


def holds_dates(text: Column) -> bool:
    probe = text.dropna().iloc[:_PROBE]
    n_dates = sum(bool(_DATE.fullmatch(cell)) for cell in probe.tolist())
    return n_dates > 0 and (2 * n_dates >= len(probe) or bool(DATE_NAME.fullmatch(str(text.name))))


def starts_as_numbers(text: Column) -> bool:
    """As 12 kg and 1.5x do."""
    return bool(text.dropna().str.match(r"\W{0,2}[0-9]").all())


def require_numbers(grid: Grid, names: list[str], reading: Reading) -> None:
    for name in names:
        if grid.frame[name].dtype.kind == "O":
            refuse_text(grid, name, reading, "delete the row")


def refuse_text(grid: Grid, name: str, reading: Reading, way_out: Words) -> NoReturn:
    """Names the cell that kept a column from being numbers."""
    text = grid.frame[name]
    text = text.mask(text.isin(missing_words(reading, among_numbers=True)))
    values, is_percent = _numbers(text, grid.decimal)
    if not (is_bad := (values.isna() & text.notna()).to_numpy()).any():
        is_plain = _lacks_percent(np.asarray(values, float), is_percent.to_numpy())
        problem = "while other cells end in %. Write all of them with % or all without"
        grid.refuse_any(is_plain, name, problem, "ambiguous")
    row = int(is_bad.argmax())
    cell, found = text.iloc[row], f"is {quoted(text.iloc[row])}, "
    if not grid.is_file:
        grid.refuse(row, name, found + "not a number. Correct it, or " + way_out)
    if len(decimal_marks(cell)) == 2:
        grid.refuse(row, name, found + EITHER_MARK, "ambiguous")
    if decimal_marks(cell):
        problem = "which has another decimal mark than the rest. Correct it, or give "
        grid.refuse(row, name, found + problem + either("decimal", "comma", "point"), "ambiguous")
    if re.match(_WITH_SPREAD, cell):
        problem = "which is two figures, such as a mean and its spread. Keep the first alone, or "
        grid.refuse(row, name, found + problem + way_out)
    if cell == name:
        problem = "which repeats the header. Delete that row, or put an empty one above it and give "
        grid.refuse(row, name, found + problem + option("table"))
    advice = "Correct it, read it as missing with " + option("na", cell[:60]) + ", or " + way_out
    if row < 3 and not grid.typed:
        advice += ". If the header is further down, give " + option("skip")
    grid.refuse(row, name, f"{found}not a number. " + advice)


def whole_if_possible(column: Column) -> Column:
    """So that 1 and 1.0 give one result, whichever way the file spells them."""
    return column.astype(np.int64) if column.dtype.kind == "f" and is_whole(column) else column


def is_whole(column: Column) -> bool:
    values = column.to_numpy()
    if column.dtype.kind != "f":
        return column.dtype.kind in "iu"
    return bool(((values == np.round(values)) & (np.abs(values) < np.float64(2**63))).all())


def _first_filled(text: Column, gaps: list[str]) -> str:
    return next(
        (cell for cell in islice(text.array, _PROBE) if isinstance(cell, str) and cell not in gaps), "0"
    )


def _may_be_numbers(text: Column, gaps: list[str]) -> bool:
    """Most columns of words show it in their first cell."""
    first = _first_filled(text, gaps)
    return bool(decimal_marks(first) or re.fullmatch(BOOLEAN, first))


def _drop_spreads(grid: Grid, names: list[str], gaps: list[str]) -> None:
    """Papers print a mean with its spread. Whole numbers such as 12 (3) may as well be labels."""
    firsts = {name: _first_filled(grid.frame[name], gaps) for name in names}
    found = [name for name, cell in firsts.items() if re.match(_WITH_SPREAD, cell)]
    if found := [name for name in found if not re.fullmatch(r"[0-9 ()]+", firsts[name])]:
        grid.replace({name: grid.frame[name].str.replace(_WITH_SPREAD, r"\1", regex=True) for name in found})
        message = f"Cells such as {quoted(firsts[found[0]])} in {listed(found)} were read as their first figure"
        grid.info("spread_dropped", f"{message}. The spread is not used" + grid.see("text"))


def _settled_mark(grid: Grid, texts: dict[str, Column], spare: set[str]) -> str | None:
    """None if every number that has a mark could have either, as 1,234 does.

    Columns that are left out have a say only if the others leave it open.
    """
    if not any(holds(text, ",").any() for _, text in _stacked(texts)):
        return "."
    for is_spare in (False, True):
        floats = [name for name in grid.names_of("f") if (name in spare) == is_spare]
        if any((grid.frame[name] % 1 > 0).any() for name in floats):
            return "."
        asked = {name: text for name, text in texts.items() if (name in spare) == is_spare}
        stacks = [text for _, text in _stacked(asked)]
        for mark, other in (".,", ",."):
            if any((spells(text, NUMBER[mark]) & ~spells(text, NUMBER[other])).any() for text in stacks):
                return mark
    return None


def _numbers(text: Column, mark: str | None) -> tuple["pd.Series[float]", "pd.Series[bool]"]:
    """Each cell's number or NaN, and whether it is a percentage."""
    is_percent = holds(text, "%")
    if mark is None:
        text, mark = text.mask(holds(text, ",")), "."
    digits = (text if mark == "." else text.mask(holds(text, ".")).str.replace(",", ".")).str.rstrip("%")
    if (is_styled := text.notna() & ~spells(digits, _PLAIN_DIGITS)).any():
        digits = digits.mask(is_styled, _plain(text[is_styled], mark))
    if is_percent.any():
        # Shifting the exponent gives the very float that the fraction would, which dividing does not.
        has_exponent = digits.str.contains("[eE]", na=False)
        digits = digits.mask(is_percent & ~has_exponent, digits + "e-2")
        return _floats(digits) / np.where(is_percent & has_exponent, 100, 1), is_percent
    return _floats(digits), is_percent


def _plain(text: Column, mark: str) -> Column:
    """(1 234,5) as -1234.5, true as 1, and what is not a number as a gap."""
    digits = text.where(spells(text, NUMBER[mark])).str.replace("[−–]", "-", regex=True)
    is_negative = digits.str.contains(r"^[^0-9]*[-(]|-$", na=False)
    styling = f"^[^0-9{mark}]+|[^0-9]+$|[^0-9eE+{mark}-]"
    digits = digits.str.replace(styling, "", regex=True).str.replace(",", ".")
    lower = text.str.lower()
    return digits.mask(is_negative, "-" + digits).mask(lower == "true", "1").mask(lower == "false", "0")


def _floats(digits: Column) -> "pd.Series[float]":
    return pd.Series(digits.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan), digits.index)


def _lacks_percent(values: FloatArray, is_percent: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return ~is_percent & (np.abs(values) > 0) & bool(is_percent.any())


def _stacked(texts: dict[str, Column]) -> Iterator[tuple[list[str], Column]]:
    """Several columns end to end, since each call on text has a cost of its own."""
    names = list(texts)
    step = max(1, _STACKED_CELLS // len(texts[names[0]])) if names else 1
    for first in range(0, len(names), step):
        batch = names[first : first + step]
        yield batch, pd.concat([texts[name] for name in batch], ignore_index=True)
