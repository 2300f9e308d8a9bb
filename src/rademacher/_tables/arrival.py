"""The order in which runs listed their items, which `read_runs` sorts by number. A growing table needs it."""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core.digests import digest
from rademacher._core.labels import Codes
from rademacher._core.table import Table

KEY = "rademacher.arrival"


def packed(places: Codes, labels: "pd.Index[Any]") -> dict[str, str]:
    return {"places": b64encode(places.astype("<i4").tobytes()).decode(), "labels": _digest(labels)}


def order_of(data: Any) -> Codes | None:
    """The rows from the first that came. A frame whose rows have since changed keeps its own order."""
    if isinstance(data, Table):
        return None if data.arrival is None else data.arrival.argsort()
    record = data.attrs.get(KEY) if isinstance(data, pd.DataFrame) else None
    if isinstance(record, dict) and record.get("labels") == _digest(data.index):
        return np.frombuffer(b64decode(record["places"]), "<i4").argsort()
    return None


def _digest(labels: "pd.Index[Any]") -> str:
    return digest(pd.util.hash_pandas_object(labels).to_numpy())
