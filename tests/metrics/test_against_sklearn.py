"""Each built-in score against scikit-learn's, on whole, weighted and thinned samples."""

import warnings
from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from rademacher._metrics import METRICS, named


def sharpe_ratio(returns, forecasts, sample_weight=None):
    profits = np.sign(np.asarray(forecasts)) * returns
    weights = np.ones(len(profits)) if sample_weight is None else sample_weight
    mean, n = np.average(profits, weights=weights), np.count_nonzero(weights)
    return mean / np.sqrt(np.average((profits - mean) ** 2, weights=weights) * n / (n - 1))


def gini(y, chances, sample_weight=None):
    if sample_weight is None:
        return stats.somersd(y, chances).statistic
    return 2 * metrics.roc_auc_score(y, chances, sample_weight=sample_weight) - 1


def ks(y, chances, sample_weight=None):
    if sample_weight is None:
        return stats.ks_2samp(chances[y == 1], chances[y == 0], method="asymp").statistic
    alarms, hits, _ = metrics.roc_curve(y, chances, sample_weight=sample_weight)
    return abs(hits - alarms).max()


def calibration(y, chances, sample_weight=None):
    return abs(np.average(chances, weights=sample_weight) - np.average(y, weights=sample_weight))


PEERS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "specificity": partial(metrics.recall_score, pos_label=0),
    "f1": metrics.f1_score,
    "f1_macro": partial(metrics.f1_score, average="macro"),
    "matthews_corrcoef": metrics.matthews_corrcoef,
    "roc_auc": metrics.roc_auc_score,
    "gini": gini,
    "ks": ks,
    "average_precision": metrics.average_precision_score,
    "log_loss": metrics.log_loss,
    "brier_score": metrics.brier_score_loss,
    "calibration_in_the_large": calibration,
    "mean_absolute_error": metrics.mean_absolute_error,
    "mean_squared_error": metrics.mean_squared_error,
    "root_mean_squared_error": metrics.root_mean_squared_error,
    **{f"pinball_{alpha}": partial(metrics.mean_pinball_loss, alpha=alpha) for alpha in (0.1, 0.5, 0.9)},
    "r2": metrics.r2_score,
    "sharpe": sharpe_ratio,
}


def peer(name, y, prediction, **weights):
    if name.startswith("neg_"):
        return -peer(name[4:], y, prediction, **weights)
    with warnings.catch_warnings(action="ignore"):  # of classes that only the predictions have
        return PEERS[name](y, prediction, **weights)


def sample(metric, seed, n=30):
    """With tied scores, and with a class that one row has and one that only a prediction has."""
    rng = np.random.default_rng(seed)
    if metric.reads == "numbers":
        return 1e6 * (not metric.reads_signs) + rng.normal(size=(2, n))
    if metric.reads == "labels" and not metric.is_binary:
        y, prediction = rng.integers(0, 3, (2, n))
        y[0], prediction[1] = 3, 4
        return y, prediction
    y, chances = rng.integers(0, 2, n), rng.random(n).round(1 + 5 * (seed % 2))
    return y, (chances > 0.5) * 1 if metric.reads == "labels" else chances


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("seed", [0, 1])
def test_a_score_is_scikit_learns_on_any_resample(name, seed):
    y, prediction = sample(METRICS[name], seed)
    counts = np.r_[np.ones((1, 30), int), np.random.default_rng(seed).integers(0, 3, (3, 30))]
    expected = [peer(name, y[each > 0], prediction[each > 0], sample_weight=each[each > 0]) for each in counts]
    assert METRICS[name].weighted(y, prediction, counts * 1.0) == pytest.approx(expected)


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("seeds", [(0, 1, 2), (1, 3, 5)])
def test_a_batch_of_samples_is_scored_as_each_would_be(name, seeds):
    samples = [sample(METRICS[name], seed) for seed in seeds]
    weights = np.random.default_rng(0).uniform(0.5, 2, (3, 30))
    expected = [peer(name, *one, sample_weight=own) for one, own in zip(samples, weights, strict=True)]
    y, predictions = map(np.array, zip(*samples, strict=True))
    assert METRICS[name].weighted(y, predictions, weights) == pytest.approx(expected)


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("seed", [0, 1])
def test_the_rows_values_are_the_jackknifes(name, seed):
    metric = METRICS[name]
    y, prediction = sample(metric, seed)
    left_out = metric.weighted(y, prediction, 1 - np.eye(30))
    expected = peer(name, y, prediction) + 29 * (left_out.mean() - left_out)
    assert metric.jackknife(y, prediction)[1] == pytest.approx(left_out)
    if not metric.is_absolute:  # whose kink would hide its noise
        assert metric.by_row(y, prediction) == pytest.approx(expected)
    assert metric.by_row(y, prediction).mean() == pytest.approx(expected.mean())


def test_a_score_is_known_by_its_function_and_its_usual_names():
    assert {named(each).name for each in ("roc_auc", "AUC", "roc_auc_score", metrics.roc_auc_score)} == {
        "roc_auc"
    }
    assert not named(metrics.brier_score_loss).higher_is_better
    assert named("neg_brier_score").higher_is_better
    assert [named(each) for each in (metrics.cohen_kappa_score, PEERS["f1_macro"], "f2", None)] == [None] * 4
