"""How high can the true error be, given the training error and the complexity?"""

from dataclasses import replace

from rademacher._core import InputError, option, options
from rademacher._questions.bound.losses import Loss
from rademacher._questions.bound.options import LABELS, OPTIONS
from rademacher._questions.bound.rademacher_bound import rademacher_bound
from rademacher._questions.bound.result import Bound
from rademacher._questions.complexity.result import Complexity
from rademacher._results.call_options import with_options


@with_options(OPTIONS, recorded=False)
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
    independent: bool = False,
) -> Bound:
    """Give a generalisation bound: a limit on the true error, from the training error and the complexity.

    The limit is the training error, plus twice the Rademacher complexity of the losses, plus terms for the luck
    of the sample [1]_. Except with chance `delta`, it holds for every hypothesis in the class at once. So the
    hypothesis may have been picked for its fit.

    Parameters
    ----------
    complexity : Complexity or float
        A result of `complexity`, or a plain number with `n`. Only a result can be certified. For the 0-1 loss,
        a number is the complexity of the classifiers written as ±1, which is 2·accuracy − 1 on coin flips.
    train_error : float
        The hypothesis's error rate, or mean loss, on the same rows.
    n : int, optional
        The number of rows on which a plain number was measured.
    delta : float, default 0.05
        The chance that the bound is wrong.
    method : {"auto", "textbook", "mcdiarmid", "bousquet", "union"}, default "auto"
        ``"auto"`` is McDiarmid's inequality for a result, and the textbook form for a number. Bousquet's
        inequality [2]_ suits a matrix of losses with many rows and small variances. The union bound suits a
        finite list of classifiers. The last three are also ``"B3"``, ``"B4"`` and ``"U1"``, as the result calls
        them. Choose before you see the figures: to keep the best of J bounds, divide `delta` by J.
    loss_range : (float, float), optional
        The lowest and highest that a loss can ever be, which is not the range that you observed. Given alone,
        it says that the complexity is that of the losses, and not of two-class predictions.
    margin : float, optional
        Bound the error of the sign of a real-valued score. The complexity is then that of the scores, and
        `train_error` is the mean of clip(1 − label × score / margin, 0, 1). The share of rows with label ×
        score below the margin is larger, and also valid.
    n_classes : int, optional
        With `margin`, for a classifier that has one score for each class and picks the highest. Each score must
        be in the measured class. Label × score becomes the true class's score less the best other.
    lipschitz : float, optional
        With `loss_range`, the steepest slope of the loss in the prediction. The complexity is then that of the
        predictions.
    goal : float, optional
        Also find how many rows would bring the bound down to this.
    independent : bool, default False
        The rows are independent, although they have dates. Without it, a complexity that was measured on a
        dated frame gives an estimate and no certificate.

    Returns
    -------
    Bound
        The limit, its terms, and whether it is certified.

    Raises
    ------
    InputError
        If a figure is outside its range, a plain number has no `n`, the options conflict, real values come
        with neither `margin` nor `loss_range`, or the union bound is asked of anything but a list of
        classifiers.

    See Also
    --------
    assess : Certify a fitted model, with no need to choose its class.

    Notes
    -----
    For an absolute error of at most M, give ``lipschitz=1, loss_range=(0, M)``. For a squared error of at most
    M², give ``lipschitz=2*M, loss_range=(0, M**2)``. If a residual could exceed M, the bound is for the loss
    capped at that size.

    In the union bound, columns that happen to agree on these rows still count separately, and an error rate
    is rounded up to a whole number of rows. The search for a `goal` stops at 10¹⁵ rows.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.
    .. [2] Bartlett, Bousquet and Mendelson (2005). Local Rademacher complexities. *Annals of Statistics* 33.

    Examples
    --------
    A model fits coin flips with 71% accuracy on 2,000 rows, so its low training error shows nothing:

    >>> import rademacher as rd
    >>> limit = rd.bound(2 * 0.71 - 1, train_error=0.05, n=2000)
    >>> round(limit.value, 3), limit.vacuous, limit.certified
    (0.561, True, False)

    The best of 40 models, from their losses on 5,000 rows:

    >>> import numpy as np
    >>> losses = np.random.default_rng(0).beta(1, 9, size=(5000, 40))
    >>> measured, least = rd.complexity(losses, rng=0), losses.mean(axis=0).min()
    >>> limit = rd.bound(measured, train_error=least, loss_range=(0, 1), method="bousquet")
    >>> round(limit.train_error, 3), round(limit.value, 3), limit.certified
    (0.096, 0.114, True)
    """
    loss = Loss.checked(loss_range, margin, lipschitz, n_classes)
    hint = "That is the range given for the loss." if loss.range else "For 5%, give 0.05."
    train_error = options.number("train_error", train_error, *loss.ends, hint)
    goal = None if goal is None else options.number("goal", goal, *loss.ends, hint)
    if isinstance(complexity, Complexity):
        n, usual_method = _rows_of(complexity, n), "B3"
    else:
        complexity, usual_method = _checked_number(complexity, n, loss), "textbook"
        assert n is not None
    method = usual_method if method == "auto" else LABELS.get(method, method)
    limit = rademacher_bound(
        complexity,
        loss,
        train_error=train_error,
        n=n,
        delta=delta,
        method=method,
        goal=goal,
        independent=independent,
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
