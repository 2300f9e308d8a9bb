"""The one place where a column gets its role, whether it comes from a file or a frame.

The first step to give a column a role settles it: the user's options, what a known export made of them, the
dates, a long table's columns, the rows' labels, and the seeds, folds, groups and slices. What is left holds the
scores or the features.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rademacher._core import InputError, fault, option
from rademacher._core.labels import Codes
from rademacher._core.phrases import listed, quoted
from rademacher._core.roles import shown_if_refused
from rademacher._core.table import Assigned, Reason, Role
from rademacher._tables.cells.text import holds_dates, is_number, number_form, refuse_text, starts_as_numbers
from rademacher._tables.grid import Grid, without
from rademacher._tables.names import (
    DATE_NAME,
    GROUP_NAME,
    ITEM_NAME,
    UNNAMED,
    counts_repeats,
    names_dates,
    names_rows,
    says_fold,
)
from rademacher._tables.options import Purpose, Reading
from rademacher._tables.roles.dates import settle_dates
from rademacher._tables.roles.labels import (
    calendar_columns,
    counter_columns,
    counter_levels,
    counts_rows,
    fold_columns,
    holds_seeds,
    holds_words,
    label_columns,
    names_folds,
    repeat_columns,
    repeating_label,
)
from rademacher._tables.roles.long import Long, find_long, is_stated_wide
from rademacher._tables.roles.sources import crossed_groups, kinds_of, named_labels, named_weights
from rademacher._tables.roles.structure import Structure

# Any other option that names a column names a companion.
_ROLE_OF_OPTION: dict[str, Role] = {
    "y": "truth",
    "target": "truth",
    "groups": "group",
    "benchmarks": "benchmark",
    "seeds": "seed",
    "weights": "weight",
    "sample_weight": "weight",
}


@dataclass(eq=False)
class Roles:
    grid: Grid
    assigned: dict[str, Assigned] = field(default_factory=dict)
    keys: list[str] = field(default_factory=list)  # the columns of the table's index
    key_may_repeat: bool = False
    long: Long | None = None
    chosen: list[str] = field(default_factory=list)  # by the user or an export, if any were
    aside: list[str] = field(default_factory=list)  # named by options. They may label the rows as well
    named: dict[str, Sequence[str]] = field(default_factory=dict)  # by option, with any arrays in a long table
    within: list[str] = field(default_factory=list)  # what keeps a long table's rows apart, beside its key
    found: list[str] = field(default_factory=list)  # sources of noise that no option names

    def __post_init__(self) -> None:
        self.structure = Structure(self.grid)

    @property
    def dates(self) -> str | None:
        """The key, if it holds them."""
        return next((name for name in self.keys if self.grid.frame[name].dtype.kind == "M"), None)

    def give_source(self, name: str, role: Role, reason: Reason | None = None) -> None:
        """It may have been taken for a label, or for nothing."""
        if name not in self.aside and name not in self.found:
            self.assigned[name] = Assigned(
                role, reason or ("index" if name in self.grid.levels else "structure")
            )
            self.found.append(name)

    def give(self, names: Iterable[str], role: Role, reason: Reason) -> None:
        self.assigned |= dict.fromkeys(without(names, self.assigned), Assigned(role, reason))

    def give_labels(self, names: Iterable[str], reason: Reason | None = None) -> None:
        """To columns that say which row is which."""
        for name in names:
            column = self.grid.frame[name]
            role: Role = "date" if column.dtype.kind == "M" else "seed" if holds_seeds(name, column) else "item"
            self.give([name], "fold" if names_folds(name, column) else role, reason or self.sign(name))

    def sign(self, name: str) -> Reason:
        return "index" if name in self.grid.levels else "name" if names_rows(name) else "structure"

    def having(self, *roles: Role) -> list[str]:
        return [name for name, (role, _) in self.assigned.items() if role in roles]

    def left(self) -> list[str]:
        """The columns that would be the scores or the features, if no further step took any."""
        return without(self.chosen or self.grid.names, [*self.assigned, *self.grid.levels])

    def open(self) -> list[str]:
        """The columns that may yet turn out to label the rows."""
        settled = [*without(self.assigned, self.aside), *self.keys, *self.chosen, *self.grid.candidates]
        return without(self.grid.names, settled)

    def in_order(self) -> dict[str, Assigned]:
        unused = Assigned("unused", "option" if self.chosen else "structure")
        return {name: self.assigned.get(name, unused) for name in self.grid.names}


def assign_roles(grid: Grid, reading: Reading, purpose: Purpose, asked: Reading) -> Roles:
    """`reading` is what the user `asked`, as a known export may have added to it. It converts the dates."""
    roles = Roles(grid)
    with shown_if_refused(roles.assigned):
        return _assigned(roles, reading, purpose, asked)


def _assigned(roles: Roles, reading: Reading, purpose: Purpose, asked: Reading) -> Roles:
    grid, features = roles.grid, purpose.rows == "cases"
    reason: Reason = "option" if (reading.index, reading.columns) == (asked.index, asked.columns) else "export"
    given = _follow_options(roles, reading, purpose)
    _find_dates(roles, given, reading.dates, reason, features=features)
    if not features and _find_long(roles, reading, purpose, given):
        return roles
    _require_present(grid, reading, purpose)
    seeds = _find_seeds(roles, purpose)
    _find_labels(roles, features=features)
    if not (features or given):
        _find_repeating_label(roles, purpose, seeds)
    _key_by_index(roles, are_items=purpose.rows == "items")
    if purpose.numeric or not features:
        _leave_out_words(roles, reading)
    if not features:
        _find_folds_and_repeats(roles, purpose)
    if purpose.may_be_items:
        _find_sources(roles, purpose)
    roles.give(roles.left(), "feature" if features else "score", reason if roles.chosen else "structure")
    return roles


def labels_and_scores(grid: Grid, reading: Reading) -> tuple[str | None, list[str]]:
    """Of a table whose rows are the candidates, and so have no dates or repeats."""
    roles = Roles(grid)
    roles.keys = list(filter(None, [_follow_options(roles, reading, Purpose())]))
    roles.give_labels(roles.keys)
    _find_labels(roles, features=False)
    _leave_out_words(roles, reading)
    return next(iter(roles.keys), None), roles.left()


def _follow_options(roles: Roles, reading: Reading, purpose: Purpose) -> str | None:
    """Gives the column that was named for the dates or the items."""
    grid, roles.named = roles.grid, dict(purpose.named)
    for name, columns in purpose.named.items():
        roles.give(grid.present(columns), _ROLE_OF_OPTION.get(name, "companion"), "option")
    roles.long = Long(*map(grid.find, reading.long)) if reading.long else None
    given = roles.long.key if roles.long else grid.find(reading.index) if reading.index else None
    excluded = without(grid.present(reading.exclude), roles.long or filter(None, [given]))
    roles.aside = without(roles.assigned, excluded)
    roles.give(excluded, "unused", "option")
    for name, (role, reason) in purpose.known.items():
        roles.give_source(name, role, reason)
    roles.chosen = list(dict.fromkeys(grid.present(reading.columns)))
    return given


def _find_dates(roles: Roles, given: str | None, order: str | None, reason: Reason, *, features: bool) -> None:
    grid = roles.grid
    dated = _settled_dates(grid, [given], order, features=features, given=True) if given else []
    if not dated and (features or not given):  # cases that have names may have dates too
        # A target may go 2019, 2020, … without being the rows' dates.
        targets = [name for name in roles.aside if grid.frame[name].dtype.kind in "iuf"]
        names = without(roles.open(), [given or "", *(name for name in targets if name.casefold() != "date")])
        dated = _settled_dates(grid, names, order, features=features, given=False)
    roles.keys = dated[:1] or list(filter(None, [given]))
    roles.give_labels(filter(None, [given]), reason)
    for name in dated:
        roles.give([name], "date", roles.sign(name))


def _settled_dates(
    grid: Grid, names: list[str], order: str | None, *, features: bool, given: bool
) -> list[str]:
    """The first of these that holds dates, with its parts. Most columns show by one cell that they do not."""
    first_row = grid.row(0) if names else {}

    def may_hold_dates(name: str) -> bool:
        if isinstance(cell := first_row[name], str):
            return names_dates(name) or name in grid.levels or holds_dates(grid.frame[name])
        return not isinstance(cell, int | float) or names_rows(name) or number_form(cell) is not None

    suspects = filter(may_hold_dates, sorted(names, key=lambda name: not DATE_NAME.fullmatch(name)))
    found = (settle_dates(grid, name, order, features=features, given=given) for name in suspects)
    return next(filter(None, found), [])


def _find_long(roles: Roles, reading: Reading, purpose: Purpose, given: str | None) -> bool:
    grid, long = roles.grid, roles.long
    left = without(grid.names, roles.assigned)
    if not (long or is_stated_wide(grid, left)):
        names = [name for name in left if not UNNAMED.fullmatch(name)]
        long = find_long(roles.structure, names, purpose, given, roles.dates, roles.chosen)
    if not long:
        return False
    reason: Reason = "option" if reading.long else "structure"
    roles.long, roles.keys = long, [long.key]
    roles.give_labels([long.key])
    roles.give([long.candidate], "candidate", reason)
    roles.give([long.value], "score", "option" if long.value in roles.chosen else reason)
    for name in repeat_columns(grid, list(roles.assigned)):
        roles.give([name], "fold" if names_folds(name, grid.frame[name]) else "seed", "name")
    _add_arrays(roles, purpose)
    _find_within(roles, long, purpose)
    if purpose.may_be_items:
        _find_sources(roles, purpose)
    return True


def array_name(option: str) -> str:
    """Of the column that an option's array becomes, if it has a value for each row of a long frame."""
    return f"the {option}"


