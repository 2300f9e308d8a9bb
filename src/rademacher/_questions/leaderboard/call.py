"""Which model is the best, is it better than the baseline, and how much of the winner's score is luck?"""

from collections.abc import Hashable, Sequence

from rademacher import _engine
from rademacher._core import InputError, option
from rademacher._core.digests import digest
from rademacher._core.types import Cells, Entrants, Labels, Scoring
from rademacher._inference.borderline import draw_count
from rademacher._inference.max_t import METHOD
from rademacher._questions.leaderboard import aggregates, claims, judge
from rademacher._questions.leaderboard.anytime.result import at_every_look
from rademacher._questions.leaderboard.anytime.standings import RunningStandings, running_standings
from rademacher._questions.leaderboard.comparison import Goal
from rademacher._questions.leaderboard.entries import Entries, checked_entries
from rademacher._questions.leaderboard.options import OPTIONS
from rademacher._questions.leaderboard.outcome import result_of
from rademacher._questions.leaderboard.result import Leaderboard
from rademacher._questions.leaderboard.standings import standings
from rademacher._results.call_options import with_options


@with_options(OPTIONS)
def leaderboard(
    scores: Entrants,
    *,
    y: Labels | str | None = None,
    scoring: Scoring | None = None,
    pos_label: Hashable | None = None,
    higher_is_better: bool | None = None,
    baseline: str | int | None = None,
    margin: float | None = None,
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
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Leaderboard:
    """Compare models on the same items: intervals, ranks, gaps to a baseline, and a winner if there is one.

    Models are compared item by item, with a correction for multiple comparisons. Each is tested against its
    strongest rival by a paired bootstrap, and those that are not beaten form the tied set. The leader is the
    winner if it also beats every rival in a two-sided test [1]_. Gaps to a baseline get simultaneous limits, as
    in Dunnett's test [2]_. The variance of AUC is DeLong's [3]_, and that of folds has Nadeau and Bengio's
    correction [4]_.

    Parameters
    ----------
    scores : table, or dict of frames
        One row for each item and one column for each model, holding 0 or 1 or any real score. With `y`, it
        holds the models' predictions. Rows that share a label are one item, and dated rows are resampled in
        blocks. A dict of frames holds one benchmark in each. A long frame of item, model and score is made
        wide. Columns of seeds, folds, dates and other labels count as noise. scikit-learn's ``cv_results_``
        is ranked on its folds.
    y : labels or str, optional
        The true value for each row, or the name of the column that holds it. A pandas series goes by its index
        if the table has one, and is refused if the two disagree.
    scoring : str or callable, optional
        With `y`, how the predictions are scored: a :doc:`score's name </docs/scores>`, or a function of
        ``(y, prediction)``. A loss ranks the lowest first, unless ``neg_`` before its name negates it.
    pos_label : label, optional
        The positive one of two classes. Labels such as 0/1, -1/1, false/true and no/yes settle it. Others
        need it, for any score that turns on it.
    higher_is_better : bool, optional
        False for losses. By default higher is better, unless the score's log declares it a loss or it is
        :doc:`named like one </docs/scores>`. A built-in score knows its own direction.
    baseline : str or int, optional
        The name of the model to set the others against, such as the one in production.
    margin : float, optional
        For a non-inferiority test: how much worse than the baseline a model may be and still count as no worse,
        in the score's units.
    groups : labels or str, optional
        The source, subject or topic of each item, or the name of the column that holds it. Items of one group
        may depend on each other. Every item still counts equally in a score. Dates that groups share count too.
    benchmarks : labels or str, optional
        Each item's benchmark, given in the same ways. Every benchmark counts equally, and has its own winner.
    seeds : labels or str, optional
        The training run that each row comes from, given in the same ways. Models are then compared as methods,
        over new seeds as well as new items. A column named like ``seed`` or ``run`` is found without it.
    weights : labels or str, optional
        How much each row counts in a mean, given in the same ways: for a word error rate, its number of words.
    human : table, or dict of frames, optional
        People's scores for a random part of the items, where `scores` are a model judge's. It has the same
        models, and its rows are matched by their ids in any order. The results are then about people's scores,
        by :doc:`prediction-powered inference </docs/judges>`. It does not go with `y`, `anytime`, seeds or
        folds, and dated rows need a `block`.
    aggregate : {"rank", "rank_missing_last", "iqm"}, optional
        What sums up a model's scores, in place of their mean. ``"rank"`` is its mean rank over data sets in any
        units, which are the rows or the `benchmarks`. Each pair is compared where both have a score, unless
        ``"rank_missing_last"`` counts a missing one as last. ``"iqm"`` is the interquartile mean of all its
        runs on all tasks. With these, `scores` may be a dict of arrays of runs by tasks, as for rliable.
        See :doc:`/docs/data-sets`.
    folds : int, optional
        The number of folds in one repeat of a cross-validation, where no column shows it. For random splits
        that each hold out 20%, give 5. Each row is taken for a fold, unless it is an item that has one.
    block : int, optional
        The periods in a block, for rows that are in order of time. 1 declares them independent. For dated rows
        it is found from the scores by default.
    anytime : bool, default False
        For a table that is still growing: the chance of any false claim, over all looks, is at most `delta`.
        The rows must come in random order or have dates, and every look must have the same models. Nothing is
        drawn, so `rng` and `n_draws` do not matter. See :doc:`/docs/anytime`.
    long : sequence of str, optional
        For a long frame whose columns are not found: the names of those of the item, the model and the score.
    shared_items : bool, default False
        Keep only the items that every model has a score for. The verdict says how many were lost.
    not_na : float or list of float, optional
        Numbers to keep that would otherwise be refused as codes for missing, such as -999.
    delta : float, default 0.05
        The family-wise error rate of each kind of claim: the intervals, the gaps, the ranks, the tied set and
        the winner. Each kind has all of it.
    n_draws : int, optional
        The exact number of resamples. By default there are 1,999, or more if `delta` needs them, and they are
        doubled up to five times while another seed could change a claim.
    rng : int, Generator or SeedSequence, optional
        The seed of the resamples. By default it is new.
    n_jobs : int, optional
        The number of workers, or -1 for every core. The result does not depend on it.
    checkpoint : path, optional
        A file that keeps finished work, from which the same call resumes.
    progress : bool or callable, default False
        True for a bar, or a function of (done, total).

    Returns
    -------
    Leaderboard
        The tied set, the winner, and a table of scores, intervals, ranks and gaps.

    Raises
    ------
    InputError
        If a score is missing, a benchmark has under 5 items or groups or under 2 folds, there are over 5,000
        models, options conflict, the score does not suit the predictions, or the rows are in units so different
        that one decides the mean. With `anytime`, also for folds, training seeds, a function as the score, or
        over 200 models.

    Notes
    -----
    A function is given NumPy arrays. It is called about 1,000 times for each model, and by default 4,000 more
    if a claim is borderline. For a loss not named like one, give ``higher_is_better=False``.

    An item with several rows counts once in a mean of scores, but a score of predictions counts every row.
    Repeats named like ``sample`` or ``epoch`` are taken to come from one fixed model, unless they differ as
    seeds do.

    Where the rows can be read in two ways, both are run, and the verdict is withheld if it turns on which. That
    is so for a column of labels between whose values the gaps vary, and for folds that may be repeats.

    An index with several levels goes by its dates, or else by what is left once a level that numbers the
    samples is dropped. A column such as ``fold``, or labels such as ``split0``, mark the rows as folds.

    References
    ----------
    .. [1] Sood (2025). Powerful rank verification for multivariate Gaussian data with any covariance structure.
       arXiv:2503.01065.
    .. [2] Dunnett (1955). A multiple comparison procedure for comparing several treatments with a control.
       *Journal of the American Statistical Association* 50, 1096–1121.
    .. [3] DeLong, DeLong and Clarke-Pearson (1988). Comparing the areas under two or more correlated receiver
       operating characteristic curves: a nonparametric approach. *Biometrics* 44, 837–845.
    .. [4] Nadeau and Bengio (2003). Inference for the generalization error. *Machine Learning* 52, 239–281.

    Examples
    --------
    Of 100 models that are right or wrong on each of 500 items, two are far ahead and too close to call.

    >>> import numpy as np
    >>> import rademacher as rd
    >>> rng = np.random.default_rng(0)
    >>> right = rng.random((500, 100)) < np.r_[0.85, 0.84, np.full(98, 0.65)]
    >>> board = rd.leaderboard(right, rng=0)
    >>> sorted(board.tied), board.winner
    (['0', '1'], None)

    A challenger against a champion, from their predictions:

    >>> y = rng.random(2000) < 0.2
    >>> risks = {"old": y + rng.normal(0, 1.2, 2000), "new": y + rng.normal(0, 0.8, 2000)}
    >>> rd.leaderboard(risks, y=y, scoring="roc_auc", baseline="old", rng=0).better
    ('new',)
    """
    run = _engine.Run(rng, n_jobs, progress)
    count = draw_count(n_draws, delta, sides=2)
    _require_baseline(margin, baseline)
    beside = {"y": y, "groups": groups, "benchmarks": benchmarks, "seeds": seeds, "weights": weights}
    entries = checked_entries(
        scores,
        beside,
        scoring=scoring,
        pos_label=pos_label,
        folds=folds,
        block=block,
        long=long,
        not_na=not_na,
        shared_items=shared_items,
        higher_is_better=higher_is_better,
        anytime=anytime,
        human=human,
        aggregate=aggregate,
    )
    entries = judge.if_random(entries)
    direction, names = 1 if entries.higher_is_better else -1, entries.names
    base = None if baseline is None else claims.baseline_place(baseline, names)
    run.resume(checkpoint, lambda: _checkpoint_settings(entries, direction), METHOD)
    goal = Goal(direction=direction, baseline=base, margin=margin, delta=delta)
    found = running_standings(entries, goal) if anytime else standings(entries, goal, count, run)

    board = result_of(found, entries, goal, run, has_groups=groups is not None)
    return at_every_look(board, found) if isinstance(found, RunningStandings) else board


def _require_baseline(margin: float | None, baseline: object) -> None:
    if margin is not None and baseline is None:
        raise InputError(
            option("margin") + " is measured from a baseline. Name that model with " + option("baseline") + ".",
            code="conflicting_options",
        )


def _checkpoint_settings(entries: Entries, direction: int) -> dict[str, str]:
    settings = {"question": "leaderboard", "data": entries.input_hash, "direction": str(direction)}
    if entries.aggregate:
        settings["aggregate"] = repr(tuple(entries.aggregate))
    if predictions := entries.predictions:
        settings["scoring"] = predictions.name if entries.metric else digest(predictions.scoring)
    return settings
