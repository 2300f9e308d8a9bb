"""Each result's answer in plain words."""

from rademacher._questions.assess import Assessment, Comparison
from rademacher._questions.bound import Bound
from rademacher._questions.complexity import Complexity
from rademacher._questions.shuffle_test import ShuffleTest
from rademacher._questions.verify import Verification
from rademacher._results.result import Result
from rademacher._views.layout import confidence, figure


def verdict(result: Result) -> str:
    match result:
        case Complexity():
            return _of_complexity(result)
        case Bound():
            return _of_bound(result)
        case Verification():
            return f"The self-check {'passed' if result.passed else 'FAILED'}."
        case ShuffleTest():
            return f"{result.verdict} The p-value is {figure(result.p_value)}."
        case Assessment():
            return _of_assessment(result)
        case Comparison():
            return _of_comparison(result)
    return str(vars(result)["verdict"])


def _of_complexity(result: Complexity) -> str:
    scale = ", on a scale from 0 (no choice at all) to 1 (fits anything)" if result.outputs == "±1" else ""
    status = {"exact": "That is exact.", "sampled": "That is sampled.", "certified": "That is proven."}.get(
        result.kind, "That is an estimate from refits, and may be too low."
    )
    value = f"at most {figure(result.value, up=True)}" if result.sup == "upper" else figure(result.value)
    return f"The best fit to noise of {result.hypotheses} averages {value}{scale}. {status}"


def _of_bound(result: Bound) -> str:
    subject, value = "loss" if result.loss_range else "error", figure(result.value, up=result.certified)
    if result.vacuous:
        return f"A bound of {value} on the true {subject} says nothing about the model, good or bad."
    if not result.certified:
        return f"The formula puts the true {subject} at {value} or less. That is an estimate, not a guarantee."
    return f"The true {subject} is at most {value}, certified with {confidence(result.delta)} confidence."


def _of_assessment(result: Assessment) -> str:
    errors = (
        f"The error of {result.model} is {figure(result.train_error)} in training and about "
        f"{figure(result.cv_error)} in cross-validation."
    )
    limit = _of_bound(result.certificate) if result.certificate else "Nothing is certified."
    return f"{errors} {limit} {_beside_baseline(result)}"


def _beside_baseline(result: Assessment) -> str:
    baseline = f"A constant guess errs {figure(result.baseline_error)}"
    if any(note.code == "certificate_above_baseline" for note in result.notes):
        return f"{baseline}, so that limit shows no skill."
    return f"{baseline}."


def _of_comparison(result: Comparison) -> str:
    each = result.assessments
    best = min(each, key=lambda name: each[name].cv_error)
    lowest = (
        f"Of {len(each):,} assessed, {best} has the lowest cross-validated error, "
        f"{figure(each[best].cv_error)}. That is an estimate, and choosing the lowest flatters it."
    )
    certificates = {name: one.certificate for name, one in each.items() if one.certificate}
    if not (limits := {name: limit.value for name, limit in certificates.items() if not limit.vacuous}):
        return f"{lowest} No useful limit is certified. {_beside_baseline(each[best])}"
    safest = min(limits, key=limits.__getitem__)
    return (
        f"{lowest} The true error of {safest} is at most {figure(limits[safest], up=True)}, certified with "
        f"{confidence(result.delta)} confidence. {_beside_baseline(each[safest])}"
    )
