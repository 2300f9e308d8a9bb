"""How high can the true error be, given the training error and the complexity?"""

from dataclasses import replace

from rademacher._certificates.losses import Loss
from rademacher._certificates.rademacher_bound import MOST_ROWS, rademacher_bound
from rademacher._core import InputError, option, options
from rademacher._results import Bound, Complexity

_LABELS = {"mcdiarmid": "B3", "bousquet": "B4", "union": "U1"}
METHODS = ("auto", "textbook", *_LABELS, *_LABELS.values())


def bound(
    complexity: Complexity | float,
    *,
    train_error: float,
    n: int | None = None,
    delta: float = 0.05,
    method: str = "auto",
    loss_range: tuple[float, float] | None = None,
    margin: float | None = None,
    n_classes: int | None = None,
    lipschitz: float | None = None,
    goal: float | None = None,
) -> Bound:
    """Bound the true error of every hypothesis in the class, at once, with chance at least 1 − `delta`.

    Parameters
    ----------
    complexity : Complexity or float
        A result of `complexity`, or a plain number with `n`. For the 0-1 loss, the number is the complexity
        of the classifiers written as ±1. Only a result can be certified.
    train_error : float
        The hypothesis's error rate, or mean loss, on the same rows.
    n : int, optional
        The rows on which a plain number was measured.
    delta : float
        The chance that the bound is wrong.
    method : {"auto", "textbook", "mcdiarmid", "bousquet", "union"}
        "union" is for a finite list of classifiers. "auto" is McDiarmid's for a result and the textbook form
        for a number. The last three are also "B3", "B4" and "U1", as the result calls them. Choose before
        looking at the figures.
    loss_range : (float, float), optional
        The lowest and highest that any loss can ever be. Giving it alone says that the complexity is that of
        the losses, and not of binary classifiers under the 0-1 loss.
    margin : float, optional
        Bound the error of the sign of a real-valued score. The complexity is that of the scores, and
        `train_error` is the share of rows with label × score below the margin, or the mean of
        clip(1 − label × score / margin, 0, 1), which is smaller.
    n_classes : int, optional
        With `margin`, for a classifier that has one score for each class and picks the highest. Each score is
        in the measured class. Label × score becomes the true score less the best other.
    lipschitz : float, optional
        With `loss_range`, the loss's steepest slope in the prediction. The complexity is that of the
        predictions.
    goal : float, optional
        Also find how many rows would bring the bound down to this.

    Returns
    -------
    Bound
    """
    method, delta = options.one_of("method", method, METHODS), options.failure_chance(delta)
    loss = Loss.checked(loss_range, margin, lipschitz, n_classes)
    hint = "That is the range given for the loss." if loss.range else "For 5%, give 0.05."
    train_error = options.number("train_error", train_error, *loss.ends, hint)
    goal = None if goal is None else options.number("goal", goal, *loss.ends, hint)
    if isinstance(complexity, Complexity):
        n, usual_method = _rows_of(complexity, n), "B3"
    else:
        complexity, usual_method = _checked_number(complexity, n, loss), "textbook"
        n = options.whole_number("n", n, 1, MOST_ROWS)
    method = usual_method if method == "auto" else _LABELS.get(method, method)
    limit = rademacher_bound(
        complexity, loss, train_error=train_error, n=n, delta=delta, method=method, goal=goal
    )
    return replace(limit, provenance=complexity.provenance) if isinstance(complexity, Complexity) else limit


def _rows_of(measured: Complexity, n: int | None) -> int:
    if n is not None and n != measured.n:
        raise InputError(
            option("n") + f" is {n} but the complexity was measured on {measured.n:,} rows. Leave it out.",
            code="mismatch",
        )
    return measured.n


def _checked_number(complexity: object, n: int | None, loss: Loss) -> float:
    if hasattr(complexity, "__len__") or hasattr(complexity, "best"):
        raise InputError(
            "bound takes a number or a measured complexity. Call complexity(...) on this first.",
            code="bad_option",
        )
    if n is None:
        raise InputError(
            "A plain complexity needs " + option("n") + ", the number of rows it was measured on.",
            code="conflicting_options",
        )
    if loss.contraction:
        return options.number("complexity", complexity, 0, 1e100)
    if loss.range:
        half = loss.span / 2
        return options.number("complexity", complexity, 0, half, "It cannot exceed half the loss's range.")
    return options.number("complexity", complexity, 0, 1, "From an accuracy a on noise, it is 2a − 1.")
