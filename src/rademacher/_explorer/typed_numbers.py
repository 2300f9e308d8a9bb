"""Numbers as people type them: 0.1, 0,1, 1/10, 10% or 2,000. A browser's own number box drops a comma."""

import re

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?"
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")
_WHOLE = re.compile(r"[+-]?\d+(e\d)?")
_LONGEST = 40


def _tidied(text: str) -> str:
    return text.strip().casefold().replace("−", "-")


def as_number(text: str) -> float | None:
    """None if it is not one. A comma is the decimal mark, unless it could set off thousands."""
    text = _tidied(text)
    text = text.replace(",", "" if _THOUSANDS.fullmatch(text) else ".")
    match = re.fullmatch(rf"({_NUMBER})\s*(?:(%)|/\s*({_NUMBER}))?", text) if len(text) < _LONGEST else None
    if not match or not (divisor := 100 if match[2] else float(match[3] or 1)):
        return None
    return float(match[1]) / divisor


def as_count(text: str) -> int | None:
    """None unless it is plainly whole: 2.000 is two thousand to some."""
    text = _tidied(text)
    is_whole = len(text) < _LONGEST and (_THOUSANDS.fullmatch(text) or _WHOLE.fullmatch(text))
    digits, _, power = text.replace(",", "").partition("e")
    return int(digits + "0" * int(power or 0)) if is_whole else None


def has_unclear_comma(text: str) -> bool:
    """1,500 is 1500 to some and 1.5 to others."""
    return text.count(",") == 1 and bool(_THOUSANDS.fullmatch(_tidied(text)))
