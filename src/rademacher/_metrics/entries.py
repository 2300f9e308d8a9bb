"""The list of scores. Every call that takes `scoring` reads it, so a new score is one more entry."""

import math
from typing import Any

import numpy as np

from rademacher._metrics import confusion, curves, means, pinball
from rademacher._metrics.calibration import CalibrationInTheLarge
from rademacher._metrics.confusion import ByClass, Share
from rademacher._metrics.kolmogorov_smirnov import KolmogorovSmirnov
from rademacher._metrics.means import Mean, OfSums

_LOSS: dict[str, Any] = {"higher_is_better": False, "highest": math.inf}
_TWO_LABELS: dict[str, Any] = {"reads": "labels", "is_binary": True}
_SEPARATION: dict[str, Any] = {
    "reads": "ranking",
    "is_binary": True,
    "is_symmetric": True,
    "for_many_classes": "roc_auc_ovr",
}

ENTRIES = (
    Mean(name="accuracy", words="accuracy", reads="labels", of=means.is_right),
    ByClass(name="balanced_accuracy", words="balanced accuracy", reads="labels", divisor=confusion.true_rows),
    Share(
        name="precision",
        words="precision",
        **_TWO_LABELS,
        for_many_classes="precision_macro",
        cases=confusion.flagged,
    ),
    Share(
        name="recall",
        words="recall",
        other_names=("sensitivity",),
        **_TWO_LABELS,
        cases=confusion.positives,
        is_of_one_class=True,
    ),
    Share(
        name="specificity", words="specificity", **_TWO_LABELS, cases=confusion.negatives, is_of_one_class=True
    ),
    Share(
        name="f1",
        words="F1 score",
        **_TWO_LABELS,
        for_many_classes="f1_macro",
        cases=np.logical_or,
        hit_weight=2,
    ),
    ByClass(name="f1_macro", words="macro F1 score", reads="labels", divisor=confusion.mean_of_both),
    confusion.Matthews(
        name="matthews_corrcoef",
        words="Matthews correlation",
        other_names=("mcc",),
        reads="labels",
        lowest=-1,
        needs_variety=True,
    ),
    curves.RocAuc(name="roc_auc", words="ROC AUC", other_names=("auc",), **_SEPARATION),
    curves.Gini(name="gini", words="Gini coefficient", lowest=-1, **_SEPARATION),
    KolmogorovSmirnov(
        name="ks", words="Kolmogorov–Smirnov statistic", other_names=("kolmogorov_smirnov",), **_SEPARATION
    ),
    curves.AveragePrecision(
        name="average_precision",
        words="average precision",
        reads="ranking",
        is_binary=True,
        for_many_classes="average_precision",
    ),
    Mean(name="log_loss", words="log loss", reads="probabilities", **_LOSS, of=means.log_loss),
    Mean(
        name="brier_score",
        words="Brier score",
        other_names=("brier", "brier_score_loss"),
        reads="probabilities",
        **_LOSS,
        of=means.brier_score,
    ),
    CalibrationInTheLarge(
        name="calibration_in_the_large",
        words="calibration in the large",
        other_names=("calibration",),
        reads="probabilities",
        higher_is_better=False,
        is_binary=True,
        is_symmetric=True,
        for_many_classes="log_loss",
    ),
    Mean(
        name="mean_absolute_error",
        words="mean absolute error",
        other_names=("mae",),
        reads="numbers",
        **_LOSS,
        of=means.absolute_error,
    ),
    Mean(
        name="mean_squared_error",
        words="mean squared error",
        other_names=("mse",),
        reads="numbers",
        **_LOSS,
        of=means.squared_error,
    ),
    OfSums(
        name="root_mean_squared_error",
        words="root mean squared error",
        other_names=("rmse",),
        reads="numbers",
        **_LOSS,
        terms=means.rmse_terms,
        formula=means.rmse,
    ),
    # Any other quantile can be named too.
    pinball.at(0.1),
    pinball.at(0.5, "pinball", "pinball_loss", "mean_pinball_loss"),
    pinball.at(0.9),
    OfSums(
        name="r2",
        words="R²",
        reads="numbers",
        lowest=-math.inf,
        needs_variety=True,
        terms=means.r2_terms,
        formula=means.r2,
    ),
    means.OfTrades(
        name="sharpe",
        words="Sharpe ratio",
        reads="numbers",
        lowest=-math.inf,
        highest=math.inf,
        needs_variety=True,
        terms=means.sharpe_terms,
        formula=means.sharpe,
    ),
)
