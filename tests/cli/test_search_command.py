import shlex
import sys

import numpy as np
import pandas as pd
import pytest
import support
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from support import option, refused, run_or_raise

import rademacher as rd

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(size=(60, 2)).round(3), columns=["age", "dose"])
TABLE["outcome"] = np.where(TABLE["age"] + RNG.normal(size=60) > 0, "ill", "well")
MODELS = """
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
search = GridSearchCV(GaussianNB(), {"var_smoothing": [0.1, 10]}, scoring="roc_auc", cv=3)
several = {"sharp": GaussianNB(), "blunt": GaussianNB(var_smoothing=10)}
def build(params):
    return GaussianNB(**params)
def study():
    import optuna
    made = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    made.optimize(lambda trial: trial.suggest_float("var_smoothing", 0, 1), n_trials=2)
    return made
"""
START = "search rows.csv --target outcome --seed 0 --jobs 1 --draws 99"


@pytest.fixture(autouse=True)
def folder(in_a_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    TABLE.to_csv("rows.csv", index=False)
    (tmp_path / "models.py").write_text(MODELS)


def names(line):
    return [row["name"] for row in support.answer(*shlex.split(f"{START} {line}"))["table"]]


def test_a_search_from_a_file_is_the_call():
    printed = support.answer(*shlex.split(f"{START} --model models.py:search --csv table.csv --html a.html"))
    search = GridSearchCV(GaussianNB(), {"var_smoothing": [0.1, 10]}, scoring="roc_auc", cv=3)
    called = rd.audit_search(search, TABLE[["age", "dose"]], TABLE["outcome"], rng=0, n_draws=99).to_dict()
    for field in ("verdict", "best_params", "score", "corrected", "lower", "tied", "table"):
        assert printed[field] == called[field]
    assert list(pd.read_csv("table.csv")) == ["name", "score", "stderr", "wins", "tied", "remark"]


def test_presets_dicts_and_sweeps_make_the_candidates():
    assert names("--model ridge --model models.py:several --folds 2") == ["ridge", "sharp", "blunt"]
    assert names("--model tree --sweep max_depth=1,none --sweep min_samples_leaf=9 --folds 2") == [
        "max_depth=1, min_samples_leaf=9",
        "max_depth=None, min_samples_leaf=9",
    ]
    assert names("--model ridge --model tree --sweep alpha=1,.5 --folds 2") == [
        "ridge, alpha=1",
        "ridge, alpha=0.5",
        "tree",
    ]
    assert len(names("--model models.py:study --build models.py:build")) == 2


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        ("--model tree --sweep depth=1,2", refused("bad_option", "'depth'", "tree", "ccp_alpha")),
        ("--model tree --model models.py:search", refused("conflicting_options", "models.py:search")),
        ("--model models.py:study", refused("bad_option", option("build"))),
        ("--model models.py:study --build build", refused("bad_option", "--build", "FILE.py:NAME")),
        ("--model models.py:build", refused("bad_option", "estimator")),
        ("--model ridge --scoring neg_log_loss", refused("unsupported", option("scoring", "roc_auc"))),
    ],
)
def test_bad_flags(line, refusal):
    with refusal:
        run_or_raise(*shlex.split(f"{START} {line}"))
