"""`assess` with rows set aside, unlabelled rows, trained models and the user's own score."""

import json

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from scipy import stats
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_diabetes, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit, TimeSeriesSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support import answer, assert_names, codes, note_of, option, refused, run, unnamed

import rademacher as rd

ALL = make_classification(900, 5, flip_y=0.1, random_state=0)
X, y, TEST = ALL[0][:400], ALL[1][:400], (ALL[0][400:], ALL[1][400:])
QUICK = {"n_draws": 2, "cv": 2, "rng": 0}


def upper(errors, n, delta=0.05):
    return stats.beta.isf(delta, errors + 1, n - errors)


def said(result):
    return " ".join(str(result).split())


class Spy(ClassifierMixin, BaseEstimator):
    """Remembers its rows, and every fit's."""

    fits = []  # noqa: RUF012

    def fit(self, X, y):
        self.rows_, self.classes_ = set(X[:, 0]), np.unique(y)
        self.fits.append(self.rows_)
        self.bayes_ = GaussianNB().fit(X, y)
        return self

    def predict(self, X):
        return self.bayes_.predict(X)


def test_fitted_is_the_model_that_the_held_out_rows_certify(tmp_path):
    result = rd.assess(RandomForestClassifier(5), X, y, holdout=0.25, **QUICK)
    aside = list(result.held_out)
    assert (result.n, result.n_test, len(aside)) == (300, 100, 100)
    errors = (result.fitted.predict(X[aside]) != y[aside]).sum()
    assert result.certificate.value == pytest.approx(upper(errors, 100))
    assert result.baseline_error == pytest.approx(min(y[aside].mean(), 1 - y[aside].mean()))
    result.save(tmp_path / "saved.json")
    loaded = rd.load(tmp_path / "saved.json")
    assert "fitted" not in json.loads((tmp_path / "saved.json").read_text())
    assert (loaded.fitted, loaded.held_out, str(loaded)) == (None, result.held_out, str(result))


def test_no_fit_sees_a_row_or_a_group_that_was_set_aside():
    Spy.fits.clear()
    groups = np.arange(400) // 4
    result = rd.assess(Spy(), X, y, groups=groups, holdout=0.2, scoring="recall", n_jobs=1, **QUICK)
    aside = list(result.held_out)
    assert (result.n_test, len(aside), len(set(groups[aside]))) == (20, 80, 20)
    assert set().union(*Spy.fits) == result.fitted.rows_ == set(np.delete(X[:, 0], aside))
    assert result.certificate.method == "Chernoff–Hoeffding"


def test_the_rows_are_set_aside_with_no_look_at_their_labels():
    first, second = (rd.assess(GaussianNB(), X, labels, holdout=0.2, **QUICK) for labels in (y, np.sort(y)))
    assert (
        first.held_out
        == second.held_out
        != rd.assess(GaussianNB(), X, y, holdout=0.2, n_draws=1, rng=1).held_out
    )
    assert ("autocorrelated_target" in codes(first), "autocorrelated_target" in codes(second)) == (False, True)


def test_a_checkpoint_keeps_the_split_and_serves_any_score(tmp_path):
    options = {"holdout": 0.2, "n_draws": 2, "cv": 2}
    seed = rd.assess(GaussianNB(), X, y, checkpoint=tmp_path / "run", scoring="f1", **options).seed
    resumed = rd.assess(GaussianNB(), X, y, checkpoint=tmp_path / "run", scoring="recall", **options)
    assert resumed.to_dict() == rd.assess(GaussianNB(), X, y, rng=seed, scoring="recall", **options).to_dict()
    with pytest.raises(rd.InputError):
        rd.assess(GaussianNB(), X, y, checkpoint=tmp_path / "run", **options | {"holdout": 0.3})


