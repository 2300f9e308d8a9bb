"""Columns that are no candidates, and yet say which rows vary together: seeds, folds, groups and slices."""

from collections.abc import Iterator, Sequence

from rademacher._core.table import Role
from rademacher._tables.cells.text import holds_dates, is_whole
from rademacher._tables.grid import Grid
from rademacher._tables.names import COUNT_NAME, SETTING_NAME, WEIGHT_NAME, counts_repeats, names_groups
from rademacher._tables.roles.labels import names_folds
from rademacher._tables.roles.structure import Structure


def named_labels(grid: Grid, names: list[str]) -> list[str]:
    """Whole numbers under a name such as `topic` or `store_id`. Those of 0 and 1 alone may be scores."""
    found = [name for name in names if names_groups(name) and is_whole(grid.frame[name])]
    return [name for name in found if grid.frame[name].max() > 1 and not grid.frame[name].is_unique]


def named_weights(grid: Grid, names: list[str]) -> list[str]:
    """Under a name such as `weight`, or as whole numbers under one such as `n_tokens`."""

    def is_weight(name: str) -> bool:
        column = grid.frame[name]
        if column.dtype.kind not in "iuf" or column.hasnans or column.min() < 0:
            return False
        return bool(WEIGHT_NAME.fullmatch(name) or (is_whole(column) and column.max() > 1))

    return list(
        filter(is_weight, (name for name in names if WEIGHT_NAME.fullmatch(name) or COUNT_NAME.fullmatch(name)))
    )


def crossed_groups(structure: Structure, labels: Sequence[str], dates: str, known: Sequence[str]) -> list[str]:
    """The labels that go on from date to date and tell apart the rows of each, which the `known` do not."""
    groups: list[str] = []
    for name in sorted(labels, key=lambda name: (not names_groups(name), -structure.count(name))):
        is_label = not (
            SETTING_NAME.fullmatch(name) or holds_dates(structure.grid.frame[name].iloc[:1].astype(str))
        )
        if is_label and structure.is_crossed(name, [dates]):
            groups += [name] * (not structure.is_constant(name, [dates, *known, *groups]))
    return groups


def kinds_of(structure: Structure, labels: Sequence[str], item: Sequence[str]) -> Iterator[tuple[str, Role]]:
    """Of the labels that sort the rows. An `item` with no columns means that each row is one."""
    for name in filter(structure.sorts_rows, labels):
        is_of_the_item = not item or structure.is_constant(name, item)
        if names_folds(name, structure.grid.frame[name]):
            yield name, "fold"
        elif counts_repeats(name) and not is_of_the_item:
            yield name, "seed"
        elif is_of_the_item:
            yield name, "slice"
