"""Which model is the best, is it better than the baseline, and how much of the winner's score is luck?"""

from collections.abc import Hashable
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._bootstrap.draw_count import enough_draws
from rademacher._core import InputError, option, options
from rademacher._core.digests import digest
from rademacher._core.messages import briefs, cautioned
from rademacher._core.types import Cells, Entrants, Labels, Scoring
from rademacher._rankings import claims, standings
from rademacher._rankings.entries import Entries, checked_entries
from rademacher._rankings.evidence import Evidence, weigh
from rademacher._results import Leaderboard
from rademacher._results.leaderboard import MOST_PAIRED, GapErrors
from rademacher._results.result import by_name


def leaderboard(
    scores: Entrants,
    *,
    y: Labels | str | None = None,
    scoring: Scoring | None = None,
    pos_label: Hashable | None = None,
    higher_is_better: bool = True,
    baseline: str | int | None = None,
    margin: float | None = None,
    groups: Labels | str | None = None,
    benchmarks: Labels | str | None = None,
    folds: int | None = None,
    block: int | None = None,
    shared_items: bool = False,
    not_na: Cells = (),
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Leaderboard:
    """Compare models on the same items: intervals, ranks, gaps to a baseline, and a winner if there is one.

    Parameters
    ----------
    scores : table, or dict of frames
        One row an item and one column a model: 0 or 1, or any real score. With `y`, the models' predictions.
        Rows that share a label are one item, and dated rows are resampled in blocks. A dict of frames holds
        one benchmark each. A long frame of item, model and score is made wide, with its repeats averaged, and
        scikit-learn's ``cv_results_`` is ranked on its folds.
    y : labels or str, optional
        The true value for each row, or the name of the column that holds it.
    scoring : str or callable, optional
        With `y`: "accuracy", "balanced_accuracy", "precision", "recall", "f1", "f1_macro", "roc_auc",
        "average_precision", "log_loss", "brier_score", "mean_absolute_error", "mean_squared_error",
        "root_mean_squared_error" or "r2", a loss with "neg_" before it, or a function of ``(y, prediction)``.
    pos_label : label, optional
        The positive one of two classes. By default as in scikit-learn.
    higher_is_better : bool
        False for losses. A built-in score knows its own direction.
    baseline : str or int, optional
        The name of the model to set the others against.
    margin : float, optional
        How far below the baseline a model may be and still count as no worse, in the score's units.
    groups : labels or str, optional
        The source, subject or topic of each item, or the name of the column that holds it. Items of one group
        may depend on each other. Every item still counts equally in a score.
    benchmarks : labels or str, optional
        Each item's benchmark, given in the same ways. Every benchmark counts equally, and has its own winner.
    folds : int, optional
        If each row is a fold of cross-validation, the number of folds in one repeat.
    block : int, optional
        Periods in a block of rows that are in order of time. By default from the scores, if rows are dated.
    shared_items : bool
        Keep only the items that every model has a score for. The verdict says how many were lost.
    not_na : float or list of float, optional
        Numbers to keep that would otherwise be refused as codes for missing, such as -999.
    delta : float
        The chance that each kind of claim is wrong: the intervals, the gaps, the ranks, the tied set and the
        winner.
    n_draws : int, optional
        1,999 by default, or more if `delta` needs them.
    rng, n_jobs, checkpoint, progress
        As for `complexity`.

    Returns
    -------
    Leaderboard

    Examples
    --------
    >>> import numpy as np
    >>> import rademacher as rd
    >>> rng = np.random.default_rng(0)
    >>> y = rng.random(2000) < 0.2
    >>> risks = {"old": y + rng.normal(0, 1.2, 2000), "new": y + rng.normal(0, 0.8, 2000)}
    >>> rd.leaderboard(risks, y=y, scoring="roc_auc", baseline="old").better
    ('new',)
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws, margin = enough_draws(n_draws, delta, sides=2), _checked_margin(margin, baseline)
    block = None if block is None else options.whole_number("block", block, 1)
    beside = {"y": y, "groups": groups, "benchmarks": benchmarks}
    if not isinstance(higher_is_better, bool | np.bool_):  # None must not turn the ranking upside down
        options.refuse("higher_is_better", f"True or False, not {higher_is_better!r:.60}.")
    entries = checked_entries(
        scores,
        beside,
        scoring=scoring,
        pos_label=pos_label,
        folds=folds,
        block=block,
        not_na=not_na,
        shared_items=options.switch("shared_items", shared_items),
        higher_is_better=bool(higher_is_better),
    )
    direction, names, units = _direction(higher_is_better, entries), entries.names, entries.units
    base = None if baseline is None else standings.baseline_place(baseline, names)
    run.resume(checkpoint, lambda: _checkpoint_settings(entries, direction))
    found = weigh(entries, direction, base, delta, n_draws, run)

    tied = tuple(names[at] for at in found.ranked[found.is_tied[found.ranked]])
    against = None if base is None else _challengers(found, base, direction, margin)
    leaders = claims.leaders(names, found.ranked, found.scores.means)
    verdict = claims.verdict(leaders, len(tied), found.winner, len(names), against, found.withheld)
    return Leaderboard(
        verdict=cautioned(verdict, briefs(found.notes)),
        best=tied[0],
        score=float(found.scores.means[found.ranked[0]]),
        winner=found.winner,
        tied=tied,
        **_luck(found),
        kind="asymptotic",
        table=by_name(found.columns, names),
        scoring=entries.predictions.name if entries.predictions else None,
        higher_is_better=direction > 0,
        baseline=against.baseline if against else None,
        margin=margin,
        better=against.better if against else (),
        worse=against.worse if against else (),
        no_worse=against.no_worse if against else (),
        by_benchmark=by_name(found.by_benchmark, names) if found.by_benchmark else None,
        winners=found.winners or None,
        n=units.n_items,
        n_groups=units.n_groups,
        block=units.block,
        folds=None if entries.folds is None else units.folds,
        n_draws=n_draws,
        delta=delta,
        assumptions=claims.assumptions(units, has_groups=groups is not None, has_margin=margin is not None),
        seed=run.seed,
        input_hash=entries.input_hash,
        notes=found.notes,
        provenance=entries.provenance,
        _gap_errors=None if units.folds else _gap_errors(found, base),
    )


def _checked_margin(margin: object, baseline: object) -> float | None:
    if margin is None:
        return None
    if baseline is None:
        raise InputError(
            option("margin") + " is measured from a baseline. Name that model with " + option("baseline") + ".",
            code="conflicting_options",
        )
    return options.number("margin", margin, 0, hint="It is how much worse a model may be, for losses too.")


def _direction(higher_is_better: bool, entries: Entries) -> int:
    metric = entries.metric
    if metric and metric.higher_is_better and not higher_is_better:
        raise InputError(
            f"A higher {metric.name} is better. Leave out " + option("higher_is_better", False) + ".",
            code="conflicting_options",
        )
    return 1 if (metric.higher_is_better if metric else higher_is_better) else -1


def _checkpoint_settings(entries: Entries, direction: int) -> dict[str, str]:
    settings = {"question": "leaderboard", "data": entries.input_hash, "direction": str(direction)}
    if predictions := entries.predictions:
        settings["scoring"] = predictions.name if entries.metric else digest(predictions.scoring)
    return settings


def _challengers(found: Evidence, base: int, direction: int, margin: float | None) -> claims.Challengers:
    lower, upper = found.columns["gap_lower"], found.columns["gap_upper"]
    gains = (lower, upper) if direction > 0 else (-upper, -lower)
    return claims.challengers(found.scores.names, found.ranked, base, gains, margin, found.withheld)


def _luck(found: Evidence) -> dict[str, Any]:
    draws, scale, has_rivals = found.luck, found.scores.scale, len(found.ranked) > 1
    draws.flags.writeable = False
    return {
        "optimism": found.optimism if has_rivals else 0.0,
        "complexity": max(0.0, float(draws.mean())) if has_rivals else 0.0,
        "stderr": float((draws / scale).std(ddof=1) * scale / len(draws) ** 0.5) if has_rivals else 0.0,
        "draws": draws,
    }


def _gap_errors(found: Evidence, base: int | None) -> GapErrors:
    models = np.unique(np.append(found.ranked[:MOST_PAIRED], found.ranked[0] if base is None else base))
    errors = standings.gap_errors(found.scores, models)
    errors.flags.writeable = False
    return GapErrors(tuple(found.scores.names[at] for at in models), errors)
