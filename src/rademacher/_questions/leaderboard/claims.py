"""Who wins, who beats the baseline, and the sentences that say so."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, option
from rademacher._core.labels import matching
from rademacher._core.messages import no_verdict
from rademacher._core.phrases import listed, named, no_clear_winner, quoted
from rademacher._questions.leaderboard.units import Units

_ROUNDING = 1e-12  # the same scores, added up in another order
_RARE_SEEDS = (
    "The seeds were not chosen by their scores, and none fails rarely and badly: five seeds usually miss a "
    "failure of one in ten."
)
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

    def standing(self) -> set[tuple[str, str]]:
        """Each claim, with the model that it is about."""
        return {(claim, name) for claim in ("better", "worse", "no_worse") for name in getattr(self, claim)}


@dataclass(frozen=True, kw_only=True)
class Claims:
    """All that a leaderboard says of which model is better than which."""

    tied: tuple[str, ...]  # best first
    winner: str | None
    winners: dict[str, str | None]  # by benchmark
    against: Challengers | None

    def finding(self) -> tuple[object, ...]:
        """What a verdict or a gate turns on. Readings that share it differ only in what else they show."""
        if (against := self.against) is None:
            return (self.winner,)
        passes = bool(against.better), against.worse == against.every, against.no_worse == against.every
        return *passes, self.winner if len(against.better) > 1 else None

    def withdrawn(self, every: tuple[str, ...]) -> "Claims":
        against = self.against and replace(self.against, better=(), worse=(), no_worse=())
        return Claims(tied=every, winner=None, winners=dict.fromkeys(self.winners), against=against)


def unsettled(strict: Claims, lenient: Claims) -> dict[str, list[str]]:
    """The models that two readings of the draws disagree on, by the kind of claim."""
    left_out, against = set(strict.tied) - set(lenient.tied), []
    if strict.against and lenient.against:
        differing = {name for _, name in strict.against.standing() ^ lenient.against.standing()}
        against = [name for name in strict.against.every if name in differing]
    winners = (name for benchmark, name in lenient.winners.items() if name and not strict.winners[benchmark])
    found = {
        "against the baseline": against,
        "as the winner": [lenient.winner] if lenient.winner and not strict.winner else [],
        "for the tied set": [name for name in strict.tied if name in left_out],
        "as a benchmark's winner": list(dict.fromkeys(winners)),
    }
    return {claim: names for claim, names in found.items() if names}


def baseline_place(baseline: object, names: list[str]) -> int:
    if len(found := matching(str(baseline), names)) != 1:
        raise InputError(
            f"There is no model {quoted(baseline)} to be the " + option("baseline") + f". The models are "
            f"{listed(names, 12)}.",
            code="bad_option",
        )
    if len(names) == 1:
        raise InputError(
            f"{quoted(baseline)} is the only model. Give another to set against the "
            + option("baseline")
            + ".",
            code="too_little_data",
        )
    return names.index(found[0])


def challengers(
    names: list[str],
    ranked: NDArray[np.intp],
    baseline: int,
    gains: tuple[FloatArray, FloatArray],
    margin: float | None,
) -> Challengers:
    """`gains` are the least and the most that each model may gain on the baseline."""
    others = ranked[ranked != baseline]

    def those(is_shown: NDArray[np.bool_]) -> tuple[str, ...]:
        return tuple(names[at] for at in others[is_shown[others]])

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


def ranked_by(scoring: str | None, column: str | None, direction: int) -> str:
    """A wide table of scores has no name for them."""
    name = scoring or ("score" if column in (None, "score") else quoted(column))
    return f"Ranked by {name}: {'higher' if direction > 0 else 'lower'} is better."


def verdict(leaders: tuple[str, ...], found: Claims, n_models: int, withheld: Note | None, by: str) -> str:
    """`by` names the score and its direction."""
    if withheld:
        return no_verdict(withheld)
    if n_models == 1:
        return f"{leaders[0]} has no rival to be compared with. {by}"
    first_place = _first_place(leaders, len(found.tied), found.winner, n_models)
    if found.against is None:
        return f"{first_place} {by}"
    return _against_baseline(found.against) + f" {first_place}" * (len(found.against.better) > 1) + f" {by}"


def _first_place(leaders: tuple[str, ...], n_tied: int, winner: str | None, n_models: int) -> str:
    if winner is not None:
        return f"{winner} is the clear winner: every other model is beaten by more than luck explains."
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


def assumptions(
    units: Units, *, has_groups: bool, has_seeds: bool, has_margin: bool, noun: str = "item"
) -> tuple[str, ...]:
    kind = "groups" if units.n_groups else f"{noun}s"
    said = [
        f"The {kind} are independent draws from the kind you care about.",
        "The table holds every model that was tried, and none was trained or tuned on these items.",
    ]
    if units.folds_a_repeat:
        said[1:] = [
            "All models had the same folds. The correction for their shared training rows is Nadeau and "
            "Bengio's approximation.",
            "The table holds every model that was tried.",
        ]
    if units.folds:
        said[0] = "Each fold tests other items than the rest of its repeat."
    elif units.are_seeds or units.are_averages:
        said[0] = "The claims are about these test items alone, as the table does not show how items vary."
    elif units.block:
        over_time = "The scores keep one distribution over time, and their dependence fades within a block."
        said[: 0 if units.n_groups else 1] = [over_time]
    if has_seeds or units.are_seeds:
        said.append(_RARE_SEEDS)
    if has_margin:
        said.append("The rows include the kinds of large error that can occur.")
    if units.benchmarks.any():
        said.append("These benchmarks are the ones you care about, and their scores are in the same units.")
    return (*said, _FIXED_SIZES) if (has_groups or units.n_groups) and not units.folds else tuple(said)
