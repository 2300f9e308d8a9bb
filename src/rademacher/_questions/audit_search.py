"""How much of a search's best score is luck?"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._bootstrap.draw_count import enough_draws
from rademacher._core import InputError, options
from rademacher._core.digests import digest
from rademacher._core.messages import briefs, cautioned
from rademacher._core.phrases import quoted
from rademacher._core.types import (
    CrossValidation,
    Estimator,
    Estimators,
    Features,
    Labels,
    Numbers,
    Scoring,
    Study,
)
from rademacher._results import SearchAudit, provenance
from rademacher._results.result import by_name
from rademacher._searches import diagnostics, splits, verdict
from rademacher._searches.candidates import as_search
from rademacher._searches.jackknife import Jackknife
from rademacher._searches.refits import refit_all
from rademacher._searches.rows import search_rows
from rademacher._searches.scoring import chosen_score, require_defined
from rademacher._searches.search import Search, savable
from rademacher._searches.winner import judge


def audit_search(
    search: Estimator | Estimators | Study,
    X: Features,
    y: Labels,
    *,
    build: Callable[[dict[str, Any]], Estimator] | None = None,
    groups: Labels | None = None,
    scoring: Scoring | None = None,
    pos_label: Hashable = None,
    cv: CrossValidation | None = None,
    sample_weight: Numbers | None = None,
    params: Mapping[str, object] | None = None,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> SearchAudit:
    """Cross-validate every candidate of a search, and take the luck of the choice out of the best score.

    Parameters
    ----------
    search : GridSearchCV, RandomizedSearchCV, dict of estimators or Optuna study
        Fitted or not, and left as it is. A study whose sampler follows the scores is only partly corrected.
    X, y
        The features, which reach the models as they are, and the labels.
    build : callable, optional
        For a study: a function from a trial's `params` to an estimator.
    groups : labels, optional
        The subject, site or day of each row. Both the folds and the resamples keep a group whole.
    scoring : str or callable, optional
        A scikit-learn scorer or its name. By default the search's own, or else accuracy or R².
    pos_label : label, optional
        The positive class, for F1, precision, recall and average precision. It is 1 by default.
    cv : int, splitter or (train, test) pairs, optional
        By default the search's own, or else 5 folds, stratified for a classifier. With folds that train on
        earlier rows alone, such as `TimeSeriesSplit`, rows are resampled in blocks.
    sample_weight : numbers, optional
        Weights for both fitting and scoring.
    params : dict, optional
        More arguments for `fit`. Those with one entry a row are split with the rows.
    delta : float
        About the chance that the lower limit is too high, and that the tied set misses the best candidate.
    n_draws : int, optional
        Resamples, which need no refit. 1,999 by default, or more if `delta` needs them.
    rng, n_jobs, checkpoint, progress
        As for `complexity`.

    Returns
    -------
    SearchAudit
        Its `corrected` is an estimate, and its `lower` and `tied` are asymptotic. None is a guarantee.
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws = enough_draws(n_draws, delta)
    if not isinstance(params, Mapping | None):
        options.refuse("params", f"a dict of arguments for fit, not {params!r:.60}.")
    # A checkpoint may still change the seed, so a search is known by what it would try with seed 0.
    given = as_search(search, build, scoring, 0)
    rows = search_rows(given, X, y, groups, sample_weight)
    scorer = chosen_score(given.scoring, pos_label, given.estimators, rows)
    folds = splits.chosen_folds(given, cv, rows)
    input_hash = digest(rows.X, rows.values, rows.groups, rows.weights)
    run.resume(
        checkpoint,
        lambda: {
            "question": "audit_search",
            "data": input_hash,
            "candidates": digest(given.estimators, dict(params or {})),
            "folds": digest(splits.listed_folds(folds, rows, 0)),
            "scoring": digest(given.scoring if callable(given.scoring) else scorer.name, pos_label),
        },
    )
    if given.is_unseeded:
        given = as_search(search, build, scoring, run.seed)

    split = splits.checked_splits(splits.listed_folds(folds, rows, run.seed), rows, scorer.most_units, run.seed)
    require_defined(scorer, split.folds)
    jackknife = Jackknife(rows, split, scorer, params, _engine.real_seed(run.seed))
    refits, unrepeatable = refit_all(given.estimators, jackknife, run)
    if len(refits.failed) == len(given.names):
        raise InputError(
            f"Every candidate failed. The first is {quoted(given.names[0])} ({refits.remarks[0]}).",
            code="model_failed",
        )
    winner = judge(refits, given.own_best, split, scorer.range, delta, n_draws, run)

    tied = tuple(given.names[at] for at in winner.tied)
    notes = (
        *diagnostics.about_candidates(given, refits),
        *diagnostics.about_own_results(given, refits.scores, winner.best, tied),
        *diagnostics.about_rows(rows, split, jackknife.deciding_units(), refits.values[winner.best]),
        *diagnostics.about_score(scorer, refits.supports[winner.best], split),
        *diagnostics.about_limit(winner),
        *diagnostics.about_classes(rows, split),
        *given.notes,
        *unrepeatable,
    )
    columns = {
        "score": refits.scores.copy(),
        "stderr": winner.stderrs,
        "wins": winner.shares,
        "tied": np.isin(np.arange(len(given.names)), winner.tied),
        "remark": refits.remarks,
    }
    said = verdict.verdict(winner, scorer.name, given.names, len(given.names) - len(refits.failed))
    return SearchAudit(
        verdict=cautioned(said, briefs(notes)),
        best=given.names[winner.best],
        best_params={name: savable(value) for name, value in given.settings[winner.best].items()},
        score=winner.score,
        corrected=winner.corrected,
        lower=winner.lower,
        tied=tied,
        winner=tied[0] if winner.is_clear else None,
        kind="estimate",
        table=by_name(columns, given.names),
        adaptive=given.is_adaptive,
        search=given.description,
        scoring=scorer.name,
        folds=folds.description,
        n=rows.n,
        n_groups=None if rows.groups is None else rows.n_units,
        n_failed=len(refits.failed),
        n_draws=n_draws,
        delta=delta,
        assumptions=verdict.assumptions(rows, split),
        seed=run.seed,
        input_hash=input_hash,
        draws=winner.draws,
        notes=notes,
        provenance=provenance.of_models(_to_record(search, given, winner.best), X, y),
    )


def _to_record(search: object, given: Search, best: int) -> dict[str, Any]:
    """A search holds its own grid. Without one, only the candidates say what was tried."""
    if hasattr(search, "get_params"):
        return {"search": search, given.names[best]: given.estimators[best]}
    return dict(zip(given.names, given.estimators, strict=True))
