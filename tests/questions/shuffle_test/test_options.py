"""Sequential and pooled shuffle tests, doubts in the verdict, and pipelines that need more than X and y."""

import logging
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markets import most_errors
from scipy.stats import binom
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.feature_selection import RFECV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import f1_score, log_loss, r2_score, roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneOut,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from support import answer, assert_names, cautions, option, refused, run, run_or_raise, unnamed

import rademacher as rd
from rademacher._cli import destinations, external
from rademacher._engine import loop

_rng = np.random.default_rng(0)
X = _rng.normal(size=(60, 3))
NUMBERS = X[:, 0] + _rng.normal(size=60) / 2
y, GROUPS = (NUMBERS > 0) * 1, np.arange(60) % 12
TABLE = pd.DataFrame(X, columns=list("abc")).assign(y=y).to_csv(index=False)


def product(X, y):
    return float(X[:, 0] @ y)


def test_a_clear_signal_takes_fifty_draws(tmp_path):
    result = rd.shuffle_test(RidgeClassifier(), X, y, sequential=True, rng=0)
    assert (result.significant, result.n_draws, result.stopped_early) == (True, 50, True)
    assert result.p_value == pytest.approx(0.045 / (1 - 0.955**51))
    result.save(tmp_path / "result.json")
    assert str(rd.load(tmp_path / "result.json")) == str(result)
    assert (
        answer("shuffle", "-", "--target", "y", "--model", "ridge", "--sequential", text=TABLE)["n_draws"] == 50
    )
    too_few = rd.shuffle_test(RidgeClassifier(), X, y, sequential=True, n_draws=49)
    assert (too_few.significant, unnamed(too_few.verdict, "Inconclusive", 50)) == (False, [])
    assert too_few.resolution == pytest.approx(too_few.p_value)


@pytest.mark.slow
def test_a_sequential_test_follows_its_rule_and_holds_its_level():
    rng, results = np.random.default_rng(1), []
    for _ in range(300):
        results.append(one := rd.shuffle_test(product, X, rng.normal(size=60), sequential=True, rng=rng))
        wealth = binom.sf((one.draws >= one.score).cumsum(), np.arange(one.n_draws) + 2, 0.045) / 0.045
        assert ((wealth[:-1] >= 0.05) & (wealth[:-1] < 20)).all()
        assert one.stopped_early == (not 0.05 <= wealth[-1] < 20)
        assert one.p_value == pytest.approx(min(1, 1 / wealth.max()))
    assert sum(one.significant for one in results) <= most_errors(300)
    assert np.mean([one.n_draws for one in results]) <= 60


def test_a_long_run_says_so_once_and_names_the_option(caplog, monkeypatch):
    monkeypatch.setattr(loop, "_SURE_SECONDS", 0)
    monkeypatch.setattr(loop, "_LONG_SECONDS", 0)
    with caplog.at_level(logging.WARNING, "rademacher"):
        rd.shuffle_test(product, X, y, sequential=True)
        assert not caplog.messages
        rd.shuffle_test(product, X, y, rng=0)
        run("shuffle", "-", "--target", "y", "--model", "ridge", text=TABLE)
    for_function, for_model = caplog.messages
    assert "sequential" in for_function
    assert for_model.endswith("give --method forward.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "target", "scoring", "method", "metric"),
    [
        (Ridge(), NUMBERS, None, "predict", r2_score),
        (RidgeClassifier(), y, "roc_auc", "decision_function", roc_auc_score),
        (make_pipeline(StandardScaler(), GaussianNB()), y, "f1", "predict", f1_score),
        (GaussianNB(), y, "neg_log_loss", "predict_proba", lambda *both: -log_loss(*both)),
    ],
)
def test_a_pooled_score_is_that_of_all_the_predictions(model, target, scoring, method, metric):
    result = rd.shuffle_test(model, X, target, cv=LeaveOneOut(), scoring=scoring, pooled=True, n_draws=1)
    predicted = cross_val_predict(model, X, target, cv=LeaveOneOut(), method=method)
    assert result.score == pytest.approx(metric(target, predicted))


def test_leave_one_out_offers_pooling_by_name():
    with refused("model_failed", option("pooled", True)):
        rd.shuffle_test(Ridge(), X, NUMBERS, cv=LeaveOneOut())
    result = rd.shuffle_test(RidgeClassifier(), X, y, cv=LeaveOneOut(), scoring="balanced_accuracy", n_draws=1)
    assert "small_folds" in cautions(result)
    for options in ({"pooled": True}, {"sequential": True, "early_stop": True}):
        with refused("conflicting_options", *map(option, options)):
            rd.shuffle_test(product, X, y, **options)


def test_the_verdict_names_a_leak():
    def leaks(model, rows=X, target=y, **options):
        return cautions(rd.shuffle_test(model, rows, target, n_draws=19, rng=0, **options))

    assert leaks(RidgeClassifier(), groups=GROUPS) == {}
    assert "groups_split" in leaks(RidgeClassifier(), groups=GROUPS, cv=KFold(3))
    frozen = {"model": [FrozenEstimator(RidgeClassifier().fit(X, y))]}
    assert "frozen_step" in leaks(GridSearchCV(Pipeline([("model", RidgeClassifier())]), frozen, cv=2), cv=2)
    copied = pd.DataFrame({"a": X[:, 1], "outcome": 5 - y})
    assert_names(leaks(RidgeClassifier(), copied)["target_in_features"], "'outcome'")
    assert_names(leaks(Ridge(), np.c_[X, NUMBERS], NUMBERS)["target_in_features"], "'3'")


