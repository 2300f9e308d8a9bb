"""Certificates for fitted models from their training rows alone. docs/certificates.md gives the proofs.

A model is placed in a class that was fixed before the rows were seen. Whatever is read off the fit, such as
a depth, a norm or a margin, picks one class from a list, and each class on the list has its own share of δ.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rademacher._certificates import linear, networks, svms, trees
from rademacher._certificates.fit import Fit, Unknown, name_of, taken_apart
from rademacher._certificates.routes import Route
from rademacher._core import InputError, Note, info, option, repeats
from rademacher._core.messages import words_of
from rademacher._pipelines.rows import Rows
from rademacher._results import Bound

_ROUTES: dict[str | None, Callable[[Fit], list[Route]]] = {
    **dict.fromkeys(("DecisionTreeClassifier", "ExtraTreeClassifier"), trees.of_tree),
    **dict.fromkeys(linear.MODELS, linear.of_linear),
    **dict.fromkeys(("SVC", "NuSVC"), svms.of_svm),
    "AdaBoostClassifier": trees.of_boosted_stumps,
    "MLPClassifier": networks.of_network,
}
_VACUOUS = info(
    "vacuous_certificate",
    "The certificate is true but no better than guessing, which says nothing about the model. It takes more "
    "rows, a smaller model or held-out rows, in " + option("test") + ".",
)


def certify(fitted: Any, rows: Rows, *, delta: float, seed: int, input_hash: str) -> Bound | Note:
    """A limit on the true error of a model fitted to `rows`, or a note that says why there is none."""
    if not rows.classify:
        return info("no_certificate", "No certificate: the squared error has no upper limit.")
    try:
        fit, best = _best_bound(fitted, rows, delta, seed)
    except (Unknown, InputError) as reason:
        why = (
            str(reason)
            if isinstance(reason, Unknown)
            else "its class cannot be measured (" + words_of(reason) + ")"
        )
        return info(
            "no_certificate",
            "No certificate: " + why + ". Held-out rows, in " + option("test") + ", would give one.",
        )
    vacuous = best.value >= 1 - 1 / fit.n_classes
    return replace(
        best,
        vacuous=vacuous,
        textbook=None,
        delta=delta,
        assumptions=(
            "The rows are independent draws from the population that the error refers to, which has only "
            f"these {fit.n_classes} classes.",
            "The features, the pipeline and the kind of model, with any kernel settings or layers, were chosen "
            "before these rows were seen or by a search inside the model.",
            *best.assumptions,
        ),
        seed=seed,
        input_hash=input_hash,
        notes=(_VACUOUS,) if vacuous else (),
    )


def _best_bound(fitted: Any, rows: Rows, delta: float, seed: int) -> tuple[Fit, Bound]:
    if rows.groups is not None:
        raise Unknown("rows that come in groups are not independent")
    model, steps, n_candidates = taken_apart(fitted)
    if name_of(model) not in _ROUTES:
        raise Unknown(f"no class with a proven complexity is known to hold every {type(model).__name__}")
    if repeats.count_repeats(repeats.row_hashes(rows.X)):
        raise Unknown("some rows repeat, so they may not be independent")
    fit = Fit.of(model, steps, rows, seed)
    if fit.n_classes < 2:
        raise Unknown("the rows show only one class")
    routes = _ROUTES[name_of(model)](fit)
    bounds = [route(delta / n_candidates / len(routes)) for route in routes]
    return fit, min(bounds, key=lambda bound: bound.value)
