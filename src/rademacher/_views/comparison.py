"""Several assessments, shown side by side or as a capacity curve."""

from collections.abc import Iterator
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._results import Comparison
from rademacher._views import assessment
from rademacher._views.figures.canvas import GREY, INK, VERMILION, frame, key, literal, name_rows
from rademacher._views.layout import Block, confidence, figure, paragraph, table, with_error
from rademacher._views.view import View

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NOISE_FIT = {"noise_fit": ("Noise fit (estimate)", GREY, "^")}
_BASELINE = {"baseline_error": ("A constant guess (exact)", VERMILION, "x")}
_STYLES = ("-", "--", ":", "-.")


def _verdict(result: Comparison) -> str:
    each = result.assessments
    best = min(each, key=lambda name: each[name].cv_error)
    lowest = (
        f"Of {len(each):,} assessed, {best} has the lowest cross-validated error, "
        f"{figure(each[best].cv_error)}. That is an estimate, and choosing the lowest flatters it."
    )
    certificates = {name: one.certificate for name, one in each.items() if one.certificate}
    if not (limits := {name: limit.value for name, limit in certificates.items() if not limit.vacuous}):
        return f"{lowest} No useful limit is certified. {assessment.beside_baseline(each[best])}"
    safest = min(limits, key=limits.__getitem__)
    return (
        f"{lowest} The true error of {safest} is at most {figure(limits[safest], up=True)}, certified with "
        f"{confidence(result.delta)} confidence. {assessment.beside_baseline(each[safest])}"
    )


def _numbers(result: Comparison) -> Iterator[Block]:
    each = list(result.assessments.values())
    title = "Models side by side" if result.sweep is None else f"Capacity curve over {result.sweep}"
    yield paragraph(f"{title} ({assessment.setting(each[0])})")
    columns = [
        ["", "", *result.assessments],
        ["groups" if each[0].grouped else "rows", "", *(f"{one.n:,}" for one in each)],
        ["training", "exact", *(figure(one.train_error) for one in each)],
        ["noise fit", "estimate", *(with_error(one.noise_fit, one.stderr) for one in each)],
        ["textbook", "estimate", *(_or_blank(one.estimate) for one in each)],
        ["cross-val.", "estimate", *(figure(one.cv_error) for one in each)],
        ["held-out", "exact", *(_or_blank(one.test_error) for one in each)],
        [
            "at most",
            "certified",
            *(figure(one.certificate.value, up=True) if one.certificate else "" for one in each),
        ],
    ]
    columns = [column for column in columns if any(column[2:])]
    yield table(zip(*columns, strict=True), right=range(1, len(columns)), headings=2)
    fullest = max(each, key=lambda one: one.n)
    held_out = (
        f" {fullest.n_test:,} {'groups' if fullest.grouped else 'rows'} were held out."
        if fullest.n_test
        else ""
    )
    yield paragraph(
        f"The noise fit is {assessment.noise_fit_meaning(fullest)}. The other figures are errors, and that of "
        f"{assessment.baseline_guess(fullest)} is {figure(fullest.baseline_error)}.{held_out}"
    )
    if any(one.certificate for one in each):
        yield f"The certified limits hold all at once with {confidence(result.delta)} confidence."


def _or_blank(value: float | None) -> str:
    return "" if value is None else figure(value)


def _assumptions(result: Comparison) -> list[str]:
    """Each once, with the models it is about unless that is every one with a certificate."""
    each = result.assessments
    certificates = {name: one.certificate for name, one in each.items() if one.certificate}
    if not certificates:
        return list(assessment.assumptions(next(iter(each.values()))))
    owners: dict[str, list[str]] = {}
    for name, certificate in certificates.items():
        for line in certificate.assumptions:
            owners.setdefault(line, []).append(name)
    return [
        line if len(names) == len(certificates) else f"{'; '.join(names)}: {line}"
        for line, names in owners.items()
    ]


def _draw_errors(ax: "Axes", result: Comparison) -> None:
    _compare(
        ax,
        result,
        assessment.ERRORS | _BASELINE,
        "Errors",
        assessment.error_name(next(iter(result.assessments.values()))),
    )


def _draw_capacity(ax: "Axes", result: Comparison) -> None:
    """Error rates share the noise fit's scale. Squared errors do not."""
    if next(iter(result.assessments.values())).loss == "0-1":
        _compare(ax, result, _NOISE_FIT | assessment.ERRORS, "Fit to noise, and errors", "noise fit or error")
    else:
        _compare(ax, result, _NOISE_FIT, "Fit to noise", "R² on noise")


def _compare(ax: "Axes", result: Comparison, columns: dict[str, Any], title: str, quantity: str) -> None:
    table = result.table
    columns = {column: look for column, look in columns.items() if table[column].notna().any()}
    if result.sweep is None:
        offsets = 0.12 * (np.arange(len(columns)) - (len(columns) - 1) / 2)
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


def _curves(ax: "Axes", result: Comparison, columns: dict[str, Any]) -> None:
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
    verdict=_verdict,
    numbers=_numbers,
    kinds=lambda result: {kind for one in result.assessments.values() for kind in assessment.kinds(one)},
    figures={"capacity": _draw_capacity, "errors": _draw_errors},
    assumptions=_assumptions,
)
