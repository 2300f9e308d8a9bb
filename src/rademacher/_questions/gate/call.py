"""May this model ship?"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from rademacher import _engine
from rademacher._core import Note
from rademacher._core.digests import digest
from rademacher._core.messages import prefixed
from rademacher._core.phrases import owners
from rademacher._core.types import Cells, Entrants, Labels, Scoring, SliceLabels
from rademacher._questions.gate import verdict
from rademacher._questions.gate.anytime import advice, path_of, running_checks
from rademacher._questions.gate.checks import Checker
from rademacher._questions.gate.decision import Decision, Row, decided, under_every_reading
from rademacher._questions.gate.flips import flips_of
from rademacher._questions.gate.options import OPTIONS
from rademacher._questions.gate.result import Gate
from rademacher._questions.gate.scores import Score, checked_scores
from rademacher._questions.leaderboard import aggregates, claims
from rademacher._questions.leaderboard.anytime.result import running_assumptions
from rademacher._questions.leaderboard.entries import checked_entries
from rademacher._questions.leaderboard.judge import Judged, judged
from rademacher._results.call_options import with_options
from rademacher._results.result import by_name

_CHOSEN_BEFORE = "The slices, scores and margins were chosen before these results were seen."


@with_options(OPTIONS)
def gate(
    table: Entrants,
    *,
    baseline: str | int,
    slices: SliceLabels | None = None,
    y: Labels | str | None = None,
    scoring: Scoring | Sequence[Scoring] | Mapping[str, Scoring] | None = None,
    margin: float | Mapping[str, float] | None = None,
    higher_is_better: bool | Mapping[str, bool] | None = None,
    pos_label: Hashable | None = None,
    groups: Labels | str | None = None,
    benchmarks: Labels | str | None = None,
    seeds: Labels | str | None = None,
    weights: Labels | str | None = None,
    human: Entrants | None = None,
    aggregate: aggregates.Name | None = None,
    folds: int | None = None,
    block: int | None = None,
    anytime: bool = False,
    long: Sequence[str] | None = None,
    shared_items: bool = False,
    not_na: Cells = (),
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    progress: _engine.Progress = False,
) -> Gate:
    """Decide whether a new model may replace the baseline, by checking it overall and on every slice.

    Each score is compared item by item, on all the rows and on each slice, by the paired test of `leaderboard`.
    The gate fails if any of these checks shows a drop. They share `delta` by Bonferroni's rule, so a model that
    is nowhere worse fails at most that often. With `margin` the burden reverses, and the gate passes only if
    every check rules out a drop of that size. That is an intersection-union test, and needs no correction [1]_.

    Parameters
    ----------
    table : table, or dict of frames
        Whatever `leaderboard` takes, such as the frame of `read_runs`. Every model but the baseline is checked.
        A dict of frames holds one score in each, if they have the same items or a key is the name of a score.
        Otherwise it holds one benchmark in each.
    baseline : str or int
        The name of the model in production.
    slices : str, list of str, labels, or dict or frame of labels, optional
        The names of columns, or one label for each row. Each value of each column is a slice, and rows with no
        label make one too. So does every benchmark. There may be 1,000.
    y : labels or str, optional
        The true value for each row, or the name of the column that holds it. The table then holds predictions.
    scoring : str or callable, or a list or dict of them, optional
        With `y`, the :doc:`scores </docs/scores>` of the predictions. Without it, the scores to take from a
        long table that has a column for each, or names them in a column such as ``metric``.
    margin : float, or dict of floats by score, optional
        For sign-off: how much worse than the baseline the model may be, in the score's units.
    higher_is_better : bool, or dict of them by score, optional
        False for a loss. By default it follows from the score's name, as for `leaderboard`.
    pos_label : label, optional
        The positive one of two classes, unless labels such as 0/1 or no/yes settle it.
    groups, benchmarks, seeds, weights : labels or str, optional
        Each row's source, benchmark, training run and weight, as for `leaderboard`.
    human : table, or dict of tables by score, optional
        People's scores for a random part of the items, where `table` holds a model judge's. Each slice is then
        corrected by its own labels, by :doc:`prediction-powered inference </docs/judges>`.
    aggregate : {"rank", "rank_missing_last", "iqm"}, optional
        What sums up the scores on :doc:`many data sets </docs/data-sets>`, in place of their mean.
    folds, block : int, optional
        The folds in one repeat of a cross-validation, or the periods in a block, as for `leaderboard`.
    anytime : bool, default False
        For a table that is still growing: the chance of a wrong decision at any look is at most `delta`. The
        rows must come in random order or have dates. See :doc:`/docs/anytime`.
    long : sequence of str, optional
        For a long frame whose columns are not found: the names of those of the item, the model and the score.
    shared_items : bool, default False
        Keep only the items that every model has a score for. The verdict says how many were lost.
    not_na : float or list of float, optional
        Numbers to keep that would otherwise be refused as codes for missing, such as -999.
    delta : float, default 0.05
        The chance of failing a model that is nowhere worse. With `margin`, a model that is somewhere worse by
        more than that passes with at most half this chance.
    n_draws : int, optional
        The resamples of each slice, where `scoring` is a function. There are 999 by default. No other score
        needs any, so its decision is the same on every run.
    rng : int, Generator or SeedSequence, optional
        The seed of those resamples. By default it is new.
    n_jobs : int, optional
        The number of workers for them, or -1 for every core. The result does not depend on it.
    progress : bool or callable, default False
        True for a bar, or a function of (done, total).

    Returns
    -------
    Gate
        Whether it `passed`, a `table` of the checks, what each could have missed, and the items that flipped.

    Raises
    ------
    InputError
        If `leaderboard` would refuse the table, the baseline is not among the models, there are too many
        slices, or a score lacks its margin.

    See Also
    --------
    leaderboard : Which of several models is the best.

    Notes
    -----
    A slice is too small to tell if it has under 30 items, under 30 of the rarer class for a score of rankings,
    under 30 labels beside a judge, or too few groups to show any drop. It can still fail the gate by a drop
    that is plain, and with `margin` it always does.

    Groups, seeds, folds and dates count as noise within each slice too, unless the slices' own column settles
    them. So where `slices` and `groups` are one column, each group is checked as a set of independent items.

    References
    ----------
    .. [1] Berger (1982). Multiparameter hypothesis testing and acceptance sampling. *Technometrics* 24,
       295–300.

    Examples
    --------
    The new model is better on the whole, and much worse on a tenth of the items:

    >>> import numpy as np
    >>> import rademacher as rd
    >>> rng = np.random.default_rng(0)
    >>> topic = np.repeat(["chat", "code", "legal"], [1000, 800, 200])
    >>> old = rng.random(2000) < 0.8
    >>> new = rng.random(2000) < np.where(topic == "legal", 0.6, 0.85)
    >>> result = rd.gate({"old": old, "new": new}, baseline="old", slices=topic)
    >>> result.passed, result.table.index[result.table["failed"]].tolist()
    (False, ['legal'])
    """
    run = _engine.Run(rng, n_jobs, progress)
    beside = {"y": y, "groups": groups, "benchmarks": benchmarks, "seeds": seeds, "weights": weights}
    read = partial(
        checked_entries,
        beside=beside | {"slices": slices},
        pos_label=pos_label,
        folds=folds,
        block=block,
        long=long,
        not_na=not_na,
        shared_items=shared_items,
        anytime=anytime,
        aggregate=aggregate,
    )
    scores = checked_scores(
        table,
        read,
        has_truth=y is not None,
        scoring=scoring,
        baseline=baseline,
        margin=margin,
        higher_is_better=higher_is_better,
        human=human,
    )
    if anytime:
        found = decided([running_checks(score) for score in scores], delta)
    else:
        found = under_every_reading([Checker(score, n_draws, run) for score in scores], delta)

    first, units = scores[0], found.checks[0].each[0].entries.units
    rows, flipped = _with_flips(found)
    has_seeds, has_margin = found.checks[0].has_seeds, margin is not None
    assumptions = claims.assumptions(units, has_groups=False, has_seeds=has_seeds, has_margin=has_margin)
    judges = {one.score.name: judged(one.each[0].entries, delta) for one in found.checks}
    result = Gate(
        _finding=verdict.finding(found),
        _reason=found.reason,
        passed=found.passes,
        table=_framed(rows, _check_names(rows)),
        _flipped=_framed(flipped, [row.pop("name") for row in flipped]) if flipped else None,
        baseline=first.entries.names[first.baseline],
        margins={score.name: score.margin for score in scores if score.margin is not None},
        higher_is_better={score.name: score.entries.higher_is_better for score in scores},
        kind="asymptotic",
        n=units.n_items,
        judge=_about_judges(judges, scores),
        n_groups=units.n_groups,
        delta=delta,
        assumptions=(*assumptions, *max(one.assumptions for one in judges.values()), _CHOSEN_BEFORE),
        seed=run.seed if any(score.entries.has_function for score in scores) else None,
        input_hash=digest([_hash_of(score) for score in scores]),
        notes=(*_notes(found, judges), *run.notes()),
        provenance=first.entries.provenance,
    )
    return _at_every_look(result, found) if anytime else result


def _at_every_look(result: Gate, found: Decision) -> Gate:
    kinds = {getattr(test.check.gains, "kind", None) for test in found.tests}
    result = replace(result, anytime=True, kind="certified" if kinds == {"certified"} else "asymptotic")
    units = found.checks[0].score.entries.units
    result = replace(result, assumptions=(*running_assumptions(units, result.kind), _CHOSEN_BEFORE))
    if found.reason:
        return result
    rows_needed, sentence = advice(found, result.delta)
    *about, path = path_of(found, result.delta)
    return replace(
        result,
        _finding=f"{verdict.finding(found, is_open=rows_needed > 0)} {sentence}",
        stop=not rows_needed,
        rows_needed=rows_needed,
        _path=path,
        _path_of=tuple(about),
    )


def _with_flips(found: Decision) -> tuple[list[Row], list[Row]]:
    """The checks' rows with their counts of items, and a row for each item."""
    rows, flipped = [], []
    for (score, model), pairs in groupby(zip(found.tests, found.rows, strict=True), lambda pair: pair[0][:2]):
        own = [row for _, row in pairs]
        flips = flips_of(score, model, {row["slice"] for row in own if row["failed"]})
        rows += [row | flips.counts[row["slice"]] for row in own]
        flipped += flips.listed
    return rows, flipped


