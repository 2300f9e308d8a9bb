"""Columns that are no candidates, and yet say which rows vary together: seeds, folds, groups and slices."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from rademacher._core import InputError
from rademacher._core.labels import Codes
from rademacher._core.phrases import listed
from rademacher._core.table import Assigned, Role
from rademacher._tables.grid import without
from rademacher._tables.names import (
    DATE_NAME,
    GROUP_NAME,
    RUN_NAME,
    SETTING_NAME,
    WEIGHT_NAME,
    counts_repeats,
    names_groups,
    says_fold,
)
from rademacher._tables.options import Purpose
from rademacher._tables.roles.assignment import Roles
from rademacher._tables.roles.dates import first_dates
from rademacher._tables.roles.labels import (
    counter_columns,
    finest_periods,
    fold_columns,
    holds_seeds,
    labels_among,
    named_labels,
    named_weights,
    names_folds,
)
from rademacher._tables.roles.long import Long
from rademacher._tables.roles.structure import Structure


def find_seeds(roles: Roles) -> list[str]:
    """A frame that is read for later keeps those that repeat among its numbers."""
    grid = roles.grid
    names = filter(counts_repeats, without(roles.open(), grid.levels))
    found = [name for name in names if holds_seeds(name, grid.frame[name])]
    taken = [
        name for name in found if grid.are_items or grid.frame[name].is_unique or name in grid.names_of("O")
    ]
    if len(taken) < len(roles.left()):
        roles.give(taken, "seed", "name")
    return list(dict.fromkeys(roles.having("seed") + found))


def find_folds_and_repeats(roles: Roles, purpose: Purpose) -> None:
    """Periods have neither, but a frame that is read as periods remembers that its rows were folds."""
    grid = roles.grid
    folds = fold_columns(grid, roles.left()) if purpose.rows == "items" else []
    named = [*folds, *filter(says_fold, without(grid.names, roles.left()))]
    named += [name for name in [*roles.keys, *grid.levels] if roles.assigned[name].role == "fold"]
    has_folds = any(roles.structure.count(name) > 1 for name in named)
    grid.stated = replace(grid.stated, has_folds=grid.stated.has_folds or has_folds)
    if purpose.rows != "items":
        return
    _leave_out_counts(roles, named_labels(grid, roles.unsettled()), "item", "labels")
    roles.keys = roles.keys or folds[:1]
    _leave_out_counts(roles, folds, "fold", "numbering the folds")
    are_folds = grid.stated.has_folds and not purpose.has_truth  # predictions are items, in whichever fold
    counters = counter_columns(grid, roles.left(), _units(roles, purpose), are_folds=are_folds)
    if benchmarks := roles.having("benchmark"):  # each may number its own runs
        named = list(filter(RUN_NAME.fullmatch, without(roles.left(), counters)))
        counters += counter_columns(grid, named, roles.structure.codes(*benchmarks), are_folds=False)
    series = [name for name in counters if roles.dates and not counts_repeats(name)]
    _leave_out_counts(roles, series, "item", "labels")
    _leave_out_counts(roles, without(counters, series), "seed", "numbering the repeats")


def _units(roles: Roles, purpose: Purpose) -> Codes:
    """What a column may number the rows within: their labels, or else their groups."""
    grid = roles.grid
    if names := roles.keys or grid.present(purpose.named.get("groups", ())):
        return roles.structure.codes(*names)
    groups = np.asarray(purpose.values.get("groups"), object)
    has_groups = groups.shape == (len(grid.frame),)
    return pd.factorize(groups, use_na_sentinel=False)[0] if has_groups else np.arange(len(grid.frame))


def _leave_out_counts(roles: Roles, names: list[str], role: Role, what: str) -> None:
    if 0 < len(names) < len(roles.left()):
        roles.give(names, role, "structure" if role == "seed" else "name")
        roles.grid.info("row_labels", f"Left out, as {what}: {listed(names, 6)}.")


def find_within(roles: Roles, long: Long, purpose: Purpose) -> None:
    """The rows of a long table that differ in these stay apart, though they share a key."""
    grid, structure = roles.grid, roles.structure
    within, counters = roles.having("benchmark"), without(roles.having("seed", "fold"), long)
    labels = labels_among(grid, without(grid.names, roles.assigned)) if purpose.may_be_items else []
    if not _periods(roles):  # an item's number may start again in each subject
        labels = list(filter(GROUP_NAME.fullmatch, labels))
    labels = _crossed(structure, labels, long.key)
    if structure.count(long.candidate) > 1:
        labels = [name for name in labels if structure.is_crossed(name, [long.candidate])]
    within += _telling_apart(structure, roles.having("group", "slice"), [long.key, long.candidate, *within])
    known = [long.key, long.candidate, *within, *filter(structure.sorts_rows, counters)]
    within += _telling_apart(structure, labels, known)
    # The mean of several runs' predictions would be a better model than any of them, and the first fold of one
    # repeat is not the first of another.
    if purpose.has_truth or names_folds(long.key, grid.frame[long.key]):
        within += [name for name in counters if not structure.is_constant(name, [long.candidate])]
    roles.within = within


def find_sources(roles: Roles, purpose: Purpose) -> None:
    """Among the columns and levels that hold no scores, and that no option names."""
    grid, structure, periods = roles.grid, roles.structure, _periods(roles)
    labels = [name for name in roles.having("item", "unused") if roles.assigned[name].reason != "option"]
    if roles.long:
        labels += labels_among(grid, without(grid.names, roles.assigned))
    labels = without(labels, [*(roles.long or roles.keys[-1:]), *filter(None, [periods])])
    dates = _other_dates(roles, labels)
    labels = [name for name in without(labels, dates) if _is_of_the_row(roles, name)]
    keeps_numbers = purpose.rows == "any" and not roles.long  # its frame's own columns carry them
    numbered = named_labels(grid, roles.unsettled()) if keeps_numbers else []
    if periods:
        _find_panel(roles, periods, without([*labels, *numbered], [periods]), numbered)
    has_items = not periods and any(roles.assigned[key].role == "item" for key in roles.keys)
    key = [*roles.row, *roles.having("benchmark")] if roles.keys else []
    for name, role in kinds_of(structure, labels, key, is_item=has_items):
        roles.give_source(name, role)
    for name in [*dates, *roles.having("seed", "fold")]:
        is_telling = structure.sorts_rows(name) or (name in (*dates, *roles.keys) and structure.count(name) > 1)
        if is_telling and _is_of_the_row(roles, name):
            roles.give_source(name, *roles.assigned[name])
        elif name in dates and name not in roles.aside:
            roles.assigned[name] = Assigned("unused", "structure")
    _find_weights(roles, purpose)
    if purpose.rows == "any":
        # A leaderboard finds any that are still among the numbers, and an audit refuses the repeated labels.
        others = [*roles.found, *numbered, *filter(counts_repeats, grid.names)]
        roles.key_may_repeat |= any(structure.is_crossed(name, roles.keys) for name in others)


def _find_panel(roles: Roles, periods: str, labels: list[str], numbered: list[str]) -> None:
    """Of several labels that cross the periods, the rest are slices, since each may vary on its own."""
    structure, known = roles.structure, [periods, *roles.having("benchmark")]
    series = roles.having("group") or _telling_apart(structure, _crossed(structure, labels, periods), known)
    for name in without(series[:1], numbered):
        roles.give_source(name, "group")
    if not roles.dates and periods not in numbered and (series or periods not in roles.keys):
        roles.give_source(periods, "date" if series else "slice")


def _periods(roles: Roles) -> str | None:
    """The rows' dates, or else a column that numbers their weeks or the like."""
    labels = roles.keys if roles.long else roles.having("item") + roles.unsettled()
    return roles.dates or finest_periods(roles.structure, labels)


