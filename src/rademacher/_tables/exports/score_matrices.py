"""rliable's dict of scores: for each algorithm, a matrix with a row for each run and a column for each task."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd


def are_score_matrices(data: Any) -> bool:
    if not (isinstance(data, Mapping) and data):
        return False
    return all(isinstance(scores, np.ndarray) and scores.ndim == 2 for scores in data.values())


def as_long_table(matrices: Mapping[Any, Any]) -> pd.DataFrame:
    parts = []
    for name, scores in matrices.items():
        runs, tasks = np.indices(scores.shape).reshape(2, -1)
        columns = {
            "task": [f"task {at}" for at in tasks],
            "seed": runs,
            "model": str(name),
            "score": scores.ravel(),
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)