def _check_names(rows: list[Row]) -> list[str]:
    """The slice, after the model and the score if there are several of those."""
    parts = [part for part in ("model", "scoring") if len({row[part] for row in rows}) > 1]
    return [": ".join(row[part] for part in (*parts, "slice")) for row in rows]


def _framed(rows: list[Row], names: list[str]) -> Any:
    return by_name({column: [row[column] for row in rows] for column in rows[0]}, names)


def _about_judges(judges: dict[str, Judged], scores: list[Score]) -> Any:
    rows, names = [], []
    for score in scores:
        judge = judges[score.name]
        for at, model in enumerate(score.entries.names if judge.columns else ()):
            rows.append({"n_labels": judge.n_labels} | {name: each[at] for name, each in judge.columns.items()})
            names.append(model if len(scores) == 1 else f"{model}: {score.name}")
    return _framed(rows, names) if rows else None


def _hash_of(score: Score) -> tuple[object, ...]:
    return score.entries.input_hash, [tuple(one) for one in score.entries.layout.named_slices]


def _notes(found: Decision, judges: dict[str, Judged]) -> list[Note]:
    """One that is not about every score says which."""
    by_score = {
        one.score.name: (*one.score.entries.notes, *one.notes, *judges[one.score.name].notes)
        for one in found.checks
    }
    notes = [
        note if len(names) == len(by_score) else prefixed(f"{', '.join(names)}: ", note)
        for note, names in owners({name: dict.fromkeys(notes) for name, notes in by_score.items()}).items()
    ]
    notes += [
        *found.notes,
        *verdict.about_small(found.rows),
        *verdict.about_unchecked([one.score for one in found.checks]),
    ]
    return list(dict.fromkeys(notes))
