"""From a model's settings and its training rows to grown trees."""

import math
from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import require
from rademacher._pipelines.fast.trees import bootstrap, classes, numbers, ranking, release, streams
from rademacher._pipelines.fast.trees.layout import (
    CHUNK,
    FEW,
    LANES,
    PENDING,
    Classes,
    Nodes,
    Numbers,
    Room,
    Rules,
    Table,
)

_SEEDS = 2**31 - 1
_CELLS_AT_ONCE = 1 << 19  # rows × features tried × trees. It takes under a second, so Ctrl-C gets through
_MOST_WEIGHT = 1 << 24  # whole numbers up to it are exact in float32
_WEIGHT_BITS = 5  # in a tag, at least. A bootstrap all but never draws a row 32 times
_LARGEST_LABEL = 1e100  # its square must not overflow


def grown(
    model: Any, X: NDArray[np.float32], y: Any, labels: NDArray[Any], n_classes: int, given: FloatArray | None
) -> Iterator[Nodes]:
    """Its trees, a few at a time. `labels` are the numbers in `y`, or the codes of its classes."""
    (n, width), seeds = X.shape, np.array([model.random_state], np.int64)
    require(0 <= seeds[0] < 1 << 32 and abs(labels).max() < _LARGEST_LABEL)
    if hasattr(model, "n_estimators"):
        (seeds,) = streams.integers(seeds, _SEEDS, model.n_estimators)
    rules, weigh = _rules(model, n, width), bootstrap.weigher(model, y, given)
    table = _table(X, labels, n_classes)
    step = max(1, _CELLS_AT_ONCE // (n * max(rules.max_features, n_classes)))
    room = _room(table)
    for some in (seeds[start : start + step] for start in range(0, len(seeds), step)):
        weights, states = weigh(some), np.maximum(streams.integers(some, _SEEDS, 1)[:, 0], 1)
        totals = weights.sum(axis=1)
        require(0 < totals.min() <= (most := int(totals.max())) < _MOST_WEIGHT)
        nodes = _nodes(len(some), min(n, 1 << min(rules.max_depth, 32)), n_classes)
        if n_classes:
            by_class = _classes(model, table, min(n, rules.max_depth), n_classes, most)
            require(weights.max() < 1 << by_class.weight_bits)
            n_values = classes.grow(table, rules, room, by_class, nodes, weights, states)
        else:
            n_values = numbers.grow(table, rules, room, _numbers(table, most), nodes, weights, states)
        used = (each[: nodes.roots[-1]].copy() for each in nodes[1:-1])
        yield Nodes._make([nodes.roots, *used, nodes.values[:n_values].copy()])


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


def _table(X: NDArray[np.float32], labels: NDArray[Any], n_classes: int) -> Table:
    rank_bits, resolution = len(X).bit_length(), release.installed().resolution
    needed = (n_classes - 1).bit_length() + _WEIGHT_BITS if n_classes else rank_bits
    key, tag_bits = (np.int32, 31 - rank_bits) if rank_bits + needed <= 31 else (np.int64, 31)
    return Table(
        n_rows=len(X),
        n_columns=X.shape[1],
        resolution=resolution,
        labels=labels,
        tag_bits=tag_bits,
        tag_mask=key((1 << tag_bits) - 1),
        last_key=key(np.iinfo(key).max),
        **ranking.ranked(X, resolution),
    )


def _room(table: Table) -> Room:
    n, width, key = table.n_rows, table.n_columns, type(table.last_key)
    lanes = (width + LANES - 1) & -LANES
    cells = lanes * (n + 7) + CHUNK
    return Room(
        tags=np.arange(n, dtype=key),
        rows=np.empty(n, np.int32),
        pool=np.empty(width, np.int64),
        constants=np.empty(width, np.int64),
        tried=np.zeros(lanes, np.int64),
        keys=_aligned(cells, key),
        gains=_aligned(cells, np.float32),
        tops=np.empty(lanes, np.float32),
        ties=np.empty(lanes, np.float32),
        pending=np.empty(PENDING * (n + 1), np.int64),
        impurities=np.empty(n + 1),
    )


def _aligned(size: int, dtype: Any) -> NDArray[Any]:
    """A load that straddles two cache lines costs double."""
    spare = np.empty(size + 16, dtype)
    return spare[-spare.ctypes.data % 64 // spare.itemsize :][:size]


def _nodes(n_trees: int, most_leaves: int, n_classes: int) -> Nodes:
    size = 2 * n_trees * most_leaves
    values = np.empty((n_classes + size // 2, n_classes) if n_classes else (size, 1))
    values[:n_classes] = np.eye(n_classes, n_classes or 1)
    return Nodes(
        np.empty(n_trees + 1, np.int64),
        np.empty(size, np.int32),
        np.empty(size),
        np.empty(size, np.int32),
        values,
    )


def _classes(model: Any, table: Table, depth: int, n_classes: int, most: int) -> Classes:
    by_entropy = model.criterion != "gini"
    counts = np.arange(most + 1 if by_entropy else 1)
    return Classes(
        n_classes,
        table.tag_bits - (n_classes - 1).bit_length(),
        by_entropy,
        totals=np.empty((depth + 1) * n_classes, np.int64),
        present=np.empty(n_classes, np.int64),
        marks=np.empty(n_classes, np.int32),
        shares=np.empty(n_classes, np.float32),
        running=_aligned(n_classes * LANES, np.int32),
        left=np.empty(n_classes, np.int64),
        best=np.empty(n_classes, np.int64),
        x_log_x=counts * np.log(np.maximum(counts, 1)),
    )


def _numbers(table: Table, most: int) -> Numbers:
    sixteenths, installed = 16 * table.labels, release.installed()
    return Numbers(
        bool((sixteenths == np.rint(sixteenths)).all() and most * np.square(sixteenths).max() < 2**53),
        installed.shortest_quicksort,
        installed.depth_per_log,
        weights=np.empty(table.n_rows, np.int32),
        excesses=np.empty(table.n_rows, np.int32),
        order=np.empty(table.n_rows + FEW, type(table.last_key)),
        few=np.arange(3 * FEW, dtype=type(table.last_key)),
        spans=np.empty(3 * 64, np.int64),
    )
