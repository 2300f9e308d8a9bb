"""The groups, weights and slices of the items: those that options name, or else that the logs give."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rademacher._core import fault, option
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Assigned, Role
from rademacher._tables.grid import find_name
from rademacher._tables.options import option_of
from rademacher._tables.runs.benchmarks import TASK, Benchmark
from rademacher._tables.runs.run import is_among

ROLES: dict[str, Role] = {"groups": "group", "weights": "weight", "benchmarks": "benchmark"}  # by option


class Source(NamedTuple):
    name: str
    assigned: Assigned
    values: "pd.Series[Any]"


def sources_of(benchmarks: Sequence[Benchmark], keys: Mapping[str, str], source: str) -> Iterator[Source]:
    """`keys` are by the option that names each."""
    for name, typed in keys.items():
        if name in ROLES:
            yield Source(typed, Assigned(ROLES[name], "option"), _named(benchmarks, name, typed, source))
        elif option_of(name) == "slices" and typed not in map(keys.get, ROLES):
            yield Source(typed, Assigned("slice", "option"), _slices(benchmarks, typed, source))
    if "weights" not in keys:
        weights = np.concatenate([one.whole.weights / one.whole.weights.mean() for one in benchmarks])
        if not np.allclose(weights, 1, rtol=1e-9, atol=0):
            yield Source("weight", Assigned("weight", "export"), pd.Series(weights))
    if "groups" not in keys:
        yield from _declared_groups(benchmarks, source)
    settled = {ROLES.get(name) for name in keys} | ({"slice"} if "groups" in keys else set())
    yield from (one for one in _others(benchmarks, list(keys.values())) if one.assigned.role not in settled)


def _key(benchmarks: Sequence[Benchmark], name: str, typed: str, source: str) -> str:
    """The key of the metadata that the option `name` was given."""
    if not (offered := list(dict.fromkeys(key for one in benchmarks for key in one.metadata_keys()))):
        raise fault(
            source, "says nothing of its items but their names. Leave out " + option(name), "bad_option"
        )
    key = find_name(typed, offered, source, "key of metadata", name)
    for task in (task for one in benchmarks for task in one.sheets):
        if key in task.metadata.unlike:
            problem = (
                f"gives an item another {quoted(key)} than the runs before it. Give a key of the questions as "
            )
            raise fault(task.metadata.unlike[key], problem + option(name), "mismatch")
    return key


def _slices(benchmarks: Sequence[Benchmark], typed: str, source: str) -> "pd.Series[Any]":
    """Their labels may be blank."""
    if typed == TASK and len(benchmarks) > 1:
        return _column([one.name for one in benchmarks for _ in range(len(one.whole.frame))])
    key = _key(benchmarks, "slices", typed, source)
    return _column([label for one in benchmarks for label in one.labels(key)])


def _named(benchmarks: Sequence[Benchmark], name: str, typed: str, source: str) -> "pd.Series[Any]":
    key = _key(benchmarks, name, typed, source)
    values = _column([label for one in benchmarks for label in _filled(one, key, source, name)])
    if name == "weights" and values.dtype.kind not in "iuf":
        problem = f"has {listed(values.unique())} under {quoted(key)}. Give a key of numbers as "
        raise fault(source, problem + option(name), "bad_value")
    return values


def _declared_groups(benchmarks: Sequence[Benchmark], source: str) -> Iterator[Source]:
    """Each task declares its own. Where one declares none, each of its items is a group."""
    keys = [_group_key(one) for one in benchmarks]
    if not any(keys):
        return
    labels = []
    for key, one in zip(keys, benchmarks, strict=True):
        own = _filled(one, key, source, "groups") if key else one.whole.frame.index.tolist()
        labels += [f"{one.name}/{label}" for label in own] if len(benchmarks) > 1 else list(own)
    yield Source(", ".join(dict.fromkeys(filter(None, keys))), Assigned("group", "export"), _column(labels))


def _group_key(benchmark: Benchmark) -> str | None:
    """Of several, the one with the fewest groups."""
    keys = [key for key, role in benchmark.roles().items() if role == "group"]
    return min(keys, key=lambda key: len(set(benchmark.labels(key))), default=None)


def _others(benchmarks: Sequence[Benchmark], named: list[str]) -> Iterator[Source]:
    """The keys that sort the items into kinds, or are named like weights."""
    declared = set(map(_group_key, benchmarks))
    for key, role in benchmarks[0].roles().items():
        if key in declared or is_among(key, named or [""]) or not all(key in one.roles() for one in benchmarks):
            continue
        labels = [label for one in benchmarks for label in one.labels(key)]
        given = [label for label in labels if label is not None]
        if role == "weight" and len(given) == len(labels) and len(set(given)) > 1:
            yield Source(key, Assigned(role, "name"), _column(labels))
        elif role != "weight" and 1 < len(set(given)) < len(given):
            yield Source(key, Assigned("slice" if role == "group" else role, "structure"), _column(labels))


def _filled(benchmark: Benchmark, key: str, source: str, name: str) -> Sequence[Any]:
    if None in (labels := benchmark.labels(key)):
        item = quoted(benchmark.whole.frame.index[labels.index(None)])
        where = f" of {quoted(benchmark.name)}" if benchmark.name else ""
        problem = f"has no {quoted(key)} for the item {item}{where}. Give a key that every item has as "
        raise fault(source, problem + option(name), "bad_value")
    return labels


def _column(labels: list[Any]) -> "pd.Series[Any]":
    values = pd.Series(labels)
    return (
        values if values.dtype.kind != "O" else pd.Series([None if one is None else str(one) for one in labels])
    )
