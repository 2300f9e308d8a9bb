"""rademacher complexity and rademacher bound, which measure the class that --class makes of a file."""

from dataclasses import replace
from typing import Any, NoReturn

from rademacher import Bound, Complexity, InputError, Stumps, bound, complexity, theory
from rademacher._cli import output
from rademacher._cli.signing import signed
from rademacher._core import Sup
from rademacher._core.table import Table
from rademacher._options import Given
from rademacher._questions.bound.view import view_with
from rademacher._questions.complexity.options import CLASSES, OPTIONS
from rademacher._questions.complexity.view import VIEW, main_figures, with_patterns
from rademacher._questions.file import File, columns_in
from rademacher._questions.shared_options import RUN
from rademacher._results.call_options import defaults_of
from rademacher._results.result import plain
from rademacher._tables import Purpose


def run_complexity(file: File, given: Given) -> Complexity:
    family, patterns = _family(given), "patterns" in given
    of_bound = {name: given[name] for name in ("independent", "goal") if name in given}
    if "target" in given and family != "stumps":
        _refuse("--target goes with --class stumps. To leave a column out, use --exclude.")
    if of_bound and "target" not in given:
        flag = next(iter(of_bound))
        _refuse(f"--{flag} needs a bound. Add --class stumps --target NAME, or use rademacher bound.")

    hypotheses, table = _read(family, file, given)
    stump = None
    if isinstance(hypotheses, Stumps) and "target" in given:
        stump = hypotheses.best_stump(table.aside[str(given["target"])])
    result = complexity(hypotheses, **OPTIONS.keywords(given))
    result = replace(result, notes=table.notes + result.notes)
    if patterns and result.patterns is None:
        _refuse("--patterns needs an exact run on at most 10 rows.")
    if stump is None:
        output.show(result, replace(VIEW, numbers=with_patterns) if patterns else VIEW)
        return result
    limit = bound(result, train_error=stump.train_error, delta=result.delta, **of_bound)

    def as_json() -> dict[str, Any]:
        return signed(result).to_dict() | {"stump": plain(stump), "bound": signed(limit).to_dict()}

    view = view_with(result, stump, with_patterns if patterns else main_figures)
    output.show(limit, view, reported=[limit, result], as_json=as_json)
    return result


def run_bound(file: File | None, given: Given) -> Bound:
    family = _family(given)
    if (file is not None) + ("complexity" in given) + ("noise_accuracy" in given) != 1:
        _refuse("Give exactly one of FILE, --complexity and --noise-accuracy.")
    if "noise_accuracy" in given and given.keys() & {"loss_range", "margin"}:
        _refuse("--noise-accuracy is for the 0-1 loss. For another, give --complexity or FILE.")
    if file is None and family != "matrix":
        _refuse("--class needs a FILE to measure the class on.")

    keywords = {name: given[name] for name in defaults_of(bound) if name in given}
    if file is None:
        typed = (
            given["complexity"]
            if "complexity" in given
            else theory.from_noise_accuracy(given["noise_accuracy"])
        )
        output.show(result := bound(typed, **keywords))
        return result
    hypotheses, table = _read(family, file, given)
    measured = complexity(hypotheses, **{one.name: given[one.name] for one in RUN if one.name in given})
    measured = replace(measured, notes=table.notes + measured.notes)
    result = bound(measured, **keywords)
    output.show(result, view_with(measured), reported=[result, measured])
    return result


def _family(given: Given) -> str:
    """The name of the class, once the settings are known to be its own."""
    family: str = given.get("class", "matrix")
    for name in given:
        owners = [owner for owner, (_, settings) in CLASSES.items() if name in settings]
        if owners and family not in owners:
            _refuse(f"{OPTIONS.by_name[name].flag} goes with --class {' or '.join(owners)}.")
    if family == "trees" and "depth" not in given:
        _refuse("--class trees needs --depth, such as --depth 2.")
    return family


def _read(family: str, file: File, given: Given) -> tuple[Sup, Table]:
    is_features = family not in ("matrix", "kernel")
    table = file.table(Purpose("cases", columns_in(given), numeric=True) if is_features else Purpose())
    make, settings = CLASSES[family]
    return make(table.frame, **{name: given[name] for name in settings if name in given}), table


def _refuse(problem: str) -> NoReturn:
    raise InputError(problem, code="conflicting_options")
