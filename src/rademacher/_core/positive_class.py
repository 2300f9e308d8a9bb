"""Which class is the positive one. It is never guessed."""

from collections.abc import Sequence
from typing import Any

from rademacher._core.label_spelling import composed
from rademacher._core.messages import InputError, either, option
from rademacher._core.phrases import listed

# The negative class, then the positive one. False and True are 0 and 1.
_SETTLED = (("0", "1"), ("-1", "1"), ("no", "yes"), ("n", "y"), ("negative", "positive"), ("neg", "pos"))
_TRUTH_VALUES = {"false": 0.0, "true": 1.0}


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
