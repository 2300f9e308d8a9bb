"""How far can this model's training error be trusted?"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

import numpy as np

from rademacher import _engine
from rademacher._core import InputError
from rademacher._core.digests import digest
from rademacher._core.model_text import setting_text
from rademacher._core.types import (
    CrossValidation,
    Estimator,
    Estimators,
    Features,
    HeldOut,
    Labels,
    Scoring,
    Sweep,
)
from rademacher._pipelines import candidates, estimators
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.rows import checked_rows, refuse_target_as_groups
from rademacher._questions.assess import notes
from rademacher._questions.assess import scoring as scores
from rademacher._questions.assess.certificates.limits import Issuer
from rademacher._questions.assess.options import OPTIONS
from rademacher._questions.assess.result import Assessment, Comparison
from rademacher._questions.assess.samples import Samples
from rademacher._results import provenance
from rademacher._results.call_options import with_options

if TYPE_CHECKING:
    import pandas as pd

_USUAL_DRAWS = 30


class _Options(TypedDict, total=False):
    groups: Labels | None
    test: HeldOut | None
    holdout: float | None
    unlabelled: Features | tuple[Features, Labels] | None
    independent: bool
    scoring: Scoring | None
    pos_label: object
    loss_range: tuple[float, float] | None
    cv: CrossValidation | None
    delta: float
    n_draws: int | None
    rng: _engine.Seed
    n_jobs: int | None
    checkpoint: _engine.CheckpointPath
    progress: _engine.Progress


@overload
def assess(
    model: Estimator, X: Features, y: Labels, *, sweep: None = None, **options: Unpack[_Options]
) -> Assessment: ...
@overload
def assess(
    model: Estimator, X: Features, y: Labels, *, sweep: Sweep, **options: Unpack[_Options]
) -> Comparison: ...
@overload
def assess(
    model: Estimators, X: Features, y: Labels, *, sweep: Sweep | None = None, **options: Unpack[_Options]
) -> Comparison: ...
@with_options(OPTIONS)
def assess(
    model: Estimator | Estimators,
    X: Features,
    y: Labels,
    *,
    groups: Labels | None = None,
    test: HeldOut | None = None,
    holdout: float | None = None,
    unlabelled: Features | tuple[Features, Labels] | None = None,
    independent: bool = False,
    scoring: Scoring | None = None,
    pos_label: object = None,
    loss_range: tuple[float, float] | None = None,
    cv: CrossValidation | None = None,
    sweep: Sweep | None = None,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Assessment | Comparison:
    """Certify how wrong a fitted model can be, and set that beside its errors and its fit to noise.

    The model is fitted, cross-validated and refitted on random labels. Its certificate is a limit on its true
    error that holds at this sample size. From held-out rows that is Clopper and Pearson's limit [1]_, or
    Hoeffding's for groups and bounded losses [2]_. From the training rows alone it is the least of a Rademacher
    bound [3]_, a hypergeometric bound [4]_ and a PAC-Bayes bound [5]_, for the kinds of model that have them.

    Parameters
    ----------
    model : estimator, or a list or dict of them
        A classifier, regressor or pipeline. One that is already trained is certified as it is if `test` is
        given, and is otherwise fitted afresh.
    X : array, frame or sparse matrix
        The features, which reach the model as they are. Dates in its index or in a column, or in the index of
        `y`, make the rows a time series, which gets no certificate.
    y : labels
        One class or number for each row.
    groups : labels, optional
        The subject of each row. Each group then counts once, and is kept whole in every split.
    test : (X, y) or (X, y, groups), optional
        Rows that played no part in training, tuning or choosing the model.
    holdout : float, optional
        The share of rows or groups to set aside at random, such as 0.2. Of a time series it is the latest.
        The model is fitted to the rest. With `unlabelled`, it is the share that is kept from the twin.
    unlabelled : X, or (X, groups) if there are groups, optional
        Other rows of the same population. They certify a classifier that is fitted to all the labelled rows,
        through its disagreement with a twin that is fitted to fewer.
    independent : bool, default False
        Declares that the rows are independent, so that any repeats are chance and any dates or order harmless.
    scoring : str or callable, optional
        A :doc:`score's name </docs/scores>`, a scikit-learn scorer, or a function of ``(model, X, y)``. Higher
        is better, so ``"mae"`` becomes ``"neg_mean_absolute_error"``. The model is judged on it besides its
        error. If a class is rare, the default is ``"roc_auc"``, or ``"balanced_accuracy"`` where that does not
        apply.
    pos_label : label, optional
        The positive class, for a score such as F1 or recall. Labels such as 0/1 or no/yes settle it.
    loss_range : (float, float), optional
        For a regressor, the range that one row's loss can ever take. The loss is the absolute error if that is
        the score, and otherwise the squared error.
    cv : int, splitter or (train, test) pairs, optional
        The folds, five by default. They run forward in time for dated rows, or else are stratified for classes.
    sweep : dict, optional
        One setting and its values, such as ``{"max_depth": [1, 2, 4]}``, or ``{"rows": [100, 400]}`` for random
        subsets.
    delta : float, default 0.05
        The chance that any limit of this call is wrong. It is split over the models, and between the error
        and a score that has a limit of its own.
    n_draws : int, default 30
        Refits on noise for each model, and as many again if there is a score.
    rng : int, Generator or SeedSequence, optional
        The seed of the noise, the split, and any `random_state` that is None. By default it is new.
    n_jobs : int, optional
        The number of workers, or -1 for every core. The result does not depend on it.
    checkpoint : path, optional
        A file that keeps finished work, from which the same call resumes.
    progress : bool or callable, default False
        True for a bar, or a function of (done, total).

    Returns
    -------
    Assessment or Comparison
        A `Comparison` for a list or dict of models, or for a sweep.

    Raises
    ------
    InputError
        If the rows, labels or groups disagree in size, options conflict, the score does not suit the labels,
        or the model fails on the real labels.

    Notes
    -----
    **From the training rows alone**, these models of scikit-learn's are certified, after these steps.

    - `DecisionTreeClassifier`, `ExtraTreeClassifier`, and `AdaBoostClassifier` over stumps, after scalers and
      feature selectors.
    - `LogisticRegression`, `RidgeClassifier` and their CV forms, `LinearSVC`, `SGDClassifier`, `Perceptron`,
      `LinearDiscriminantAnalysis`, and `MLPClassifier` with ReLU, after scalers, feature selectors, `PCA` and
      `TruncatedSVD`.
    - `SVC` and `NuSVC` for two classes: with a linear or polynomial kernel after those same steps, and with
      the RBF kernel after scalers alone.

    The scalers are `StandardScaler`, `MinMaxScaler`, `MaxAbsScaler` and `RobustScaler`. `Normalizer`,
    `Binarizer` and `PolynomialFeatures` may come first, as they learn nothing. `GridSearchCV` and
    `RandomizedSearchCV` may wrap any of it. Subclasses, `groups`, text and missing values need held-out rows.
    The population must have no class that the rows lack.

    **Scores.** Accuracy follows from any certificate. Recall, specificity, precision, F1, balanced accuracy,
    ROC AUC and Gini are certified from held-out rows, and then share δ equally with the error. Other scores are
    only measured. A class is rare if it has at most 60% of an even share of the rows.

    **Trained models.** Wrap one in scikit-learn's `FrozenEstimator` to skip the refits. With `holdout` or
    `unlabelled`, give an untrained one.

    **A certificate is withheld** if the held-out rows copy training rows more often than chance explains, or if
    a trained classifier does far better on them than its refits do. Undated rows whose neighbours have related
    labels lose it if the model errs more than the limit on unbroken stretches of them, and clearly more than on
    shuffled folds. Do not drop repeated rows to get one: the rest would over-represent the rare rows.

    References
    ----------
    .. [1] Clopper and Pearson (1934). The use of confidence or fiducial limits illustrated in the case of the
       binomial. *Biometrika* 26, 404–413.
    .. [2] Hoeffding (1963). Probability inequalities for sums of bounded random variables. *Journal of the
       American Statistical Association* 58, 13–30.
    .. [3] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.
    .. [4] Leboeuf, LeBlanc and Marchand (2021). Improving generalization bounds for VC classes using the
       hypergeometric tail inversion. arXiv:2111.00062.
    .. [5] Maurer (2004). A note on the PAC Bayesian theorem. arXiv:cs/0411099.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> result = rd.assess(GaussianNB(), X, y, holdout=0.2, rng=0)
    >>> round(result.test_error, 3), round(result.certificate.value, 3)
    (0.105, 0.165)
    >>> result.fitted.predict(X[:3])
    array([0, 0, 0])
    """
    from rademacher._questions.assess.one_model import Call, assessed  # too large to load at every start

    run = _engine.Run(rng, n_jobs, progress)
    n_draws = n_draws or _USUAL_DRAWS
    setting, entered = None, candidates.named(model)
    if sweep is not None:
        setting, entered = candidates.swept(entered, sweep)
    models = [one.estimator for one in entered]
    classify = estimators.all_classify(models)
    rows = checked_rows(X, y, classify=classify, groups=groups, independent=independent)
    refuse_target_as_groups(y, groups)
    if rows.values.ndim > 1:
        raise InputError(
            f"assess needs one column of labels, and y has {rows.values.shape[1]}.", code="bad_shape"
        )
    samples = Samples.checked(
        rows,
        groups,
        test=test,
        holdout=holdout,
        unlabelled=unlabelled,
        loss_range=loss_range,
        independent=independent,
        cv=cv,
    )
    has_rare_class = scores.has_rare_class(rows, samples.test)
    score = scores.chosen_score(scoring, pos_label, models, rows, samples.test, has_rare_class=has_rare_class)
    folds = Folds(cv, rows)
    if samples.splits_rows:
        candidates.require_separable_rows(
            entered, folds.given and samples.sets_rows_aside, "Setting rows aside"
        )

    input_hash = digest(X, rows.values, rows.groups)
    run.resume(
        checkpoint,
        lambda: {
            "question": "assess",
            "data": digest(input_hash, samples.holdout) if samples.sets_rows_aside else input_hash,
            "models": digest([(candidate.given_name, candidate.estimator) for candidate in entered]),
            "folds": digest((folds if folds.listed else Folds(cv, replace(rows, dates=None))).splitter),
        },
        # The dates choose the rows that are set aside. Otherwise they change the folds alone.
        f"by date {digest(rows.dates)}" if rows.dates is not None and samples.splits_rows else "",
    )
    input_hash = samples.hashed(input_hash)
    samples = samples.split(run.seed)  # a checkpoint may have changed the seed
    if samples.sets_rows_aside:
        rows = samples.rows
        folds = Folds(cv, rows)
    if setting == candidates.ROWS:
        candidates.require_sweepable_rows(entered, rows, folds)
    call = Call(
        run=run,
        n_draws=n_draws,
        delta=delta,
        issuer=Issuer(delta / len(entered), run.seed, input_hash),
        samples=samples,
        obstacle=samples.obstacle(),
        score=score,
        has_rare_class=has_rare_class,
        keeps_trained_models=test is not None and sweep is None,
    )
    results = {}
    for candidate in entered:
        subset = candidates.first_units(rows, candidate.value, run.seed) if setting == candidates.ROWS else rows
        found = assessed(candidate, subset, folds if subset is rows else Folds(cv, subset), call)
        about = provenance.of_models({candidate.name: candidate.estimator}, X, y)
        results[candidate.name] = replace(found, provenance=about, notes=(*found.notes, *run.notes()))
    if sweep is None and candidates.is_one_model(model):
        return results[entered[0].name]
    return Comparison(
        table=_table(results, setting, entered),
        sweep=setting,
        assessments=results,
        delta=delta,
        seed=run.seed,
        input_hash=input_hash,
        notes=tuple(notes.merged(results)),
        provenance=provenance.of_models({one.name: one.estimator for one in entered}, X, y),
    )


def _swept_value(candidate: candidates.Candidate) -> Any:
    value = candidate.value
    return value if isinstance(value, int | float | np.number) else setting_text(value, candidate.estimator)


def _table(
    results: dict[str, Assessment], setting: str | None, entered: list[candidates.Candidate]
) -> "pd.DataFrame":
    import pandas as pd

    records = [result._table_row() for result in results.values()]
    table = pd.DataFrame(records, index=pd.Index(results, name="name"), dtype=float).astype({"n": int})
    if setting is not None:
        table.insert(0, "value", list(map(_swept_value, entered)))
    return table
