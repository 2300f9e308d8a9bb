"""Several assessments, shown side by side or as a capacity curve."""

import math
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from rademacher._core import Note
from rademacher._core.phrases import named, owners, roll_call
from rademacher._display.figures.canvas import GREY, INK, VERMILION, frame, key, literal, name_rows
from rademacher._display.layout import Block, Paragraph, cell, confidence, figure, table, with_error
from rademacher._display.ranking import USUAL_ROWS
from rademacher._display.view import Figure, Kind, View, register
from rademacher._questions.assess import view as assessment
from rademacher._questions.assess.result import Assessment, Comparison
from rademacher._questions.assess.verdict import error_name, finding, notes_in_finding, source, training_units
from rademacher._questions.assess.view import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NOISE_FIT = {"noise_fit": Style("Noise fit (estimate)", GREY, "^")}
_GUESS = Style("A constant guess (exact)", VERMILION, "x")
_STYLES = ("-", "--", ":", "-.")


def _finding(result: Comparison) -> str:
    """The best limit leads, since the limits hold all at once. The best of several estimates is flattered."""
    each, lead = result.assessments, f"Of {len(result.assessments):,} assessed"
    safest, best = _best_by(_limit, each), _best_by(_estimate, each)
    if safest:
        has = "has" if len(safest) == 1 else "share"
        other = "" if not best or set(best) & set(safest) else f" But {_flattered(best)}."
        return f"{lead}, {named(safest)} {has} the best limit. {finding(each[safest[0]])}{other}"
    if best:
        return f"{lead}, {_flattered(best)}. {finding(each[best[0]])}"
    return f"{lead}, none has a useful limit or a cross-validated figure."


def _notes_in_finding(result: Comparison) -> list[Note]:
    leaders = _best_by(_limit, result.assessments) or _best_by(_estimate, result.assessments)
    return notes_in_finding(result.assessments[leaders[0]]) if leaders else []


def _flattered(best: list[str]) -> str:
    does = "does" if len(best) == 1 else "do"
    return f"{named(best)} {does} best in cross-validation, an estimate that the choice flatters"


def _best_by(merit: Callable[[Assessment], float | None], each: dict[str, Assessment]) -> list[str]:
    merits = {name: value for name, one in each.items() if (value := merit(one)) is not None}
    top = max(merits.values(), default=None)
    return [name for name, value in merits.items() if value == top]


def _limit(one: Assessment) -> float | None:
    if one.scoring:
        return one.score_certificate.lower if one.score_certificate else None
    return -one.certificate.value if one.certificate and not one.certificate.vacuous else None


def _estimate(one: Assessment) -> float | None:
    return one.cv_score if one.scoring else one.cv_error and -one.cv_error


def _passed(result: Comparison) -> dict[str, str]:
    limits = {name: assessment.certified(one) for name, one in _in_order(result).items()}
    return {"Certified": roll_call([f"{name}: {limit}" for name, limit in limits.items() if limit])}


def _in_order(result: Comparison) -> dict[str, Assessment]:
    """Best first, since a screen may show only the first few. A sweep that fits keeps its own order."""

    def merit(one: Assessment) -> list[float]:
        return [-math.inf if value is None else value for value in (_limit(one), _estimate(one))]

    if result.sweep is not None and len(result.assessments) <= USUAL_ROWS:
        return result.assessments
    return dict(sorted(result.assessments.items(), key=lambda entry: merit(entry[1]), reverse=True))


def _numbers(result: Comparison) -> Iterator[Block]:
    first = result._representative()
    title = "Models side by side" if result.sweep is None else f"Capacity curve over {result.sweep}"
    yield Paragraph(f"{title}, by {first.scoring or error_name(first)} ({assessment.setting(first)})")
    yield from _scores(result) if first.scoring else _errors(result)
    if any(one.certificate or one.score_certificate for one in result.assessments.values()):
        on = f" on {first.scoring}" if first.scoring else ""
        yield f"The certified limits{on} hold all at once with {confidence(result.delta)} confidence."


