"""Support vector machines of two classes."""

import math
from typing import Any

import numpy as np

from rademacher._core import FloatArray, Profile, Sup
from rademacher._questions.assess.certificates import preprocessing
from rademacher._questions.assess.certificates.fit import Fit, NoCertificate, dense
from rademacher._questions.assess.certificates.linear import of_linear
from rademacher._questions.assess.certificates.routes import (
    Route,
    by_margin,
    counting_routes,
    intercept_limit,
    share,
)
from rademacher._questions.bound.result import Bound
from rademacher.classes import Kernel
from rademacher.classes._helpers.wrappers import Ceiling
from rademacher.theory._counts import log_linear_rules

_MOST_ROWS_TO_MEASURE = 2_000
_NARROWINGS = 60
_BLOCK = 256
_ROUNDING = 1e-12


def of_svm(fit: Fit) -> list[Route]:
    kernel, width = fit.model.kernel, fit.X.shape[1]
    if fit.n_classes > 2:
        raise NoCertificate("an SVM's class is known only for two classes")
    if kernel == "linear":
        return of_linear(fit)
    if kernel == "poly":
        preprocessing.require(fit, preprocessing.is_affine)
        degree = int(fit.model.degree)
        n_terms = math.comb(width + degree, degree)
        covers = f"polynomial rules of degree {degree}"
        return counting_routes(fit, covers, lambda n: log_linear_rules(n_terms, n, 2))
    if kernel != "rbf":
        raise NoCertificate("an SVM's class is known only for the linear, poly and rbf kernels")
    preprocessing.require(fit, preprocessing.is_scaler)
    return [lambda delta: _of_gaussian(fit, delta)]


def _of_gaussian(fit: Fit, delta: float) -> Bound:
    """A scaler or gamma="scale" fits the kernel to the rows. So use the one that the reference rows give.

    The class is a ball under that kernel, narrowed if that helps. It is fixed for the other rows, which are the
    only ones that the bound counts. `norm_under` gives the size of the ball that holds the model.
    """
    model, X = fit.model, dense(fit.X)
    gamma, rows = float(model._gamma), np.arange(len(X))
    rates = fixed_rates = gamma * _slopes(fit.steps, X.shape[1]) ** 2
    if not rates.all():
        raise NoCertificate("the kernel is constant")
    if fit.steps or model.gamma == "scale":
        if not fit.has_reference:
            raise NoCertificate("a kernel whose width or scaling is fitted takes at least 20 rows")
        rows, fixed_rates = fit.others, _reference_rates(fit, X[fit.reference])
        # Those rows can give too wide a kernel on some axis, so a list of narrower ones is on offer.
        step = min(range(_NARROWINGS), key=lambda step: _log_stretch(rates / fixed_rates / 2 ** (step / 2)))
        fixed_rates, delta = fixed_rates * 2 ** (step / 2), delta * share(step + 1)
    norm = norm_under(dense(model.support_vectors_), dense(model.dual_coef_)[0], gamma, rates / fixed_rates)
    if not 0 < norm < 1e50:
        raise NoCertificate("the kernel's scaling differs too much between some rows and others")
    margins = fit.margins(model.decision_function(fit.inputs)[rows, None] / norm, rows, 1.0)
    limit, its_share = intercept_limit(abs(float(model.intercept_[0])) / norm, 0.5)
    ball = _unit_ball(X[rows] * np.sqrt(fixed_rates), limit)
    return by_margin(fit, ball, margins, 0.5, delta * its_share, "rules from this Gaussian kernel")


def _slopes(scalers: list[Any], width: int) -> FloatArray:
    return np.asarray(
        np.prod([np.ones(width), *(preprocessing.slopes_and_offsets(one)[0] for one in scalers)], axis=0)
    )


def _reference_rates(fit: Fit, X: FloatArray) -> FloatArray:
    """The rates in exp(−Σ rateⱼ·(xⱼ − zⱼ)²) that the same pipeline would have taken from these rows."""
    from sklearn.base import clone

    scalers = [clone(step) for step in fit.steps]
    for scaler in scalers:
        X = dense(scaler.fit_transform(X))
    width = X.shape[1]
    gamma = 1 / (width * X.var() or 1.0) if fit.model.gamma == "scale" else fit.model._gamma
    return np.asarray(gamma * _slopes(scalers, width) ** 2)


def norm_under(points: FloatArray, weights: FloatArray, gamma: float, ratios: FloatArray) -> float:
    """The norm of Σ wᵢ·exp(−gamma·‖x − pᵢ‖²) under the Gaussian kernel with rates gamma/ratios.

    By the Fourier transform its square is wᵀHw / Π √(rⱼ(2 − rⱼ)), for ratios rⱼ that are all below 2. H is the
    points' kernel matrix at the rates gamma/(2 − rⱼ).
    """
    if (log_stretch := _log_stretch(ratios)) > 100:
        return math.inf
    points = points * np.sqrt(gamma / (2 - ratios))
    blocks = (slice(top, top + _BLOCK) for top in range(0, len(points), _BLOCK))
    square = math.fsum(weights[rows] @ _gaussian(points[rows], points) @ weights for rows in blocks)
    return math.exp(log_stretch) * math.sqrt(square + _ROUNDING * np.abs(weights).sum() ** 2)


def _log_stretch(ratios: FloatArray) -> float:
    """From a ratio of 2, the function is too rough to have a norm."""
    return -float(np.log(ratios * (2 - ratios)).sum()) / 4 if ratios.max() < 2 else math.inf


def _gaussian(some: FloatArray, others: FloatArray) -> FloatArray:
    from scipy.spatial.distance import cdist

    return np.asarray(np.exp(-cdist(some, others, "sqeuclidean")))


def _unit_ball(points: FloatArray, intercept: float) -> Sup:
    if (n := len(points)) <= _MOST_ROWS_TO_MEASURE:
        return Kernel(_gaussian(points, points), intercept=intercept)
    return Ceiling(n, Profile(description="kernel scores", ceilings={"trace": (1 + intercept) / math.sqrt(n)}))
