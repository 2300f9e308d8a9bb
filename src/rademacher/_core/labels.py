"""Labels: when two are one, their whole-number codes, and which class is the positive one."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.messages import InputError, either, fault, option
from rademacher._core.phrases import listed, quoted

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
Codes = NDArray[np.intp]
# The negative class, then the positive one. False and True are 0 and 1.
_SETTLED = (("0", "1"), ("-1", "1"), ("no", "yes"), ("n", "y"), ("negative", "positive"), ("neg", "pos"))
_TRUTH_VALUES = {"false": 0.0, "true": 1.0}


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
    for label in (label for label in labels if isinstance(label, str)):
        if composed(twin := earlier.setdefault(bare(label), label)) != composed(label):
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
    codes, labels = pd.factorize(values.ravel())
    known, commonest_first = list(like), labels[np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")]
    if not getattr(column, "attrs", {}).get(AS_WRITTEN) and (twins := near_twins([*known, *commonest_first])):
        raise _two_spellings(values.ravel().tolist(), what, *twins)
    forms: dict[Any, Any] = {}
    usual = {label: forms.setdefault(composed(label), label) for label in [*known, *labels]}
    if not (changes := {label: usual[label] for label in labels if usual[label] != label}):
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


def as_codes(column: Any, what: str, n: int | None = None) -> tuple[Codes, list[Any]]:
    """For each row the place of its value among the distinct values, and those values in order."""
    import pandas as pd

    values = np.asarray(column)
    if values.dtype.kind in "US":
        values = np.asarray(column, dtype=object)  # NumPy would spell a NaN among text as "nan"
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise fault(f"The {what}s", f"must be one column, not an array of shape {values.shape}", "bad_shape")
    if n is not None and len(values) != n:
        raise InputError(
            f"There are {len(values):,} {what}s for {n:,} rows. Give one {what} for each row.", code="mismatch"
        )
    codes, found = pd.factorize(values, sort=True)
    if (codes < 0).any():
        where = f"The {what} at row {codes.argmin()} (counting from 0)"
        raise fault(where, "is missing. Fill it in or leave out the row", "bad_value")
    labels = [value.item() if isinstance(value, np.generic) else value for value in found.tolist()]
    if values.dtype.kind in "OT":  # one text in two Unicode forms is one label
        merged = pd.factorize(np.fromiter(map(composed, labels), object, len(labels)))[0]
        return merged[codes], [labels[at] for at in first_rows(merged)]
    return codes, labels


def first_rows(codes: Codes) -> Codes:
    """The first row with each code."""
    return np.unique(codes, return_index=True)[1]


def meetings(one: Codes, other: Codes) -> Codes:
    """One code for each pair of these that occurs."""
    return np.unique(one * (int(other.max()) + 1) + other, return_inverse=True)[1]


def places_within(codes: Codes) -> Codes:
    """For each row, the number of earlier ones with its code."""
    counts = np.bincount(codes)
    return np.asarray(np.argsort(codes, kind="stable").argsort() - (counts.cumsum() - counts)[codes])


def rarest_code(codes: Codes) -> int:
    """Of those that occur. The first, if several are as rare."""
    counts = np.bincount(codes)
    return int(np.where(counts > 0, counts, np.inf).argmin())


def is_monotone(codes: Codes) -> bool:
    steps = np.diff(codes)
    return bool((steps >= 0).all() or (steps <= 0).all())


def is_constant_within(values: NDArray[Any], groups: Codes) -> bool:
    return bool((values == values[first_rows(groups)][groups]).all())


def two_classes(y: Any) -> tuple[list[Any], NDArray[np.int8]]:
    """The two labels in order, and −1 or +1 for each row."""
    codes, labels = as_codes(y, "label")
    if len(labels) != 2:
        shown = ", ".join(f"{label!r:.30}" for label in labels[:5]) + (", …" if len(labels) > 5 else "")
        raise InputError(
            f"The labels must take two values and they take {len(labels):,} ({shown}). "
            "Recode them as one class against the rest.",
            code="bad_value",
        )
    return labels, (2 * codes - 1).astype(np.int8)


def positive_class(scoring: str, pos_label: Any, labels: Sequence[Any]) -> Any:
    """The one of `labels` that the user named, or that the labels themselves settle.

    Call it only where the score turns on the answer.
    """
    plain = [plain_label(label) for label in labels]
    if pos_label is None:
        for pair in _SETTLED:
            if sorted(pair) == sorted(plain):
                return labels[plain.index(pair[1])]
    else:
        same = [label for label in labels if composed(label) == composed(pos_label)]
        alike = [label for label, word in zip(labels, plain, strict=True) if word == plain_label(pos_label)]
        if len(found := same or alike) == 1:
            return found[0]
    choice = either("pos_label", *labels) if len(labels) == 2 else "it as " + option("pos_label")
    raise InputError(
        f"{scoring} needs to know which of {listed(labels)} is the positive class. Give " + choice + ".",
        code="ambiguous" if pos_label is None else "bad_option",
    )


def plain_label(label: Any) -> str:
    """The same for 1, 1.0, "+1", True and "TRUE", since a flag gives any label as text."""
    word = str(composed(label)).strip().casefold()
    try:
        number = _TRUTH_VALUES[word] if word in _TRUTH_VALUES else float(word)
    except ValueError:
        return word
    return str(number).removesuffix(".0")