def _is_of_the_row(roles: Roles, name: str) -> bool:
    """Whether it has one label for each row of the wide table."""
    return not roles.long or roles.structure.is_constant(name, roles.row)


def _crossed(structure: Structure, labels: list[str], key: str) -> list[str]:
    """The likeliest to be a panel's series comes first. Measures, benchmarks and seeds are none."""
    found = [name for name in labels if not (SETTING_NAME.fullmatch(name) or counts_repeats(name))]
    found = [name for name in found if structure.is_crossed(name, [key])]
    return sorted(found, key=lambda name: (not names_groups(name), -structure.count(name)))


def _telling_apart(structure: Structure, labels: list[str], known: list[str]) -> list[str]:
    """Each parts rows that are alike in the `known` columns and in those before it."""
    found: list[str] = []
    for name in labels:
        if not structure.is_constant(name, [*known, *found]):
            found.append(name)
    return found


def kinds_of(
    structure: Structure, labels: list[str], key: list[str], *, is_item: bool = True
) -> Iterator[tuple[str, Role]]:
    """Labels that change within an item, as a model's answer does, get no role."""
    for name in filter(structure.sorts_rows, labels):
        changes = bool(key) and not structure.is_constant(name, key)
        if names_folds(name, structure.grid.frame[name]):
            yield name, "fold"
        elif changes and counts_repeats(name):
            yield name, "seed"
        elif is_item and key and not changes and structure.count(name) == structure.count(*key):
            continue  # it names the items again
        elif not (changes and is_item) or GROUP_NAME.fullmatch(name):
            yield name, "slice"


def _other_dates(roles: Roles, labels: list[str]) -> list[str]:
    """Those of rows that have another key. Any that cannot be read are labels like others."""
    grid = roles.grid
    if roles.dates:
        return []
    if not roles.having("date"):
        with suppress(InputError):
            names = [
                name for name in without(labels + grid.names_of("M"), roles.aside) if DATE_NAME.fullmatch(name)
            ]
            for name in first_dates(grid, names, None, features=False, given=False):
                roles.assigned[name] = Assigned("date", "name")
    return [name for name in roles.having("date") if grid.frame[name].dtype.kind == "M"]


def _find_weights(roles: Roles, purpose: Purpose) -> None:
    """Beside true values, a column of counts may be a model's predictions."""
    grid = roles.grid
    names = without(grid.names, roles.assigned) if roles.long else roles.unsettled() if grid.are_items else []
    found = [name for name in named_weights(grid, names) if _is_of_the_row(roles, name)]
    found = list(filter(WEIGHT_NAME.fullmatch, found)) if purpose.has_truth else found
    for name in found if roles.long or len(found) < len(roles.left()) else []:
        roles.give_source(name, "weight", "name")
