"""Which known export a table is, if any.

An export's file has `KEYS` and `reshaped`. The keys are sets of patterns for names, spelt with their letters
and digits alone, and a table must have a name for each pattern of one set. `reshaped` then gives the table's
real candidates, or refuses it, or gives None if it is no such export after all.
"""

import re
from collections.abc import Iterator, Sequence
from types import ModuleType

from rademacher._core.labels import plain_name
from rademacher._tables.exports import cv_results, forecasts, optuna_trials, prices, trackers, trades, votes
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading

# Prices go before trades, since an exchange's bars have an opening and a closing time too.
_EXPORTS = (cv_results, forecasts, optuna_trials, trackers, votes, prices, trades)


def exports_with_keys(names: Sequence[str]) -> Iterator[ModuleType]:
    lines = "\n".join(map(plain_name, names))
    for export in _EXPORTS:
        if any(all(re.search(f"(?m)^(?:{key})$", lines) for key in keys) for keys in export.KEYS):
            yield export


def as_known(grid: Grid, reading: Reading, aside: Sequence[str]) -> tuple[Grid, Reading]:
    found = (export.reshaped(grid, reading, aside) for export in exports_with_keys(grid.names))
    return next(filter(None, found), (grid, reading))
