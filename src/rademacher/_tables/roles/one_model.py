"""Which columns of one model's own table hold the items and the scores."""

from rademacher._core import fault, option
from rademacher._core.phrases import listed
from rademacher._metrics import is_loss
from rademacher._tables.grid import Grid, without
from rademacher._tables.names import GROUP_NAME, UNNAMED, VALUE_NAME, counts_repeats, is_id_name
from rademacher._tables.roles.labels import holds_words, repeat_columns


def item_column(grid: Grid, given: str | None) -> str:
    if given is not None:
        return grid.find(given)
    counts = {name: grid.frame[name].nunique() for name in grid.names if is_id_name(name)}
    ids = [name for name, count in counts.items() if count > 1]
    ids = [name for name in ids if not (counts_repeats(name) or GROUP_NAME.fullmatch(name))] or ids
    if not ids and grid.frame[first := grid.first_name].dtype.kind == "O" and grid.frame[first].is_unique:
        ids = [first]
    if len(ids) == 1 or (ids and len({counts[name] for name in ids}) == 1):
        return min(ids, key=lambda name: not name.casefold().endswith("id"))
    problem = f"has more than one column that could name the items: {listed(ids, 6)}"
    if not ids:
        problem = f"has no column that names the items, such as 'id'. It has {listed(grid.names, 8)}"
    raise fault(grid.source, f"{problem}. Choose one with " + option("index"), "ambiguous")


def score_columns(grid: Grid, key: str, chosen: list[str] | None) -> tuple[list[str], list[str]]:
    """Those to read, and all the columns of numbers that could be `chosen`."""
    others = [name for name in without(grid.names, [key]) if not UNNAMED.fullmatch(name)]
    measures = [name for name in without(others, repeat_columns(grid, [key])) if not is_id_name(name)]
    numbers = [name for name in measures if _holds_numbers(grid, name)]
    if chosen is None:
        return _scores_among(grid, numbers, measures), numbers
    return [name for name in others if name in chosen], numbers


def _scores_among(grid: Grid, numbers: list[str], others: list[str]) -> list[str]:
    """Those named like a score. Any column of numbers will do only if nothing else is named so."""
    named = [name for name in others if VALUE_NAME.fullmatch(name) and not is_loss(name)]
    if named and set(named).isdisjoint(numbers):
        problem = f"has no plain numbers in {listed(named)}. Write each score as a number, such as 1 or 0"
        raise fault(grid.source, f"{problem}, or name another " + option("score"), "ambiguous")
    return [name for name in named if name in numbers] or numbers


def _holds_numbers(grid: Grid, name: str) -> bool:
    """Or mostly does, and has a cell to be corrected."""
    column = grid.frame[name]
    if column.dtype.kind == "O":
        return bool(VALUE_NAME.fullmatch(name)) and not holds_words(grid, name)
    return column.dtype.kind in "iuf" and bool(column.count())
