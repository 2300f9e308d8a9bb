"""May this model ship?"""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial

from rademacher import _engine
from rademacher._core.types import Cells, Entrants, Labels, Scoring, SliceLabels
from rademacher._questions.gate.anytime import running_checks
from rademacher._questions.gate.checks import Checker
from rademacher._questions.gate.decision import decided, under_every_reading
from rademacher._questions.gate.options import OPTIONS
from rademacher._questions.gate.outcome import at_every_look, result_of
from rademacher._questions.gate.result import Gate
from rademacher._questions.gate.scores import checked_scores
from rademacher._questions.leaderboard import aggregates
from rademacher._questions.leaderboard.entries import checked_entries
from rademacher._results.call_options import with_options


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
    under 30 labels beside a judge, or too few groups or cases to show any drop in the score's range. Without
    `margin`, one whose drop is plain all the same has told enough, and fails the gate.

    A slice may lack the rare large losses that the rest of the table shows. So with `margin`, the lower limit
    of a mean allows for drops as large as the table's largest, by the rule of three. Likewise, a stretch of
    dates is taken to be at least as autocorrelated as the whole table.

    Groups, seeds, folds and dates count as noise within each slice too, unless the slices' own column settles
    them. So where `slices` and `groups` are one column, each group is checked as a set of independent items.
    A column that no option names is taken for groups if it has 30 labels or more, whose gaps plainly differ.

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
        found = decided([running_checks(score, delta) for score in scores], delta)
    else:
        found = under_every_reading([Checker(score, n_draws, run) for score in scores], delta)
    result = result_of(found, delta, run)
    return at_every_look(result, found) if anytime else result
