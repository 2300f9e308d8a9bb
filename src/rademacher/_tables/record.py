"""What a frame from `read_table` or `read_runs` carries in `attrs`, which pandas saves as JSON.

Other libraries may use the same names for other things, so each part is checked before it is believed.
"""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import pandas as pd

from rademacher._core import InputError, Note
from rademacher._core.phrases import listed, saved
from rademacher._core.table import Stated, Table
from rademacher._metrics import is_loss
from rademacher._tables import carried
from rademacher._tables.options import Reading, each
from rademacher._tables.roles.doubts import DOUBT_CODES

_NOTE_FIELDS = {field.name for field in fields(Note)}
_FOUND_AGAIN = ("kept_code", "possible_missing_code", *DOUBT_CODES)  # by the checks, if they still hold


def with_record(table: Table, reading: Reading) -> pd.DataFrame:
    record = table.frame.attrs
    record["notes"] = [asdict(note) | {"message": saved(note.message)} for note in table.notes]
    if reading.not_na:
        record["not_na"] = list(reading.not_na)
    if reading.columns:
        record["chosen"] = table.frame.columns.tolist()
    if table.stated != Stated():
        record["stated"] = asdict(table.stated)
    if table.found or table.repeats:
        record[carried.KEY] = carried.packed(table)
    return table.frame


def joint_record(records: Mapping[str, Mapping[Any, Any]]) -> dict[Any, Any]:
    """For frames that are stacked, by their names. pandas keeps a record only if all are the same."""
    stated = {name: recorded_statement(record) for name, record in records.items()}
    lower = [name for name, said in stated.items() if _runs_down(said)]
    if lower and len(lower) < len(stated):
        raise InputError(
            f"A lower score is better on {listed(lower)}, and not on the other benchmarks. Rank them apart, or "
            "turn those scores round and clear their frames' attrs.",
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


def recorded_statement(record: Mapping[Any, Any]) -> Stated:
    kept = record.get("stated")
    return Stated(**kept) if isinstance(kept, dict) and set(kept) <= set(asdict(Stated())) else Stated()
