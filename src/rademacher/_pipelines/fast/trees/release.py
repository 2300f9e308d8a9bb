"""What differs between releases of scikit-learn. A wrong guess fails the check, and costs only time."""

import inspect
import math
from functools import cache
from typing import NamedTuple

import numpy as np
import sklearn
from sklearn.ensemble import _forest
from sklearn.tree import DecisionTreeClassifier

_RESOLUTION = 1e-7


class Release(NamedTuple):
    resolution: np.float32
    shortest_quicksort: int
    depth_per_log: float
    draws_by_weight: bool  # whether weights steer a forest's bootstrap. If not, they multiply its counts


@cache
def installed() -> Release:
    # Some releases declare a resolution and never set it. The check may meet no values that are so close.
    cuts_finely = DecisionTreeClassifier(random_state=0).fit([[0], [_RESOLUTION / 2]], [0, 1]).get_depth()
    major, minor = map(int, sklearn.__version__.split(".")[:2])
    return Release(
        np.float32(0 if cuts_finely else _RESOLUTION),
        16 if (major, minor) >= (1, 9) else 2,
        math.log(2) if sklearn.__version__ == "1.6.0" else 1.0,
        "sample_weight" in inspect.signature(_forest._get_n_samples_bootstrap).parameters,
    )
