"""rademacher complexity"""

from dataclasses import replace

from rademacher import Complexity, InputError, Stumps, bound, complexity
from rademacher._cli import families, output
from rademacher._options import Given
from rademacher._questions.complexity.options import OPTIONS
from rademacher._questions.file import File
from rademacher._results.result import plain


def run(file: File, given: Given) -> Complexity:
    family, patterns = families.chosen(given), "patterns" in given
    of_bound = {name: given[name] for name in ("independent", "goal") if name in given}
    if "target" in given and family != "stumps":
        raise InputError(
            "--target goes with --class stumps. To leave a column out, use --exclude.",
            code="conflicting_options",
        )
    if of_bound and "target" not in given:
        raise InputError(
            f"--{next(iter(of_bound))} needs a bound. Add --class stumps --target NAME, "
            "or use rademacher bound.",
            code="conflicting_options",
        )

    hypotheses, table = families.read(family, file, given)
    stump = None
    if isinstance(hypotheses, Stumps) and "target" in given:
        stump = hypotheses.best_stump(table.aside[str(given["target"])])
    result = complexity(hypotheses, **OPTIONS.keywords(given))
    result = output.signed(replace(result, notes=table.notes + result.notes))
    limit = stump and output.signed(
        bound(result, train_error=stump.train_error, delta=result.delta, **of_bound)
    )
    if patterns and result.patterns is None:
        raise InputError("--patterns needs an exact run on at most 10 rows.", code="conflicting_options")

    if output.wants_json():
        output.show_json(
            result.to_dict() | ({"stump": plain(stump), "bound": limit.to_dict()} if limit else {})
        )
        output.show_notes((limit or result).notes)
    else:
        from rademacher._questions.bound.file_view import view_with
        from rademacher._questions.complexity.view import VIEW, main_figures, with_patterns

        if limit:
            output.show_text(limit, view_with(result, stump, with_patterns if patterns else main_figures))
        else:
            output.show_text(result, replace(VIEW, numbers=with_patterns) if patterns else VIEW)
    output.write_report([limit, result] if limit else [result])
    return result