def test_unlabelled_rows_certify_the_model_that_is_fitted_to_every_row():
    Spy.fits.clear()
    result = rd.assess(Spy(), X, y, unlabelled=TEST[0], **QUICK)
    assert result.fitted.rows_ == set(X[:, 0])
    kept = np.isin(X[:, 0], list(next(rows for rows in Spy.fits if len(rows) == 320)))
    twin = GaussianNB().fit(X[kept], y[kept])
    errors, apart = (
        (twin.predict(X[~kept]) != y[~kept]).sum(),
        (twin.predict(TEST[0]) != result.fitted.predict(TEST[0])).sum(),
    )
    assert apart > 0
    assert result.certificate.value == pytest.approx(upper(errors, 80, 0.025) + upper(apart, 500, 0.025))
    assert rd.assess(Spy(), X, y, unlabelled=TEST[0], holdout=0.5, **QUICK).certificate.n == 200


def test_unlabelled_rows_and_the_training_rows_share_delta_where_both_could_certify():
    few, many = (
        rd.assess(DecisionTreeClassifier(max_depth=1), X, y, unlabelled=rows, **QUICK)
        for rows in (TEST[0][:3], TEST[0])
    )
    halved = rd.assess(DecisionTreeClassifier(max_depth=1), X, y, delta=0.025, **QUICK)
    assert (few.certificate.value, few.certificate.delta) == (halved.certificate.value, 0.05)
    deep = rd.assess(DecisionTreeClassifier(), X, y, unlabelled=TEST[0], **QUICK).certificate
    twin, apart = deep.terms["twin_error"] * 80, deep.terms["disagreement"] * 500
    assert deep.value == pytest.approx(upper(twin, 80, 0.0125) + upper(apart, 500, 0.0125))
    assert many.certificate.value <= few.certificate.value


def test_training_rows_passed_off_as_unlabelled_certify_nothing():
    result = rd.assess(GaussianNB(), X, y, unlabelled=X[:100], independent=True, **QUICK)
    assert (result.certificate, "test_overlap" in codes(result)) == (None, True)


