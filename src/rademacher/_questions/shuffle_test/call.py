"""What does this pipeline score when there is nothing to find?"""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from rademacher import _engine
from rademacher._core import InputError, Noise, Note, option, options
from rademacher._core.digests import digest
from rademacher._core.types import CrossValidation, Estimator, Features, Labels, Numbers, ScoreFunction, Scoring
from rademacher._pipelines import attempts, estimators, label_weights, null_labels
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.refit import CrossValidated, Function, Refit
from rademacher._pipelines.rows import Rows, checked_rows, refuse_target_as_groups, with_dates
from rademacher._pipelines.stopping import Outcome, StoppingRule
from rademacher._questions import monte_carlo
from rademacher._questions.shuffle_test import diagnostics, risks, trading_rules
from rademacher._questions.shuffle_test.options import OPTIONS
from rademacher._questions.shuffle_test.result import ShuffleTest
from rademacher._questions.shuffle_test.risks import Risk
from rademacher._results import provenance
from rademacher._results.call_options import with_options

if TYPE_CHECKING:
    from rademacher._questions.shuffle_test.null_distribution import NullDistribution


@with_options(OPTIONS)
def shuffle_test(
    model: Estimator | ScoreFunction,
    X: Features,
    y: Labels,
    *,
    method: str = "refit",
    cv: CrossValidation | None = None,
    scoring: Scoring | None = None,
    pos_label: object = None,
    groups: Labels | None = None,
    independent: bool = False,
    sample_weight: Numbers | None = None,
    params: Mapping[str, object] | None = None,
    noise: Noise | str | None = None,
    pooled: bool = False,
    early_stop: bool = False,
    sequential: bool = False,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> ShuffleTest:
    """Test whether a pipeline's score is better than chance, by a permutation test.

    The whole pipeline is run on the real labels, and again on each of many *draws* of *noise*: labels that have
    been shuffled so that there is nothing to find [1]_. The scores on noise are the null distribution, and the
    p-value is the share of them that reach the real score, with the real labels counted as one more draw [2]_.

    Parameters
    ----------
    model : estimator or callable
        An estimator or pipeline, which is cross-validated, or a function ``f(X, y)`` that returns a score. A
        function is also given `groups`, `sample_weight` and a seed (`rng`, `seed` or `random_state`) if it
        names them. Higher scores must be better. Only what happens inside the model is accounted for.
    X : array, frame or sparse matrix
        The features, which reach the model as they are. Dates in its index or in a column, or in the index of
        `y`, make the rows a time series.
    y : labels
        One class or number for each row.
    method : {"refit", "forward"}, default "refit"
        ``"forward"`` gives an exact p-value from five fits, for a slow estimator, and no null distribution of
        the cross-validated score. It takes independent rows or groups, and no time series. It has its own folds
        and score, uses weights only in fitting, and takes none of the options for draws, nor a `checkpoint`.
    cv : int, splitter or (train, test) pairs, optional
        The folds, five by default. They keep any groups whole. For dated rows each is trained on earlier
        dates alone, with a gap if the targets overlap, unless groups span a few dates each. For other rows
        a classifier's are stratified, unless the noise is a time series' or a group's labels vary. A splitter
        that may look at the labels splits again on each draw.
    scoring : str or callable, optional
        A :doc:`score's name </docs/scores>`, a scikit-learn scorer, or a function of ``(model, X, y)``. Higher
        is better, so ``"mae"`` becomes ``"neg_mean_absolute_error"``. By default it is the estimator's own.
    pos_label : label, optional
        The positive class, for a score such as F1 or recall. Labels such as 0/1 or no/yes settle it.
    groups : labels, optional
        The subject, site or date of each row. They reach the splitter and set the default noise. For a panel
        they are the dates. Its assets are then a level of the index or a column of `X`, or else each row's
        place within its date.
    independent : bool, default False
        Declares that the rows are independent, so that any dates, order or repeats are harmless.
    sample_weight : numbers, optional
        Weights for both fitting and scoring.
    params : dict, optional
        More arguments for `fit`. Those with one entry a row are split with the rows.
    noise : Noise or {"shuffle", "within", "whole", "blocks", "shift", "signs"}, optional
        How the labels are scrambled: among all rows, within groups, as whole groups, in blocks of time, by a
        circular shift, or by coin flips. The default for dated rows is ``"shift"``. For others it is
        ``"shuffle"`` or, with `groups`, ``"whole"`` if each group has one label and otherwise ``"within"``. A
        `Noise` of your own must draw row orders or signs.
    pooled : bool, default False
        Score all the out-of-fold predictions together, in place of averaging the folds' scores. Use it for
        leave-one-out.
    early_stop : bool, default False
        Take every draw, 999 by default, unless the score can no longer be significant. The verdict is the same
        as the full run's.
    sequential : bool, default False
        Stop once the verdict is settled either way, which takes 50 draws for a clear signal. The p-value is
        valid, but never much below `delta`.
    delta : float, default 0.05
        The significance level δ: the chance of calling a score significant when there is nothing to find.
    n_draws : int, optional
        The number of draws, at most ten million. By default the run stops once the verdict is clear, so a
        clear signal gets a p-value of `delta`/5. Give 999 or more for a smaller one. With `early_stop` or
        `sequential`, fewer may be taken.
    rng : int, Generator or SeedSequence, optional
        The seed of the noise, and of any `random_state` that is None. By default it is new.
    n_jobs : int, optional
        The number of workers, or -1 for every core. The result does not depend on it. By default it is one, or
        what an enclosing `joblib.parallel_config` says.
    checkpoint : path, optional
        A file that keeps finished work, from which the same call resumes or extends the run.
    progress : bool or callable, default False
        True for a bar on standard error, or a function of (done, total).

    Returns
    -------
    ShuffleTest
        The verdict, the p-value, the real score and the scores on noise.

    Raises
    ------
    InputError
        If the rows, labels, groups or weights disagree in size, options conflict, the score or the noise does
        not suit the labels, or the model fails on the real labels. Also if the draws of your own noise are
        neither orders nor signs, are all alike, or change with the batch that they are made in.

    See Also
    --------
    assess : How high a fitted model's true error can be.
    audit_search : How much of a search's best score is luck.

    Notes
    -----
    **Seeds.** Each draw also seeds the global generators of NumPy, Python and, if it is imported, PyTorch. The
    first draw is run twice, and the note `unrepeatable` says if the two scores differ.

    **Small folds.** If a fold holds one row or one subject, R² and ROC AUC are undefined, and F1 and balanced
    accuracy mislead. With `pooled`, noise tends to score below chance, and the p-value allows for that.

    **Dates.** Of several columns of dates, those that the rows are sorted by are taken, and never dates of
    birth. Whole numbers are dates if they are named ``date`` or are written like 202001. As `groups` or a level
    of the index, they also count if the features or labels run on from one number to the next. A fold whose
    score is undefined is left out of the mean. The gap for overlapping targets is at most a quarter of the
    dates. The length of ``"blocks"`` follows the labels' autocorrelation, or is set by ``Shuffle(block=20)``.

    **Panels.** The series that are shifted come from the first of these that the rows have:

    1. `groups` with one label each, which make one series in the order of their first dates;
    2. `groups` that last several dates, which are a series each;
    3. a level of the index or a column, such as the asset, that no date holds twice;
    4. equally many rows on every date, so that each place within a date is a series;
    5. runs of successive dates, one run after another.

    With none of them, rows that look like a panel get no verdict. With no column of assets, nothing shows that
    the assets change places from date to date. If `groups` holds the assets, each stretch of dates is tested a
    fifth of the assets at a time, which takes 25 fits a draw. Groups that last under 20 dates are not cut in
    time. Series of under 20 dates that do not move together get a lag each.

    **A second noise** is tried whenever the data show that the first may be too easy to beat, even if you
    named the first. Only `independent` turns the checks for dependence off. The second run takes 3/δ − 1 draws
    for a clear signal, which is 59, and never more than `n_draws`.

    **Your own noise** gives a valid p-value on two conditions, which the library cannot check [5]_. With
    nothing to find, the real labels must be as likely as any draw. And the draws must be uniform over a group
    in the algebraic sense: leaving the labels alone is a possible draw, and so is any two draws in turn. Shifts
    of at least ten rows fail this, and make p-values too small. Entry j of a draw is the row that gives row j
    its label. A draw may instead be a sign for each row or group, where −1 negates a number or swaps two
    classes. With your own noise there are no warnings about dependent rows.

    **Trading rules.** If `y` has both signs, a function is called a few more times on altered data, to see
    whether it looks ahead or works from the order of `y` alone. Look-ahead shows only in a Sharpe ratio, and
    not in a score such as total profit. `market_test` is the test for prices.

    **The default stops when it knows.** If no draw reaches the score, it stops after 5/δ − 1 draws, which is
    99. With nothing to find, it usually stops after 19. In between it goes on, up to 999 draws, or 50/δ − 1 if
    that is more. The p-value is the chance on noise of an ending at least as good, so it is valid at every
    level. A run that reaches its cap says that it is borderline.

    **The forward test** deals the rows into six blocks, and predicts each of the last five from those before
    it. Each block's predictions are ranked among shuffles of its labels, which need no fit. On noise those
    ranks are independent and uniform, which gives the p-value. From δ/5 to 4δ, it is called borderline. It
    needs at least six groups, if there are any, and a target of one column. The first fit has a sixth of the
    rows, and counts as a blind guess if it fails. The fits' warnings are not shown. No fit may see the block
    that it predicts, as it would through a validation set in `params`. Rows that repeat, or whose neighbours
    have related labels, cost five more fits, and signs of a panel leave no verdict.

    **Early stopping** follows Besag and Clifford [3]_. The run stops at the h-th draw that reaches the score,
    and the p-value is then h divided by the number of draws taken, where h = floor(δ × `n_draws`) + 1.

    **The sequential test** bets against noise, after Fischer and Ramdas [4]_. Let c = 0.9δ. After t draws, of
    which L reached the score, the bettor's wealth is W = P(Binomial(t + 1, c) > L)/c. The score is significant
    once W reaches 1/δ, and is not once W falls below δ. If `n_draws` pass first, the verdict is inconclusive.
    The p-value is one over the highest W, so it is never below c.

    **The fast path** fits many draws at once in NumPy, without being asked. It covers scikit-learn's common
    linear models, naive Bayes and nearest neighbours, with their scalers, feature selection and grid searches.
    Each call checks it against plain refits, on the real labels and on a few shuffled folds, and refits every
    draw if they differ. The result's `score` is always scikit-learn's own. :doc:`Its page </docs/fast-paths>`
    gives the pipelines and the tolerances. Trees, random forests and SVC are fitted by quicker stand-ins, which
    are checked too. On fixed folds, the steps that ignore the labels are fitted only once a fold.

    References
    ----------
    .. [1] Ojala and Garriga (2010). Permutation tests for studying classifier performance. *Journal of Machine
       Learning Research* 11.
    .. [2] Phipson and Smyth (2010). Permutation p-values should never be zero. *Statistical Applications in
       Genetics and Molecular Biology* 9, article 39.
    .. [3] Besag and Clifford (1991). Sequential Monte Carlo p-values. *Biometrika* 78, 301–304.
    .. [4] Fischer and Ramdas (2025). Sequential Monte Carlo testing by betting. *Journal of the Royal
       Statistical Society B* 87, 1200–1220.
    .. [5] Hemerik and Goeman (2018). Exact testing with random permutations. *TEST* 27, 811–825.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> X, y = load_diabetes(return_X_y=True)
    >>> result = rd.shuffle_test(Ridge(), X, y, rng=0)
    >>> round(result.score, 2), result.p_value
    (0.41, 0.01)
    >>> rd.shuffle_test(Ridge(), X, y, method="forward", rng=0).significant
    True
    >>> rd.shuffle_test(Ridge(), X, y, sequential=True, rng=0).n_draws
    50
    """
    # These load the fast path, which is too large to load at every start.
    from rademacher._questions.shuffle_test import leaks
    from rademacher._questions.shuffle_test.forward import call as forward
    from rademacher._questions.shuffle_test.null_distribution import NullDistribution

    run = _engine.Run(rng, n_jobs, progress)
    rule = StoppingRule(delta=delta, n_draws=n_draws, early_stop=early_stop, sequential=sequential)
    if method == "forward":
        of_draws = {"n_draws": n_draws, "early_stop": early_stop, "sequential": sequential}
        forward.require_options(
            model, scoring, cv=cv, pos_label=pos_label, pooled=pooled, checkpoint=checkpoint, **of_draws
        )
    _require_model(model, cv=cv, scoring=scoring, pos_label=pos_label, params=params, pooled=pooled or None)
    is_default = null_labels.is_chosen_for_user(noise)
    rows = checked_rows(
        X,
        y,
        classify=estimators.classifies(model),
        groups=groups,
        weights=sample_weight,
        independent=independent if is_default else not null_labels.keeps_time_order(noise),
    )
    refuse_target_as_groups(y, groups)
    dated = rows
    if not (is_default or independent or null_labels.keeps_time_order(noise)):
        with suppress(InputError):  # this noise needs no dates, but any that can be read may refute it
            dated = with_dates(rows, groups)
    relabeller = Relabeller(rows, noise)
    of_noise = risks.of_noise(relabeller, dated, is_default=is_default, independent=independent)
    input_hash = _hash_of(rows)

    def result(notes: Iterable[Note], **fields: Any) -> ShuffleTest:
        return ShuffleTest(
            **fields,
            notes=tuple(dict.fromkeys(notes)),
            n=rows.n,
            noise=relabeller.name,
            assumptions=(
                relabeller.assumption,
                "Every choice that looked at the labels is inside the pipeline.",
            ),
            seed=run.seed,
            input_hash=input_hash,
            provenance=provenance.of_models({"model": model}, X, y),
        )

    if method == "forward":
        return result(**forward.fields_of(Refit(model, rows, params), relabeller, of_noise, delta, run))
    pipeline: CrossValidated | Function
    if estimators.is_estimator(model):
        folds = Folds(cv, rows, in_time_order=relabeller.unit == "period")
        pipeline = CrossValidated(
            Refit(model, rows, params), folds, scoring, pooled=pooled, pos_label=pos_label
        )
    else:
        folds, pipeline = None, Function(cast(ScoreFunction, model), rows, groups)
    label_weights.refuse_label_weights(params or {}, rows)

    if checkpoint is not None:
        _resume(run, checkpoint, pipeline, relabeller, input_hash, noise=noise, cv=cv)
    null, score, compared, notes = _real_score(
        NullDistribution(pipeline, relabeller, run.seed), input_hash, run
    )
    found = rule.test(replace(null.job(), if_long=forward.advice(model, relabeller)), compared, run)
    found.draws.flags.writeable = False
    if not (null.fast_path or _engine.repeats(null.job(), found.draws[:, None])):
        notes += attempts.unrepeatable(notes)

    def second_reading(other: Relabeller, name: str) -> Outcome:
        if other.weights_follow:  # which no fast path does
            job, real = NullDistribution(pipeline, other, run.seed).job(), score
        else:
            job, real = replace(null, relabeller=other, checked_blocks={}).job(), compared
        return rule.confirm(replace(job, series=f"{job.series}, for {name}"), real, run)

    signs = [
        *of_noise,
        *risks.of_weights(relabeller, params or {}),
        *risks.of_folds(relabeller, folds),
        *map(Risk, estimators.frozen_note(model)),
        *leaks.risks(pipeline, relabeller, score, run.seed),
    ]
    unsuited = diagnostics.unfair_coins(relabeller, delta)  # whatever the p-value
    if probe := trading_rules.Probe.of(pipeline, rows, run.seed):
        unsuited = probe.look_ahead(found.draws) or unsuited
        if not (unsuited or (independent and relabeller.unit != "period")) and probe.reads_own_past(score):
            signs = [trading_rules.risk_of_own_past(relabeller)]  # the others would advise shifts
            unsuited = signs[0].note if relabeller.unit == "period" else None
        else:
            signs = list(map(trading_rules.with_caveat, signs))
    withheld = unsuited
    if unsuited:
        doubts = [unsuited]
    elif found.is_significant:
        doubts, withheld = risks.settled(signs, second_reading)
    else:
        doubts = risks.unsettled(signs)
    notes += [
        *doubts,
        *found.notes(withheld),
        *(() if unsuited else diagnostics.worse_than_noise(found)),
        *diagnostics.about_noise(relabeller, found.count.n_planned, is_default=is_default),
        *run.notes(),
    ]
    if pipeline.scoring == "accuracy" and not found.is_significant:
        notes += diagnostics.about_rare_class(rows, score)
    are_few = relabeller.log_arrangements < -math.log(delta)
    return result(
        **monte_carlo.fields_of(
            found, rule, withheld, too_few="the labels have too few arrangements" * are_few
        ),
        score=score,
        kind="asymptotic" if relabeller.unit == "period" else "sampled",
        model=pipeline.description,
        scoring=pipeline.scoring,
        notes=notes,
        compared_score=None if math.isclose(compared, score, rel_tol=1e-9) else compared,
    )


def _require_model(model: object, **for_estimators: object) -> None:
    if estimators.is_estimator(model):
        return
    if not callable(model):
        options.refuse("model", f"an estimator or a function f(X, y) -> score, not {model!r:.60}.")
    for name, value in for_estimators.items():
        if value is not None:
            raise InputError(
                "A function does its own splitting and scoring. Leave out " + option(name) + ".",
                code="conflicting_options",
            )


def _hash_of(rows: Rows) -> str:
    return digest(rows.X, rows.values, rows.groups, rows.weights)


def _resume(
    run: _engine.Run,
    path: _engine.CheckpointPath,
    pipeline: CrossValidated | Function,
    relabeller: Relabeller,
    input_hash: str,
    *,
    noise: Noise | str | None,
    cv: Any,
) -> None:
    """The call is told by its noise and folds with no dates, and what the dates change is its method."""
    used = {"noise": digest(relabeller.draw(0, 0, 8))}
    used |= {name: digest(setting) for name, setting in pipeline.settings.items()}
    undated = dict(used)
    if relabeller.rows.dates is not None:
        plain = Relabeller(replace(relabeller.rows, dates=None), noise)
        undated["noise"] = digest(plain.draw(0, 0, 8))
        if isinstance(pipeline, CrossValidated) and not pipeline.folds.listed:
            undated["folds"] = digest(Folds(cv, plain.rows, in_time_order=plain.unit == "period").splitter)
    method = "" if used == undated else f"by date {digest(used)}"
    chosen = {"noise"} if isinstance(noise, str) and noise.casefold() == "blocks" else set()  # by their length
    run.resume(
        path, lambda: {"question": "shuffle_test", "data": input_hash} | undated, method, chosen.issuperset
    )


def _real_score(
    null: "NullDistribution", input_hash: str, run: _engine.Run
) -> tuple["NullDistribution", float, float, list[Note]]:
    """The quickest way to the draws, the pipeline's own score, and the same by the draws' procedure."""
    real = null.real_score()
    if isinstance(null.pipeline, Function) and _hash_of(null.relabeller.rows) != input_hash:
        raise InputError(
            "The function changed X, so each draw would see other data. Have it work on X.copy().",
            code="model_failed",
        )
    score, unrepeatable = run.confirm("real score", real.value, lambda: null.real_score().value)
    null, compared = null.sped_up(real._replace(value=score), run)
    return null, score, compared, real.notes + unrepeatable
