"""What a reader of an assessment should know."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._core import FloatArray, Note, doubt, info, option
from rademacher._core.messages import prefixed
from rademacher._core.model_text import setting_text
from rademacher._core.phrases import owners
from rademacher._pipelines import estimators
from rademacher._questions.assess.result import Assessment
from rademacher._questions.assess.scoring import OF_ONE_CLASS
from rademacher._questions.bound.result import Bound

if TYPE_CHECKING:
    from rademacher._questions.assess.capacity import NoiseFit

FITTED_AFRESH = doubt(
    "fitted_afresh",
    "The model came already fitted, but the certificate is for a fresh fit, which the result holds as "
    "`fitted`. To certify yours as it is, give rows that it never saw in " + option("test") + ".",
    "the limit is for a fresh fit, not for the one that was given",
)
ALREADY_TRAINED = doubt(
    "already_trained",
    "The model came with weights of its own. The limit holds only if they never saw the rows behind it.",
    "the weights that it came with must never have seen the held-out rows",
)
HELD_OUT_TOO_GOOD = doubt(
    "held_out_too_good",
    "No certificate: the model came trained, and errs far less on the held-out rows than refits do in "
    "cross-validation. If it saw those rows, give an untrained copy. If it surely did not, wrap it in "
    "FrozenEstimator.",
    "it may have been trained on the held-out rows",
)
NOT_BORNE_OUT = doubt(
    "autocorrelated_target",
    "No certificate: nearby rows have related labels, and on unbroken stretches of rows the model errs more "
    "than on shuffled ones, as it does in a time series. If the rows are merely sorted, give "
    + option("independent", True)
    + ".",
    "the rows behave as a time series",
)
STAYS_TRAINED = info(
    "no_certificate",
    "No certificate: a part of the model was trained before and stays so, and it may have seen the rows that "
    "are set aside. Give an untrained model, or rows that it never saw in " + option("test") + ".",
)
FROZEN_WITHOUT_TEST = info(
    "no_certificate", "No certificate: a frozen model takes rows that it never saw, in " + option("test") + "."
)
# Settings that favour one class whatever the labels, and the values that do not.
_FAVOURING = {
    "scale_pos_weight": (None, 1),
    "class_weight": (None, "balanced", "balanced_subsample"),
    "class_weights": (None,),
    "class_prior": (None,),
    "priors": (None,),
}


def about_limit(limit: Bound | None) -> Iterator[Note]:
    if limit and limit.vacuous:
        is_held_out = "test_error" in limit.terms or "twin_error" in limit.terms
        remedy = (
            "" if is_held_out else " Held-out rows give a tighter one, as with " + option("holdout", 0.2) + "."
        )
        yield info(
            "vacuous_certificate", "The limit on the error is true, but no better than guessing." + remedy
        )


def about_frozen_parts(estimator: Any) -> Iterator[Note]:
    if not estimators.is_frozen(estimator):
        yield from estimators.frozen_note(estimator)


def about_rare_class(result: Assessment) -> Iterator[Note]:
    if result.scoring == "accuracy":
        yield doubt(
            "rare_class",
            "A class is rare, and accuracy hardly changes if all of it is missed. Leave out "
            + option("scoring")
            + " to judge the model on a score that counts it.",
            "accuracy says little of the rare class",
        )


def about_class_weights(estimator: Any) -> Iterator[Note]:
    for part in estimators.parts_of(estimator):
        settings = (
            part.get_params(deep=False) if hasattr(part, "get_params") and not isinstance(part, type) else {}
        )
        for name, neutral in _FAVOURING.items():
            value = settings.get(name)
            if not (isinstance(value, str | float | int | None) and value in neutral):
                yield info(
                    "class_weights",
                    f"{name} favours one class on fair coins too, so the noise fit can be near 0 however much "
                    "the model overfits. Go by the gap between training and cross-validation.",
                )
                return


def about_folds(scoring: str, fold_scores: FloatArray) -> Iterator[Note]:
    if n_undefined := int(np.isnan(fold_scores).sum()):
        yield info(
            "small_folds",
            f"{scoring} is undefined on {n_undefined:,} of {len(fold_scores):,} folds, which its "
            "cross-validated figure leaves out. Give larger folds with " + option("cv") + ".",
        )


def about_noise(noise: "NoiseFit", estimator: Any) -> Iterator[Note]:
    if noise.failure:
        yield info(
            "failed_draws",
            f"{np.isnan(noise.draws).sum():,} of {len(noise.draws):,} refits failed and are left out of the "
            "noise fit. The first cause was: " + noise.failure + ".",
        )
    if noise.n_other_settings:
        settings = estimators.chosen_settings(estimator)
        chosen = ", ".join(f"{name}={setting_text(value, estimator):.40}" for name, value in settings.items())
        yield info(
            "search_differs",
            f"The search chose {chosen} on the real labels, and something else on {noise.n_other_settings:,} "
            f"of {len(noise.draws):,} draws. So the noise fit is not that of the model you have, and may be "
            "far below.",
        )


def about_textbook_figure(result: Assessment) -> Iterator[Note]:
    if result.estimate is not None and result.cv_error is not None and result.cv_error > result.estimate:
        yield info(
            "cv_contradicts", "The cross-validated error is above the textbook figure. Do not rely on that."
        )


def about_baseline(result: Assessment, error_there: float, score_there: float | None) -> Iterator[Note]:
    """On the score if there is one, since a model can rank a rare class well and never predict it.

    Cross-validation is set beside a constant guess's error and score on the training rows.
    """
    if result.scoring in OF_ONE_CLASS:
        result = replace(result, scoring=None)
    if result.scoring:
        mine, guess, does = result.cv_score, score_there, f"scores {score_there or 0:.4f}"
    else:
        mine, guess, does = result.cv_error and -result.cv_error, -error_there, f"errs {error_there:.4f}"
    if mine is not None and guess is not None and mine <= guess + 1e-9 * abs(guess):
        yield doubt(
            "no_better_than_baseline",
            f"In cross-validation it does no better than a constant guess, which {does}.",
        )
    limit, baseline = result.certificate, result.baseline_error
    if result.scoring and result.score_certificate and result.baseline_score is not None:
        if result.score_certificate.lower <= result.baseline_score:
            yield doubt(
                "certificate_above_baseline",
                f"A constant guess scores {result.baseline_score:.4f}, so the limit does not show that the "
                "model beats it.",
            )
    elif limit and not limit.vacuous and limit.value >= baseline:
        yield doubt(
            "certificate_above_baseline",
            f"A constant guess errs {baseline:.4f}, so the limit on the error does not show that the "
            "model beats it.",
        )


def merged(results: dict[str, Assessment]) -> Iterator[Note]:
    """Each note once, with the models it is about unless that is all of them."""
    for note, names in owners({name: result.notes for name, result in results.items()}).items():
        yield note if len(names) == len(results) else prefixed(f"{'; '.join(names)}: ", note)
