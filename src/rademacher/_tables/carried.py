"""A table's sources of noise, carried in the `attrs` of the frame that `read_table` or `read_runs` gives.

pandas copies `attrs` at every step and saves them as JSON, so they hold a few strings of Arrow's bytes. The
frame may since have lost rows or columns, or had them reordered. They are found again, or else it is refused.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
from numpy.typing import NDArray

from rademacher._core import FloatArray, fault
from rademacher._core.labels import Codes, first_rows, is_constant_within, places_within
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Assigned, Repeats, Table
from rademacher._tables.grid import without
from rademacher._tables.shaping.repeats import means_by

KEY = "rademacher.sources"
_ARRAYS = ("rows", "columns", "seeds", "values")


@dataclass(frozen=True, eq=False)
class Carried:
    """By the places of the frame's rows as they are now."""

    found: pd.DataFrame
    roles: dict[str, Assigned]
    repeats: dict[str, Repeats] | None  # of each column that still holds their means
    repeats_name: str


def packed(table: Table) -> dict[str, str]:
    frame, repeats = table.frame, table.repeats
    values = frame.to_numpy(float)
    middles = np.nan_to_num(values[:: len(values) // 64 + 1]).mean(axis=0)
    facts = {
        "columns": frame.columns.tolist(),
        "roles": {name: table.roles[name] for name in table.found},
        "repeats": repeats.name if repeats else "",
    }
    record = {
        "facts": json.dumps(facts),
        "found": _encoded(pd.DataFrame({name: one.array for name, one in table.found.items()}, frame.index)),
        # A bit for each cell, by which to check that a row is the one that its number or place says.
        "is_high": b64encode(np.packbits(values > middles, axis=1).tobytes()).decode(),
    }
    if repeats:
        arrays = pd.DataFrame({name: getattr(repeats, name) for name in _ARRAYS}, copy=False)
        record["repeats"] = _encoded(arrays.astype(dict.fromkeys(_ARRAYS[:3], np.int32)))
    return record


def carried_by(frame: Any, source: str) -> Carried | None:
    if not (
        isinstance(frame, pd.DataFrame) and isinstance(record := frame.attrs.get(KEY), dict) and len(frame)
    ):
        return None
    facts, found = json.loads(record["facts"]), _decoded(record["found"])
    names, own = facts["columns"], list(map(str, frame.columns))
    roles = {
        name: Assigned(*facts["roles"][name])
        for name in without(facts["roles"], [*own, *map(str, frame.index.names)])
    }
    if not (roles or "repeats" in record):
        return None
    found = found[list(roles)]
    bits = np.frombuffer(b64decode(record["is_high"]), np.uint8).reshape(len(found), -1)
    is_high = pd.DataFrame(np.unpackbits(bits, axis=1, count=len(names)).view(np.bool_), columns=names)
    is_renamed = set(names).isdisjoint(own)
    scores = frame.set_axis(names if is_renamed and len(own) == len(names) else own, axis=1)
    scores = scores.loc[:, ~scores.columns.duplicated()].select_dtypes(["number", "bool"])
    if (places := _places(scores, found, is_high, has_repeats="repeats" in record)) is None:
        if is_renamed and set(own) <= set(map(str, found.index)):
            return None  # its transpose, of which the record says nothing
        _refuse(source, [*found, *filter(None, [facts["repeats"]])], "rows")
    repeats = None
    if "repeats" in record:
        arrays = _decoded(record["repeats"])
        rows, columns, seeds = (arrays[name].to_numpy(np.intp) for name in _ARRAYS[:3])
        every = Repeats(facts["repeats"], rows, columns, seeds, arrays["values"].to_numpy(float))
        repeats = _by_column(every.of_rows(places), names, frame)
    return Carried(found.iloc[places].reset_index(drop=True), roles, repeats, facts["repeats"])


def stacked(parts: Sequence[Carried | None], frames: Sequence[pd.DataFrame]) -> Carried | None:
    """A frame that has no repeats is one run."""
    if not (present := [part for part in parts if part]):
        return None
    pairs = list(zip(parts, frames, strict=True))
    found = [part.found if part else pd.DataFrame(index=range(len(frame))) for part, frame in pairs]
    roles = {name: role for part in present for name, role in part.roles.items()}
    name, repeats = max(part.repeats_name for part in present), None
    if name:
        each = [part.repeats if part and part.repeats is not None else _one_run(frame) for part, frame in pairs]
        starts = np.cumsum([0, *map(len, frames)])
        repeats = {
            column: _joined(
                name,
                [
                    one[column]._replace(rows=one[column].rows + at)
                    for one, at in zip(each, starts, strict=False)
                ],
            )
            for column in set.intersection(*map(set, each))
        }
    return Carried(pd.concat(found, ignore_index=True), roles, repeats, name)


def with_repeats(table: Table, carried: Carried) -> Table:
    if carried.repeats is None:
        return table
    parts = []
    for at, name in enumerate(table.frame.columns):
        if (own := carried.repeats.get(name)) is None:
            _refuse(table.source, [carried.repeats_name], f"column {quoted(name)}")
        parts.append(own._replace(columns=np.full(len(own.rows), at)))
    return replace(table, repeats=_joined(carried.repeats_name, parts).of_rows(table.rows))


def _encoded(frame: pd.DataFrame) -> str:
    table, sink = pa.Table.from_pandas(frame, preserve_index=True, nthreads=1), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return b64encode(sink.getvalue()).decode()


def _decoded(text: str) -> pd.DataFrame:
    frame: pd.DataFrame = pa.ipc.open_stream(b64decode(text)).read_pandas(use_threads=False)
    return frame


def _places(
    scores: pd.DataFrame, found: pd.DataFrame, is_high: pd.DataFrame, *, has_repeats: bool
) -> Codes | None:
    """Where each row stood: by its label, or else by its place. The cells must bear out a row number."""
    old, new = found.index, scores.index
    guesses = [np.arange(len(old))] * (len(old) == len(new))
    if old.nlevels == new.nlevels:
        codes: Codes = old.append(new).factorize(use_na_sentinel=False)[0]
        before, now = codes[: len(old)], codes[len(old) :]
        is_label = old.dtype.kind not in "iu" or (old.name is not None and old.name == new.name)
        is_enough = old.is_unique or not has_repeats
        is_enough &= all(is_constant_within(pd.factorize(found[name])[0], before) for name in found)
        if is_label and is_enough and now.max() <= before.max():
            return first_rows(before).take(now)
        guesses.insert(0, _numbered(before).get_indexer(_numbered(now)))
    return next((rows for rows in guesses if rows.min() >= 0 and _agree(scores, is_high.iloc[rows])), None)


def _numbered(codes: Codes) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([codes, places_within(codes)])


def _agree(scores: pd.DataFrame, is_high: pd.DataFrame) -> bool:
    """Whether some column still has its high cells all on one side of its low ones, in whatever units."""
    shared, is_doubted = is_high.columns.intersection(scores.columns), False
    for name in shared:
        values, was_high = scores[name].to_numpy(float, na_value=np.nan), is_high[name].to_numpy()
        high, low = (values[side & ~np.isnan(values)] for side in (was_high, ~was_high))
        if len(high) and len(low):
            if high.min() > low.max() or high.max() < low.min():
                return True
            is_doubted = True
    return len(shared) > 0 and not is_doubted


def _by_column(every: Repeats, names: list[str], frame: pd.DataFrame) -> dict[str, Repeats]:
    """A column that has a new name is known by its values."""
    order = every.columns.argsort(kind="stable")
    parts = np.split(order, np.bincount(every.columns, minlength=len(names)).cumsum()[:-1])
    old = {name: every.taken(part) for name, part in zip(names, parts, strict=True)}
    gone = [old[name] for name in names if name not in frame.columns]
    matched = {}
    for name, column in frame.select_dtypes(["number", "bool"]).items():
        cells = column.to_numpy(float, na_value=np.nan)
        options = (_behind(cells, one) for one in ([old[name]] if name in old else gone))
        if repeats := next(filter(None, options), None):
            matched[str(name)] = repeats
    return matched


def _behind(cells: FloatArray, repeats: Repeats) -> Repeats | None:
    """The repeats in the units of these cells, if those are still their means."""
    is_filled = ~np.isnan(cells)
    repeats = repeats.taken(np.flatnonzero(is_filled[repeats.rows]))
    means, cells = means_by(repeats.rows, repeats.values, len(cells))[0][is_filled], cells[is_filled]
    if np.allclose(means, cells, rtol=1e-6, atol=0):
        return repeats
    if np.isnan(means).any() or not np.isfinite(cells).all() or len(np.unique(means)) < 3:  # two fit any line
        return None
    slope, offset = np.polyfit(means, cells, 1)
    is_line = np.allclose(slope * means + offset, cells, rtol=0, atol=1e-6 * np.ptp(cells))
    return repeats._replace(values=slope * repeats.values + offset) if is_line else None


def _one_run(frame: pd.DataFrame) -> dict[str, Repeats]:
    runs = {}
    for name, column in frame.select_dtypes(["number", "bool"]).items():
        rows: NDArray[np.intp] = np.flatnonzero(column.notna())
        runs[str(name)] = Repeats("", rows, 0 * rows, 0 * rows, column.to_numpy(float, na_value=np.nan)[rows])
    return runs


def _joined(name: str, parts: list[Repeats]) -> Repeats:
    return Repeats(name, *(np.concatenate([getattr(part, array) for part in parts]) for array in _ARRAYS))


def _refuse(source: str, names: list[str], what: str) -> NoReturn:
    problem = f"was read with {listed(names)}, which can no longer be matched to its {what}"
    advice = (
        "Load the file with pandas, make your changes there, and give that frame whole. Or, if that is no "
        "source of noise, clear the frame's attrs"
    )
    raise fault(source, f"{problem}. {advice}", "mismatch")
