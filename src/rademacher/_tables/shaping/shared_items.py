"""Keeping only the items that every model has a score for."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core import doubt
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Table
from rademacher._tables.source import fault


def with_shared_items(table: Table) -> tuple[Table, NDArray[np.intp]]:
    """Also gives the rows that were kept."""
    gaps = table.frame.isna()
    kept = np.flatnonzero(~gaps.any(axis=1).to_numpy())
    if not (n_lost := len(gaps) - len(kept)):
        return table, kept
    lacking = gaps.sum().sort_values(ascending=False, kind="stable")
    who = listed(lacking[lacking > 0].items(), 3, lambda pair: f"{quoted(pair[0])} lacks {pair[1]:,}")
    if not len(kept):
        problem = f"has no item that every model has: of {len(gaps):,}, {who}. Leave out those that lack most"
        raise fault(table.source, problem, "too_little_data")
    lost = f"{n_lost:,} of {len(gaps):,} items {'was' if n_lost == 1 else 'were'} left out"
    message = f"{lost}: {who}. That favours a model which lacks the items that it would have failed."
    note = doubt("shared_items", message, f"{lost}, as not every model has a score")
    return replace(table, frame=table.frame.iloc[kept], rows=table.rows[kept], notes=(*table.notes, note)), kept
