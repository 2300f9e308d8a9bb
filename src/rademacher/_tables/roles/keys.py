"""Which columns of a wide table say which row is which, and so make its index."""

from rademacher._core import fault, option
from rademacher._core.phrases import listed, quoted
from rademacher._tables.grid import without
from rademacher._tables.names import (
    GROUP_NAME,
    ITEM_NAME,
    UNNAMED,
    is_id_name,
    names_rows,
)
from rademacher._tables.roles.assignment import Roles
from rademacher._tables.roles.labels import (
    calendar_columns,
    counter_columns,
    counter_levels,
    counts_rows,
    label_columns,
    labels_among,
    numbers_repeats,
    repeating_label,
)


def find_labels(roles: Roles, *, features: bool) -> None:
    grid, left = roles.grid, roles.left()
    names = without(roles.open(), grid.levels)
    found = label_columns(grid, names, features=features) if names else []
    is_dated = bool(roles.keys) and grid.frame[roles.keys[0]].dtype.kind == "M"
    calendar = calendar_columns(grid, without(names, found)) if is_dated and not features else []
    found += calendar
    if not without(left, found):  # a lone column that goes 1, 2, 3 is the data
        found = without(found, [name for name in left[-1:] if not names_rows(name)])
    roles.keys = roles.keys or [name for name in found if _may_be_key(roles, name)][:1]
    roles.give([name for name in calendar if name in found], "date", "name")
    roles.give_labels(found)
    # Names of items could never have been a candidate, and need no note.
    plain = [] if features else [name for name in roles.keys if names_rows(name) and name in grid.names_of("O")]
    if noted := [name for name in without(found, plain) if name in left]:
        shown = listed(["(no name)" if UNNAMED.fullmatch(name) else name for name in noted], 6)
        grid.info("row_labels", f"Left out as the rows' labels or numbers: {shown}" + grid.see("columns"))
    _require_named_columns(roles)


def _may_be_key(roles: Roles, name: str) -> bool:
    """A frame's index goes first. If it holds no more than row numbers, it gives way to text."""
    grid, column = roles.grid, roles.grid.frame[name]
    if grid.levels and (grid.first_name in grid.levels or column.dtype.kind != "O"):
        return False
    return not counts_rows(column) and (name not in roles.aside or column.is_unique)


def _require_named_columns(roles: Roles) -> None:
    grid = roles.grid
    for name in [] if roles.chosen else filter(UNNAMED.fullmatch, without(roles.left(), grid.candidates)):
        if grid.frame[name].dtype.kind != "O":
            choose = ", choose it with " + option("columns") + " or " + option("index") if grid.is_file else ""
            advice = "Name it" + choose + ", or leave out the column" + grid.with_option("exclude")
            grid.refuse(int(grid.frame[name].notna().argmax()), name, "has no header. " + advice)
    if not roles.left():
        raise fault(grid.source, f"has no columns left to use. It has {listed(grid.names, 6)}", "bad_shape")


def find_repeating_key(roles: Roles, seeds: list[str]) -> None:
    """Where no column tells all the rows apart: their items, or their folds, or else their seeds."""
    grid, names = roles.grid, roles.unsettled()
    if roles.keys or _has_own_index(roles):
        return
    key = repeating_label(grid, names) or _numbered_item(roles, names, seeds)
    if key := key or next(filter(roles.structure.are_unique, seeds), None):
        roles.keys, roles.key_may_repeat = [key], True
        roles.give_labels([key])


def prefer_repeated_item(roles: Roles) -> None:
    """Rows that share an item are its repeats, whatever text or time stamp tells them apart."""
    grid, structure = roles.grid, roles.structure
    if not roles.keys:
        return
    key = roles.keys[0]
    others = grid.levels if _has_own_index(roles) else [*roles.having("item"), *roles.unsettled()]
    items = labels_among(grid, list(filter(ITEM_NAME.fullmatch, others)))
    if key in grid.levels:  # an outer level needs no name
        items += [name for name in grid.levels[: grid.levels.index(key)] if not GROUP_NAME.fullmatch(name)]
    item = max(
        filter(structure.sorts_rows, without(items, [key, *roles.aside])), key=structure.count, default=None
    )
    if item is None:
        return
    if roles.dates:
        is_key_better = structure.is_crossed(item, [key]) or structure.count(key) <= structure.count(item)
    else:
        is_key_better = is_id_name(key)
    if not is_key_better:
        roles.keys, roles.key_may_repeat = [item], True
        roles.give_labels([item])


def _has_own_index(roles: Roles) -> bool:
    """One that says more than row numbers do."""
    levels = roles.grid.levels
    return bool(levels) and (roles.grid.first_name in levels or not roles.structure.are_unique(*levels))


def _numbered_item(roles: Roles, names: list[str], seeds: list[str]) -> str | None:
    """Words, whatever they are called, within which another column numbers the rows."""
    grid, structure = roles.grid, roles.structure
    numbers = without(names, grid.names_of("O"))
    words = list(filter(structure.sorts_rows, labels_among(grid, without(names, numbers))))
    if not words or grid.frame[item := max(words, key=structure.count)].hasnans:
        return None
    counters = seeds or counter_columns(grid, numbers, structure.codes(item), are_folds=False)
    return item if any(numbers_repeats(structure, name, [item]) for name in counters) else None


def key_by_index(roles: Roles, *, are_items: bool) -> None:
    """Unless dates or names were found, a frame's index labels its rows, and may repeat."""
    grid = roles.grid
    tasks = [name for name in grid.levels if name == grid.stated.benchmarks and len(grid.levels) > 1]
    roles.give(tasks, "benchmark", "export")
    if not roles.keys:
        levels = without(grid.levels, tasks)
        roles.give(counters := counter_levels(roles.structure, levels) if are_items else [], "seed", "index")
        roles.keys, roles.key_may_repeat = without(levels, counters), True
    elif are_items and grid.levels and roles.keys[0] not in grid.levels:
        _require_one_labelling(roles, roles.keys[0])
    roles.keys = tasks + roles.keys
    roles.give_labels(grid.levels)


def _require_one_labelling(roles: Roles, key: str) -> None:
    """Rows that share their index are one item, unless that is left over from joining frames."""
    grid = roles.grid
    if not roles.structure.is_constant(key, grid.levels):
        problem = f"has an index that repeats, and a column {quoted(key)} that tells those rows apart"
        advice = "If they are one item, leave out the column. If not, use reset_index(drop=True)"
        raise fault(grid.source, f"{problem}. {advice}", "ambiguous")
