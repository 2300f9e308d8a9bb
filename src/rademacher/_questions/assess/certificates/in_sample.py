"""Certificates for fitted models from their training rows alone. docs/proofs.md gives the proofs.

A model is placed in a class that was fixed before the rows were seen. Whatever is read off the fit, such as
a depth, a norm or a margin, picks one class from a list, and each class on the list has its own share of δ.
The counts of labellings treat a linear score as computed without rounding.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from rademacher._core import InputError, Note, info, option
from rademacher._core.messages import Words, words_of
from rademacher._pipelines.estimators import parts_of
from rademacher._pipelines.rows import Rows
from rademacher._questions.assess.certificates import linear, networks, svms, trees
from rademacher._questions.assess.certificates.fit import Fit, NoCertificate, sklearn_name, taken_apart
from rademacher._questions.assess.certificates.limits import Issuer
from rademacher._questions.assess.certificates.routes import Route
from rademacher._questions.bound.result import Bound

_ROUTES: dict[str | None, Callable[[Fit], list[Route]]] = {
    **dict.fromkeys(("DecisionTreeClassifier", "ExtraTreeClassifier"), trees.of_tree),
    **dict.fromkeys(linear.MODELS, linear.of_linear),
    **dict.fromkeys(("SVC", "NuSVC"), svms.of_svm),
    "AdaBoostClassifier": trees.of_boosted_stumps,
    "MLPClassifier": networks.of_network,
}


class Limits(NamedTuple):
    """They hold all at once, so the least may be kept."""

    least: Bound
    rademacher: Bound


def may_certify(estimator: Any) -> bool:
    """Told from its settings alone, so that a share of δ can rest on it."""
    return any(sklearn_name(part) in _ROUTES for part in parts_of(estimator))


def certify(fitted: Any, rows: Rows, issuer: Issuer, *, share: float = 1.0) -> Limits | Note:
    """Limits on the true error of a classifier fitted to independent `rows`, or why there are none."""
    try:
        fit, bounds = every_bound(fitted, rows, issuer.delta * share, issuer.seed)
    except NoCertificate as reason:
        return _none(str(reason))
    except InputError as reason:
        return _none("its class cannot be measured (" + words_of(reason) + ")")
    assumes = (
        "The rows are independent draws from the population that the error refers to, which has only "
        f"these {fit.n_classes} classes.",
        "The features, the pipeline and the kind of model, with any kernel settings or layers, were chosen "
        "before these rows were seen or by a search inside the model.",
    )
    ranked = [issuer.issued(one, fit.n_classes, assumes) for one in sorted(bounds, key=lambda one: one.value)]
    return Limits(ranked[0], next(one for one in ranked if one.method == "B3"))


def _none(why: Words) -> Note:
    return info(
        "no_certificate",
        "No certificate from the training rows alone: "
        + why
        + ". Any model gets one from held-out rows, as with "
        + option("holdout", 0.2)
        + ".",
    )


def every_bound(fitted: Any, rows: Rows, delta: float, seed: int) -> tuple[Fit, list[Bound]]:
    if rows.groups is not None:
        raise NoCertificate("rows that come in groups are not independent")
    model, steps, n_candidates = taken_apart(fitted)
    if sklearn_name(model) not in _ROUTES:
        raise NoCertificate(f"no class with a proven complexity is known to hold every {type(model).__name__}")
    fit = Fit.of(model, steps, rows, seed)
    if fit.n_classes < 2:
        raise NoCertificate("the rows show only one class")
    routes = _ROUTES[sklearn_name(model)](fit)
    return fit, [route(delta / n_candidates / len(routes)) for route in routes]