def _add_arrays(roles: Roles, purpose: Purpose) -> None:
    grid = roles.grid
    for given_as, given in purpose.values.items():
        if np.asarray(given, object).shape == (len(grid.frame),):
            name = array_name(given_as)
            grid.frame[name] = grid.originals[name] = pd.Series(np.asarray(given), grid.frame.index, name=name)
            roles.named[given_as] = [name]
            roles.aside.append(name)
            roles.give([name], _ROLE_OF_OPTION[given_as], "option")


def _find_within(roles: Roles, long: Long, purpose: Purpose) -> None:
    """Rows that differ in these stay apart, though they share a key."""
    grid = roles.grid
    within = roles.having("benchmark")
    if roles.dates and purpose.may_be_items:
        within += roles.having("group")
        labels = _labels_left(roles, without(grid.names, roles.assigned))
        for name in crossed_groups(roles.structure, labels, long.key, [*within, long.candidate]):
            if roles.structure.is_crossed(name, [long.candidate]) or roles.structure.count(long.candidate) == 1:
                roles.give_source(name, "group")
                within.append(name)
    # The mean of several runs' predictions would be a better model than any of them, and the first fold of one
    # repeat is not the first of another.
    if purpose.has_truth or names_folds(long.key, grid.frame[long.key]):
        within += without(roles.having("seed", "fold"), long)
    roles.within = [name for name in within if not roles.structure.is_constant(name, [long.candidate])]


