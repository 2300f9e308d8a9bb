"""Gaussian naive Bayes."""

from functools import partial
from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import Batched, Fits, Outputs

_ROUNDING = 1e-13  # of a log-likelihood
_NEARLY_SURE = 10  # log odds, beyond which rounding can tie two rows' probabilities


def batched(model: Any) -> Batched:
    return Batched(partial(_fit, model.var_smoothing))


def plain(fitted: Any, X: Any) -> Outputs:
    logarithms = fitted.predict_joint_log_proba(X)
    if logarithms.shape[1] > 2:
        return Outputs.of_one(logarithms)
    return Outputs.of_one(np.diff(logarithms))._replace(order=_probabilities(logarithms)[None])


def _fit(smoothing: float, fits: Fits) -> Outputs:
    fits = fits.centred(fits.train)  # so that little cancels below
    members, squared_scale = fits.indicators() * fits.weights[:, None], fits.scale[:, None] ** 2
    means, variances = fits.moments(members)
    overall = fits.training_moments()[1][:, None] * squared_scale
    variances = variances * squared_scale + smoothing * overall.max(axis=2, keepdims=True)
    means, test = (means - fits.centre[:, None]) * fits.scale[:, None], fits.features(fits.test)
    totals, of_means = members.sum(axis=2), (means**2 / variances).sum(axis=2) / 2
    constants = np.log(totals / totals.sum(axis=1)[:, None]) - np.log(2 * np.pi * variances).sum(axis=2) / 2
    times = partial(_times_rows, keeps_ties=fits.metric.reads == "ranking")
    logarithms = (constants - of_means)[..., None] + times(means / variances, test)
    of_rows = times(0.5 / variances, np.square(test, out=test))
    logarithms -= of_rows
    rounding = _ROUNDING * ((abs(constants) + of_means)[..., None] + of_rows).max(axis=1)
    if fits.n_classes > 2:
        return Outputs(logarithms, rounding)
    outputs = Outputs(np.diff(logarithms, axis=1), rounding)
    if fits.metric.reads != "ranking":
        return outputs
    order, is_sure = 1 / (1 + np.exp(-outputs.values[:, 0])), abs(outputs.values[:, 0]) > _NEARLY_SURE
    if is_sure.any():
        order[is_sure] = _probabilities(logarithms.mT[is_sure])
    return outputs._replace(order=order, features=fits.features(fits.test))


def _times_rows(weights: FloatArray, rows: FloatArray, *, keeps_ties: bool) -> FloatArray:
    """A matrix product is quicker, but may round two equal rows differently."""
    return np.asarray(np.vecdot(rows[:, None], weights[:, :, None]) if keeps_ties else weights @ rows.mT)


def _probabilities(logarithms: FloatArray) -> FloatArray:
    """Of the second class. ROC AUC sees the ties that scikit-learn's rounding makes, so it does this sum."""
    from sklearn.naive_bayes import GaussianNB

    model = GaussianNB()
    model.classes_, model._check_X, model._joint_log_likelihood = np.arange(2), np.asarray, np.asarray
    return np.asarray(model.predict_proba(logarithms)[:, 1])