def test_unlabelled_groups_count_once_each():
    others = (TEST[0], 1000 + np.arange(500) // 5)
    limit = rd.assess(GaussianNB(), X, y, groups=np.arange(400) // 4, unlabelled=others, **QUICK).certificate
    assert (limit.n, unnamed(limit.assumptions[0], 100, "groups")) == (20, [])


def test_a_trained_model_is_certified_as_it_is():
    model = RandomForestClassifier(3).fit(X[:150], y[:150])
    before = model.predict(TEST[0])
    result = rd.assess(model, X, y, test=TEST, **QUICK)
    assert result.fitted is model
    assert np.array_equal(model.predict(TEST[0]), before)
    assert result.certificate.value == pytest.approx(upper((before != TEST[1]).sum(), 500))
    assert "already_trained" in codes(result)


def test_a_model_that_seems_trained_on_the_held_out_rows_is_not_certified():
    result = rd.assess(DecisionTreeClassifier().fit(*ALL), X, y, test=TEST, **QUICK)
    assert (result.certificate, "held_out_too_good" in codes(result)) == (None, True)


def test_a_trained_model_that_cannot_predict_these_rows_is_fitted_to_them():
    trained = LogisticRegression().fit(X, y)
    for model in (
        make_pipeline(StandardScaler(), trained),
        GaussianNB().fit(X[:, :2], y),
        GaussianNB().fit(X, y + 5),
    ):
        result = rd.assess(model, X, y, test=TEST, **QUICK)
        assert (result.certificate.value < 0.3, "fitted_afresh" in codes(result)) == (True, True)


class Wrapper:
    """With none of scikit-learn's conventions."""

    def __init__(self):
        self.forest = RandomForestClassifier(3, warm_start=True)

    def fit(self, X, y):
        self.forest.fit(X, y)
        return self

    def predict(self, X):
        return self.forest.predict(X)


def test_a_trained_class_of_the_users_own_is_certified_as_it_is():
    model = Wrapper().fit(X, y)
    assert rd.assess(model, X, y, test=TEST, **QUICK).fitted is model
    assert "already_trained" not in codes(rd.assess(Wrapper(), X, y, holdout=0.2, **QUICK))


def test_folds_that_run_forward_in_time_forbid_a_random_split():
    options = QUICK | {"cv": TimeSeriesSplit(2)}
    assert rd.assess(GaussianNB(), X, y, holdout=0.2, **options).certificate is None
    assert rd.assess(GaussianNB(), X, y, holdout=0.2, independent=True, **options).certificate
    assert rd.assess(GaussianNB(), X, y, test=TEST, **options).certificate is None


def test_copies_are_harmless_only_inside_one_group():
    copies = np.arange(400) % 100
    apart, together = (
        rd.assess(KNeighborsClassifier(1), X[copies], y[copies], groups=groups, holdout=0.2, **QUICK)
        for groups in (np.arange(400), copies)
    )
    assert (apart.certificate, together.certificate.n) == (None, 20)


def test_a_frozen_model_has_no_cross_validated_figure(tmp_path):
    frozen = FrozenEstimator(DecisionTreeClassifier().fit(X, y))
    result = rd.assess({"frozen": frozen, "other": GaussianNB()}, X, y, test=TEST, **QUICK)
    alone = result.assessments["frozen"]
    assert (alone.cv_error, alone.noise_fit, alone.estimate, alone.n_draws) == (None, None, None, 0)
    assert alone.test_error == pytest.approx(1 - frozen.score(*TEST))
    assert "ross-validat" not in str(alone)
    result.save(tmp_path / "saved.json")
    rd.report(rd.load(tmp_path / "saved.json"), alone, path=tmp_path / "report.html")


@pytest.mark.parametrize("rows", [{"holdout": 0.2}, {"unlabelled": TEST[0]}])
def test_what_stays_trained_may_have_seen_the_rows_that_are_set_aside(rows):
    class Module:
        def state_dict(self):
            return {}

    class Network(GaussianNB):
        def __init__(self, module=None):
            super().__init__()
            self.module = module

    frozen_step = make_pipeline(FrozenEstimator(StandardScaler().fit(X)), GaussianNB())
    trained = Network(Module()).fit(X, y)
    inside = GridSearchCV(trained, {"module": [trained.module]}, cv=2)
    for model in (FrozenEstimator(GaussianNB().fit(X, y)), frozen_step, trained, inside, Wrapper().fit(X, y)):
        assert rd.assess(model, X, y, **rows, **QUICK).certificate is None
    assert rd.assess(trained, X, y, sweep={"module": [None]}, **rows, **QUICK).table["certificate"].isna().all()
    unknown = rd.assess(Network(Module()), X, y, **rows, **QUICK)
    assert (unknown.certificate.certified, "already_trained" in codes(unknown)) == (True, True)


def test_with_ten_classes_a_limit_is_vacuous_only_from_nine_tenths():
    rng = np.random.default_rng(0)
    labels = rng.permutation(1000) % 10
    result = rd.assess(
        GaussianNB(), labels[:, None] + rng.normal(0, 1.3, (1000, 1)), labels, holdout=0.5, **QUICK
    )
    assert (0.6 < result.certificate.value < 0.8, result.certificate.vacuous) == (True, False)


@pytest.mark.parametrize("rows", [{}, {"holdout": 0.2}, {"unlabelled": TEST[0]}])
def test_repeated_rows_can_be_declared_chance(rows):
    data = DecisionTreeClassifier(max_depth=1), np.r_[X, X[:3]], np.r_[y, y[:3]]
    doubted = rd.assess(*data, **rows, **QUICK)
    assert doubted.certificate is None
    assert any(note.option == "independent" and not unnamed(note, "repeats") for note in doubted.notes)
    declared = rd.assess(*data, **rows, independent=True, **QUICK)
    assert_names(" ".join(declared.certificate.assumptions), 3, "chance")
    assert "repeated_rows" not in codes(declared)


@pytest.mark.parametrize(
    "name",
    [
        "recall",
        "precision",
        "f1",
        "balanced_accuracy",
        "roc_auc",
        "average_precision",
        "accuracy",
        "neg_log_loss",
    ],
)
def test_scores_are_those_of_scikit_learn(name):
    result, scorer = rd.assess(GaussianNB(), X, y, test=TEST, scoring=name, **QUICK), metrics.get_scorer(name)
    assert result.train_score == pytest.approx(scorer(result.fitted, X, y))
    assert result.test_score == pytest.approx(scorer(result.fitted, *TEST))
    assert result.cv_score == pytest.approx(cross_val_score(GaussianNB(), X, y, cv=2, scoring=name).mean())
    assert result.noise_score < result.train_score
    if name in ("average_precision", "neg_log_loss"):
        assert (result.score_certificate, "no_score_certificate" in codes(result)) == (None, True)
    else:
        assert result.test_score - 0.1 < result.score_certificate.lower < result.test_score


@pytest.mark.parametrize("positive", ["ill", "well"])
def test_each_ratio_is_certified_on_its_own_cases(positive):
    names = np.array(["ill", "well"])
    truth, guess = names[TEST[1]] == positive, GaussianNB().fit(X, names[y]).predict(TEST[0]) == positive
    (tn, fp), (fn, tp) = metrics.confusion_matrix(truth, guess)
    jaccard = 1 - upper(fp + fn, tp + fp + fn, 0.025)
    expected = {
        "recall": 1 - upper(fn, tp + fn, 0.025),
        "specificity": 1 - upper(fp, tn + fp, 0.025),
        "precision": 1 - upper(fp, tp + fp, 0.025),
        "f1": 2 * jaccard / (1 + jaccard),
    }
    for name, lower in expected.items():
        test = TEST[0], names[TEST[1]]
        result = rd.assess(GaussianNB(), X, names[y], test=test, scoring=name, pos_label=positive, **QUICK)
        assert result.score_certificate.lower == pytest.approx(lower)
        assert "no_better_than_baseline" not in codes(result)
        assert f"{name} (positive: '{positive}')" in said(result)


def test_balanced_accuracy_says_which_classes_it_is_over():
    result = rd.assess(GaussianNB(), X, y, test=TEST, scoring="balanced_accuracy", **QUICK)
    assert_names(" ".join(result.score_certificate.assumptions), "2 classes")


def test_a_memoriser_scores_as_well_on_noise():
    result = rd.assess(KNeighborsClassifier(1), X, y, scoring="f1", **QUICK)
    assert (result.train_score, result.noise_score) == (1, 1)
    assert result.baseline_score == pytest.approx(metrics.f1_score(y, np.ones(400)))


def test_a_function_is_never_certified_for_its_name():
    def recall(model, X, y):
        return 0.25

    result = rd.assess(GaussianNB(), X, y, groups=np.arange(400) // 3, holdout=0.3, scoring=recall, **QUICK)
    assert (result.test_score, result.score_certificate) == (0.25, None)


def test_a_rare_class_is_judged_on_a_score_that_counts_it():
    rng = np.random.default_rng(0)
    rare = rng.random(4000) < 0.05
    rows = rng.normal(size=(4000, 2)) + np.outer(rare, [1.05, 0])
    result = rd.assess(LogisticRegression(), rows, rare, holdout=0.5, **QUICK)
    assert result.scoring == "roc_auc"
    assert 0.6 < result.score_certificate.lower < stats.norm.cdf(1.05 / 2**0.5)
    assert result.certificate.value > result.baseline_error
    lead = said(result).partition(". ")[0]
    assert_names(lead, "roc_auc", f"{np.floor(result.score_certificate.lower * 1e4) / 1e4:.4f}")
    assert not {"certificate_above_baseline", "no_better_than_baseline"} & set(codes(result))
    assert rd.assess(Spy(), rows, rare, **QUICK).scoring == "balanced_accuracy"
    common = np.flatnonzero(rare)[:40].tolist() + np.flatnonzero(~rare)[:40].tolist()
    assert rd.assess(GaussianNB(), rows[common], rare[common], test=(rows[2000:], rare[2000:]), **QUICK).scoring


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_folds_without_the_rare_class_are_left_out_and_said_to_be():
    result = rd.assess(GaussianNB(), X, np.arange(400) < 3, n_draws=1)
    assert_names(note_of(result, "small_folds"), "2 of 5")


def test_the_baseline_comes_from_the_rows_that_the_limit_is_for():
    rng = np.random.default_rng(0)
    labels = np.r_[np.arange(32) % 2, rng.permutation(100) < 78]
    rows = rng.normal(size=(132, 1)) + labels[:, None]
    result = rd.assess(GaussianNB(), rows[:32], labels[:32], test=(rows[32:], labels[32:]), **QUICK)
    assert result.baseline_error == pytest.approx(0.22)
    assert 0.22 < result.certificate.value < 0.5
    assert_names(result, "0.2200")


def test_class_weights_are_said_to_hide_the_fit_to_fair_coins():
    weighted, plain = (
        rd.assess(LGBMClassifier(n_estimators=3, scale_pos_weight=weight, verbose=-1, n_jobs=1), X, y, **QUICK)
        for weight in (18, 1.0)
    )
    assert ("class_weights" in codes(weighted), "class_weights" in codes(plain)) == (True, False)
    assert "class_weights" not in codes(rd.assess(SVC(class_weight="balanced"), X, y, **QUICK))


def test_a_regressor_is_certified_within_a_declared_range():
    rows, target = load_diabetes(return_X_y=True)
    found = {
        name: rd.assess(Ridge(), rows, target, holdout=0.5, scoring=name, loss_range=(0, top), **QUICK)
        for name, top in (("mae", 300), ("neg_root_mean_squared_error", 300**2), (None, 300**2), ("r2", 100))
    }
    absolute, aside = found["mae"], list(found["mae"].held_out)
    misses = abs(absolute.fitted.predict(rows[aside]) - target[aside]) / 300
    for mean, limit in (
        (misses.mean(), -absolute.score_certificate.lower / 300),
        ((misses**2).mean(), found[None].certificate.value / 300**2),
        ((misses**2).mean(), found["neg_root_mean_squared_error"].score_certificate.lower ** 2 / 300**2),
    ):
        assert limit > mean
        assert stats.entropy([mean, 1 - mean], [limit, 1 - limit]) == pytest.approx(np.log(20) / 221)
    assert absolute.certificate is None
    assert_names(absolute.score_certificate.assumptions[0], "absolute", 0, 300)
    assert (found["r2"].certificate, "loss_outside_range" in codes(found["r2"])) == (None, True)


def test_models_side_by_side_share_delta_on_the_score_too():
    result = rd.assess([GaussianNB(), LogisticRegression()], X, y, holdout=0.5, scoring="recall", **QUICK)
    for name, one in result.assessments.items():
        positives = [row for row in one.held_out if y[row]]
        missed = (one.fitted.predict(X[positives]) == 0).sum()
        assert result.table.loc[name, "score_lower"] == pytest.approx(1 - upper(missed, len(positives), 0.0125))


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"holdout": 20}, refused("bad_option", "0.2", option("holdout"))),
        ({"holdout": 0.999}, refused("too_little_data", 400, option("holdout"))),
        ({"holdout": 0.2, "test": TEST}, refused("conflicting_options", option("test"), option("holdout"))),
        (
            {"unlabelled": TEST[0], "test": TEST},
            refused("conflicting_options", option("test"), option("unlabelled")),
        ),
        ({"unlabelled": TEST}, refused("bad_option", "features", option("unlabelled"))),
        (
            {"unlabelled": TEST[0], "groups": np.arange(400)},
            refused("bad_option", "(X, groups)", option("unlabelled")),
        ),
        ({"unlabelled": TEST[0][:, :2]}, refused("model_failed", "unlabelled", "2 features")),
        (
            {"unlabelled": TEST[0], "model": Ridge()},
            refused("unsupported", option("unlabelled"), option("loss_range")),
        ),
        ({"holdout": 0.2, "cv": PredefinedSplit(np.arange(400) % 2)}, refused("conflicting_options", "folds")),
        ({"loss_range": (0, 1)}, refused("conflicting_options", option("loss_range"))),
        ({"independent": "no"}, refused("bad_option", "'no'", option("independent"))),
        ({"scoring": "recal"}, refused("bad_option", option("scoring"))),
        ({"scoring": "recall", "y": np.array(["a", "b"])[y]}, refused("ambiguous", option("pos_label", "b"))),
        ({"scoring": "recall", "y": np.arange(400) % 3}, refused("unsupported", 3, option("scoring"))),
        (
            {"scoring": "recall", "model": Ridge()},
            refused("conflicting_options", "recall", option("scoring", "r2")),
        ),
        (
            {"scoring": "roc_auc", "model": Spy()},
            refused("unsupported", "predict_proba", option("scoring")),
        ),
        ({"pos_label": 1}, refused("conflicting_options", option("pos_label"))),
    ],
)
def test_bad_input_gets_one_clear_error(changes, refusal):
    with refusal:
        rd.assess(**{"model": GaussianNB(), "X": X, "y": y} | QUICK | changes)


