"""What does this pipeline score when there is nothing to find?"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from rademacher import _engine
from rademacher._core import InputError, Noise, Note, option, options
from rademacher._core.digests import digest
from rademacher._core.messages import briefs, cautioned, with_brief
from rademacher._core.types import CrossValidation, Estimator, Features, Labels, Numbers, ScoreFunction, Scoring
from rademacher._engine import p_values
from rademacher._pipelines import attempts, diagnostics, estimators, leaks
from rademacher._pipelines.exceedances import BesagClifford, Betting, Exceedances
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_distribution import NullDistribution
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.refit import CrossValidated, Function, Refit
from rademacher._pipelines.rows import Rows, checked_rows
from rademacher._results import ShuffleTest, provenance
from rademacher._results.call_options import records_options

_USUAL_DRAWS = 999
_IF_LONG = (
    "To stop once the verdict is settled, usually after about 50 draws, give "
    + option("sequential", True)
    + "."
)


@records_options
def shuffle_test(
    model: Estimator | ScoreFunction,
    X: Features,
    y: Labels,
    *,
    cv: CrossValidation | None = None,
    scoring: Scoring | None = None,
    groups: Labels | None = None,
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
        The features, which reach the model as they are.
    y : labels
        One class or number for each row.
    cv : int, splitter or (train, test) pairs, optional
        The folds, five by default. They keep any groups whole. For a classifier they are stratified, unless the
        rows are a time series or a group's labels vary. A splitter that may look at the labels splits again on
        each draw.
    scoring : str or callable, optional
        A scikit-learn scorer or its name. By default it is the estimator's own score. ``"sharpe"`` is the
        per-period Sharpe ratio of holding one unit long or short, as the sign of a forecast return says.
    groups : labels, optional
        The subject, site or day of each row. They reach the splitter and set the default noise.
    sample_weight : numbers, optional
        Weights for both fitting and scoring.
    params : dict, optional
        More arguments for `fit`. Those with one entry a row are split with the rows.
    noise : Noise or {"shuffle", "within", "whole", "blocks", "shift", "signs"}, optional
        How the labels are scrambled: among all rows, within groups, as whole groups, in blocks of time, by a
        circular shift, or by coin flips. The default is ``"shuffle"``. With `groups` it is ``"whole"`` if each
        group has one label, and otherwise ``"within"``. A `Noise` of your own must draw row orders or signs.
    pooled : bool, default False
        Score all the out-of-fold predictions together, in place of averaging the folds' scores. Use it for
        leave-one-out.
    early_stop : bool, default False
        Stop once the score can no longer be significant. The verdict is the same as the full run's.
    sequential : bool, default False
        Stop once the verdict is settled either way, which takes 50 draws for a clear signal. The p-value is
        valid, but never much below `delta`.
    delta : float, default 0.05
        The significance level δ: the chance of calling a score significant when there is nothing to find.
    n_draws : int, default 999
        The number of draws, at most ten million. With `early_stop` or `sequential`, fewer may be taken.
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

    **Early stopping** follows Besag and Clifford [3]_. With h = floor(δ × `n_draws`) + 1, the run stops at
    the h-th draw that reaches the score. The p-value is then h divided by the number of draws taken.

    **The sequential test** bets against noise, after Fischer and Ramdas [4]_. Let c = 0.9δ. After t draws, of
    which L reached the score, the bettor's wealth is W = P(Binomial(t + 1, c) > L)/c. The score is significant
    once W reaches 1/δ, and is not once W falls below δ. If `n_draws` pass first, the verdict is inconclusive.
    The p-value is one over the highest W, so it is never below c.

    **The fast path** fits many draws at once in NumPy. It is taken without being asked when every part of the
    pipeline is listed here, and is scikit-learn's own class and not a subclass.

    Learners
        `Ridge`, `RidgeClassifier`, `LinearRegression`, `LogisticRegression` with an L2 penalty,
        `LinearDiscriminantAnalysis`, `GaussianNB`, and nearest neighbours with equal votes.
    Steps
        `StandardScaler`, `MinMaxScaler`, `SimpleImputer` by mean or median, `OneHotEncoder` with no pooling of
        rare values, a `ColumnTransformer` of those, and `SelectKBest` by an F statistic.
    More steps, if the folds ignore the labels
        The other scalers and encoders, polynomials, splines, text vectorisers, and seeded projections such as
        PCA.
    Searches
        A `GridSearchCV` of any of this, on `KFold` or `StratifiedKFold`.
    Scores
        Accuracy, balanced accuracy, ROC AUC of two classes, R², a squared or absolute error, and the Sharpe
        ratio.

    The result's `score` is always scikit-learn's own. For the p-value, the real labels go through the same fast
    procedure as the noise, so the test stays valid. Ridge, linear regression and LDA give the draws that
    refitting gives, because a draw that rounding could decide is refitted in the plain way. The others can
    differ slightly: logistic regression is fitted to convergence, and ties may fall another way.

    The fast path is dropped if scikit-learn's solver warns that it stopped short, or if the two real scores
    differ by over 0.02. It is also dropped where it gains nothing. That is on large sparse tables and, with
    stratified folds, on tables of over 300 rows and 300 columns or for neighbours among several thousand rows.
    For other learners on fixed folds, the steps that ignore the labels are fitted only once a fold.

    References
    ----------
    .. [1] Ojala and Garriga (2010). Permutation tests for studying classifier performance. *Journal of Machine
       Learning Research* 11.
    .. [2] Phipson and Smyth (2010). Permutation p-values should never be zero. *Statistical Applications in
       Genetics and Molecular Biology* 9, article 39.
    .. [3] Besag and Clifford (1991). Sequential Monte Carlo p-values. *Biometrika* 78, 301–304.
    .. [4] Fischer and Ramdas (2025). Sequential Monte Carlo testing by betting. *Journal of the Royal
       Statistical Society B* 87, 1200–1220.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> X, y = load_diabetes(return_X_y=True)
    >>> result = rd.shuffle_test(Ridge(), X, y, rng=0)
    >>> round(result.score, 2), result.p_value
    (0.41, 0.001)
    >>> rd.shuffle_test(Ridge(), X, y, sequential=True, rng=0).n_draws
    50
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws = options.whole_number(
        "n_draws", _USUAL_DRAWS if n_draws is None else n_draws, 1, _engine.MOST_DRAWS
    )
    early_stop, sequential = options.switch("early_stop", early_stop), options.switch("sequential", sequential)
    pooled = options.switch("pooled", pooled)
    if early_stop and sequential:
        raise InputError(
            "Give " + option("sequential") + " or " + option("early_stop") + ", and not both.",
            code="conflicting_options",
        )
    _require_model(model, cv=cv, scoring=scoring, params=params, pooled=pooled or None)
    rows = checked_rows(X, y, classify=estimators.classifies(model), groups=groups, weights=sample_weight)
    relabeller = Relabeller(rows, noise)
    pipeline: CrossValidated | Function
    if estimators.is_estimator(model):
        folds = Folds(cv, rows, in_time_order=relabeller.unit == "period")
        pipeline = CrossValidated(Refit(model, rows, params), folds, scoring, pooled=pooled)
    else:
        folds, pipeline = None, Function(cast(ScoreFunction, model), rows, groups)
    diagnostics.refuse_label_weights(params or {}, rows)

    input_hash = _hash_of(rows)
    run.resume(checkpoint, lambda: _checkpoint_settings(pipeline, relabeller, input_hash))
    null, score, compared, notes = _real_score(
        NullDistribution(pipeline, relabeller, run.seed), input_hash, run
    )
    job = replace(null.job(), if_long="" if sequential else _IF_LONG)
    run.recheck(job)
    bet = Betting(compared, delta) if sequential else None
    stop = BesagClifford(compared, math.floor(delta * n_draws) + 1) if early_stop else bet
    collected = _engine.collect(job, n_draws, run, stop_at=stop)
    count, stopped = Exceedances.of(compared, collected, n_draws), stop is not None and stop.has_stopped
    draws = collected.values[:, 0]
    draws.flags.writeable = False
    if not (null.fast_path or _engine.repeats(job, collected.values)):
        notes += attempts.unrepeatable(notes)

    if bet:
        p_value, is_rare = bet.p_value, bet.p_value <= delta
    else:
        p_value = (
            count.n_reached / count.n_draws if stopped else p_values.p_value(count.n_reached, count.n_draws)
        )
        is_rare = count.n_reached < p_values.allowance(count.n_draws, delta)
    unfair = diagnostics.unfair_coins(relabeller, delta)
    significant = is_rare and not unfair
    risks = [*diagnostics.about_null(relabeller, folds, params or {}), *estimators.frozen_note(model)]
    risks += leaks.notes(pipeline, relabeller, score, run.seed)
    # Only a fold too small to score can hide a real result. The other risks only flatter one.
    notes += [
        *(note if significant or note.code == "small_folds" else with_brief(note, "") for note in risks),
        *filter(None, [unfair]),
        *count.notes(delta, is_sequential=sequential),
        *diagnostics.about_noise(relabeller, n_draws),
    ]
    if pipeline.scoring == "accuracy" and not significant:
        notes += diagnostics.blunt_accuracy(rows, score)
    verdict = _verdict(count, relabeller, delta, significant, bet=bet, unfair=bool(unfair))
    return ShuffleTest(
        verdict=cautioned(verdict, briefs(notes)),
        significant=significant,
        score=score,
        noise_mean=count.noise_mean,
        hurdle=p_values.hurdle(draws, delta),
        p_value=p_value,
        p_interval=p_values.interval(count.n_reached, count.n_draws, delta),
        resolution=1 / float(bet.wealth(0, min(n_draws, bet.fewest_draws)))
        if bet
        else p_values.p_value(0, n_draws),
        kind="asymptotic" if relabeller.unit == "period" else "sampled",
        n_reached=count.n_reached,
        n_failed=count.n_failed,
        n_draws=count.n_draws,
        stopped_early=stopped,
        delta=delta,
        n=rows.n,
        model=pipeline.description,
        scoring=pipeline.scoring,
        noise=relabeller.name,
        assumptions=(relabeller.assumption, "Every choice that looked at the labels is inside the pipeline."),
        seed=run.seed,
        input_hash=input_hash,
        draws=draws,
        notes=tuple(notes),
        provenance=provenance.of_models({"model": model}, X, y),
        sequential=sequential,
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


def _checkpoint_settings(
    pipeline: CrossValidated | Function, relabeller: Relabeller, input_hash: str
) -> dict[str, str]:
    settings = {"question": "shuffle_test", "data": input_hash, "noise": digest(relabeller.draw(0, 0, 8))}
    return settings | {name: digest(setting) for name, setting in pipeline.settings.items()}


def _real_score(
    null: NullDistribution, input_hash: str, run: _engine.Run
) -> tuple[NullDistribution, float, float, list[Note]]:
    """The quickest way to the draws, the pipeline's own score, and the same by the draws' procedure."""
    score, notes = null.real_score()
    if isinstance(null.pipeline, Function) and _hash_of(null.relabeller.rows) != input_hash:
        raise InputError(
            "The function changed X, so each draw would see other data. Have it work on X.copy().",
            code="model_failed",
        )
    score, unrepeatable = run.confirm("real score", score, lambda: null.real_score()[0])
    null, compared = null.sped_up(score, notes, run)
    return null, score, compared, notes + unrepeatable


def _verdict(
    count: Exceedances,
    relabeller: Relabeller,
    delta: float,
    significant: bool,
    *,
    bet: Betting | None,
    unfair: bool,
) -> str:
    if unfair:
        return "Inconclusive: this noise does not suit these labels."
    if significant:
        return "Significant: noise rarely scores this well."
    if count.n_planned < bet.fewest_draws if bet else not p_values.allowance(count.n_planned, delta):
        needed = bet.fewest_draws if bet else math.ceil(1 / delta - 1)
        return f"Inconclusive: it takes {needed:,} draws to show significance."
    if relabeller.log_arrangements < -math.log(delta):
        return "Inconclusive: the labels have too few arrangements to show significance."
    if count.n_failed and count.n_reached - count.n_failed <= delta * (count.n_draws - count.n_failed):
        return "Inconclusive: too many draws failed."
    if bet and not bet.has_stopped:
        return f"Inconclusive: {count.n_draws:,} draws did not settle it either way."
    return "Not significant: noise alone could have produced this score."