def _details(result: Comparison) -> Iterator[Block]:
    each = list(_in_order(result).values())
    if each[0].scoring:
        yield f"The same, by {error_name(each[0])}"
        yield from _errors(result)
    bounds = [one.rademacher_bound for one in each]
    columns = [
        ["method", "of the limit", *(one.certificate.method if one.certificate else "" for one in each)],
        ["Rademacher bound", "certified", *(cell(one.value, up=True) if one else "" for one in bounds)],
        _column(result, "textbook figure", "estimate", "estimate"),
    ]
    if any(any(column[2:]) for column in columns):
        yield _table(result, columns)


def _errors(result: Comparison) -> Iterator[Block]:
    each, fullest = _in_order(result).values(), _fullest(result)
    fits = ["" if one.noise_fit is None else with_error(one.noise_fit, one.stderr) for one in each]
    limit = _column(result, "at most", "certified", "certificate")
    yield _table(result, [limit, *_measured(result, "error"), ["noise fit", "estimate", *fits]])
    meaning = f"The noise fit is {assessment.noise_fit_meaning(fullest)}. " * any(fits)
    yield Paragraph(f"{meaning}A constant guess errs {figure(fullest.baseline_error)} {_where(fullest)}.")


def _scores(result: Comparison) -> Iterator[Block]:
    limit = _column(result, "at least", "certified", "score_lower")
    on_noise = _column(result, "on noise", "estimate", "noise_score")
    yield _table(result, [limit, *_measured(result, "score"), on_noise])
    fullest = _fullest(result)
    if (guess := fullest.baseline_score) is not None:
        yield Paragraph(
            "The last column is the training score with shuffled labels. A constant guess scores "
            f"{figure(guess)} {_where(fullest)}."
        )


def _measured(result: Comparison, quantity: str) -> Iterator[list[str]]:
    yield _column(result, "held-out", "exact", f"test_{quantity}")
    yield _column(result, "cross-validated", "estimate", f"cv_{quantity}")
    yield _column(result, "training", "exact", f"train_{quantity}")


def _column(result: Comparison, heading: str, kind: Kind, name: str) -> list[str]:
    return [heading, kind, *(assessment.cells(one)[name] for one in _in_order(result).values())]


def _table(result: Comparison, columns: list[list[str]]) -> Block:
    """Each column has two headings, and is left out if it has nothing else."""
    ordered = _in_order(result)
    each = list(ordered.values())
    sizes = [training_units(each[0]), "", *(f"{one.n:,}" for one in each)]
    kept = [["", "", *ordered], sizes, *(column for column in columns if any(column[2:]))]
    return table(zip(*kept, strict=True), right=range(1, len(kept)), headings=2)


def _where(one: Assessment) -> str:
    return f"on the {source(one)}" if one.n_test else "in training"


def _fullest(result: Comparison) -> Assessment:
    """In a sweep over rows, the one with the most."""
    return max(_in_order(result).values(), key=lambda one: one.n)


def _assumptions(result: Comparison) -> list[str]:
    """Each once, with the models it is about unless that is every one with a certificate."""
    each = result.assessments
    certificates = {
        name: limit for name, one in each.items() if (limit := one.score_certificate or one.certificate)
    }
    if not certificates:
        return list(assessment.assumptions(result._representative()))
    lines = owners({name: certificate.assumptions for name, certificate in certificates.items()})
    return [
        line if len(names) == len(certificates) else f"{'; '.join(names)}: {line}"
        for line, names in lines.items()
    ]


def _draw_errors(ax: "Axes", result: Comparison) -> None:
    quantity = error_name(result._representative())
    _compare(ax, result, assessment.ERRORS | {"baseline_error": _GUESS}, "Errors", quantity)


def _draw_scores(ax: "Axes", result: Comparison) -> None:
    quantity = str(result._representative().scoring)
    _compare(ax, result, assessment.SCORES | {"baseline_score": _GUESS}, "Scores", quantity)