@pytest.mark.usefixtures("in_a_folder")
def test_the_command_line_has_the_same_options():
    frame = pd.DataFrame(ALL[0].round(4), columns=list("abcde")).assign(state=np.array(["ill", "well"])[ALL[1]])
    frame[:400].to_csv("train.csv", index=False)
    frame[400:][list("edcba")].rename(columns=str.upper).to_csv("new.csv", index=False)
    model, rows, labels = (
        make_pipeline(StandardScaler(), KNeighborsClassifier()),
        frame[list("abcde")],
        frame["state"],
    )
    line = "assess train.csv --target state --model knn --draws 2 --folds 2 --seed 0"
    scored = rd.assess(model, rows[:400], labels[:400], holdout=0.3, scoring="recall", pos_label="ill", **QUICK)
    fields = answer(*f"{line} --holdout 0.3 --scoring recall --pos-label ill --independent".split())
    assert fields["score_certificate"]["lower"] == scored.score_certificate.lower
    regression = "assess train.csv --target a --model ridge --draws 2 --holdout 0.3 --loss-range 0 100"
    transferred = rd.assess(model, rows[:400], labels[:400], unlabelled=rows[400:], **QUICK)
    assert (
        answer(*line.split(), "--unlabelled", "new.csv")["certificate"]["value"]
        == transferred.certificate.value
    )
    assert answer(*regression.split())["certificate"]
    assert "--pos-label well" in run(*line.split(), "--scoring", "recall").stderr


@pytest.mark.parametrize("scoring", ["recall", "roc_auc", "balanced_accuracy"])
def test_the_limits_on_the_error_and_the_score_hold_at_once(scoring):
    result = rd.assess(GaussianNB(), X, y, test=TEST, scoring=scoring, **QUICK)
    assert result.certificate.delta + result.score_certificate.delta == 0.05
    n_wrong = round(result.test_error * result.n_test)
    assert result.certificate.value == pytest.approx(upper(n_wrong, result.n_test, 0.025))
    assert_names(result, "95%", "both")


def test_a_score_that_follows_from_the_error_costs_no_confidence():
    plain, scored = (
        rd.assess(GaussianNB(), X, y, test=TEST, scoring=one, **QUICK) for one in (None, "accuracy")
    )
    assert (
        scored.certificate.value == plain.certificate.value == pytest.approx(1 - scored.score_certificate.lower)
    )
