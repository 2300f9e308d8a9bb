"""How far a fast path may be from plain refits."""

from typing import Any, NamedTuple

import numpy as np


class Tolerance(NamedTuple):
    """Root mean square gaps. A pipeline has the largest tolerance of its parts."""

    values: float  # of decision values or predictions, as a share of their own spread
    score: float  # as a share of the standard deviation of the draws


EXACT = Tolerance(1e-8, 1e-8)  # a closed form: rounding, and no more
SINGLE_PRECISION = Tolerance(1e-3, 1e-3)  # the same, where scikit-learn works in float32
ITERATIVE = Tolerance(0.1, 0.2)  # scikit-learn stops near the optimum, and the fast path goes on to it


def is_narrow(X: Any) -> bool:
    """scikit-learn's F statistics turn numbers of up to four bytes into float32."""
    return bool((X if hasattr(X, "toarray") else np.asarray(X)).dtype.itemsize <= 4)


def of_features(X: Any) -> Tolerance:
    """scikit-learn solves sparse problems by iteration, and float32 ones in float32."""
    if hasattr(X, "toarray"):
        return ITERATIVE
    return SINGLE_PRECISION if np.asarray(X).dtype in (np.float16, np.float32) else EXACT
