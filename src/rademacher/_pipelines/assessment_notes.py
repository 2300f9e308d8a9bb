"""What a reader of an assessment should know."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rademacher._core import Note, doubt, info, option, repeats
from rademacher._core.messages import prefixed
from rademacher._pipelines.capacity import NoiseFit
from rademacher._pipelines.rows import Rows
from rademacher._results import Assessment, Bound

FITTED_AFRESH = doubt(
    "fitted_afresh",
    "The model came already fitted, but the certificate is for a fresh fit. It covers yours only if that used "
    "the same rows and, for a learner that makes random choices, the same random_state.",
)


def about_noise(noise: NoiseFit, settings: dict[str, Any], rows: Rows) -> Iterator[Note]:
    if rows.groups is None:
        count = repeats.count_repeats(repeats.row_hashes(rows.X))
        yield from repeats.repeated_rows_note(
            count, rows.n, "every figure here is too low: give " + option("groups")
        )
    if noise.failure:
        yield doubt(
            "failed_draws",
            f"{np.isnan(noise.draws).sum():,} of {len(noise.draws):,} refits failed and are left out of the "
            f"noise fit. The first cause was: {noise.failure}.",
        )
    if noise.n_other_settings:
        chosen = ", ".join(f"{name}={value!s:.40}" for name, value in settings.items())
        yield doubt(
            "search_differs",
            f"The search chose {chosen} on the real labels, and something else on {noise.n_other_settings:,} "
            f"of {len(noise.draws):,} draws. So the noise fit is not that of the model you have, and may be "
            "far below.",
        )


def about_estimate(textbook: Bound | None, cv_error: float) -> Iterator[Note]:
    if textbook is None:
        return
    yield doubt(
        "refit",
        "The textbook figure is an estimate, not a guarantee: a refit can fall short of the best fit in its "
        "class, and a learner can behave differently on noise.",
    )
    if textbook.vacuous:
        yield info(
            "vacuous",
            "A textbook figure of 0.5 or more says nothing about the model, good or bad. Go by the "
            "cross-validated or held-out error.",
        )
    elif cv_error > textbook.value:
        yield doubt(
            "cv_contradicts",
            f"Cross-validation contradicts the textbook figure: an error of {cv_error:.4f} against a supposed "
            f"limit of {textbook.value:.4f}. Do not rely on that figure.",
        )


def about_baseline(baseline_error: float, cv_error: float, certificate: Bound | None) -> Iterator[Note]:
    if cv_error >= baseline_error * (1 - 1e-9):
        yield doubt(
            "no_better_than_baseline",
            f"In cross-validation it does no better than a constant guess, which errs {baseline_error:.4f}.",
        )
    if certificate and not certificate.vacuous and certificate.value >= baseline_error:
        yield doubt(
            "certificate_above_baseline",
            f"Always guessing the commonest class errs {baseline_error:.4f}, so the certified limit does not "
            "show that the model has learnt anything.",
        )


def merged(results: dict[str, Assessment]) -> Iterator[Note]:
    """Each note once, with the models it is about unless that is all of them."""
    owners: dict[Note, list[str]] = {}
    for name, result in results.items():
        for note in result.notes:
            owners.setdefault(note, []).append(name)
    for note, names in owners.items():
        yield note if len(names) == len(results) else prefixed(f"{'; '.join(names)}: ", note)
