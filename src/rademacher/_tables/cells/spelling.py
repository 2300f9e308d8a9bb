"""How people write numbers, dates and gaps.

The patterns that are plain strings also run on whole columns, so they keep to what RE2 understands.
"""

import re
from enum import Enum

from rademacher._tables.options import Reading

_MISSING = ("NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "-nan", "NaT", "NULL", "null")
# In a column of words these may be words.
_MISSING_NUMBER = (
    *("-", "--", "–", "—", ".", "?", "None", "na", "n.a.", "NAN", "Null"),
    *("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#N/A N/A", "#NV"),
)

SPACES = " \u00a0\u202f\u2009"
_SIGN = "[-+−–]"
_MONEY = f"[{SPACES}]?[$€£¥]?[{SPACES}]?"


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
