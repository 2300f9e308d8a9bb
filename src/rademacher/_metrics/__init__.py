"""Scores of predictions, named as in scikit-learn, on any weighting of the rows."""

from dataclasses import replace

from rademacher._metrics.entries import ENTRIES
from rademacher._metrics.losses import is_loss
from rademacher._metrics.metric import Metric

NAMES = tuple(metric.name for metric in ENTRIES)  # to offer a user
_NEGATED = tuple(
    replace(
        loss,
        name=f"neg_{loss.name}",
        words=f"negated {loss.words}",
        other_names=tuple(f"neg_{name}" for name in loss.other_names),
        sign=-1,
        higher_is_better=True,
    )
    for loss in ENTRIES
    if not loss.higher_is_better
)
METRICS = {metric.name: metric for metric in (*ENTRIES, *_NEGATED)}
_BY_ANY_NAME = {name: metric for metric in METRICS.values() for name in (metric.name, *metric.other_names)}


def named(scoring: object) -> Metric | None:
    """By any of its names, the name of one of scikit-learn's functions, or that function itself."""
    if callable(scoring) and str(getattr(scoring, "__module__", "")).startswith("sklearn.metrics."):
        scoring = getattr(scoring, "__name__", None)
    if not isinstance(scoring, str):
        return None
    name = scoring.strip().casefold()
    return _BY_ANY_NAME.get(name) or METRICS.get(name.removesuffix("_score"))


def maximised(scoring: object) -> Metric | None:
    """The same, but a loss is negated."""
    metric = named(scoring)
    return metric if metric is None or metric.higher_is_better else METRICS[f"neg_{metric.name}"]


def in_words(name: str) -> str:
    return METRICS[name].words if name in METRICS else name


__all__ = ["METRICS", "NAMES", "Metric", "in_words", "is_loss", "maximised", "named"]
