"""An assessment of one model, shown."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rademacher._core.phrases import counted
from rademacher._display.figures.canvas import BLUE, GREEN, GREY, ORANGE, SKY, Mark, bars, frame, key
from rademacher._display.figures.histogram import histogram
from rademacher._display.layout import Block, Paragraph, cell, confidence, figure, table, with_error
from rademacher._display.view import Figure, Kind, View, register
from rademacher._questions.assess.result import Assessment
from rademacher._questions.assess.verdict import (
    error_name,
    finding,
    held_out_units,
    joint_delta,
    notes_in_finding,
    score_name,
    training_units,
    useful_limit,
)
from rademacher._questions.bound import view as bound

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Style(NamedTuple):
    label: str
    colour: str
    marker: str


# By the columns of a comparison's table.
ERRORS = {
    "train_error": Style("Training error (exact)", BLUE, "o"),
    "cv_error": Style("Cross-validated (estimate)", ORANGE, "s"),
    "test_error": Style("Held-out error (exact)", SKY, "D"),
    "certificate": Style("At most (certified)", GREEN, "v"),
}
SCORES = {
    "train_score": Style("Training (exact)", BLUE, "o"),
    "noise_score": Style("Training, on noise (estimate)", GREY, "^"),
    "cv_score": Style("Cross-validated (estimate)", ORANGE, "s"),
    "test_score": Style("Held-out (exact)", SKY, "D"),
    "score_lower": Style("At least (certified)", GREEN, "v"),
}
_WHY_TIGHTER = {
    "hypergeometric": "The Rademacher bound gives every rule of the class the same room for luck. The "
    "hypergeometric one gives less to a rule that errs less.",
    "PAC-Bayes": "The Rademacher bound pays for the luckiest rule of the whole class. PAC-Bayes pays only for "
    "the distance from a first guess, made on a tenth of the rows, to this rule.",
}


def _numbers(result: Assessment) -> Iterator[Block]:
    yield Paragraph(f"{result.model}, with {result.n:,} training {training_units(result)} ({setting(result)})")
    shown = defaultdict(str, cells(result))
    upper, lower = shown["certificate"], shown["score_lower"]
    level = confidence(joint_delta(result) or result.delta)
    kind = f"certified: {level} confidence" + " in both" * bool(upper and lower)
    held_out = f"{result.n_test or 0:,} {held_out_units(result)}"
    guessed_on = "held-out rows" if result.n_test else "training rows"
    rows = [
        ("Limit", upper and f"≤ {upper}", lower and f"≥ {lower}", kind),
        ("Held-out", shown["test_error"], shown["test_score"], f"exact: {held_out}"),
        ("Cross-validated", shown["cv_error"], shown["cv_score"], f"estimate: {result.folds}"),
        ("Training", shown["train_error"], shown["train_score"], "exact"),
        ("Training on noise", "", shown["noise_score"], "estimate: shuffled labels"),
        ("Constant guess", shown["baseline_error"], shown["baseline_score"], f"exact: on the {guessed_on}"),
    ]
    rows = [("", error_name(result), result.scoring or "", ""), *(row for row in rows if row[1] or row[2])]
    if result.scoring:
        yield table(rows, right=[1, 2], headings=1)
    else:
        yield table([(name, error, kind) for name, error, _, kind in rows], right=[1], headings=1)
    if result.noise_fit is not None:
        fit = with_error(result.noise_fit, result.stderr)
        yield Paragraph(f"Noise fit {fit} (estimate): {noise_fit_meaning(result)}.")
    yield from _beside_rademacher(result)


def cells(result: Assessment) -> dict[str, str]:
    """Its row of a comparison's table as it is printed, with the limits rounded outwards."""
    row = result._table_row()
    return {name: cell(row[name], up=name == "certificate", down=name == "score_lower") for name in row}


def _beside_rademacher(result: Assessment) -> Iterator[Block]:
    least, other = result.certificate, result.rademacher_bound
    if not (least and other and least.method in _WHY_TIGHTER):
        return
    (mine, *my_rest), (its, *its_rest) = least.terms, other.terms
    first = ", or ".join(dict.fromkeys([bound.term_name(mine, least), bound.term_name(its, other)]))
    rows = [[first, figure(least.terms[mine]), figure(other.terms[its])]]
    for name in dict.fromkeys([*its_rest, *my_rest]):
        rows.append(
            [f"+ {bound.term_name(name, other)}", *(cell(one.terms.get(name)) for one in (least, other))]
        )
    totals = ["= limit", *(figure(one.value, up=True) for one in (least, other))]
    yield table([["Term by term", least.method, "Rademacher"], *rows, totals], right=[1, 2], headings=1)
    yield Paragraph(f"Both hold at once. {_WHY_TIGHTER[least.method]}")


