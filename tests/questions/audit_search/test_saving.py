"""What a search's result and checkpoint keep of its settings and errors."""

import sys
import warnings

import numpy as np
import optuna
import pandas as pd
import pytest
import support
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from support import option, refused, run_or_raise

import rademacher as rd

X = np.random.default_rng(0).normal(size=(40, 2))
y = np.where(X[:, 0] > 0, "ill", "well")
RUN = {"rng": 0, "n_draws": 39, "cv": 2}
SETTINGS = [
    "db://me:hunter2@warns",
    "DSN=fails;PWD=hunter2",
    ("me", "hunter2"),
    "https://x/?api_key=hunter2&best",
]


class Remote(ClassifierMixin, BaseEstimator):
    def __init__(self, source=None):
        self.source = source

    def fit(self, X, y):
        if "fails" in self.source:
            raise OSError(f"cannot reach {self.source}")
        if "warns" in self.source:
            warnings.warn(f"{self.source} is slow", stacklevel=1)
        return self

    def predict(self, X):
        return np.where(X[:, int("best" not in self.source)] > 0, "ill", "well")


def test_no_setting_error_or_warning_is_saved_and_the_live_result_has_them(tmp_path):
    search = GridSearchCV(Remote(), {"source": SETTINGS})
    labels = np.r_[["hunter2"], y[1:]]
    result = rd.audit_search(search, X, labels, checkpoint=tmp_path / "run.sqlite", **RUN)
    result.save(tmp_path / "search.json")
    result.table.to_csv(tmp_path / "table.csv")
    rd.report(result, path=tmp_path / "search.html")
    assert [path.name for path in tmp_path.iterdir() if b"hunter2" in path.read_bytes()] == []
    assert (result.table.index.is_unique, list(result.table["remark"])) == (
        True,
        ["UserWarning", "OSError", "", ""],
    )
    assert result.best_params["source"] == result.fitted.source == SETTINGS[3]
    assert "cannot reach DSN=fails" in result.notes[0].message
    changed = GridSearchCV(Remote(), {"source": [*SETTINGS[:3], "another best"]})
    with refused("bad_checkpoint", "candidates"):
        rd.audit_search(changed, X, labels, checkpoint=tmp_path / "run.sqlite", **RUN)


def test_a_studys_strings_are_not_saved_and_declared_choices_are():
    study = optuna.create_study()
    study.optimize(lambda trial: len(trial.suggest_categorical("source", SETTINGS[3:])), n_trials=1)
    result = rd.audit_search(study, X, y, build=lambda params: Remote(**params), **RUN)
    assert (result.best_params, "hunter2" in str(result.to_dict())) == (study.best_params, False)
    declared = rd.audit_search(GridSearchCV(SVC(), {"kernel": ["linear"]}), X, y, **RUN).to_dict()
    assert (declared["best"], declared["best_params"]) == ("kernel=linear", {"kernel": "linear"})


MODELS = """
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
class Renames(ClassifierMixin, BaseEstimator):
    def __init__(self, depth=1):
        self.d = depth
    def fit(self, X, y):
        return self
bayes, broken = GaussianNB(), Renames()
search = GridSearchCV(broken, {"depth": [1, 2]})
"""
START = ("search", "rows.csv", "--target", "outcome", "--draws", 39, "--jobs", 1)


@pytest.fixture
def models(in_a_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    pd.DataFrame(X, columns=["age", "dose"]).assign(outcome=y).to_csv("rows.csv", index=False)
    (tmp_path / "hunter2").mkdir()
    (path := tmp_path / "hunter2" / "searched.py").write_text(MODELS)
    return path


def test_a_candidate_is_named_without_the_folders_of_its_file(models):
    printed = support.answer(*START, "--model", f"{models}:bayes", "--model", "ridge")
    assert (printed["table"][0]["name"], "hunter2" in str(printed)) == ("searched.py:bayes", False)


@pytest.mark.parametrize(
    ("flags", "refusal"),
    [
        ("--model {}:broken --model ridge", refused("model_failed", "__init__")),
        ("--model {}:broken --sweep depth=1,2", refused("model_failed", "__init__")),
        ("--model {}:search", refused("model_failed", "__init__")),
        ("--model ridge --groups outcome", refused("conflicting_options", option("groups"), "target")),
    ],
)
def test_a_model_that_cannot_be_copied_and_the_target_as_groups_are_refused(models, flags, refusal):
    with refusal:
        run_or_raise(*START, *(flag.format(models) for flag in flags.split()))
