"""Who wins, who beats the baseline, and the sentences that say so."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note
from rademacher._core.phrases import in_the_lead, named, no_clear_winner
from rademacher._rankings.units import Units

_ROUNDING = 1e-12  # the same scores, added up in another order
_FIXED_SIZES = (
    "The groups' sizes are fixed: every interval, certified or not, is for the score expected of groups of "
    "just these sizes. If size goes with score, another draw of sizes can have a true score outside them."
)


@dataclass(frozen=True, kw_only=True)
class Challengers:
    """The other models by how they stand against the baseline, best first."""

    baseline: str
    margin: float | None
    every: tuple[str, ...]
    better: tuple[str, ...]
    worse: tuple[str, ...]
    no_worse: tuple[str, ...]


def challengers(
    names: list[str],
    ranked: NDArray[np.intp],
    baseline: int,
    gains: tuple[FloatArray, FloatArray],
    margin: float | None,
    withheld: Note | None,
) -> Challengers:
    """`gains` are the least and the most that each model may gain on the baseline."""
    others = ranked[ranked != baseline]

    def those(is_shown: NDArray[np.bool_]) -> tuple[str, ...]:
        return () if withheld else tuple(names[at] for at in others[is_shown[others]])

    return Challengers(
        baseline=names[baseline],
        margin=margin,
        every=tuple(names[at] for at in others),
        better=those(gains[0] > 0),
        worse=those(gains[1] < 0),
        no_worse=() if margin is None else those(gains[0] > -margin),
    )


def leaders(names: list[str], ranked: NDArray[np.intp], scores: FloatArray) -> tuple[str, ...]:
    """All that have the best score."""
    is_level = np.isclose(scores[ranked], scores[ranked[0]], rtol=_ROUNDING, atol=0)
    return tuple(names[at] for at in ranked[is_level])


def verdict(
    leaders: tuple[str, ...],
    n_tied: int,
    winner: str | None,
    n_models: int,
    against: Challengers | None,
    withheld: Note | None,
) -> str:
    if n_models == 1:
        return f"{leaders[0]} has no rival to be compared with."
    if withheld:
        return f"No clear winner: {in_the_lead(leaders)}, but {withheld.brief}."
    first_place = _first_place(leaders, n_tied, winner, n_models)
    if against is None:
        return first_place
    return _against_baseline(against) + f" {first_place}" * (len(against.better) > 1)


def _first_place(leaders: tuple[str, ...], n_tied: int, winner: str | None, n_models: int) -> str:
    if winner is not None:
        return f"{winner} is the clear winner: every other model is beaten by more than luck explains."
    if n_tied == 1:
        return f"No clear winner: {leaders[0]} leads, but too narrowly to rule out luck."
    return no_clear_winner(leaders, n_tied, n_models, "model")


def _against_baseline(against: Challengers) -> str:
    baseline, is_alone = f"the baseline {against.baseline}", len(against.every) == 1
    if against.better:
        said = f"{_are(against.better)} better than {baseline}, by more than luck explains."
    elif against.worse == against.every:
        subject = _are(against.worse) if is_alone else "Every other model is"
        said = f"{subject} worse than {baseline}, by more than luck explains."
    elif is_alone:
        said = f"{against.every[0]} is not shown to be better than {baseline}: luck could explain the gap."
    else:
        said = f"No model is shown to be better than {baseline}."
    if against.margin is None or against.better == against.every:
        return said
    within = f"no worse than it, within the margin of {against.margin:g}"
    if others := tuple(name for name in against.no_worse if name not in against.better):
        return f"{said} {_are(others)} {within}."
    if is_alone:
        return f"{said} It may be worse by more than the margin of {against.margin:g}."
    return said if against.better else f"{said} None is shown to be {within}."


def _are(names: tuple[str, ...]) -> str:
    if len(names) > 3:
        return f"{len(names):,} models are"
    return f"{named(names)} {'is' if len(names) == 1 else 'are'}"


def assumptions(units: Units, *, has_groups: bool, has_margin: bool) -> tuple[str, ...]:
    kind = "groups" if units.n_groups else "items"
    said = [
        f"The {kind} are independent draws from the kind you care about.",
        "The table holds every model that was tried, and none was trained or tuned on these items.",
    ]
    if units.folds:
        said = [
            f"Each {'group' if units.n_groups else 'row'} is a fold, and all models had the same folds. The "
            "correction for their shared training rows is Nadeau and Bengio's approximation.",
            "The table holds every model that was tried.",
        ]
    elif units.block:
        said[0] = "The scores keep one distribution over time, and their dependence fades within a block."
    if has_margin:
        said.append("The rows include the kinds of large error that can occur.")
    if len(units.benchmark_names) > 1:
        said.append("These benchmarks are the ones you care about, and their scores are in the same units.")
    return (*said, _FIXED_SIZES) if has_groups and not units.folds else tuple(said)