def _details(result: Assessment) -> Iterator[Block]:
    if (limit := result.certificate) and not (result.rademacher_bound and limit.method in _WHY_TIGHTER):
        terms = " + ".join(
            f"{bound.term_name(name, limit)} {figure(term)}" for name, term in limit.terms.items()
        )
        yield Paragraph(f"The limit on the {error_name(result)} is {terms} ({limit.method}).")
    if lower := result.score_certificate:
        yield Paragraph(f"The method of the limit on {result.scoring} is {lower.method}.")
    if result.estimate is not None:
        yield Paragraph(
            f"Textbook figure {figure(result.estimate)} (estimate): the training error, the noise fit and a "
            "term for luck. It rests on refits, so it is no guarantee."
        )


def noise_fit_meaning(result: Assessment) -> str:
    if result.n_classes is None:
        return "R² on noise"
    return (
        "2·accuracy − 1 on coin flips" if result.n_classes == 2 else "accuracy on random labels, beyond chance"
    )


def setting(result: Assessment) -> str:
    task = "regression" if result.n_classes is None else f"{result.n_classes} classes"
    refits = f"{counted(result.n_draws, 'refit')} on noise" if result.n_draws else "frozen, so never refitted"
    return f"{task}; {refits}, seed {result.seed}"


def rows_used(result: Assessment) -> str:
    held_out = f", {result.n_test:,} held-out {held_out_units(result)}" if result.n_test else ""
    return f"{result.n:,} training {training_units(result)}{held_out}"


def certified(result: Assessment) -> str:
    """Its leading limit, if it has one that is of use."""
    is_beaten = any(note.code == "certificate_above_baseline" for note in result.notes)
    beside_guess = ", which does not beat a constant guess" * is_beaten
    if result.score_certificate:
        return f"{score_name(result)} ≥ {figure(result.score_certificate.lower, down=True)}{beside_guess}"
    return f"{error_name(result)} ≤ {limit}{beside_guess}" if (limit := useful_limit(result)) else ""


def kinds(result: Assessment) -> set[Kind]:
    found: set[Kind] = {"exact", "estimate"} if result.n_draws else {"exact"}
    return found | {"certified"} if result.certificate or result.score_certificate else found


def assumptions(result: Assessment) -> tuple[str, ...]:
    if limit := result.score_certificate or result.certificate:
        return limit.assumptions
    return (f"The {training_units(result)} are independent draws from one population.",)


def _draw_errors(ax: "Axes", result: Assessment) -> None:
    _bars(ax, result, ERRORS, result.baseline_error)
    frame(ax, f"Errors of {result.model}", error_name(result))


def _draw_scores(ax: "Axes", result: Assessment) -> None:
    _bars(ax, result, SCORES, result.baseline_score)
    frame(ax, f"Scores of {result.model}", str(result.scoring))


def _bars(ax: "Axes", result: Assessment, columns: dict[str, Style], guess: float | None) -> None:
    shown = cells(result)
    bars(ax, [(style.label, style.colour, shown[name]) for name, style in columns.items() if shown.get(name)])
    if guess is not None:
        Mark(guess, "a constant guess").draw(ax)
        key(ax)


def _draw_noise(ax: "Axes", result: Assessment) -> None:
    assert result.noise_fit is not None
    mean = Mark(result.noise_fit, f"Mean {figure(result.noise_fit)}\n(estimate)", BLUE, "-")
    histogram(ax, result.draws, [mean], f"How well {result.model} fits noise", "noise fit")


def has_scores(result: Assessment) -> bool:
    return result.train_score is not None


def has_noise_fit(result: Assessment) -> bool:
    return result.noise_fit is not None


VIEW: View[Assessment] = View(
    title="Model assessment",
    finding=finding,
    numbers=_numbers,
    kinds=kinds,
    figures={
        "scores": Figure(
            _draw_scores,
            "The model's score in training, when trained on shuffled labels, in cross-validation and on any "
            "held-out rows. Only a bar marked certified is a guarantee. The dashed line is the best constant "
            "guess.",
            has_scores,
        ),
        "errors": Figure(
            _draw_errors,
            "The model's error in training, in cross-validation and on any held-out rows. Only a bar marked "
            "certified is a guarantee. It shows skill if it ends left of the dashed line, the best constant "
            "guess.",
        ),
        "noise": Figure(
            _draw_noise,
            "How well the model fits random labels when it is trained on them, over all the refits. Near 1 it "
            "can memorise anything, and its training error then says nothing.",
            has_noise_fit,
        ),
    },
    details=_details,
    subject=lambda result: {"Model": result.model},
    rows=rows_used,
    passed=lambda result: {"Certified": certified(result) or "no useful limit"},
    assumptions=assumptions,
    notes_in_finding=notes_in_finding,
    commentary={"cv_contradicts"},
)
register(Assessment, VIEW)