def _labels_left(roles: Roles, names: list[str]) -> list[str]:
    words = set(roles.grid.names_of("O"))
    found = [name for name in names if name in words and holds_words(roles.grid, name)]
    return found + named_labels(roles.grid, without(names, words))


def _find_sources(roles: Roles, purpose: Purpose) -> None:
    """Among the columns and levels that neither hold scores nor were named by an option."""
    grid, structure = roles.grid, roles.structure
    if roles.long:
        item, labels = [*roles.keys, *roles.within], _labels_left(roles, without(grid.names, roles.assigned))
    else:
        has_items = any(roles.assigned[name].role == "item" for name in roles.keys)
        item = [*roles.keys, *roles.having("benchmark")] if has_items else []
        inner = [
            name
            for name in roles.keys
            if len(roles.keys) == 1 or structure.is_constant(name, []) or name == roles.keys[-1]
        ]
        labels = [name for name in roles.having("item", "unused") if roles.assigned[name].reason != "option"]
        labels = without(labels, inner)
    dates = _other_dates(roles, labels)
    if roles.dates and not roles.long:
        for name in crossed_groups(
            structure,
            [name for name in labels if not counts_repeats(name)],
            roles.dates,
            roles.having("group", "benchmark"),
        ):
            roles.give_source(name, "group")
    for name, role in kinds_of(structure, without(labels, dates), item):
        if not roles.long or structure.is_constant(name, item):
            roles.give_source(name, role)
    for name in without([*dates, *roles.having("seed", "fold")], roles.aside):
        is_of_the_row = not roles.long or structure.is_constant(name, item)
        is_telling = name in dates or name in roles.keys or structure.sorts_rows(name)
        if is_of_the_row and is_telling and structure.count(name) > 1:
            roles.give_source(name, *roles.assigned[name])
    numbers = without(grid.names, roles.assigned) if roles.long else _unsettled(roles) * grid.are_items
    weights = [
        name for name in named_weights(grid, numbers) if not roles.long or structure.is_constant(name, item)
    ]
    for name in weights if roles.long or 2 * len(weights) <= len(roles.left()) else []:
        roles.give_source(name, "weight", "name")
    if purpose.rows == "any":
        # A leaderboard finds any that are still among the numbers, and an audit refuses the repeated labels.
        groups = roles.dates and crossed_groups(structure, named_labels(grid, roles.left()), roles.dates, [])
        roles.key_may_repeat |= bool(groups or roles.having("group") or any(map(counts_repeats, grid.names)))


