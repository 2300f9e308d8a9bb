"""From a class's complexity to a bound on the true error of all its members."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from rademacher._core import InputError, Note, doubt, info, option
from rademacher._questions.bound.losses import Loss
from rademacher._questions.bound.result import Bound, RowsNeeded
from rademacher._questions.complexity.result import Complexity
from rademacher.theory import _certificates as certificates
from rademacher.theory._certificates import Measured

MOST_ROWS = 10**15
_TYPED_ROUNDING = 5e-4  # of the loss's range: a training loss copied to three decimals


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


def rademacher_bound(
    complexity: Complexity | float,
    loss: Loss,
    *,
    train_error: float,
    n: int,
    delta: float,
    method: str = "B3",
    goal: float | None = None,
    independent: bool = False,
) -> Bound:
    """`method` is "textbook", "B3", "B4" or "U1"."""
    if isinstance(complexity, Complexity):
        problem = _from_result(complexity, train_error, delta, loss)
    else:
        to_loss = loss.contraction or (1.0 if loss.range else 0.5)
        problem = _Problem(train_error, Measured(complexity * to_loss), n, loss.span, delta)
    if method == "U1" and not problem.n_listed:
        raise InputError(
            "The union bound is for a finite list of classifiers under the 0-1 loss. Give the complexity of a "
            "±1 or 0/1 matrix with one column for every classifier tried, or use "
            + option("method", "mcdiarmid")
            + ".",
            code="unsupported",
        )

    value = problem.value(method)
    union = problem.value("U1") if problem.n_listed else None
    obstacle = _why_not_certified(complexity, train_error, loss, independent)
    return Bound(
        value=value,
        kind="estimate" if obstacle else "certified",
        terms=problem.terms(method),
        method=method,
        certified=not obstacle,
        vacuous=value >= loss.trivial,
        textbook=problem.value("textbook"),
        union=union,
        rows_needed=None if goal is None else _rows_needed(problem, method, goal),
        train_error=train_error,
        loss_range=loss.range,
        n=n,
        delta=delta,
        assumptions=_assumptions(complexity, loss),
        complexity=complexity.value if isinstance(complexity, Complexity) else complexity,
        seed=getattr(complexity, "seed", None),
        input_hash=getattr(complexity, "input_hash", None),
        margin=loss.margin,
        lipschitz=loss.lipschitz,
        n_classes=loss.n_classes,
        notes=tuple(_notes(complexity, loss, obstacle, value, union)),
    )


def _notes(
    complexity: Complexity | float, loss: Loss, obstacle: Note | None, value: float, union: float | None
) -> Iterator[Note]:
    if obstacle:
        yield obstacle
    if value >= loss.trivial:
        yield loss.vacuous_note()
    if union is not None and union < value:
        yield _union_note(union)
    if isinstance(complexity, Complexity):
        yield from (note for note in complexity.notes if note.code not in ("refit", "no_fraction"))


def _from_result(result: Complexity, train_error: float, delta: float, loss: Loss) -> _Problem:
    if loss.is_measured:
        (low, high), seen = loss.ends, result.value_range
        if seen and not low <= seen[0] <= seen[1] <= high:
            raise InputError(
                f"The losses run from {seen[0]:g} to {seen[1]:g}, outside "
                + option("loss_range")
                + f" ({low:g}, {high:g}). "
                "Give the range that the loss can ever take, or if these are predictions add "
                + option("lipschitz")
                + ".",
                code="mismatch",
            )
    elif result.outputs == "real" and not loss.contraction:
        raise InputError(
            "The 0-1 bound needs classifiers with ±1 or 0/1 outputs, and these values are neither. If they are "
            "scores, use the margin bound: give "
            + option("margin")
            + ". If they are losses, give "
            + option("loss_range")
            + ". If they are other labels, measure them as ±1.",
            code="unsupported",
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


def _why_not_certified(
    complexity: Complexity | float, train_error: float, loss: Loss, independent: bool
) -> Note | None:
    if not isinstance(complexity, Complexity):
        return doubt(
            "plain_number",
            "Not certified: the complexity came as a plain number. The figure holds if that number is at least "
            "the class's true complexity on these rows, and a refit on noise does not show that.",
        )
    if complexity.sup == "lower":
        return doubt(
            "refit",
            "An estimate, not a guarantee: a refit can fall short of the best fit in its class, and a learner "
            "can behave differently on noise. For a certificate, use assess.",
        )
    if not complexity._basis.coin_flips:
        return doubt("not_coin_flips", f"Not certified: the theorem needs coin flips, not {complexity.noise}.")
    if complexity._basis.dated and not independent:
        return doubt(
            "time_series",
            "Not certified: the rows are dated, and the theorem needs independent rows. If they are no time "
            "series, give " + option("independent", True) + ".",
        )
    if loss.is_measured and complexity._basis.mean_range:
        (lowest, highest), slack = complexity._basis.mean_range, _TYPED_ROUNDING * loss.span
        if not lowest - slack <= train_error <= highest + slack:
            return doubt(
                "train_error_mismatch",
                f"Not certified: no column has a mean loss of {train_error:.10g}; they run from "
                f"{lowest:.10g} to {highest:.10g}. If they are predictions, not losses, leave out "
                + option("loss_range")
                + ".",
            )
    if complexity.upper is None:
        return doubt(
            "no_upper_limit", "Not certified: the class's profile gives no limit on its sampling error."
        )
    return None


def _union_note(union: float) -> Note:
    return info(
        "union_is_tighter",
        f"For a finite list of classifiers the union bound is tighter, here {union:.4f}. Use "
        + option("method", "union")
        + " from the start for any list that holds every classifier tried and was fixed before the rows were "
        "seen.",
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
        if enough > MOST_ROWS:
            return None
        too_few, enough = enough, 2 * enough
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return enough
