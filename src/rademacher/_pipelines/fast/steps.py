"""The steps before a learner, fitted afresh to each fit's own training rows."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._pipelines.estimators import scikit_learn_name
from rademacher._pipelines.fast.fits import Fits, Unsuitable, least, require
from rademacher._pipelines.fast.settings import known_name
from rademacher._pipelines.fast.tolerances import EXACT, ITERATIVE, Tolerance, of_features
from rademacher._pipelines.unsupervised import is_unsupervised

_FEATURES = ("values", "centre", "scale", "origin")
_EPSILON = np.finfo(np.float64).eps
_ROUNDING, _SINGLE_ROUNDING = 1e-13, 5e-5  # of a sum of squares, in float64 and in float32


@dataclass(frozen=True)
class Step:
    apply: Callable[[Fits], Fits]
    tolerance: Tolerance = EXACT
    table: FloatArray | None = None  # what it makes of X, if not its plain numbers
    width: int | None = None  # of what it leaves


def as_numbers(X: Any) -> FloatArray:
    try:
        table = np.asarray(X.toarray() if hasattr(X, "toarray") else X, np.float64)
    except (TypeError, ValueError):
        raise Unsuitable from None
    require(table.ndim == 2 and table.size)
    return table


def chained(steps: list[Any], X: Any) -> Step:
    """Only the first step can be one that reads X itself."""
    steps = [step for step in steps if step is not None and step != "passthrough"]
    parts = [_step(step, None if at else X) for at, step in enumerate(steps)]
    writes_out = any(scikit_learn_name(step) not in ("StandardScaler", "SelectKBest") for step in steps)
    widths = [part.width for part in parts if part.width and not writes_out]
    return Step(
        partial(_in_turn, [part.apply for part in parts]),
        max((part.tolerance for part in parts), default=EXACT),
        parts[0].table if parts else None,
        max(widths, default=None),
    )


def _in_turn(steps: list[Callable[[Fits], Fits]], fits: Fits) -> Fits:
    for step in steps:
        fits = step(fits)
    return fits


def _step(step: Any, X: Any) -> Step:
    from sklearn.feature_selection import f_classif

    match known_name(step):
        case "Pipeline":
            return chained([inner for _, inner in step.steps], X)
        case "StandardScaler":
            return Step(partial(_standardised, step.with_mean, step.with_std))
        case "MinMaxScaler":
            return Step(_between_0_and_1)
        case "SimpleImputer":
            return Step(partial(_filled, step.strategy, step.add_indicator))
        case "SelectKBest":
            return Step(partial(_best_columns, step.k, step.score_func is f_classif), width=step.k)
        case "OneHotEncoder" if X is not None:
            return _indicators(step, X)
        case "ColumnTransformer" if X is not None and is_unsupervised(step):
            return _by_columns(step, X)
    raise Unsuitable


def _standardised(centres: bool, scales: bool, fits: Fits) -> Fits:
    mean, variance = fits.training_moments()
    require(not np.isnan(mean).any())  # gaps that a later step fills
    # scikit-learn takes a column for constant if the rounding of its mean could explain its variance.
    floor = (fits.train[0].sum() * _EPSILON * fits.centre) ** 2
    scale = np.where(variance > floor, 1 / np.sqrt(variance), fits.scale) if scales else fits.scale
    return fits.changed(centre=mean if centres else fits.centre, scale=scale)


def _between_0_and_1(fits: Fits) -> Fits:
    is_train = fits.train[..., None] > 0
    low, high = np.where(is_train, fits.values, np.inf).min(1), np.where(is_train, fits.values, -np.inf).max(1)
    require(not np.isnan(fits.values).any())
    varies = (high - low) * fits.scale >= 10 * _EPSILON  # scikit-learn's rule
    return fits.changed(centre=low, scale=np.where(varies, 1 / (high - low), fits.scale))


def _filled(strategy: str, adds_indicators: bool, fits: Fits) -> Fits:
    require(len(fits.values) == 1)
    table, gaps = fits.values[0], np.isnan(fits.values[0])
    columns = np.flatnonzero(gaps.any(axis=0))
    counts, fills = fits.train @ ~gaps[:, columns], np.zeros((len(fits.train), table.shape[1]))
    for column, count in zip(columns, counts.T, strict=True):
        order = np.argsort(table[:, column])[: np.count_nonzero(~gaps[:, column])]
        require(len(order))
        known, train = table[order, column], fits.train[:, order]
        if strategy == "mean":
            fills[:, column] = train @ known / np.maximum(count, 1)
        else:
            so_far = (train > 0).cumsum(axis=1, dtype=np.int32)
            lower, upper = ((so_far > rank[:, None]).argmax(axis=1) for rank in ((count - 1) // 2, count // 2))
            fills[:, column] = (known[lower] + known[upper]) / 2
    filled = fits.changed(
        values=np.where(gaps, fills[:, None], table), failed=fits.failed | (counts == 0).any(axis=1)
    )
    if not (adds_indicators and len(columns)):
        return filled
    return _side_by_side([filled, _seen_only(False, fits.with_table(gaps[:, columns] * 1.0))])


def _seen_only(must_be_seen: bool, fits: Fits) -> Fits:
    """A fit has no column for an indicator that its training rows never set."""
    indicators = fits.values[0] - fits.centre[0]
    is_seen = fits.train @ indicators > 0
    is_unknown = (indicators[fits.test].any(axis=1) & ~is_seen).any(axis=1) if must_be_seen else False
    return fits.changed(scale=is_seen * 1.0, failed=fits.failed | is_unknown)


def _indicators(encoder: Any, X: Any) -> Step:
    from sklearn.base import clone

    fitted = clone(encoder).set_params(sparse_output=True).set_output(transform="default").fit(X)
    require(not any(rare is not None for rare in getattr(fitted, "infrequent_categories_", ())))
    indicators = fitted.transform(X)
    require(indicators.shape[1] <= indicators.shape[0])
    # scikit-learn solves sparse problems by iteration.
    return Step(
        partial(_seen_only, encoder.handle_unknown == "error"),
        ITERATIVE if encoder.sparse_output else EXACT,
        as_numbers(indicators),
    )


def _by_columns(transformer: Any, X: Any) -> Step:
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing

    fitted = clone(transformer).fit(deepcopy(X))  # a step with copy=False would write into the user's table
    places = fitted._transformer_to_input_indices
    tables, parts, tolerance = [], [], EXACT
    for name, step, *_ in (*transformer.transformers, ("remainder", transformer.remainder)):
        if step != "drop" and len(places.get(name, ())):
            columns = _safe_indexing(X, list(places[name]), axis=1)
            parts.append(part := chained([step], columns))
            tables.append(as_numbers(columns) if part.table is None else part.table)
            tolerance = max(tolerance, part.tolerance if fitted.sparse_output_ else EXACT)
            tolerance = max(tolerance, of_features(columns) if part.table is None else EXACT)
    edges = np.cumsum([0, *(table.shape[1] for table in tables)]).tolist()
    apply = partial(_each_its_own, [part.apply for part in parts], list(map(slice, edges, edges[1:])))
    return Step(apply, tolerance, np.hstack(tables))


def _each_its_own(steps: list[Callable[[Fits], Fits]], spans: list[slice], fits: Fits) -> Fits:
    parts = (fits.changed(**{name: getattr(fits, name)[..., span] for name in _FEATURES}) for span in spans)
    return _side_by_side([step(part) for step, part in zip(steps, parts, strict=True)])


def _side_by_side(parts: list[Fits]) -> Fits:
    def joined(arrays: list[FloatArray]) -> FloatArray:
        n_fits = max(map(len, arrays))
        return np.concatenate([np.broadcast_to(one, (n_fits, *one.shape[1:])) for one in arrays], axis=-1)

    failed = np.any(np.broadcast_arrays(*(part.failed for part in parts)), axis=0)
    return parts[0].changed(
        failed=failed, **{name: joined([getattr(one, name) for one in parts]) for name in _FEATURES}
    )


def _best_columns(k: int, by_class: bool, fits: Fits) -> Fits:
    """Either F statistic rises with the share of a column's variance that the labels explain."""
    require(by_class == bool(fits.n_classes) or fits.n_classes == 2)
    train, width = fits.train[:, None], fits.values.shape[2]
    if k >= width:
        return fits
    mean, variance = fits.training_moments()
    plain, n = fits.changed(centre=mean, scale=np.ones((1, 1))), train.sum(axis=2)
    if fits.n_classes > 2:
        members = fits.indicators() * train
        explained = (plain.sums(members) ** 2 / np.maximum(members.sum(axis=2, keepdims=True), 1)).sum(axis=1)
        whole = n
    else:
        labels = (fits.labels - np.vecdot(fits.labels, fits.train)[:, None] / n) * fits.train
        explained, whole = plain.sums(labels[:, None])[:, 0] ** 2, n * np.vecdot(labels, labels)[:, None]
    inverse = np.divide(-1, variance, out=np.zeros(variance.shape), where=variance > 0)
    chosen, lead = least(np.multiply(explained, inverse, out=explained), k)
    # scikit-learn subtracts raw sums of squares, so a column far from 0 loses digits.
    magnitude = abs(fits.origin) + abs(fits.centre).max(axis=0) + abs(mean).max(axis=0)
    precision = _SINGLE_ROUNDING if fits.is_single else _ROUNDING
    rounding = precision * whole[:, 0] * (1 - (magnitude.max(axis=0) ** 2 * inverse.min(axis=0)).min())
    chosen = np.sort(chosen, axis=1)
    return fits.changed(
        failed=fits.failed | fits.unsafe_constants() | ~(lead > rounding),
        values=np.ascontiguousarray(fits.values.mT[np.arange(len(fits.values))[:, None], chosen].mT),
        **{name: np.take_along_axis(getattr(fits, name), chosen, axis=1) for name in _FEATURES[1:]},
    )
