"""A result records which model and data it is about."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from results import LABELS, TREE, X, result
from scipy import stats
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import answer

import rademacher as rd
from rademacher._results.provenance import of_models

DAYS = pd.bdate_range("2024-01-01", periods=60, name="date")
FRAME = pd.DataFrame(X, DAYS, list("abcd"))
TARGET = pd.Series(LABELS, DAYS, name="up")


class Service(BaseEstimator):
    def __init__(self, api_key=None, extra=None):
        self.api_key, self.extra = api_key, extra


def written(model):
    return of_models({"model": model}, X, LABELS).models["model"]


def test_a_shuffle_test_records_its_model_and_data():
    model = make_pipeline(StandardScaler(), RidgeClassifier(alpha=3))
    known = rd.shuffle_test(model, FRAME, TARGET, n_draws=19, rng=0).provenance
    assert (known.target, known.features, known.n_features) == ("up", tuple("abcd"), 4)
    assert known.dates == ("2024-01-01", "2024-03-22")
    assert known.models == {
        "model": "Pipeline(steps=[('standardscaler', StandardScaler()), "
        "('ridgeclassifier', RidgeClassifier(alpha=3))])"
    }


def test_a_search_records_what_it_tried():
    assert list(result("search").provenance.models) == list(result("search").table.index)
    grid = result("grid")
    assert "param_grid={'alpha': [1, 100]}" in grid.provenance.models["search"]
    assert grid.provenance.models[grid.best].startswith("Ridge(")


def test_a_bound_on_a_refit_records_the_learner():
    assert rd.bound(result("one draw"), train_error=0.1).provenance.models == {"model": repr(TREE)}


def test_an_audit_records_the_dates_that_it_used():
    levels = (1 + FRAME / 100).cumprod()
    assert rd.audit(levels, levels=True, n_draws=39).provenance.dates == ("2024-01-02", "2024-03-22")
    assert rd.audit(X / 100, n_draws=39).provenance.dates is None


def test_a_command_records_its_file_and_target(tmp_path):
    FRAME.assign(up=TARGET.astype(int)).to_csv(path := tmp_path / "rows.csv")
    for line in ("shuffle --model ridge --draws 19", "leaderboard --scoring roc_auc"):
        known = answer(*line.split(), path, "--target", "up", "--jobs", 1)["provenance"]
        assert (known["source"], known["target"]) == ("rows.csv", "up")
        assert known["dates"] == ["2024-01-01", "2024-03-22"]


def test_the_libraries_of_a_model_or_a_function_are_recorded():
    lightgbm = pytest.importorskip("lightgbm")

    def imports_it(X, y):
        import lightgbm

        return lightgbm.LGBMClassifier().fit(X, y).score(X, y)

    inside = make_pipeline(StandardScaler(), lightgbm.LGBMClassifier(num_leaves=5, max_bin=15))
    for model in (inside, imports_it, partial(imports_it), lambda X, y: inside.fit(X, y).score(X, y)):
        assert of_models({"model": model}, X, LABELS).libraries == {"lightgbm": lightgbm.__version__}
    assert "LGBMClassifier(num_leaves=5, max_bin=15)" in written(inside)
    assert of_models({"model": TREE}, X, LABELS).libraries == {}


def test_a_long_model_is_written_whole():
    steps = [RidgeClassifier(alpha=at + 2) for at in range(50)]
    assert written(make_pipeline(*steps)).count("alpha=") == 50


def test_a_random_search_is_written_with_its_distributions():
    search = RandomizedSearchCV(RidgeClassifier(), {"alpha": stats.loguniform(0.1, 10)}, cv=KFold(3))
    assert "{'alpha': loguniform(0.1, 10)}" in written(search)
    assert "KFold(n_splits=3" in written(search)


@pytest.mark.parametrize(
    ("model", "text"),
    [
        (Service(api_key="hunter2"), "Service(api_key=<str>)"),
        (Service(extra={"x-api-key": "hunter2"}), "Service(extra=<dict of 1>)"),
        (Service(extra=SimpleNamespace(passwd="hunter2", n=2)), "Service(extra=<SimpleNamespace>)"),
        (Service(extra="db://me:hunter2@here/x"), "Service(extra=<str>)"),
        (Service(extra=X), "Service(extra=<ndarray of shape (60, 4)>)"),
        (Service(extra=np.arange(500)), "Service(extra=<ndarray of shape (500,)>)"),
        (Service(extra=object()), "Service(extra=<object>)"),
        (CountVectorizer(token_pattern="a  b"), "CountVectorizer(token_pattern=<str>)"),
    ],
)
def test_secrets_rows_and_addresses_are_not_recorded(model, text):
    assert written(model) == text


def test_a_model_that_cannot_be_written_down_does_not_cost_the_result():
    broken = Service()
    del broken.extra
    assert written(broken) == "<Service>"


class Remote(RidgeClassifier):
    def __init__(self, api_key=None):
        super().__init__()
        self.api_key = api_key


@pytest.mark.parametrize(
    "grid", [{"remote__api_key": ["hunter2", "hunter3"]}, {"remote": [Remote("hunter2"), RidgeClassifier()]}]
)
def test_a_secret_is_not_in_the_names_of_candidates(grid):
    model = make_pipeline(Remote())
    searched = rd.audit_search(GridSearchCV(model, grid, cv=2), X, LABELS, n_draws=39)
    for found in (searched, rd.assess(model, X, LABELS, sweep=grid, cv=2, n_draws=1)):
        assert "hunter" not in str(found.to_dict())


def test_a_report_has_the_options_of_the_call_and_none_of_their_data(tmp_path):
    folds, weights = KFold(4, shuffle=True, random_state=1234), np.linspace(1.125, 2, 60)
    tested = rd.shuffle_test(
        RidgeClassifier(), X, LABELS, cv=folds, sample_weight=weights, pooled=False, n_draws=9
    )
    audited = rd.audit(FRAME / 50, risk_free=0.000123, block=3, n_draws=39)
    assert tested.provenance.options == {"cv": repr(folds), "sample_weight": "<data>"}
    rd.report(tested, audited, path=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("random_state=1234", "risk_free=0.000123", "block=3"))
