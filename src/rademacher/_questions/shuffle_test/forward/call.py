"""`shuffle_test` with `method="forward"`."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import InputError, doubt, option
from rademacher._core.messages import Words, no_verdict, words_of
from rademacher._pipelines import estimators
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.refit import Refit
from rademacher._questions.shuffle_test import leaks, risks
from rademacher._questions.shuffle_test.forward import deals
from rademacher._questions.shuffle_test.forward.deals import USE_REFITS
from rademacher._questions.shuffle_test.forward.reading import Reading, read
from rademacher._questions.shuffle_test.risks import Risk

_FORWARD = option("method", "forward")
# Stretches of a series are short, and each runs on from the last. In simulations, their p-values were below
# 0.05 on up to 13% of noise, and below 0.01 on up to 4.4%.
_PRICE_OF_STRETCHES = 5


def require_options(model: object, scoring: object, **of_refits: object) -> None:
    if not estimators.is_estimator(model) or not hasattr(model, "predict"):
        raise InputError(
            _FORWARD + " needs each row's prediction, so a model with fit and predict. A function or a program "
            "gives only a score. " + USE_REFITS,
            code="unsupported",
        )
    if scoring is not None and (scoring != "roc_auc" or estimators.classifies(model) is False):
        of_refits["scoring"] = scoring
    for name, value in of_refits.items():
        if value is not None and value is not False:
            raise InputError(
                _FORWARD + " makes five fits, on blocks of its own, and scores how well they rank the labels. "
                "Leave out " + option(name) + ".",
                code="conflicting_options",
            )


def advice(model: object, relabeller: Relabeller) -> Words:
    """For a long run of refits, if this method could take its place."""
    rng = np.random.default_rng(0)
    if (
        hasattr(model, "fit")
        and hasattr(model, "predict")
        and deals.suits(relabeller)
        and deals.at_random(relabeller, rng)
    ):
        return "For an exact p-value from five fits, give " + _FORWARD + "."
    return ""


def fields_of(
    refit: Refit, relabeller: Relabeller, of_noise: Iterator[Risk], delta: float, run: _engine.Run
) -> dict[str, Any]:
    deals.require_suited(relabeller)
    # A stream of its own, since the user may have shuffled the rows with the same seed.
    rows, rng = refit.rows, np.random.default_rng(np.random.SeedSequence(run.seed, spawn_key=(3,)))
    if not (dealt := deals.at_random(relabeller, rng)):
        raise InputError(
            _FORWARD + f" deals the {'rows' if relabeller.unit == 'row' else 'groups'} into {deals.N_BLOCKS} "
            "blocks, and these are too few to give a block labels that differ. " + USE_REFITS,
            code="too_little_data",
        )
    found = read(refit, dealt, rng, delta, run)

    def second_reading(other: Relabeller, name: str) -> Reading:
        again = deals.for_second_reading(other, rng)
        assert again
        second, price = read(refit, again, rng, delta, run), 1 if deals.suits(other) else _PRICE_OF_STRETCHES
        return replace(second, p_value=min(1.0, price * second.p_value))

    signs = [
        *map(_within_reach, of_noise),
        *map(Risk, estimators.frozen_note(refit.learner.estimator)),
        *leaks.copies_of_the_target(rows),
    ]
    doubts, withheld = (
        risks.settled(signs, second_reading) if found.is_significant else (risks.unsettled(signs), None)
    )
    finding = (
        "Significant: the model learns something that holds for new rows."
        if found.is_significant
        else "Not significant: noise alone could have produced these predictions."
    )
    return {
        "_finding": no_verdict(withheld) if withheld else finding,
        "_reason": withheld,
        "method": "forward",
        "significant": found.is_significant and not withheld,
        "score": found.score,
        "scoring": "roc_auc" if rows.classify else "spearman",
        "blocks": found.blocks,
        "p_value": found.p_value,
        "p_interval": (found.p_value, found.p_value),
        "resolution": found.resolution,
        "kind": "exact",
        "delta": delta,
        "model": refit.learner.name,
        "notes": (*doubts, *found.notes(), *(() if withheld else found.close_calls)),
        # No score on noise is ever made.
        "draws": np.empty(0),
        **dict.fromkeys(("n_draws", "n_reached", "n_failed"), 0),
        **dict.fromkeys(("noise_mean", "hurdle"), math.nan),
        "stopped_early": False,
    }


def _within_reach(risk: Risk) -> Risk:
    """A second reading that only refits can make leaves no verdict here."""
    if not risk.second_reading or deals.for_second_reading(risk.second_reading, np.random.default_rng(0)):
        return risk
    words = words_of(risk.note) + " " + _FORWARD + " cannot allow for that. " + USE_REFITS
    return replace(risk, note=doubt(risk.note.code, words, risk.note.brief), second_reading=None, is_fatal=True)
