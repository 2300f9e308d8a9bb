"""Shuffle tests and assessments as text."""

import math
from collections.abc import Iterator

from rademacher._questions.assess import Assessment, Comparison
from rademacher._questions.shuffle_test import ShuffleTest
from rademacher._views.layout import Block, confidence, figure, paragraph, table, with_error
from rademacher._views.verdicts import verdict


def shuffle_lines(result: ShuffleTest) -> Iterator[Block]:
    yield paragraph(result.verdict)
    yield paragraph(f"Shuffle test of {result.model}, on {result.n:,} rows")
    level, (low, high) = confidence(result.delta), result.p_interval
    reached = f"{result.n_reached:,} of {result.n_draws:,} draws reached the score"
    yield table(
        [
            ("Real score", figure(result.score), "" if result.scoring == "score" else result.scoring),
            ("Noise mean", _or_none(result.noise_mean), f"sampled: {result.noise}, seed {result.seed}"),
            ("Hurdle", _or_none(result.hurdle, up=True), f"sampled: {level} of noise scores no higher"),
            (
                "p-value",
                figure(result.p_value),
                f"{result.kind}: {reached}" + ", so it stopped" * result.stopped_early,
            ),
            (
                "  interval",
                f"{figure(low)} to {figure(high, up=True)}",
                f"{level}, for what endless draws would give",
            ),
            ("  resolution", figure(result.resolution), "the least that this run could give"),
        ]
    )
    yield paragraph(" ".join(result.assumptions), "Assumes: ")


def _or_none(value: float, *, up: bool = False) -> str:
    return figure(value, up=up) if math.isfinite(value) else "none"


def _noise_fit_meaning(result: Assessment) -> str:
    if result.n_classes is None:
        return "R² on noise"
    return (
        "2·accuracy − 1 on coin flips" if result.n_classes == 2 else "accuracy on random labels, beyond chance"
    )


def _baseline(result: Assessment) -> str:
    return f"always guessing the {'commonest class' if result.n_classes else 'mean'}"


def _setting(result: Assessment) -> str:
    task = "mean squared error" if result.n_classes is None else f"{result.n_classes} classes"
    return f"{task}; {result.n_draws:,} refits on noise, seed {result.seed}"


def assessment_lines(result: Assessment) -> Iterator[Block]:
    unit = "groups" if result.grouped else "rows"
    yield paragraph(verdict(result))
    yield paragraph(f"{result.model} on {result.n:,} {unit} ({_setting(result)})")
    rows = [
        ("Training error", figure(result.train_error), f"exact, on these {unit}"),
        ("Noise fit", with_error(result.noise_fit, result.stderr), f"estimate: {_noise_fit_meaning(result)}"),
    ]
    if result.estimate is not None:
        rows.append(
            ("Textbook figure", figure(result.estimate), "estimate: the two above, and a term for luck")
        )
    rows.append(("Cross-validated error", figure(result.cv_error), f"estimate: {result.folds}"))
    if result.test_error is not None:
        rows.append(("Held-out error", figure(result.test_error), f"exact, on {result.n_test:,} other {unit}"))
    if limit := result.certificate:
        how = f"certified, {confidence(limit.delta)} confidence ({limit.method})"
        rows.append(("True error at most", figure(limit.value, up=True), how))
    rows.append(("Baseline error", figure(result.baseline_error), f"exact: of {_baseline(result)}"))
    yield table(rows)
    if result.certificate:
        yield paragraph(" ".join(result.certificate.assumptions), "Assumes: ")


def comparison_lines(result: Comparison) -> Iterator[Block]:
    each = list(result.assessments.values())
    title = "Models side by side" if result.sweep is None else f"Capacity curve over {result.sweep}"
    yield paragraph(verdict(result))
    yield paragraph(f"{title} ({_setting(each[0])})")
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
        f"The noise fit is {_noise_fit_meaning(fullest)}. The other figures are errors, and that of "
        f"{_baseline(fullest)} is {figure(fullest.baseline_error)}.{held_out}"
    )
    if any(one.certificate for one in each):
        yield f"The certified limits hold all at once with {confidence(result.delta)} confidence."
        yield paragraph(" ".join(assumptions(result)), "Assumes: ")


def assumptions(result: Assessment | Comparison) -> list[str]:
    """Each once, with the models it is about unless that is every one with a certificate."""
    each = result.assessments if isinstance(result, Comparison) else {result.model: result}
    certificates = {name: one.certificate for name, one in each.items() if one.certificate}
    if not certificates:
        unit = "groups" if next(iter(each.values())).grouped else "rows"
        return [f"The {unit} are independent draws from one population."]
    owners: dict[str, list[str]] = {}
    for name, certificate in certificates.items():
        for line in certificate.assumptions:
            owners.setdefault(line, []).append(name)
    return [f"{'; '.join(names)}: " * (len(names) < len(certificates)) + line for line, names in owners.items()]


def _or_blank(value: float | None) -> str:
    return "" if value is None else figure(value)
