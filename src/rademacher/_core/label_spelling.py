"""When two labels are one, and when they are so alike that one may be a slip."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rademacher._core.messages import InputError
from rademacher._core.phrases import quoted

AS_WRITTEN = "rademacher.as_written"  # a key of a series' attrs: its labels differ, however alike they look

_LOOKALIKES = str.maketrans("\u2212\u2013\u2014\u2010\u2019\u2018`", "----'''")
_BLANKS = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f]")  # invisible, though not control codes
_PUNCTUATION = r"""\s.,;:!?¡¿。、"“”„«»()\[\]{}_/\\|~•·"""
_STRAY = re.compile(
    rf"""
      ^(?:(?![.,]\d)[{_PUNCTUATION}*']|-\s(?=\D))+  # but .5 is not 5
    | (?<![{_PUNCTUATION}])[{_PUNCTUATION}]+$
    | (?<=[^\W\d_])[-.](?=[^\W\d_])                 # non-spam and U.S, but not 1.5 or T-1
    | (?<!\d)[\s_] | [\s_](?!\d)
    """,
    re.VERBOSE,
)
_AFTER_A_WORD = re.compile(r"(?<=[^\W\d_]{2})[*']+$")  # A* and 5' are labels of their own


def composed(label: Any) -> Any:
    """The same for all the ways in which Unicode can write one text."""
    return unicodedata.normalize("NFC", label) if isinstance(label, str) else label


def matching(name: str, names: Sequence[str]) -> list[str]:
    """The name itself, or else those that differ from it in letter case or spacing alone."""
    if name in names:
        return [name]
    return [other for other in names if folded(other) == folded(name)]


def folded(name: str) -> str:
    return " ".join(composed(name).casefold().split())


def plain_name(name: str) -> str:
    """Its letters and digits alone, so that Entry Time, entry_time and EntryTime are one name."""
    return "".join(filter(str.isalnum, name.casefold()))


def bare(label: str) -> str:
    """Without letter case, invisible characters, and spaces or punctuation that cannot carry a meaning.

    Signs such as + − # < = % $ stay, and so does a label that is all punctuation.
    """
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().translate(_LOOKALIKES).split())
    text = _BLANKS.sub("", text if text.isprintable() else "".join(filter(str.isprintable, text)))
    if not any(map(str.isalnum, text)):
        return text or label
    return _AFTER_A_WORD.sub("", _STRAY.sub("", text))


def near_twins(labels: Iterable[Any]) -> tuple[str, str] | None:
    """The first label that is an earlier one but for a slip, and that earlier one."""
    earlier: dict[str, str] = {}
    for label in labels:
        if isinstance(label, str) and composed(twin := earlier.setdefault(bare(label), label)) != composed(
            label
        ):
            return label, twin
    return None


def one_spelling(column: Any, what: str, like: Iterable[Any] = ()) -> Any:
    """The column with each label in one Unicode form: that of `like`, or else the first that it has.

    Labels that differ by a slip alone are refused, from each other or from those of `like`.
    """
    import pandas as pd

    if np.asarray(column).dtype.kind not in "OUT":
        return column
    values = np.asarray(column, dtype=object)
    if values.ndim > 1 and values.shape[1] > 1:  # each column has its own labels
        return column
    counts = pd.Series(values.ravel(), dtype=object).value_counts(sort=False)
    known = list(like)
    if not getattr(column, "attrs", {}).get(AS_WRITTEN):
        commonest_first = counts.sort_values(ascending=False, kind="stable").index
        if twins := near_twins([*known, *commonest_first]):
            raise _two_spellings(values.ravel().tolist(), what, *twins)
    forms: dict[Any, Any] = {}
    usual = {label: forms.setdefault(composed(label), label) for label in [*known, *counts.index]}
    if not (changes := {label: usual[label] for label in counts.index if usual[label] != label}):
        return column
    if isinstance(column, pd.Series | pd.DataFrame):
        return column.astype(object).replace(changes)
    return np.frompyfunc(lambda label: changes.get(label, label), 1, 1)(values)


def _two_spellings(values: list[Any], what: str, odd: str, usual: str) -> InputError:
    where = f" at row {values.index(odd)} (counting from 0)" if odd in values else ""
    return InputError(
        f"The {what}{where} is {quoted(odd)}, while others are {quoted(usual)}. Spell them alike or, if they "
        "differ, further apart.",
        code="ambiguous",
    )
