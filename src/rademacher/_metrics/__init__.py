"""Scores of predictions, named as in scikit-learn, on any weighting of the rows."""

from dataclasses import replace

from rademacher._metrics import pinball
from rademacher._metrics.entries import ENTRIES
from rademacher._metrics.losses import is_loss
from rademacher._metrics.metric import Metric


def _negated(loss: Metric) -> Metric:
    return replace(
        loss,
        name=f"neg_{loss.name}",
        words=f"negated {loss.words}",
        other_names=tuple(f"neg_{name}" for name in loss.other_names),
        sign=-1,
        higher_is_better=True,
    )


NAMES = tuple(metric.name for metric in ENTRIES)  # to offer a user
_NEGATED = tuple(_negated(loss) for loss in ENTRIES if not loss.higher_is_better)
METRICS = {metric.name: metric for metric in (*ENTRIES, *_NEGATED)}
_BY_ANY_NAME = {name: metric for metric in METRICS.values() for name in (metric.name, *metric.other_names)}


def named(scoring: object) -> Metric | None:
    """By any of its names, the name of one of scikit-learn's functions, or that function itself."""
    if callable(scoring) and str(getattr(scoring, "__module__", "")).startswith("sklearn.metrics."):
        scoring = getattr(scoring, "__name__", None)
    if not isinstance(scoring, str):
        return None
    name = scoring.strip().casefold()
    if loss := pinball.named(name.removeprefix("neg_")):
        return _negated(loss) if name.startswith("neg_") else loss
    return _BY_ANY_NAME.get(name) or METRICS.get(name.removesuffix("_score"))


def by_own_name(name: str) -> Metric | None:
    """The name that a result gives it, and no other."""
    metric = named(name)
    return metric if metric and metric.name == name else None


def maximised(scoring: object) -> Metric | None:
    """As `named`, but a loss is negated."""
    metric = named(scoring)
    return metric if metric is None or metric.higher_is_better else _negated(metric)


def in_words(name: str) -> str:
    return metric.words if (metric := by_own_name(name)) else name


__all__ = ["METRICS", "NAMES", "Metric", "by_own_name", "in_words", "is_loss", "maximised", "named"]
