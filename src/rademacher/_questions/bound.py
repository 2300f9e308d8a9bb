"""How high can the true error be, given the training error and the complexity?"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from rademacher._core import InputError, Note, options
from rademacher._questions.complexity import Complexity
from rademacher._questions.result import Result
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
    goal: float | None = None,
) -> Bound:
    """Bound the true error of every hypothesis in the class, at once, with chance at least 1 − `delta`.

    Args:
        complexity: A result of `complexity`, or a plain number with `n`. For the 0-1 loss, the number is
            the complexity of the classifiers written as ±1. Only a result can be certified.
        train_error: The hypothesis's error rate, or mean loss, on the same rows.
        method: "textbook", "B3", "B4", or "U1" for a finite list of classifiers. "auto" is B3 for a result
            and the textbook form for a number. Choose before looking at the figures.
        loss_range: (lowest, highest) that any loss can ever be. Giving it says that the complexity is
            that of the losses, and not of binary classifiers under the 0-1 loss.
        goal: Also find how many rows would bring the bound down to this.
    """
    method, delta = options.one_of("method", method, METHODS), options.failure_chance(delta)
    loss_range = _checked_range(loss_range)
    low, high = loss_range or (0.0, 1.0)
    hint = "That is the range given for the loss." if loss_range else "For 5%, give 0.05."
    train_error = options.number("train_error", train_error, low, high, hint)
    goal = None if goal is None else options.number("goal", goal, low, high, hint)

    if isinstance(complexity, Complexity):
        problem = _from_result(complexity, train_error, n, delta, loss_range)
    else:
        complexity = _checked_number(complexity, n, loss_range)
        rows = options.whole_number("n", n, 1, _MOST_ROWS)
        problem = _Problem(
            train_error, Measured(complexity / (1 if loss_range else 2)), rows, high - low, delta
        )
    if method == "auto":
        method = "B3" if isinstance(complexity, Complexity) else "textbook"
    if method == "U1" and not problem.n_listed:
        raise InputError(
            "U1 is for a finite list of classifiers under the 0-1 loss. Give the complexity of a ±1 or 0/1 "
            "matrix with one column for every classifier tried, or use method B3."
        )

    value = problem.value(method)
    union = problem.value("U1") if problem.n_listed else None
    vacuous = value >= (high if loss_range else 0.5)
    doubt = _why_not_certified(complexity, train_error, loss_range)
    notes = [doubt] if doubt else []
    if vacuous:
        notes.append(_vacuous_note(loss_range))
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
        assumptions=_assumptions(complexity, loss_range),
        complexity=complexity.value if isinstance(complexity, Complexity) else complexity,
        seed=getattr(complexity, "seed", None),
        input_hash=getattr(complexity, "input_hash", None),
        notes=tuple(notes),
    )


def _checked_range(loss_range: tuple[float, float] | None) -> tuple[float, float] | None:
    if loss_range is None:
        return None
    try:
        first, second = loss_range
    except (TypeError, ValueError):
        raise InputError(f"loss_range must be a pair (lowest, highest), not {loss_range!r}.") from None
    low, high = (options.number("Each end of loss_range", end, -1e100, 1e100) for end in (first, second))
    if high - low < 1e-100:
        raise InputError(f"loss_range must run from lowest to highest, not from {low:g} to {high:g}.")
    return low, high


def _checked_number(complexity: object, n: int | None, loss_range: tuple[float, float] | None) -> float:
    if hasattr(complexity, "__len__") or hasattr(complexity, "best"):
        raise InputError("bound takes a number or a measured complexity. Call complexity(...) on this first.")
    if n is None:
        raise InputError("A plain complexity needs n (--n), the number of rows it was measured on.")
    if loss_range:
        half = (loss_range[1] - loss_range[0]) / 2
        return options.number("complexity", complexity, 0, half, "It cannot exceed half the loss's range.")
    return options.number("complexity", complexity, 0, 1, "From an accuracy a on noise, it is 2a − 1.")


def _from_result(
    result: Complexity,
    train_error: float,
    n: int | None,
    delta: float,
    loss_range: tuple[float, float] | None,
) -> _Problem:
    if n is not None and n != result.n:
        raise InputError(f"n is {n} but the complexity was measured on {result.n:,} rows. Leave n out.")
    if loss_range:
        (low, high), seen = loss_range, result.value_range
        if seen and not low <= seen[0] <= seen[1] <= high:
            raise InputError(
                f"The losses run from {seen[0]:g} to {seen[1]:g}, outside loss_range ({low:g}, {high:g}). "
                "Give the range that the loss can ever take."
            )
    elif result.outputs == "real":
        raise InputError(
            "The 0-1 bound needs classifiers with ±1 or 0/1 outputs, and these values are neither. If they are "
            "losses, give loss_range (--loss-range). If they are scores or other labels, measure their signs."
        )
    # The 0-1 loss of ±1 classifiers has half their complexity. 0/1 values are in the loss's units already.
    to_loss = 0.5 if loss_range is None and result.outputs == "±1" else 1.0
    span = loss_range[1] - loss_range[0] if loss_range else 1.0
    scale = span / (2 * math.sqrt(result.n)) if result.draw_scale is None else result.draw_scale * to_loss
    zero_one = loss_range is None or (loss_range == (0, 1) and result.outputs == "0/1")
    return _Problem(
        train_error,
        Measured(result.value * to_loss, result.n_draws, scale, might_have_sampled=not result.always_exact),
        result.n,
        span,
        delta,
        n_listed=result.n_hypotheses if zero_one else None,
        # Only declared losses: a column of predictions has another variance than its loss.
        largest_variance=result.largest_variance if loss_range else None,
    )


def _why_not_certified(
    complexity: Complexity | float, train_error: float, loss_range: tuple[float, float] | None
) -> Note | None:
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
            "can behave differently on noise. Only held-out rows can certify such a model.",
        )
    if not complexity.coin_flips:
        return Note("not_coin_flips", f"Not certified: the theorem needs coin flips, not {complexity.noise}.")
    if loss_range and complexity.mean_range:
        (lowest, highest), slack = complexity.mean_range, _TYPED_ROUNDING * (loss_range[1] - loss_range[0])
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


def _vacuous_note(loss_range: tuple[float, float] | None) -> Note:
    trivial = f"the highest possible loss, {loss_range[1]:g}" if loss_range else "a coin flip's error, 0.5"
    return Note("vacuous", f"Vacuous: not below {trivial}. That says nothing about the model, good or bad.")


def _union_note(union: float) -> Note:
    return Note(
        "union_is_tighter",
        f"For a finite list of classifiers U1 is the tighter bound, here {union:.4f}. Use method U1 from the "
        "start for any list that holds every classifier tried and was fixed before the rows were seen.",
    )


def _assumptions(complexity: Complexity | float, loss_range: tuple[float, float] | None) -> tuple[str, ...]:
    listed = isinstance(complexity, Complexity) and complexity.n_hypotheses
    if loss_range:
        low, high = loss_range
        loss = f"The complexity is that of the losses, which can never fall outside {low:.15g} to {high:.15g}."
    elif isinstance(complexity, Complexity) and complexity.outputs == "0/1":
        loss = (
            "The loss is 0-1, and the columns are predictions of two classes or mark right and wrong answers."
        )
    else:
        loss = "The loss is 0-1, and there are two classes."
    return (
        "The rows are independent draws from the population that the error refers to.",
        f"The {'list of hypotheses' if listed else 'class'} was fixed before these rows were seen, and holds "
        "the hypothesis whose training error is given.",
        loss,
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
