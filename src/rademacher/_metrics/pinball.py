"""The pinball loss of a forecast of a quantile. The quantile is part of its name, as in pinball_0.9."""

import math
import re
from functools import partial

import numpy as np

from rademacher._core import FloatArray
from rademacher._metrics.means import Mean
from rademacher._metrics.metric import Column

_NAME = re.compile(r"(?:mean_)?pinball(?:_loss)?[_:@=](0?\.0*[1-9][0-9]{0,9})")


def at(quantile: float, *other_names: str) -> Mean:
    digits = np.format_float_positional(quantile)
    return Mean(
        name=f"pinball_{digits}",
        words=f"pinball loss at the {digits} quantile",
        other_names=other_names,
        reads="numbers",
        higher_is_better=False,
        highest=math.inf,
        of=partial(_loss, quantile=quantile),
    )


def named(name: str) -> Mean | None:
    found = _NAME.fullmatch(name)
    return at(float(found[1])) if found else None


def _loss(y: Column, prediction: Column, quantile: float) -> FloatArray:
    shortfall = np.asarray(y - prediction, np.float64)
    return np.maximum(quantile * shortfall, (quantile - 1) * shortfall)