def _other_dates(roles: Roles, labels: list[str]) -> list[str]:
    """Those of rows that have another key. Any that cannot be read are labels like others."""
    grid = roles.grid
    if roles.dates:
        return []
    if not roles.having("date") and (
        suspects := [name for name in labels + grid.names_of("M") if DATE_NAME.fullmatch(name)]
    ):
        with suppress(InputError):
            for name in _settled_dates(grid, without(suspects, roles.aside), None, features=False, given=False):
                roles.assigned[name] = Assigned("date", "name")
    return [name for name in roles.having("date") if grid.frame[name].dtype.kind == "M"]


def _find_seeds(roles: Roles, purpose: Purpose) -> list[str]:
    """A frame that is read for later keeps those that repeat among its numbers."""
    grid = roles.grid
    if not purpose.may_be_items:
        return []
    names = [name for name in without(roles.open(), grid.levels) if counts_repeats(name)]
    found = [name for name in names if holds_seeds(name, grid.frame[name])]
    taken = [
        name for name in found if grid.are_items or grid.frame[name].is_unique or name in grid.names_of("O")
    ]
    if len(taken) < len(roles.left()):
        roles.give(taken, "seed", "name")
    return list(dict.fromkeys(roles.having("seed") + found))


def _require_present(grid: Grid, reading: Reading, purpose: Purpose) -> None:
    """Only in a long table may an option name a candidate, which is no column yet."""
    for name in (*reading.columns, *reading.exclude):
        grid.find(name)
    for given_as, names in purpose.named.items():
        for name in names:
            grid.find(name, given_as)


def _find_labels(roles: Roles, *, features: bool) -> None:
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


def _find_repeating_label(roles: Roles, purpose: Purpose, seeds: list[str]) -> None:
    """Rows that share an item are its repeats, whatever text or time stamp tells them apart."""
    grid, structure = roles.grid, roles.structure
    if grid.first_name not in grid.levels and not structure.are_unique(*grid.levels) and grid.levels:
        return
    free = [] if grid.first_name in grid.levels else _unsettled(roles)
    key = None
    if roles.keys and purpose.may_be_items:
        key = _repeated_item(roles, [*without(roles.having("item"), roles.keys), *free])
    elif not roles.keys:
        key = repeating_label(grid, free) or _numbered_item(roles, free, seeds)
        key = key or next(
            (name for name in seeds if structure.are_unique(name) and grid.first_name not in grid.levels), None
        )
    if key:
        roles.keys, roles.key_may_repeat = [key], True
        roles.give_labels([key])


def _repeated_item(roles: Roles, names: list[str]) -> str | None:
    """A column that is called so, or the level of an index that stands before its dates."""
    grid, structure, (key, *_) = roles.grid, roles.structure, roles.keys
    named = [name for name in names if ITEM_NAME.fullmatch(name)]
    outer = grid.levels[: grid.levels.index(key)] if key in grid.levels else []
    labels = [name for name in outer if not GROUP_NAME.fullmatch(name)] + _labels_left(roles, named)
    if not (
        item := max(
            filter(structure.sorts_rows, without(labels, roles.aside)), key=structure.count, default=None
        )
    ):
        return None
    if roles.dates:
        return (
            None
            if structure.is_crossed(item, [key])
            or (structure.is_constant(item, [key]) and not structure.are_unique(key))
            else item
        )
    return None if names_rows(key) and not UNNAMED.fullmatch(key) else item


