"""Pairwise votes, as from an arena: a row for each two models that met, and the one that won."""

from collections.abc import Sequence

from rademacher._tables.grid import Grid, plain_names
from rademacher._tables.options import Reading
from rademacher._tables.source import fault

_HEADERS = (
    {"modela", "modelb", "winner"},
    {"modela", "modelb", "winnermodela"},
    {"model1", "model2", "winner"},
    {"generator1", "generator2", "preference"},
    {"left", "right", "winner"},
    {"winner", "loser"},
)


def matches(names: Sequence[str]) -> bool:
    return any(map(plain_names(names).issuperset, _HEADERS))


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
