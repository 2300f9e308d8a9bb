"""Weights that would give the real labels away, if they stayed with their rows while the labels moved."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rademacher._core import FloatArray, InputError, option
from rademacher._core.labels import is_constant_within
from rademacher._pipelines import autocorrelation
from rademacher._pipelines.rows import Rows


def made_from_labels(weights: FloatArray, rows: Rows) -> bool:
    if weights.min() == weights.max():
        return False
    if rows.classify:
        return is_constant_within(weights, rows.codes)
    keys = (rows.values, abs(rows.values)) if rows.values.ndim == 1 else ()
    steps = (np.diff(weights[np.argsort(key)]) for key in keys)
    return any((step >= 0).all() or (step <= 0).all() for step in steps)


def depend_on_labels(weights: FloatArray, rows: Rows) -> bool:
    from scipy.special import chdtrc, ndtr

    if weights.min() == weights.max():
        return False
    # Numbers go into bands, so that a link to their size shows as well as one to their sign.
    bands = rows.codes if rows.classify else rows.codes * min(5, rows.n_classes) // rows.n_classes
    ranks = np.unique(weights, return_inverse=True)[1].astype(np.float64)
    sums, sizes = np.bincount(bands, ranks - ranks.mean()), np.bincount(bands)
    return bool(
        chdtrc(len(sizes) - 1, (sums**2 / sizes).sum() / ranks.var()) < ndtr(-autocorrelation.BEYOND_CHANCE)
    )


def among(params: Mapping[str, Any], rows: Rows) -> list[FloatArray]:
    given = [np.asarray(value) for name, value in params.items() if str(name).endswith("weight")]
    return [one.astype(np.float64) for one in given if one.shape == (rows.n,) and one.dtype.kind in "biuf"]


def refuse_label_weights(params: Mapping[str, Any], rows: Rows) -> None:
    if any(made_from_labels(weights, rows) for weights in among(params, rows)):
        raise InputError(
            "The weights in params are a function of the labels, so they would give the real labels away. "
            "Pass them as "
            + option("sample_weight")
            + ", which moves them with the labels, or set class_weight on the model.",
            code="unsupported",
        )
