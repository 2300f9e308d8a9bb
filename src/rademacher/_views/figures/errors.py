"""Bounds, errors and capacity curves."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rademacher._questions.assess import Assessment, Comparison
from rademacher._questions.bound import Bound
from rademacher._questions.verify import Verification
from rademacher._views.figures.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    frame,
    key,
    literal,
    mark,
    name_rows,
)
from rademacher._views.layout import confidence, figure
from rademacher._views.text import term_name

# A column of a comparison's table: its label, colour and marker.
_ERRORS = {
    "train_error": ("Training error (exact)", BLUE, "o"),
    "cv_error": ("Cross-validated (estimate)", ORANGE, "s"),
    "test_error": ("Held-out error (exact)", SKY, "D"),
    "certificate": ("At most (certified)", GREEN, "v"),
}
_NOISE_FIT = {"noise_fit": ("Noise fit (estimate)", GREY, "^")}
_BASELINE = {"baseline_error": ("A constant guess (exact)", VERMILION, "x")}
_STYLES = ("-", "--", ":", "-.")


def bound(ax: Axes, result: Bound) -> None:
    left = 0.0
    for (name, term), colour in zip(result.terms.items(), cycle((BLUE, ORANGE, PURPLE, SKY, GREEN, GREY))):
        ax.barh(
            0, term, 0.5, left=left, color=colour, ec="white", label=f"{term_name(name, result)} {figure(term)}"
        )
        left += term
    if result.loss_range:
        mark(ax, result.loss_range[1], "the highest possible loss", VERMILION, "--")
    elif (result.n_classes or 2) > 2:
        mark(ax, 1 - 1 / (result.n_classes or 2), "a random guess's error", VERMILION, "--")
    else:
        mark(ax, 0.5, "a coin flip's error", VERMILION, "--")
    total = figure(result.value, up=result.certified)
    ax.annotate(total, (result.value, 0.25), (0, 4), textcoords="offset points", ha="center", fontweight="bold")
    ax.set(ylim=(-0.6, 0.6), yticks=[])
    ax.margins(x=0.08)
    ax.spines["left"].set_visible(False)
    status = f"certified with {confidence(result.delta)} confidence" if result.certified else "not certified"
    frame(ax, f"The bound term by term ({result.method}, {status})", "loss" if result.loss_range else "error")
    key(ax)


def assessment(ax: Axes, result: Assessment) -> None:
    limit = result.certificate.value if result.certificate else None
    values = (result.train_error, result.cv_error, result.test_error, limit)
    bars = [
        (*look[:2], value) for look, value in zip(_ERRORS.values(), values, strict=True) if value is not None
    ]
    if result.estimate is not None:
        bars.append(("Textbook figure (estimate)", GREY, result.estimate))
    names, colours, sizes = zip(*bars, strict=True)
    drawn = ax.barh(range(len(bars)), sizes, 0.6, color=colours)
    ax.bar_label(drawn, [figure(size, up=size is limit) for size in sizes], padding=4, color=INK)
    ax.margins(x=0.15)
    name_rows(ax, names)
    frame(ax, f"Errors of {result.model}", _error_name(result))
    mark(ax, result.baseline_error, "a constant guess", VERMILION, "--")
    key(ax)


def _error_name(result: Assessment) -> str:
    return "error" if result.loss == "0-1" else "mean squared error"


def comparison_errors(ax: Axes, result: Comparison) -> None:
    _compare(ax, result, _ERRORS | _BASELINE, "Errors", _error_name(next(iter(result.assessments.values()))))


def capacity(ax: Axes, result: Comparison) -> None:
    """Error rates share the noise fit's scale. Squared errors do not."""
    if next(iter(result.assessments.values())).loss == "0-1":
        _compare(ax, result, _NOISE_FIT | _ERRORS, "Fit to noise, and errors", "noise fit or error")
    else:
        _compare(ax, result, _NOISE_FIT, "Fit to noise", "R² on noise")


def _compare(ax: Axes, result: Comparison, columns: dict[str, Any], title: str, quantity: str) -> None:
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


def _curves(ax: Axes, result: Comparison, columns: dict[str, Any]) -> None:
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


def verification(ax: Axes, result: Verification) -> None:
    for row, check in enumerate(result.checks):
        word, colour, marker = ("passed", GREEN, "o") if check.passed else ("FAILED", VERMILION, "X")
        ax.plot(0, row, marker, color=colour)
        ax.text(0.03, row, f"{word}: {literal(check.found)}", va="center", fontsize="small", usetex=False)
    name_rows(ax, [check.name.replace("_", " ") for check in result.checks])
    ax.set(xlim=(-0.03, 1), xticks=[])
    ax.spines[["left", "bottom"]].set_visible(False)
    frame(ax, "Known answers, recomputed", "")
