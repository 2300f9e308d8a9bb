"""What a frame from `read_table` or `read_runs` carries in `attrs`, which pandas saves as JSON.

Other libraries may use the same names for other things, so each part is checked before it is believed.
"""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

import pandas as pd

from rademacher._core import InputError, Note
from rademacher._core.phrases import listed, saved
from rademacher._core.table import Stated, Table
from rademacher._metrics import is_loss
from rademacher._tables import arrival, carried
from rademacher._tables.options import Reading, each
from rademacher._tables.roles.doubts import DOUBT_CODES
from rademacher._tables.roles.labels import counts_rows

_NOTE_FIELDS = {field.name for field in fields(Note)}
_FOUND_AGAIN = ("kept_code", "possible_missing_code", *DOUBT_CODES)  # by the checks, if they still hold
_WATCHED = 20  # columns


def with_record(table: Table, reading: Reading) -> pd.DataFrame:
    record = table.frame.attrs
    record["notes"] = [asdict(note) | {"message": saved(note.message)} for note in table.notes]
    if reading.not_na:
        record["not_na"] = list(reading.not_na)
    if reading.columns:
        record["chosen"] = table.frame.columns.tolist()
    if table.stated != Stated():
        record["stated"] = asdict(table.stated)
    if _runs_down(table.stated):
        record["ends"] = _ends(table.frame)
    if firsts := {name: int(ids.iloc[0]) for name, ids in table.numbering.items() if counts_rows(ids)}:
        record["numbered_from"] = firsts
    if table.found or table.repeats:
        record[carried.KEY] = carried.packed(table)
    if table.arrival is not None:
        record[arrival.KEY] = arrival.packed(table.arrival, table.frame.index)
    return table.frame


def joint_record(frames: Mapping[str, Any]) -> dict[Any, Any]:
    """For frames that are stacked, by their names. pandas keeps a record only if all are the same."""
    records = {name: getattr(frame, "attrs", {}) for name, frame in frames.items()}
    stated = {name: statement_of(frame) for name, frame in frames.items()}
    lower = [name for name, said in stated.items() if _runs_down(said)]
    if lower and len(lower) < len(stated):
        raise InputError(
            f"A lower score is better on {listed(lower)}, and not on the other benchmarks. Rank them apart, or "
            "turn those scores round.",
            code="mismatch",
        )
    notes = dict.fromkeys(note for record in records.values() for note in recorded_notes(record))
    alike = set(stated.values())
    return {
        "notes": list(map(asdict, notes)),
        "not_na": [code for record in records.values() for code in each(record.get("not_na"))],
        "stated": asdict(alike.pop() if len(alike) == 1 else Stated(higher_is_better=False if lower else None)),
    }


def _runs_down(said: Stated) -> bool:
    return is_loss(said.score) if said.higher_is_better is None else not said.higher_is_better


def recorded_notes(record: Mapping[Any, Any]) -> list[Note]:
    kept = record["notes"] if isinstance(record.get("notes"), list) else []
    kept = [one for one in kept if isinstance(one, dict) and {"code", "message"} <= set(one) <= _NOTE_FIELDS]
    return [Note(**one) for one in kept if one["code"] not in _FOUND_AGAIN]


def recorded_choice(record: Mapping[Any, Any]) -> frozenset[str]:
    """The columns that the user chose, which are not taken for labels a second time."""
    return frozenset(each(record["chosen"]) if isinstance(record.get("chosen"), list) else ())


def recorded_numbering(frame: Any) -> dict[str, "pd.Index[Any]"]:
    """The ids that were left out because they count the rows, as the frame's own index does from 0."""
    firsts = getattr(frame, "attrs", {}).get("numbered_from")
    if not isinstance(firsts, dict) or frame.index.name is not None or frame.index.dtype.kind != "i":
        return {}
    return {name: frame.index + first for name, first in firsts.items() if first in (0, 1)}


def statement_of(frame: Any) -> Stated:
    """pandas keeps the record through arithmetic, and 1 − wer is no longer an error rate."""
    record = getattr(frame, "attrs", {})
    kept = record.get("stated")
    stated = Stated(**kept) if isinstance(kept, dict) and set(kept) <= set(asdict(Stated())) else Stated()
    is_turned = (
        _runs_down(stated) and isinstance(frame, pd.DataFrame) and _is_turned_round(frame, record.get("ends"))
    )
    return replace(stated, score=None, higher_is_better=None) if is_turned else stated


def _ends(frame: pd.DataFrame) -> dict[str, list[str]]:
    """For a few columns, the labels of the rows with the lowest and the highest value."""
    columns = frame.iloc[:, :_WATCHED].select_dtypes("number").dropna(axis=1, how="all")
    places = {str(name): [int(column.argmin()), int(column.argmax())] for name, column in columns.items()}
    return {name: list(map(str, frame.index[rows])) for name, rows in places.items()}


def _is_turned_round(frame: pd.DataFrame, ends: object) -> bool:
    if not isinstance(ends, dict):
        return False
    labels, steps = pd.Index(list(map(str, frame.index))), []
    for name, column in frame.select_dtypes("number").items():
        if name in ends:
            low, high = (column[labels == label].mean() for label in ends[name])
            steps.append(high - low)
    return any(step < 0 for step in steps) and not any(step > 0 for step in steps)
