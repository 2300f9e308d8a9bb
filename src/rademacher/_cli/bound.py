"""rademacher bound"""

from dataclasses import replace

from rademacher import Bound, Complexity, InputError, bound, complexity, theory
from rademacher._cli import families, output
from rademacher._options import Given
from rademacher._questions.bound.question import QUESTION
from rademacher._questions.file import File
from rademacher._questions.shared_options import RUN


def run(file: File | None, given: Given) -> Bound:
    family = families.chosen(given)
    if (file is not None) + ("complexity" in given) + ("noise_accuracy" in given) != 1:
        raise InputError(
            "Give exactly one of FILE, --complexity and --noise-accuracy.", code="conflicting_options"
        )
    if "noise_accuracy" in given and given.keys() & {"loss_range", "margin"}:
        raise InputError(
            "--noise-accuracy is for the 0-1 loss. For another, give --complexity or FILE.",
            code="conflicting_options",
        )
    if file is None and family != "matrix":
        raise InputError("--class needs a FILE to measure the class on.", code="conflicting_options")

    measured: Complexity | float
    if file is not None:
        hypotheses, table = families.read(family, file, given)
        measured = complexity(hypotheses, **{one.name: given[one.name] for one in RUN if one.name in given})
        measured = replace(measured, notes=table.notes + measured.notes)
    elif "complexity" in given:
        measured = given["complexity"]
    else:
        measured = theory.from_noise_accuracy(given["noise_accuracy"])
    result = bound(measured, **{name: given[name] for name in QUESTION.defaults if name in given})
    if not isinstance(measured, Complexity):
        output.show(result)
        return result
    from rademacher._questions.bound.file_view import view_with

    output.show(result, measured, view=view_with(measured))
    return result
