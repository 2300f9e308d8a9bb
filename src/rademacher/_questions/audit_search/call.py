"""How much of a search's best score is luck?"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import options
from rademacher._core.digests import digest
from rademacher._core.model_text import saved_setting
from rademacher._core.phrases import saved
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
from rademacher._inference.borderline import draw_count
from rademacher._inference.max_t import METHOD
from rademacher._questions.audit_search import splits
from rademacher._questions.audit_search.candidates import as_search
from rademacher._questions.audit_search.options import OPTIONS
from rademacher._questions.audit_search.result import SearchAudit
from rademacher._questions.audit_search.rows import search_rows
from rademacher._questions.audit_search.scoring import chosen_score, own_positive_class, require_defined
from rademacher._questions.audit_search.search import Search
from rademacher._results import provenance
from rademacher._results.call_options import with_options
from rademacher._results.result import by_name


@with_options(OPTIONS)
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
    independent: bool = False,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> SearchAudit:
    """Cross-validate every candidate of a search, and take the luck of the choice out of the best score.

    The best score of hyperparameter tuning is too high, because it was chosen for being high [2]_. This is the
    bootstrap bias correction [1]_, which needs no nested cross-validation. Each candidate is cross-validated
    once. Each resample then picks a winner on the rows that it drew, and scores it on the rest. The best
    candidate is then fitted to all the rows, and the lower limit is for that model, the result's `fitted`.

    Parameters
    ----------
    search : GridSearchCV, RandomizedSearchCV, dict or list of estimators, or Optuna study
        It is left as it is. The candidates of a fitted search are those that it tried, and otherwise those that
        it would try. Those of a study are its complete and pruned trials that meet its constraints, each
        fitted in full, with repeated settings counted once. If its sampler follows the scores, or is not
        known, the score is only partly corrected, and the limit and the ties are wider.
    X : array, frame or sparse matrix
        The features, which reach the models as they are. Rows with dates, in an index or a column, are a time
        series unless `independent` is given.
    y : labels
        One class or number for each row.
    build : callable, optional
        For a study: a function from a trial's `params` to an estimator.
    groups : labels, optional
        The subject, site or day of each row. Both the folds and the resamples keep a group whole. A splitter
        that divides one is refused, unless it runs forward in time.
    scoring : str or callable, optional
        A :doc:`score's name </docs/scores>`, a scikit-learn scorer, or a function of ``(model, X, y)``. Higher
        is better, so ``"mae"`` becomes ``"neg_mean_absolute_error"``. By default it is the search's own, or
        else accuracy or R². If the search has several, it is the one that `refit` names. A study with several
        objectives needs it.
    pos_label : label, optional
        The positive class, for a score such as F1 or recall. Labels such as 0/1 or no/yes settle it. A search's
        own score takes 1 if there is such a class, as in scikit-learn.
    cv : int, splitter or (train, test) pairs, optional
        Any folds on which the score is defined: repeated, random or leave-one-out. By default they are the
        search's own, or else 5 folds, stratified for a classifier. With folds that train on earlier rows alone,
        such as `TimeSeriesSplit`, the n tested rows or dates are resampled in √n blocks, and at least 10. For
        dated rows a number means such folds, and a splitter that mixes the dates gets no verdict.
    sample_weight : numbers, optional
        Weights for both fitting and scoring.
    params : dict, optional
        More arguments for `fit`. Those with one entry for each row are split with the rows.
    independent : bool, default False
        Declares that the rows, or the groups, are independent, so that dates, order and copies play no part.
    delta : float, default 0.05
        About the chance that the lower limit is too high, and that the tied set misses the best candidate.
    n_draws : int, optional
        The resamples, which need no refit: 1,999 by default, or more if `delta` needs them. Unless it is
        given, they double up to five times while a candidate is on the edge of the tied set. One that is still
        there is called borderline in the verdict.
    rng : int, Generator or SeedSequence, optional
        The seed of the resamples, and of any folds, candidates or models that have none. By default it is new.
    n_jobs : int, optional
        The number of workers, or -1 for every core. The result does not depend on it.
    checkpoint : path, optional
        A file that keeps each finished candidate, from which the same call resumes and retries the failed ones.
        It knows a search by its data, folds, settings and code, and by fitting its first candidate again. A
        change to a global variable that only later candidates read goes unseen.
    progress : bool or callable, default False
        True for a bar, or a function of (done, total).

    Returns
    -------
    SearchAudit
        Its `corrected` is an estimate, and its `lower` and `tied` are asymptotic. None is a guarantee. If
        the data show that they would mislead, it is `withheld` and claims nothing.

    Raises
    ------
    InputError
        If every candidate fails, a study has no `build`, the folds divide a group, or a fold does not define
        the score. Also if the positive class or a study's objective is not clear, and for a halving search,
        whose candidates were scored on different rows.

    Notes
    -----
    The :doc:`listed scores </docs/scores>` are quick when given by name. Any other scorer, and any with
    weights, is called about 50 more times for each candidate and repeat, and 23 times a fold for the best.

    The method differs from the paper's in these ways.

    - It resamples each row's or group's effect on the mean of the folds' scores, which is what the search
      maximised. The effects are pooled into at most 1,000 bundles, so a candidate takes at most 8 kB.
    - The limit is widened by Student's t for few groups or heavy tails, and by any excess in the variance of
      the folds' scores. A loss gets its limit on a logarithmic scale.
    - The correction is capped at √(2 ln M) standard errors of the leader, for M candidates. Otherwise a rival
      with one huge loss could sink it.
    - Ties come from paired tests with twice the variance that the rows show, as each row also trains the
      models that predict the others. So a candidate can win nearly every resample and still be tied.
    - A search that adapts gets its limit and ties at the level δ/N, where N counts the combinations of the
      values that it tried.

    Optuna's storage does not keep the sampler. A study that was loaded again is judged by the marks that a
    grid, TPE, CMA-ES or GP sampler may leave on its trials. With none, it is treated as one that adapts.

    On the command line, each ``--sweep`` applies to the models that have that setting.

    References
    ----------
    .. [1] Tsamardinos, Greasidou and Borboudakis (2018). Bootstrapping the out-of-sample predictions for
       efficient and accurate cross-validation. *Machine Learning* 107.
    .. [2] Cawley and Talbot (2010). On over-fitting in model selection and subsequent selection bias in
       performance evaluation. *Journal of Machine Learning Research* 11, 2079–2107.

    Examples
    --------
    The labels are coin flips, so every candidate's true AUC is 0.5.

    >>> import numpy as np
    >>> import rademacher as rd
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> rng = np.random.default_rng(0)
    >>> X, y = rng.normal(size=(100, 10)), rng.integers(2, size=100)
    >>> grid = {"max_depth": [1, 2, 4, 8], "max_features": [1, 2, 5, 10]}
    >>> search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, scoring="roc_auc")
    >>> result = rd.audit_search(search, X, y, rng=0)
    >>> round(result.score, 2), round(result.corrected, 2), result.winner
    (0.58, 0.5, None)
    """
    # These load the rest of the method, which is too large to load at every start.
    from rademacher._questions.audit_search import diagnostics, verdict
    from rademacher._questions.audit_search.findings import Inquiry
    from rademacher._questions.audit_search.jackknife import Jackknife

    run = _engine.Run(rng, n_jobs, progress)
    count = draw_count(n_draws, delta)
    if not isinstance(params, Mapping | None):
        options.refuse("params", f"a dict of arguments for fit, not {params!r:.60}.")
    # A checkpoint may still change the seed, so a search is known by what it would try with seed 0.
    given = as_search(search, build, scoring, 0)
    rows = search_rows(given, X, y, groups, sample_weight, independent=independent)
    is_own_score = scoring is None and pos_label is None
    positive, about_positive = own_positive_class(given.scoring, rows) if is_own_score else (pos_label, [])
    scorer = chosen_score(given.scoring, positive, given.estimators, rows)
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
        by_method={"folds"}.issuperset if folds.by_date else None,
    )
    run.supersede("winners ", METHOD)  # the costly fits still resume
    if given.is_unseeded:
        given = as_search(search, build, scoring, run.seed)

    pairs, as_given = splits.listed_folds(folds, rows, run.seed), rows
    rows, split = splits.split_rows(pairs, rows, scorer.most_units, run, independent=independent)
    require_defined(scorer, split.folds)
    refits, winner, final, found, withheld = Inquiry(
        search=given,
        jackknife=Jackknife(rows, split, scorer, params, _engine.real_seed(run.seed)),
        run=run,
        delta=delta,
        count=count,
        independent=independent,
    ).findings()

    best, tied = winner.best, tuple(given.names[at] for at in winner.tied)
    notes = (*found, *diagnostics.about_rows(as_given, rows, split), *about_positive, *run.notes())
    columns = {
        "score": refits.scores.copy(),
        "stderr": winner.stderrs,
        "wins": winner.shares,
        "tied": np.isin(np.arange(len(given.names)), winner.tied),
        "remark": list(map(saved, refits.remarks)),
    }
    if withheld:
        said = verdict.withheld(winner, scorer.name, withheld)
    else:
        n_scored = len(given.names) - len(refits.failed)
        said = verdict.verdict(winner, scorer.name, given.names, n_scored, is_alone=not given.infeasible)
    return SearchAudit(
        _finding=said,
        best=given.names[best],
        best_params={
            name: saved_setting(value, given.estimators[best]) for name, value in given.settings[best].items()
        },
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
        n_draws=len(winner.draws),
        delta=delta,
        assumptions=verdict.assumptions(rows, split, winner.blocks),
        seed=run.seed,
        input_hash=input_hash,
        draws=winner.draws,
        _reason=withheld,
        fitted=final.model,
        notes=notes,
        provenance=provenance.of_models(_to_record(search, given, best), X, y),
    )


def _to_record(search: object, given: Search, best: int) -> dict[str, Any]:
    """A search holds its own grid. Without one, only the candidates say what was tried."""
    if hasattr(search, "get_params"):
        return {"search": search, given.names[best]: given.estimators[best]}
    return dict(zip(given.names, given.estimators, strict=True))
