"""A table of seeds and no items, in which each model has seeds of its own."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import fault
from rademacher._core.labels import first_rows
from rademacher._core.phrases import quoted
from rademacher._core.table import Repeats, Table
from rademacher._tables.shaping.repeats import means_by


def with_own_seeds(table: Table, beside: dict[str, Any]) -> tuple[Table, dict[str, Any]]:
    """A row for each seed, where not every model has each, becomes one row of means for each benchmark."""
    name, cells = str(table.frame.index.name), table.frame.to_numpy(float)
    if (
        table.roles.get(name, ("",))[0] != "seed"
        or set(beside) - {"seeds", "benchmarks"}
        or not np.isnan(cells).any()
    ):
        return table, beside
    benchmarks = np.asarray(beside.get("benchmarks", np.zeros(len(cells))))
    codes, (rows, columns) = pd.factorize(benchmarks)[0], np.nonzero(~np.isnan(cells))
    firsts, seeds = first_rows(codes), table.frame.index.factorize()[0]
    repeats = Repeats(name, codes[rows], columns, seeds[rows], cells[rows, columns])
    means = means_by(repeats.rows * cells.shape[1] + columns, repeats.values, len(firsts) * cells.shape[1])[0]
    frame = pd.DataFrame(means.reshape(len(firsts), -1), columns=table.frame.columns)
    if (is_empty := frame.isna().any()).any():
        problem = f"has no score of {quoted(is_empty.idxmax())} for any seed" + " of a benchmark" * (
            len(frame) > 1
        )
        raise fault(table.source, f"{problem}. Add them, or leave out that model", "bad_value")
    table = replace(table, frame=frame, rows=np.arange(len(frame)), aside={}, found={}, repeats=repeats)
    return table, {"benchmarks": benchmarks[firsts]} if "benchmarks" in beside else {}