def _numbered_item(roles: Roles, names: list[str], seeds: list[str]) -> str | None:
    """Words, whatever they are called, within which another column numbers the rows."""
    grid, structure = roles.grid, roles.structure
    words = without(grid.names_of("O"), without(grid.names, names))
    numbers = without(names, words)
    for name in structure.finest(
        [name for name in words if structure.sorts_rows(name) and holds_words(grid, name)]
    )[:1]:
        counters = seeds or counter_columns(grid, numbers, structure.codes(name), are_folds=False)
        for counter in filter(structure.sorts_rows, counters):
            is_plausible = counts_repeats(counter) or structure.count(name) > structure.count(counter)
            if is_plausible and structure.are_unique(name, counter) and not grid.frame[name].hasnans:
                return name
    return None


def _key_by_index(roles: Roles, *, are_items: bool) -> None:
    """Unless dates or names were found, a frame's index labels its rows, and may repeat."""
    grid = roles.grid
    tasks = [name for name in grid.levels if name == grid.stated.benchmarks and len(grid.levels) > 1]
    roles.give(tasks, "benchmark", "export")
    if not roles.keys:
        levels = without(grid.levels, tasks)
        roles.give(counters := counter_levels(grid, levels) if are_items else [], "seed", "index")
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


def _leave_out_words(roles: Roles, reading: Reading) -> None:
    """A column with no number in it is a remark or a category. One with some is a candidate with a bad cell."""
    grid, names = roles.grid, roles.left()
    words = without(names, grid.names_of("iuf"))
    for name in without(words, grid.as_text):
        text = grid.frame[name]
        if text.dtype.kind == "M" or holds_dates(text):
            continue
        if roles.chosen or name in grid.candidates or is_number(text).any() or starts_as_numbers(text):
            refuse_text(grid, name, reading, "leave out the column" + grid.with_option("exclude"))
    if len(words) == len(names):
        raise fault(grid.source, f"has no columns of numbers, only text in {listed(words, 6)}", "bad_value")
    if words:
        roles.give(words, "unused", "structure")
        grid.info("text_columns", f"Left out, as they hold no numbers: {listed(words, 6)}.")


def _find_folds_and_repeats(roles: Roles, purpose: Purpose) -> None:
    """Periods have neither, but a frame that is read as periods remembers that its rows were folds."""
    grid = roles.grid
    folds = fold_columns(grid, roles.left()) if purpose.rows == "items" else []
    has_folds = bool(folds) or any(map(says_fold, without(grid.names, roles.left())))
    has_folds |= any(roles.assigned[name].role == "fold" for name in [*roles.keys, *grid.levels])
    grid.stated = replace(grid.stated, has_folds=grid.stated.has_folds or has_folds)
    if purpose.rows != "items":
        return
    _leave_out_counts(roles, named_labels(grid, _unsettled(roles)), "item", "labels")
    roles.keys = roles.keys or folds[:1]
    _leave_out_counts(roles, folds, "fold", "numbering the folds")
    are_folds = grid.stated.has_folds and not purpose.has_truth  # predictions are items, in whichever fold
    counters = counter_columns(grid, roles.left(), _units(roles, purpose), are_folds=are_folds)
    _leave_out_counts(roles, counters, "seed", "numbering the repeats")


def _units(roles: Roles, purpose: Purpose) -> Codes:
    """What a column may number the rows within: their labels, or else their groups."""
    grid = roles.grid
    if names := roles.keys or grid.present(purpose.named.get("groups", ())):
        return roles.structure.codes(*names)
    groups = np.asarray(purpose.values.get("groups"), object)
    has_groups = groups.shape == (len(grid.frame),)
    return pd.factorize(groups, use_na_sentinel=False)[0] if has_groups else np.arange(len(grid.frame))


def _unsettled(roles: Roles) -> list[str]:
    return without(roles.left(), [*roles.chosen, *roles.grid.candidates])


def _leave_out_counts(roles: Roles, names: list[str], role: Role, what: str) -> None:
    if 0 < len(names) < len(roles.left()):
        roles.give(names, role, "structure" if role == "seed" else "name")
        roles.grid.info("row_labels", f"Left out, as {what}: {listed(names, 6)}.")
