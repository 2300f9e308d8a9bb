"""What a score needs of the true values, whether it is then given predictions or a model."""

import math
from collections.abc import Sequence
from typing import Any, NoReturn

from rademacher._core import InputError, option
from rademacher._core.messages import ErrorCode, Words
from rademacher._core.phrases import listed, quoted
from rademacher._metrics.metric import Metric


def require_suited(
    metric: Metric, distinct: Sequence[Any], *, called: Words, for_many_classes: str, code: ErrorCode
) -> None:
    """To the `distinct` true values, which the user knows as `called`. The advice is `for_many_classes`."""
    name = metric.name
    if metric.reads == "numbers":
        for value in distinct:
            if not (isinstance(value, int | float) and math.isfinite(value)):
                problem = f"{name} needs finite numbers, and " + called + f" holds {quoted(value)}"
                refuse_score(problem, "accuracy", code)
        return
    for value in distinct:
        if isinstance(value, float) and not value.is_integer():
            refuse_score(
                f"{name} scores classes, and " + called + f" holds numbers such as {value:g}", "r2", code
            )
    if metric.is_binary and len(distinct) != 2:
        problem = f"{name} is for two classes, and there are {len(distinct):,} in " + called
        refuse_score(problem + f" ({listed(distinct, 5)})", for_many_classes, code)


def refuse_score(problem: Words, instead: str, code: ErrorCode = "unsupported") -> NoReturn:
    raise InputError(problem + ". Give a score such as " + option("scoring", instead) + ".", code=code)
