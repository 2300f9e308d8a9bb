"""The table of an Optuna study's trials."""

from collections.abc import Sequence
from typing import NoReturn

from rademacher._core import fault
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading

KEYS = ({"number", "state", "(params|datetimestart).*"},)


def reshaped(grid: Grid, reading: Reading, aside: Sequence[str]) -> NoReturn:
    raise fault(
        grid.source,
        "is a table of Optuna's trials. It has one score a trial, which cannot show how noisy that is. Give "
        "the study and the data to audit_search in Python, or save each trial's score on each fold",
        "unsupported",
    )
