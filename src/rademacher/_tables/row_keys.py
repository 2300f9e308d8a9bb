"""Which rows of a second table are which of the first, by their ids and benchmarks."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import fault
from rademacher._core.labels import Codes, composed, meetings
from rademacher._core.row_layout import Layout, codes_of
from rademacher._core.table import Table
from rademacher._tables.items import holds_frames
from rademacher._tables.record import recorded_numbering


def row_keys(first: Table, second: Table, layout: Layout, given: tuple[Any, Any]) -> list[tuple[Codes, Codes]]:
    """A code for each row of the two, which were `given` as these. The `layout` is the first's.

    Where the first has several kinds of id, there is a pair for each of those that have most of the second's.
    """
    ids, benchmarks = second.frame.index, next(iter(second.aside.values()), None)
    if (level := second.stated.benchmarks) and level in ids.names and ids.nlevels > 1:
        ids, benchmarks = second.frame.droplevel(level).index, ids.get_level_values(level).to_series()
    if second.labels is None:
        ids = next(iter(_numbering(second, given[1]).values()), ids)
    has_ids = _has_index(given[1]) or any(role in ("item", "date") for role, _ in second.roles.values())
    if not has_ids and (len(ids) != layout.n_rows or first.labels is not None):
        problem = "has no ids to match its rows by. Give both tables a column of ids, under the same name"
        raise fault(second.source, problem, "mismatch")
    found = []
    for own in _ids_of(first, given[0], ids.name):
        keys = _joint_codes(ids, own)
        if benchmarks is not None and layout.benchmark_names:
            names = np.r_[benchmarks.astype(str), np.array(layout.benchmark_names)[layout.benchmarks]]
            keys = meetings(keys, codes_of(pd.Index(names)))
        found.append((keys[len(ids) :], keys[: len(ids)]))
    counts = [np.isin(keys, wanted).sum() for wanted, keys in found]
    return [pair for pair, count in zip(found, counts, strict=True) if count == max(counts)]


def _has_index(data: Any) -> bool:
    parts = data.values() if isinstance(data, Mapping) else [data]
    return all(isinstance(part, pd.DataFrame | pd.Series | Mapping) for part in parts)


def _numbering(table: Table, data: Any) -> dict[Hashable, "pd.Index[Any]"]:
    """By name, the columns of ids that are not its index. Those that count the rows never are."""
    recorded = {name: ids[table.rows] for name, ids in recorded_numbering(data).items()}
    return {name: pd.Index(ids, name=name) for name, ids in {**recorded, **table.numbering}.items()}


def _ids_of(table: Table, data: Any, name: Hashable) -> list["pd.Index[Any]"]:
    """Those of the table that ids with this name may mean, the likeliest first."""
    if name in (numbering := _numbering(table, data)):
        return [numbering[name]]
    if name is not None and numbering and table.labels is None:
        return list(numbering.values())
    if holds_frames(data) and table.labels is None:
        places = [np.arange(len(frame)) for frame in data.values()]
        return [pd.Index(np.concatenate(places)[table.rows])]
    is_long = any(role == "candidate" for role, _ in table.roles.values())
    has_own = isinstance(data, pd.DataFrame) and not is_long and name == data.index.name
    own = [data.index[table.rows]] if has_own else []
    return [table.frame.index, *own, *(numbering.values() if name is None else [])]


def _joint_codes(one: "pd.Index[Any]", other: "pd.Index[Any]") -> Codes:
    """For the labels of one and then the other. The number 7 is the text "7", and "007"."""
    if one.nlevels != other.nlevels:
        return np.arange(len(one) + len(other))
    if set(one.names) == set(other.names) and len(set(one.names)) == one.nlevels > 1:
        one = one.reorder_levels(other.names)  # type: ignore[attr-defined]
    codes = np.zeros(len(one) + len(other), np.intp)
    for level in range(one.nlevels):
        sides = one.get_level_values(level), other.get_level_values(level)
        spell = _as_text if all(side.inferred_type == "string" for side in sides) else _as_number
        spelt = [None if pd.isna(label) else spell(label) for side in sides for label in side]
        codes = meetings(codes, codes_of(pd.Index(spelt, dtype=object)))
    return codes


def _as_text(label: Any) -> str:
    return str(composed(label)).strip()


def _as_number(label: Any) -> str:
    text = _as_text(label).removesuffix(".0").removesuffix(" 00:00:00")
    return text.lstrip("0") or "0" if text.isdecimal() else text
