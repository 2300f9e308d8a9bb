"""A gate, shown."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from rademacher._core.phrases import counted, listed, roll_call
from rademacher._display.layout import Paragraph, cell, confidence, table
from rademacher._display.ranking import Column, Part, Ranking, Row, column, span
from rademacher._display.view import Figure, Kind, View, register
from rademacher._questions.gate.figure import draw_looks, draw_slices
from rademacher._questions.gate.result import Gate
from rademacher._questions.gate.slicing import OVERALL

if TYPE_CHECKING:
    import pandas as pd

_MOST_FLIPS_NAMED, _MOST_FLIPS_SHOWN = 5, 25
_OF_GAPS = "A dot is the new model's score less the baseline's."
_OF_LIMITS = (
    " Its line runs between the limits of the true gap. "
    "A triangle marks the smallest drop that the slice would show with 80% power."
)
_OF_LOOKS = "A line is the gap as it stood after so many rows, and its band holds the true gap at every look."


def _numbers(result: Gate) -> Iterator[Part]:
    yield Paragraph(f"{_rows_used(result)}, by {_scores(result)}.")
    yield Paragraph(_rule(result), "Rule: ")
    yield ""
    checks = _worst_first(result)
    columns = [
        Column("items", lambda row: f"{row['n']:,.0f}"),
        column("baseline", "baseline", is_detail=not result.withheld),
        column("model", "score", is_detail=not result.withheld),
        column("gap", "gap"),
    ]
    if not result.withheld:
        columns += [
            span("limits of the gap", "gap_lower", "gap_upper"),
            column("detectable", "detectable", up=True),
        ]
    yield Ranking("slice", checks, columns, [_standing(result, row) for row in checks.to_dict("records")])
    yield from _about_flips(result)
    yield from _about_judge(result)


def _details(result: Gate) -> Iterator[Part]:
    if not result.withheld:
        yield Paragraph(_meaning(result))
    worse = result.flipped[result.flipped["worse"]]
    if len(shown := worse.head(_MOST_FLIPS_SHOWN)):
        labels = [name for name in ("model", "scoring") if result.table[name].nunique() > 1]
        labels += ["slice"] * bool(shown["slice"].any())
        rows = [
            [str(item), *(row[name] for name in labels), cell(row["baseline"]), cell(row["score"])]
            for item, row in zip(shown.index, shown.to_dict("records"), strict=True)
        ]
        right = [len(labels) + 1, len(labels) + 2]
        yield from ("", table([["item that got worse", *labels, "baseline", "new"], *rows], right, headings=1))
        if len(shown) < len(worse):
            yield Paragraph("The rest are in the result's `flipped`, and in its JSON.")


def _rows_used(result: Gate) -> str:
    n_slices = result.table["slice"].nunique() - 1
    groups = f" in {result.n_groups:,} groups" if result.n_groups else ""
    return counted(result.n, "item") + groups + f" and {counted(n_slices, 'slice')}" * bool(n_slices)


def _scores(result: Gate) -> str:
    return ", ".join(
        f"{name} ({'higher' if is_higher else 'lower'} is better)"
        for name, is_higher in result.higher_is_better.items()
    )


def _rule(result: Gate) -> str:
    if not result.margins:
        return (
            "fail if any check shows a drop. A model that is nowhere worse fails at most "
            f"{100 * result.delta:g}% of the time{_scope(result)}."
        )
    is_one = len(set(result.margins.values())) == 1
    margins = [f"{margin:g}" + f" in {name}" * (not is_one) for name, margin in result.margins.items()]
    return (
        f"pass only if every check rules out a drop of {' and '.join(dict.fromkeys(margins))}. A model that is "
        f"somewhere worse than that passes at most {50 * result.delta:g}% of the time{_scope(result)}."
    )


def _scope(result: Gate) -> str:
    return ", over all looks" * result.anytime + f" ({result.kind})"


def _meaning(result: Gate) -> str:
    level = confidence(result.delta)
    limits = f"Each pair of limits is a {level} confidence interval"
    if not result.margins:
        limits = f"The limits on each side hold all at once with {level} confidence"
    kind = "exact" if result.judge is None else "estimate"
    return (
        f"A gap is the model's score less the baseline's ({kind}). {limits}{_scope(result)}. Detectable is the "
        "smallest drop that a check would show with 80% power (estimate)."
    )


def _worst_first(result: Gate) -> "pd.DataFrame":
    """After any failures come the overall checks, and then the slices that are nearest to failing."""
    checks = result.table
    gains = checks["gap"] * checks["scoring"].map(result.higher_is_better).map({True: 1, False: -1})
    keys = {"a": ~checks["failed"], "b": checks["slice"] != OVERALL, "c": gains / checks["detectable"]}
    return checks.loc[checks.assign(**keys).sort_values(list(keys), kind="stable").index]


def _standing(result: Gate, row: Row) -> str:
    if result.withheld:
        return ""
    if row["failed"] and row["worse"]:
        return "FAILS: worse"
    if row["too_small"]:
        return "FAILS: too small to tell" if row["failed"] else "too small to tell"
    if not result.margins:
        return "no drop shown"
    if row["failed"]:
        return "FAILS: may exceed the margin"
    return "worse, within the margin" if row["worse"] else "within the margin"


def _about_flips(result: Gate) -> Iterator[Part]:
    overall = result.table[result.table["slice"] == OVERALL]
    n_worse, n_better = (overall[name].sum(min_count=1) for name in ("n_worse", "n_better"))
    if math.isnan(n_worse + n_better):
        return
    noun = "item" if len(overall) == 1 else "score"
    said = f"{n_worse:,.0f} {noun}{'s' * int(n_worse != 1)} got worse and {n_better:,.0f} better."
    if worse := list(dict.fromkeys(result.flipped.index[result.flipped["worse"]]))[:_MOST_FLIPS_NAMED]:
        said += f" Worse: {listed(worse, _MOST_FLIPS_NAMED)}" + (", …" if n_worse > len(worse) else ".")
    yield Paragraph(said, "Flipped: " if result.judge is None else "Flipped, by the judge: ", most_lines=2)


def _about_judge(result: Gate) -> Iterator[Part]:
    if result.judge is None:
        return
    columns = [
        Column("labels", lambda row: f"{row['n_labels']:,.0f}"),
        Column("worth (estimate)", lambda row: f"{row['effective_labels']:,.0f}"),
        column("judge's bias", "judge_bias"),
        span("its limits (asymptotic)", "judge_bias_lower", "judge_bias_upper"),
    ]
    yield from ("", Ranking("model", result.judge, columns, [""] * len(result.judge)))


def _decision(result: Gate) -> dict[str, str]:
    checks, rule = result.table, _rule(result)
    passed, failed = ("Passed so far", "Not passed yet") if result.stop is False else ("Passed", "Failed")
    summary = {
        "Decision": passed if result.passed else "No verdict" if result.withheld else failed,
        "Rule": rule[0].upper() + rule[1:],
    }
    for heading, name in (("Failed on", "failed"), ("Too small", "too_small")):
        if checks[name].any():
            summary[heading] = roll_call(checks.index[checks[name]].tolist())
    return summary | {"Digest": f"{result.input_hash} (SHA-256)"}


def _kinds(result: Gate) -> set[Kind]:
    return {"exact"} if result.withheld else {"exact", result.kind, "estimate"}


class _GateView(View[Gate]):
    def figures_of(self, result: Gate) -> dict[str, Figure[Any]]:
        """One for each score, as their units differ."""
        checks = _worst_first(result)
        figures: dict[str, Figure[Any]] = {
            f"slices: {name}" if at else "slices": Figure(
                partial(draw_slices, checks[checks["scoring"] == name]),
                _OF_GAPS + _OF_LIMITS * (not result.withheld),
            )
            for at, name in enumerate(result.higher_is_better)
        }
        return figures | ({"looks": Figure(draw_looks, _OF_LOOKS)} if result._path else {})


register(
    Gate,
    _GateView(
        title="Release gate",
        numbers=_numbers,
        kinds=_kinds,
        figures={},
        details=_details,
        subject=lambda result: {
            "Model": roll_call(result.table["model"].unique().tolist()),
            "Baseline": result.baseline,
            "Scores": _scores(result),
        },
        rows=_rows_used,
        passed=_decision,
        shows_every_row=True,
    ),
)
