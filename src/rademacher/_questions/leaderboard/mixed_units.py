"""Rows in units so different that one decides the mean, as errors on several data sets are."""

from typing import Any

import numpy as np

from rademacher._core import FloatArray, InputError, option
from rademacher._core.messages import Words
from rademacher._core.phrases import quoted
from rademacher._inference.designs.clusters import FEW_UNITS, FEWEST_UNITS, kish_count

_OTHER_UNITS = 30  # times the usual row's size, in every model's score
_CLEAR = 0.01  # the p-value, after Bonferroni, at which most rows contradict the mean


def require_one_unit(merits: FloatArray, names: list[str], labels: Any, noun: str) -> None:
    """`merits` has one row a model, and higher is better. Scores that change sign have no size to compare."""
    if len(merits) < 2 or merits.min() < 0 < merits.max():
        return
    sizes, spreads = np.abs(merits).min(axis=0), np.ptp(merits, axis=0)
    row, usual = int(spreads.argmax()), np.quantile(sizes, 0.5, method="lower")
    if not (usual > 0 and spreads[row] > 0 and sizes[row] / _OTHER_UNITS >= usual):
        return
    merits, spreads = merits / np.abs(merits).max(), spreads / spreads[row]
    leader = int(merits.mean(axis=1).argmax())
    rival = int(np.delete(merits, row, axis=1).mean(axis=1).argmax()) if spreads.sum() < 2 else leader
    if rival == leader and kish_count(spreads) < FEW_UNITS:
        rival = _ahead_on_most(merits, leader)
    if rival != leader:
        raise InputError(
            f"The {noun}s seem to be in different units: every score on {quoted(labels[row])} is over "
            f"{_OTHER_UNITS} times the usual one. Such {noun}s decide the mean, which has "
            f"{quoted(names[leader])} ahead, though the others favour {quoted(names[rival])}. "
            + _remedies(noun, merits.shape[1])
            + " If they are in one unit, give "
            + option("weights")
            + ", which may all be 1.",
            code="ambiguous",
        )


def _remedies(noun: str, count: int) -> Words:
    rescale = f"each {noun} by one model's score, and then take their mean or give " + option(
        "aggregate", "iqm"
    )
    if count < FEWEST_UNITS:
        return "Divide " + rescale + "."
    return "Give " + option("aggregate", "rank") + ". Or divide " + rescale + "."


def _ahead_on_most(merits: FloatArray, leader: int) -> int:
    """A model that beats the leader by a sign test, or else the leader."""
    from scipy.special import bdtr

    wins, losses = (merits > merits[leader]).sum(axis=1), (merits < merits[leader]).sum(axis=1)
    p_values = bdtr(losses, wins + losses, 0.5)
    return int(p_values.argmin()) if p_values.min() * (len(merits) - 1) <= _CLEAR else leader
