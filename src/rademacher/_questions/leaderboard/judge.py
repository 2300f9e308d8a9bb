"""A model judge, corrected by people's labels: its statistic, and how good the judge is."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from rademacher._core import FloatArray, Note, doubt, info, option
from rademacher._core.labels import Codes, meetings
from rademacher._core.row_layout import codes_of
from rademacher._inference.pair_test import gap_errors, gaps_from_zero
from rademacher._inference.statistics.estimates import Estimates
from rademacher._inference.statistics.prediction_powered import PredictionPowered
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.labelled import labelled_rows, not_random, require_enough_labels
from rademacher._questions.leaderboard.units import Units

_ASSUMPTION = "The labelled items were drawn at random, and people's scores are the ones you care about."
_UNCORRECTED = info("uncorrected", "The scores shown are the judge's own, with no correction.")
# These choose a note, and move no p-value.
_OTHER_SCALE = 1.5  # times the range
_UNRELATED, _BACKWARDS = 2, -3  # normal scores of the covariance


@dataclass(frozen=True, eq=False, kw_only=True)
class Judged:
    """What a result says of its judge. Without labels that is nothing."""

    columns: dict[str, FloatArray] = field(default_factory=dict)  # of its table
    n_labels: int | None = None  # items
    effective_labels: float | None = None  # for the gap between the two leaders, or a lone model's score
    assumptions: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()


def if_random(entries: Entries) -> Entries:
    """Labels that are no random sample are set aside, and leave the reason for giving no verdict."""
    if (reason := not_random(entries)) is None:
        return entries
    units = replace(entries.units, doubt=reason)
    return replace(entries, human=None, units=units, notes=(*entries.notes, _UNCORRECTED))


def corrected(entries: Entries) -> PredictionPowered:
    """It refuses rows that have too few labels."""
    assert entries.human is not None
    require_enough_labels(entries)
    return PredictionPowered(entries.values, entries.human, entries.units.design())


def judged(entries: Entries, delta: float, units: Units | None = None) -> Judged:
    """`units` are the reading of the rows that was chosen, if it is not the plain one."""
    if entries.human is None:
        return Judged()
    statistic, (design, *_) = corrected(entries), (units or entries.units).designs(entries.values)[0]
    found, alone, bias = statistic.estimate(design), statistic.of_labels_alone(design), statistic.bias(design)
    lower, upper = map(bias.in_units, gaps_from_zero(bias).limits(delta / (2 * len(entries.names))))
    items = meetings(entries.units.benchmarks, codes_of(entries.layout.labels))
    n_labels = len(np.unique(items[labelled_rows(entries)]))
    columns = {
        "judge_score": found.scores + bias.scores,
        "judge_bias": bias.scores,
        "judge_bias_lower": lower,
        "judge_bias_upper": upper,
        "effective_labels": n_labels * np.broadcast_to(found.efficiency, len(lower)),
    }
    leaders = np.argsort(-found.values if entries.higher_is_better else found.values, kind="stable")[:2]
    return Judged(
        columns=columns,
        n_labels=n_labels,
        effective_labels=n_labels * _efficiency(found, alone, leaders),
        assumptions=(_ASSUMPTION,),
        notes=tuple(_notes(entries)),
    )


def _efficiency(found: Estimates, alone: Estimates, leaders: Codes) -> float:
    if len(leaders) == 1:
        return float(np.max(found.efficiency))
    with_judge, without = (float(gap_errors(each, leaders)[0, 1]) for each in (found, alone))
    return (without / with_judge) ** 2 if with_judge and without else 1.0


def _notes(entries: Entries) -> Iterator[Note]:
    assert entries.human is not None
    rows = labelled_rows(entries)
    judge, human = entries.values[:, rows], entries.human[:, rows]
    narrower, wider = sorted([np.ptp(judge), np.ptp(human)])
    if not narrower:
        return
    if wider / narrower > _OTHER_SCALE:
        yield info(
            "judge_scale",
            f"The judge's scores run from {judge.min():g} to {judge.max():g}, and people's from "
            f"{human.min():g} to {human.max():g}. The results are on people's scale, and the bias includes any "
            "change of scale.",
        )
    judge, human = ((each - each.mean(axis=1, keepdims=True)) / np.ptp(each) for each in (judge, human))
    agreements = (judge * human).sum(axis=0)
    total, error = agreements.sum(), np.linalg.norm(agreements)
    if abs(total) < _UNRELATED * error:
        yield info(
            "judge_unrelated",
            "The judge's scores show little relation to people's, so the results rest on the labels. If the "
            "judge should be better than that, check that the two tables' ids name the same items.",
        )
    elif total < _BACKWARDS * error:
        is_higher = entries.higher_is_better
        yield doubt(
            "judge_reversed",
            "The judge's scores fall as people's rise. The models are ranked by people's, with the "
            f"{'highest' if is_higher else 'lowest'} first. If that is wrong, give "
            + option("higher_is_better", not is_higher)
            + ".",
            "the judge's scores run against people's",
        )