def _draw_capacity(ax: "Axes", result: Comparison) -> None:
    """Error rates share the noise fit's scale. Squared errors do not."""
    if result._representative().loss == "0-1":
        _compare(ax, result, _NOISE_FIT | assessment.ERRORS, "Fit to noise, and errors", "noise fit or error")
    else:
        _compare(ax, result, _NOISE_FIT, "Fit to noise", "R² on noise")


def _compare(ax: "Axes", result: Comparison, columns: dict[str, Style], title: str, quantity: str) -> None:
    table = result.table
    columns = {column: style for column, style in columns.items() if table[column].notna().any()}
    if result.sweep is None:
        offsets = 0.07 * (np.arange(len(columns)) - (len(columns) - 1) / 2)
        for offset, (column, (label, colour, marker)) in zip(offsets, columns.items(), strict=True):
            ax.plot(table[column], np.arange(len(table)) + offset, marker, color=colour, label=label)
        name_rows(ax, list(table.index))
        ax.set_yticks(np.arange(len(table) - 1) + 0.5, minor=True)
        ax.tick_params(axis="y", which="minor", length=0)
        ax.grid(axis="y", which="minor", color="#E4E4E4")
        frame(ax, f"{title}, by model", quantity)
    else:
        _curves(ax, result, columns)
        frame(ax, f"{title}, by {result.sweep}", result.sweep, quantity)
    key(ax)


def _curves(ax: "Axes", result: Comparison, columns: dict[str, Style]) -> None:
    models = result.table.groupby(lambda name: name.rpartition(f", {result.sweep}=")[0], sort=False)
    for at, ((model, rows), style) in enumerate(zip(models, cycle(_STYLES))):
        numeric = rows["value"].dtype.kind in "iuf" and bool(np.isfinite(rows["value"]).all())
        rows = rows.sort_values("value") if numeric else rows
        places = rows["value"].to_numpy() if numeric else np.arange(len(rows))
        for column, (label, colour, marker) in columns.items():
            ax.plot(places, rows[column], color=colour, marker=marker, ls=style, label="" if at else label)
        if model:
            ax.plot([], [], color=INK, ls=style, label=f" {literal(model, 24)}")  # a leading _ would hide it
        if not numeric:
            ax.set_xticks(places, [literal(value, 14) for value in rows["value"]], usetex=False)
        elif places[0] > 0 and places[-1] >= 30 * places[0]:
            ax.set_xscale("log")
        else:
            ax.locator_params(axis="x", integer=places.dtype.kind != "f")


VIEW: View[Comparison] = View(
    title="Models compared",
    finding=_finding,
    numbers=_numbers,
    kinds=lambda result: {kind for one in result.assessments.values() for kind in assessment.kinds(one)},
    figures={
        "scores": Figure(
            _draw_scores,
            "Each model's scores. A wide gap from training to cross-validation is overfitting, as is a high "
            "score on noise. Only the certified marks are guarantees.",
            lambda result: any(map(assessment.has_scores, result.assessments.values())),
        ),
        "capacity": Figure(
            _draw_capacity,
            "How well each model fits random labels, with its errors if it is a classifier. A model that fits "
            "noise well can have a low training error without having learnt anything.",
            lambda result: any(map(assessment.has_noise_fit, result.assessments.values())),
        ),
        "errors": Figure(
            _draw_errors,
            "Each model's errors. A wide gap from training to cross-validation is overfitting. Only the "
            "certified marks are guarantees, and they show skill where they are below a constant guess.",
        ),
    },
    details=_details,
    subject=lambda result: {"Models": roll_call(list(result.assessments))},
    rows=lambda result: assessment.rows_used(_fullest(result)),
    passed=_passed,
    assumptions=_assumptions,
    notes_in_finding=_notes_in_finding,
    commentary=assessment.VIEW.commentary,
)
register(Comparison, VIEW)
