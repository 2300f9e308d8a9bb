"""Which known export a table is, if any."""

from collections.abc import Sequence

from rademacher._tables.exports import cv_results, optuna_trials, prices, trades, votes
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading

# Prices go before trades, since an exchange's bars have an opening and a closing time too.
_SHAPES = (cv_results, optuna_trials, votes, prices, trades)


def is_known(names: Sequence[str]) -> bool:
    return any(shape.matches(names) for shape in _SHAPES)


def as_known(grid: Grid, reading: Reading, aside: Sequence[str]) -> tuple[Grid, Reading]:
    """With the candidates that the export really holds. One that holds none is refused."""
    for shape in _SHAPES:
        if shape.matches(grid.names):
            reshaped: tuple[Grid, Reading] = shape.reshaped(grid, reading, aside)
            return reshaped
    return grid, reading
