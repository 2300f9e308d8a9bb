"""How high can the true error be, given the training error and the complexity?"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from rademacher._certificates.losses import Loss
from rademacher._core import InputError, Note, options
from rademacher._questions.complexity import Complexity
from rademacher._results.result import Result
from rademacher.theory import _certificates as certificates
from rademacher.theory._certificates import Measured

METHODS = ("auto", "textbook", "B3", "B4", "U1")
_MOST_ROWS = 10**15
_TYPED_ROUNDING = 5e-4  # of the loss's range: a training loss copied to three decimals


@dataclass(frozen=True, kw_only=True)
class RowsNeeded:
    """The rows at which the bound is at most `goal` with the same training error. None is never.

    `fixed` holds the complexity where it is. `projected` lets it fall as 1/√n, which is a projection.
    """

    goal: float
    fixed: int | None
    projected: int | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bound(Result):
    """An upper limit on the true error: the sum of `terms`. docs/reference.md describes each field."""

    question = "bound"

    value: float
    kind: Literal["certified", "estimate"]
    terms: dict[str, float]
    method: str
    certified: bool
    vacuous: bool
    textbook: float | None
    union: float | None
    rows_needed: RowsNeeded | None
    train_error: float
    loss_range: tuple[float, float] | None
    n: int
    delta: float
    assumptions: tuple[str, ...]
    complexity: float | None
    seed: int | None
    input_hash: str | None
    margin: float | None = None
    lipschitz: float | None = None
    n_classes: int | None = None


@dataclass(frozen=True)
class _Problem:
    """Everything a formula needs, in the units of the loss."""

    train_error: float
    measured: Measured
    n: int
    span: float
    delta: float
    n_listed: int | None = None
    largest_variance: float | None = None

    def terms(self, method: str, n: int | None = None, *, falling: bool = False) -> dict[str, float]:
        """The bound's terms, on the rows at hand or on `n` rows."""
        shrink = math.sqrt(self.n / (n or self.n))
        value, scale = self.measured.value * (shrink if falling else 1), self.measured.draw_scale * shrink
        measured = replace(self.measured, value=value, draw_scale=scale)
        given = (measured, n or self.n, self.span, self.delta)
        if method == "U1":
            width = {"union": self._union_limit(n or self.n) - self.train_error}
        elif method == "B4":
            width = certificates.b4_terms(*given, self.largest_variance)
        else:
            width = (certificates.b3_terms if method == "B3" else certificates.textbook_terms)(*given)
        return {"train_error": self.train_error} | width

    def value(self, method: str, n: int | None = None, *, falling: bool = False) -> float:
        return math.fsum(self.terms(method, n, falling=falling).values())

    def _union_limit(self, n: int) -> float:
        assert self.n_listed
        errors = math.ceil(self.train_error * n - 1e-6)  # a rounded error rate goes up to a whole count
        return certificates.clopper_pearson(errors, n, delta=self.delta / self.n_listed)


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

    Args:
        complexity: A result of `complexity`, or a plain number with `n`. For the 0-1 loss, the number is
            the complexity of the classifiers written as ±1. Only a result can be certified.
        train_error: The hypothesis's error rate, or mean loss, on the same rows.
        method: "textbook", "B3", "B4", or "U1" for a finite list of classifiers. "auto" is B3 for a result
            and the textbook form for a number. Choose before looking at the figures.
        loss_range: (lowest, highest) that any loss can ever be. Giving it alone says that the
            complexity is that of the losses, and not of binary classifiers under the 0-1 loss.
        margin: Bound the error of the sign of a real-valued score. The complexity is that of the scores,
            and `train_error` is the share of rows with label × score below the margin, or the mean of
            clip(1 − label × score / margin, 0, 1), which is smaller.
        n_classes: With `margin`, for a classifier that has one score for each class and picks the highest.
            Each score is in the measured class. Label × score becomes the true score less the best other.
        lipschitz: With `loss_range`, the loss's steepest slope in the prediction. The complexity is that of
            the predictions.
        goal: Also find how many rows would bring the bound down to this.
    """
    method, delta = options.one_of("method", method, METHODS), options.failure_chance(delta)
    loss = Loss.checked(loss_range, margin, lipschitz, n_classes)
    (low, high), loss_range = loss.ends, loss.range
    hint = "That is the range given for the loss." if loss_range else "For 5%, give 0.05."
    train_error = options.number("train_error", train_error, low, high, hint)
    goal = None if goal is None else options.number("goal", goal, low, high, hint)

    if isinstance(complexity, Complexity):
        problem = _from_result(complexity, train_error, n, delta, loss)
    else:
        complexity = _checked_number(complexity, n, loss)
        rows = options.whole_number("n", n, 1, _MOST_ROWS)
        to_loss = loss.contraction or (1.0 if loss_range else 0.5)
        problem = _Problem(train_error, Measured(complexity * to_loss), rows, loss.span, delta)
    if method == "auto":
        method = "B3" if isinstance(complexity, Complexity) else "textbook"
    if method == "U1" and not problem.n_listed:
        raise InputError(
            "U1 is for a finite list of classifiers under the 0-1 loss. Give the complexity of a ±1 or 0/1 "
            "matrix with one column for every classifier tried, or use method B3."
        )

    value = problem.value(method)
    union = problem.value("U1") if problem.n_listed else None
    vacuous = value >= loss.trivial
    doubt = _why_not_certified(complexity, train_error, loss)
    notes = [doubt] if doubt else []
    if vacuous:
        notes.append(loss.vacuous_note())
    if union is not None and method != "U1" and union < value:
        notes.append(_union_note(union))
    if isinstance(complexity, Complexity):
        notes += [note for note in complexity.notes if note.code not in ("refit", "no_fraction")]
    return Bound(
        value=value,
        kind="estimate" if doubt else "certified",
        terms=problem.terms(method),
        method=method,
        certified=not doubt,
        vacuous=vacuous,
        textbook=problem.value("textbook"),
        union=union,
        rows_needed=None if goal is None else _rows_needed(problem, method, goal),
        train_error=train_error,
        loss_range=loss_range,
        n=problem.n,
        delta=delta,
        assumptions=_assumptions(complexity, loss),
        complexity=complexity.value if isinstance(complexity, Complexity) else complexity,
        seed=getattr(complexity, "seed", None),
        input_hash=getattr(complexity, "input_hash", None),
        margin=loss.margin,
        lipschitz=loss.lipschitz,
        n_classes=loss.n_classes,
        notes=tuple(notes),
    )


def _checked_number(complexity: object, n: int | None, loss: Loss) -> float:
    if hasattr(complexity, "__len__") or hasattr(complexity, "best"):
        raise InputError("bound takes a number or a measured complexity. Call complexity(...) on this first.")
    if n is None:
        raise InputError("A plain complexity needs n (--n), the number of rows it was measured on.")
    if loss.contraction:
        return options.number("complexity", complexity, 0, 1e100)
    if loss.range:
        half = loss.span / 2
        return options.number("complexity", complexity, 0, half, "It cannot exceed half the loss's range.")
    return options.number("complexity", complexity, 0, 1, "From an accuracy a on noise, it is 2a − 1.")


def _from_result(result: Complexity, train_error: float, n: int | None, delta: float, loss: Loss) -> _Problem:
    if n is not None and n != result.n:
        raise InputError(f"n is {n} but the complexity was measured on {result.n:,} rows. Leave n out.")
    if loss.is_measured:
        (low, high), seen = loss.ends, result.value_range
        if seen and not low <= seen[0] <= seen[1] <= high:
            raise InputError(
                f"The losses run from {seen[0]:g} to {seen[1]:g}, outside loss_range ({low:g}, {high:g}). "
                "Give the range that the loss can ever take, or if these are predictions add lipschitz."
            )
    elif result.outputs == "real" and not loss.contraction:
        raise InputError(
            "The 0-1 bound needs classifiers with ±1 or 0/1 outputs, and these values are neither. If they are "
            "scores, use the margin bound: give margin (--margin). If they are losses, give loss_range "
            "(--loss-range). If they are other labels, measure them as ±1."
        )
    # The 0-1 loss of ±1 classifiers has half their complexity. 0/1 values are in the loss's units already.
    to_loss = loss.contraction or (0.5 if loss.range is None and result.outputs == "±1" else 1.0)
    span = loss.span
    scale = (
        span / (2 * math.sqrt(result.n))
        if result._basis.draw_scale is None
        else result._basis.draw_scale * to_loss
    )
    zero_one = not loss.contraction and (
        loss.range is None or (loss.range == (0, 1) and result.outputs == "0/1")
    )
    return _Problem(
        train_error,
        Measured(
            result.value * to_loss, result.n_draws, scale, might_have_sampled=not result._basis.always_exact
        ),
        result.n,
        span,
        delta,
        n_listed=result.n_hypotheses if zero_one else None,
        # Only declared losses: a column of predictions has another variance than its loss.
        largest_variance=result._basis.largest_variance if loss.is_measured else None,
    )


def _why_not_certified(complexity: Complexity | float, train_error: float, loss: Loss) -> Note | None:
    if not isinstance(complexity, Complexity):
        return Note(
            "plain_number",
            "Not certified: the complexity came as a plain number. The figure holds if that number is at least "
            "the class's true complexity on these rows, and a refit on noise does not show that.",
        )
    if complexity.sup == "lower":
        return Note(
            "refit",
            "An estimate, not a guarantee: a refit can fall short of the best fit in its class, and a learner "
            "can behave differently on noise. For a certificate, use assess.",
        )
    if not complexity._basis.coin_flips:
        return Note("not_coin_flips", f"Not certified: the theorem needs coin flips, not {complexity.noise}.")
    if loss.is_measured and complexity._basis.mean_range:
        (lowest, highest), slack = complexity._basis.mean_range, _TYPED_ROUNDING * loss.span
        if not lowest - slack <= train_error <= highest + slack:
            return Note(
                "train_error_mismatch",
                f"Not certified: no column has a mean loss of {train_error:.10g}; they run from "
                f"{lowest:.10g} to {highest:.10g}. If they are predictions, not losses, leave out loss_range.",
            )
    if complexity.upper is None:
        return Note(
            "no_upper_limit", "Not certified: the class's profile gives no limit on its sampling error."
        )
    return None


def _union_note(union: float) -> Note:
    return Note(
        "union_is_tighter",
        f"For a finite list of classifiers U1 is the tighter bound, here {union:.4f}. Use method U1 from the "
        "start for any list that holds every classifier tried and was fixed before the rows were seen.",
    )


def _assumptions(complexity: Complexity | float, loss: Loss) -> tuple[str, ...]:
    listed = isinstance(complexity, Complexity) and complexity.n_hypotheses
    return (
        "The rows are independent draws from the population that the error refers to.",
        f"The {'list of hypotheses' if listed else 'class'} was fixed before these rows were seen, and holds "
        "the hypothesis whose training error is given.",
        loss.assumption(complexity.outputs if isinstance(complexity, Complexity) else None),
    )


def _rows_needed(problem: _Problem, method: str, goal: float) -> RowsNeeded:
    return RowsNeeded(
        goal=goal,
        fixed=_first(lambda n: problem.value(method, n) <= goal),
        projected=_first(lambda n: problem.value(method, n, falling=True) <= goal),
    )


def _first(is_enough: Callable[[int], bool]) -> int | None:
    too_few, enough = 0, 1
    while not is_enough(enough):
        if enough > _MOST_ROWS:
            return None
        too_few, enough = enough, 2 * enough
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return enough
