"""From a model's settings and its training rows to grown trees."""

import math
from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import require
from rademacher._pipelines.fast.trees import bootstrap, release, streams
from rademacher._pipelines.fast.trees.growing import grow
from rademacher._pipelines.fast.trees.layout import LANES, Classes, Nodes, Numbers, Room, Rules, Table

_SEEDS = 2**31 - 1
_CELLS_AT_ONCE = 1 << 19  # rows × features tried × trees. It takes under a second, so Ctrl-C gets through
_MOST_WEIGHT = 1 << 24  # whole numbers up to it are exact in float32
_LARGEST_LABEL = 1e100  # its square must not overflow


def grown(
    model: Any, X: NDArray[np.float32], y: Any, labels: NDArray[Any], n_classes: int, given: FloatArray | None
) -> Iterator[Nodes]:
    """Its trees, a few at a time. `labels` are the numbers in `y`, or the codes of its classes."""
    (n, width), seeds = X.shape, np.array([model.random_state], np.int64)
    require(0 <= seeds[0] < 1 << 32 and abs(labels).max() < _LARGEST_LABEL)
    if hasattr(model, "n_estimators"):
        (seeds,) = streams.integers(seeds, _SEEDS, model.n_estimators)
    rules, weigh, ranked = _rules(model, n, width), bootstrap.weigher(model, y, given), _ranked(X)
    step = max(1, _CELLS_AT_ONCE // (n * max(rules.max_features, n_classes)))
    table = room = None
    for some in (seeds[start : start + step] for start in range(0, len(seeds), step)):
        weights = weigh(some)
        totals = weights.sum(axis=1)
        require(0 < totals.min() <= (most := int(totals.max())) < _MOST_WEIGHT)
        classes = _classes(model, n_classes, int(weights.max()), most) if n_classes else None
        tag_bits = classes.weight_bits + (n_classes - 1).bit_length() if classes else n.bit_length()
        if not (table and room and table.tag_bits == tag_bits):
            table = _table(X, labels, tag_bits, *ranked)
            room = _room(n, width, table.ranks.dtype)
        numbers = None if classes else _numbers(labels, most, table.ranks.dtype)
        size = min(2 * int(np.count_nonzero(weights)), len(some) << min(rules.max_depth + 1, 32))
        nodes = Nodes(
            roots=np.empty(len(some) + 1, np.int64),
            features=np.empty(size, np.int32),
            thresholds=np.empty(size),
            rights=np.empty(size, np.int32),
            values=np.empty(size * (n_classes or 1)),
        )
        states = np.maximum(streams.integers(some, _SEEDS, 1)[:, 0], 1)
        grow(table, rules, room, classes, numbers, nodes, weights, states)
        yield Nodes(nodes.roots, *(each[: len(each) // size * nodes.roots[-1]].copy() for each in nodes[1:]))


def _rules(model: Any, n: int, width: int) -> Rules:
    leaf, split = (
        int(size) if isinstance(size, Integral) else math.ceil(size * n)
        for size in (model.min_samples_leaf, model.min_samples_split)
    )
    tried = model.max_features
    if isinstance(tried, str | None):
        tried = {"sqrt": math.sqrt(width), "log2": math.log2(width), None: width}[tried]
    elif not isinstance(tried, Integral):
        tried *= width
    return Rules(
        min(max(1, int(tried)), width),
        int(model.max_depth or n),
        max(split, 2 * leaf),
        leaf,
        float(model.min_impurity_decrease),
    )


def _ranked(X: NDArray[np.float32]) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.uint8]]:
    """Each value's rank in its column, each rank's value, and which columns have values too close to cut."""
    columns = np.ascontiguousarray(X.T)
    starts = len(X) * np.arange(len(columns))[:, None]
    order = np.argsort(columns, axis=1) + starts
    ordered, ranks = columns.take(order), np.empty(columns.shape, np.int32)
    rises = ordered[:, 1:] > ordered[:, :-1]
    # Equal values take the first of their places.
    firsts = np.zeros(columns.shape, np.int32)
    np.maximum.accumulate(rises * np.arange(1, len(X), dtype=np.int32), axis=1, out=firsts[:, 1:])
    ranks.ravel()[order] = firsts
    is_close = rises & (ordered[:, 1:] <= ordered[:, :-1] + release.installed().resolution)
    return np.ascontiguousarray(ranks.T), ordered, np.asarray(is_close.any(axis=1), np.uint8)


def _table(X: Any, labels: Any, tag_bits: int, ranks: Any, levels: Any, has_close_levels: Any) -> Table:
    require(tag_bits <= 31)
    key: Any = np.int32 if tag_bits + len(X).bit_length() <= 31 else np.int64
    return Table(
        n_rows=len(X),
        n_columns=X.shape[1],
        features=X.ravel(),
        ranks=np.left_shift(ranks, tag_bits, dtype=key).ravel(),
        levels=levels.ravel(),
        resolution=release.installed().resolution,
        has_close_levels=has_close_levels,
        labels=labels,
        tag_bits=tag_bits,
        tag_mask=key((1 << tag_bits) - 1),
        last_key=key(np.iinfo(key).max),
    )


def _room(n: int, width: int, key: Any) -> Room:
    lanes = (width + LANES - 1) & -LANES
    cells = lanes * (n + 7)
    return Room(
        weights=np.empty(n, np.int32),
        tags=np.arange(n, dtype=key),
        rows=np.empty(n, np.int64),
        pool=np.empty(width, np.int64),
        constants=np.empty(width, np.int64),
        tried=np.zeros(lanes, np.int64),
        keys=_aligned(cells, key),
        gains=_aligned(cells, np.float32),
        tops=np.empty(lanes, np.float32),
        ties=np.empty(lanes, np.float32),
        pending=np.empty(5 * (n + 1), np.int64),
        impurities=np.empty(n + 1),
    )


def _aligned(size: int, dtype: Any) -> NDArray[Any]:
    """A load that straddles two cache lines costs double."""
    spare = np.empty(size + 16, dtype)
    return spare[-spare.ctypes.data % 64 // spare.itemsize :][:size]


def _classes(model: Any, n_classes: int, heaviest: int, most: int) -> Classes:
    by_entropy = model.criterion != "gini"
    counts = np.arange(most + 1 if by_entropy else 1)
    return Classes(
        n_classes,
        heaviest.bit_length(),
        by_entropy,
        totals=np.empty(n_classes, np.int64),
        left=np.empty(n_classes, np.int64),
        x_log_x=counts * np.log(np.maximum(counts, 1)),
    )


def _numbers(labels: FloatArray, most: int, key: Any) -> Numbers:
    sixteenths, installed = 16 * labels, release.installed()
    return Numbers(
        bool((sixteenths == np.rint(sixteenths)).all() and most * np.square(sixteenths).max() < 2**53),
        installed.shortest_quicksort,
        installed.depth_per_log,
        excesses=np.empty(len(labels), np.int32),
        order=np.empty(len(labels), key),
        spans=np.empty(3 * 64, np.int64),
    )
