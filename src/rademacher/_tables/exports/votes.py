"""Pairwise votes, as from an arena: a row for each two models that met, and the one that won."""

from collections.abc import Sequence

from rademacher._core import fault
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading

KEYS = (
    {"modela", "modelb", "winner"},
    {"modela", "modelb", "winnermodela"},
    {"model1", "model2", "winner"},
    {"generator1", "generator2", "preference"},
    {"left", "right", "winner"},
    {"winner", "loser"},
)


def reshaped(grid: Grid, reading: Reading, aside: Sequence[str]) -> tuple[Grid, Reading]:
    if reading.long:
        return grid, reading
    raise fault(
        grid.source,
        "is a table of pairwise votes, in which models meet on different items. Give each model's score on the "
        "same items, such as its wins against one fixed rival. To rank the votes themselves, fit a "
        "Bradley–Terry model",
        "unsupported",
    )