def test_odd_columns_are_no_copies_of_the_target():
    odd = pd.DataFrame({"a": X[:, 0], "flag": pd.array([False] * 59 + [None], "boolean"), "lists": list(X)})
    model = make_pipeline(ColumnTransformer([("a", "passthrough", ["a"])]), Ridge())
    for last, target in ((RidgeClassifier(), y), (Ridge(), NUMBERS)):
        assert "copy" not in rd.shuffle_test(model.set_params(ridge=last), odd, target, n_draws=19).verdict


def test_a_pooled_scorer_cannot_use_one_folds_model():
    with refused("model_failed", "pooled", "score"):
        rd.shuffle_test(Ridge(), X, NUMBERS, pooled=True, scoring=lambda model, X, y: model.score(X, y))


def test_the_verdict_says_when_a_trivial_guess_does_better():
    walk = np.random.default_rng(0).normal(size=303).cumsum()
    lags = np.c_[walk[:-3], walk[1:-2]]
    result = rd.shuffle_test(Ridge(), lags, walk[3:], noise="shift", n_draws=99, rng=0)
    assert_names(cautions(result)["trivial_guess"], "last")
    wide = np.c_[X, np.random.default_rng(1).normal(size=(60, 41))]
    result = rd.shuffle_test(Ridge(), wide, NUMBERS, n_draws=99, rng=0)
    assert (result.significant, result.score < 0) == (True, True)
    assert_names("; ".join(cautions(result).values()), "mean")


@pytest.mark.slow
def test_groups_weights_and_generated_folds_reach_inner_steps():
    selecting = GridSearchCV(RFECV(Ridge(), cv=GroupKFold(2)), {"step": [1]}, cv=GroupKFold(2))
    assert rd.shuffle_test(selecting, X, NUMBERS, groups=GROUPS, cv=2, n_draws=1).score > 0.5
    weights, search = np.linspace(1, 2, 60), GridSearchCV(Ridge(), {"alpha": [1.0]}, cv=2)
    expected = rd.shuffle_test(
        make_pipeline(StandardScaler(), Ridge()), X, NUMBERS, sample_weight=weights, n_draws=1
    )
    for last in (search, TransformedTargetRegressor(Ridge()), TransformedTargetRegressor(search)):
        found = rd.shuffle_test(
            make_pipeline(StandardScaler(), last), X, NUMBERS, sample_weight=weights, n_draws=1
        )
        assert found.score == pytest.approx(expected.score)
    generated = GridSearchCV(Ridge(), {"alpha": [1.0]}, cv=KFold(2).split(X[:40]))
    found = rd.shuffle_test(generated, X, NUMBERS, cv=3, n_draws=2)
    assert (found.score, found.n_failed) == (
        pytest.approx(cross_val_score(Ridge(), X, NUMBERS, cv=3).mean()),
        0,
    )


def command(tmp_path, program):
    (script := tmp_path / "my fit.py").write_text(program)
    return ["shuffle", "-", "--target", "y", "--command", f'"{sys.executable}" "{script}"']


@pytest.mark.parametrize(
    ("program", "flags", "cause"),
    [
        ("import time; time.sleep(99)", ["--timeout", 0.2], "0.2 seconds"),
        ("while True: print('x' * 9999)", [], "printed"),
        ("exit('Error in f(x) :\\n  no such column\\nCalls: g -> f\\nExecution halted')", [], "no such column"),
    ],
)
def test_a_command_that_misbehaves_is_stopped_with_its_cause(tmp_path, monkeypatch, program, flags, cause):
    monkeypatch.setattr(external, "_MOST_BYTES", 10**6)
    with refused("model_failed", cause):
        run_or_raise(*command(tmp_path, program), *flags, text=TABLE)


def test_quoted_paths_on_windows():
    words = destinations.words_of(r'"C:\Program Files\R\Rscript.exe" fit\#1.R {}', on_windows=True)
    assert words == [r"C:\Program Files\R\Rscript.exe", r"fit\#1.R", "{}"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="looks for the process in /proc")
def test_sigterm_leaves_no_command_and_no_copy_of_the_data(tmp_path):
    told = tmp_path / "told"
    program = (
        f"import os, sys, time\nprint(os.getpid(), sys.argv[1], file=open({str(told)!r}, 'w'))\ntime.sleep(99)"
    )
    with subprocess.Popen(
        [sys.executable, "-m", "rademacher", *command(tmp_path, program)], stdin=subprocess.PIPE
    ) as parent:
        parent.stdin.write(TABLE.encode())
        parent.stdin.close()
        while parent.poll() is None and not (told.exists() and told.read_text().endswith("\n")):
            time.sleep(0.05)
        parent.send_signal(signal.SIGTERM)
    child, data = told.read_text().split()
    assert (parent.returncode, Path("/proc", child).exists(), Path(data).exists()) == (143, False, False)
