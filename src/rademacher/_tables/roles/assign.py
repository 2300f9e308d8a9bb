"""The one place where a column gets its role, whether it comes from a file or a frame.

The first step to give a column a role settles it: the user's options, what a known export made of them, the
dates, a long table's columns, the rows' labels, and the seeds, folds, groups and slices. What is left holds the
scores or the features.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from rademacher._core import fault, option
from rademacher._core.phrases import listed
from rademacher._core.roles import shown_if_refused
from rademacher._core.table import Reason, Role
from rademacher._tables.cells.text import holds_dates, is_number, refuse_text, starts_as_numbers
from rademacher._tables.grid import Grid, without
from rademacher._tables.names import GROUP_NAME, RUN_NAME, UNNAMED
from rademacher._tables.options import Purpose, Reading, option_of
from rademacher._tables.roles.assignment import Roles
from rademacher._tables.roles.dates import first_dates, month_of
from rademacher._tables.roles.keys import find_labels, find_repeating_key, key_by_index, prefer_repeated_item
from rademacher._tables.roles.labels import names_folds, repeat_columns
from rademacher._tables.roles.long import Long, find_long, is_stated_wide
from rademacher._tables.roles.sources import find_folds_and_repeats, find_seeds, find_sources, find_within

# Any other option that names a column names a companion.
_ROLE_OF_OPTION: dict[str, Role] = {
    "y": "truth",
    "target": "truth",
    "groups": "group",
    "benchmarks": "benchmark",
    "seeds": "seed",
    "slices": "slice",
    "weights": "weight",
    "sample_weight": "weight",
}


def assign_roles(grid: Grid, reading: Reading, purpose: Purpose, asked: Reading) -> Roles:
    """`reading` is what the user `asked`, as a known export may have added to it. It converts the dates."""
    roles = Roles(grid)
    with shown_if_refused(roles.assigned):
        return _assigned(roles, reading, purpose, asked)


def _assigned(roles: Roles, reading: Reading, purpose: Purpose, asked: Reading) -> Roles:
    grid, features = roles.grid, purpose.rows == "cases"
    reason: Reason = "option" if (reading.index, reading.columns) == (asked.index, asked.columns) else "export"
    given = _follow_options(roles, reading, purpose)
    _add_arrays(roles, purpose, ["seeds"])  # which may be all that tells a long table's rows apart
    _find_dates(roles, given, reading.dates, reason, features=features)
    if not features and _find_long(roles, reading, purpose, given):
        return roles
    _require_present(grid, reading, purpose)
    seeds = find_seeds(roles) if purpose.may_be_items else []
    find_labels(roles, features=features)
    if purpose.may_be_items and not given:
        prefer_repeated_item(roles)
    if not features:
        find_repeating_key(roles, seeds)
    key_by_index(roles, are_items=purpose.rows == "items")
    if purpose.numeric or not features:
        _leave_out_words(roles, reading)
    if not features:
        find_folds_and_repeats(roles, purpose)
    if purpose.may_be_items:
        find_sources(roles, purpose)
    roles.give(roles.left(), "feature" if features else "score", reason if roles.chosen else "structure")
    return roles


def labels_and_scores(grid: Grid, reading: Reading) -> tuple[str | None, list[str]]:
    """Of a table whose rows are the candidates, and so have no dates or repeats."""
    roles = Roles(grid)
    roles.keys = list(filter(None, [_follow_options(roles, reading, Purpose())]))
    roles.give_labels(roles.keys)
    find_labels(roles, features=False)
    _leave_out_words(roles, reading)
    return next(iter(roles.keys), None), roles.left()


def _follow_options(roles: Roles, reading: Reading, purpose: Purpose) -> str | None:
    """Gives the column that was named for the dates or the items."""
    grid, roles.named = roles.grid, dict(purpose.named)
    # A column with another role can be sliced by too.
    for name in sorted(purpose.named, key=lambda name: option_of(name) == "slices"):
        roles.give(
            grid.present(purpose.named[name]), _ROLE_OF_OPTION.get(option_of(name), "companion"), "option"
        )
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
    dated = first_dates(grid, [given], order, features=features, given=True) if given else []
    if not dated and (features or not given):  # cases that have names may have dates too
        # A target may go 2019, 2020, … without being the rows' dates.
        targets = [name for name in roles.aside if grid.frame[name].dtype.kind in "iuf"]
        names = without(roles.open(), [given or "", *(name for name in targets if name.casefold() != "date")])
        # A slice's month names a kind of row, and the rows may have finer dates of their own.
        kinds = [name for name in roles.having("slice") if not month_of(grid, name)]
        names = without(names, filter(lambda name: not roles.structure.are_unique(name), kinds))
        dated = first_dates(grid, names, order, features=features, given=False)
    roles.keys = dated[:1] or list(filter(None, [given]))
    roles.give_labels(filter(None, [given]), reason)
    for name in dated:
        roles.give([name], "date", roles.sign(name))


def _find_long(roles: Roles, reading: Reading, purpose: Purpose, given: str | None) -> bool:
    grid, long = roles.grid, roles.long
    left = without(grid.names, roles.assigned)
    if not (long or is_stated_wide(grid, left)):
        names = [name for name in left if not UNNAMED.fullmatch(name)]
        long = find_long(
            roles.structure, names, replace(purpose, named=roles.named), given, roles.dates, roles.chosen
        )
    if not long:
        return False
    reason: Reason = "option" if reading.long else "structure"
    roles.long, roles.keys = long, [long.key]
    roles.give(filter(RUN_NAME.fullmatch, [long.key]), "seed", "name")
    roles.give_labels([long.key])
    roles.give([long.candidate], "candidate", reason)
    roles.give([long.value], "score", "option" if long.value in roles.chosen else reason)
    for name in repeat_columns(grid, list(roles.assigned)):
        roles.give([name], "fold" if names_folds(name, grid.frame[name]) else "seed", "name")
    _add_arrays(roles, purpose, without(purpose.values, roles.named))
    find_within(roles, long, purpose)
    if purpose.may_be_items:
        find_sources(roles, purpose)
    return True


def array_name(option: str) -> str:
    """Of the column that an option's array becomes, if it has a value for each row of the frame."""
    return f"the {option}"


def _add_arrays(roles: Roles, purpose: Purpose, options: list[str]) -> None:
    grid = roles.grid
    for given_as in options:
        if np.asarray(given := purpose.values.get(given_as), object).shape == (len(grid.frame),):
            name = array_name(given_as)
            grid.frame[name] = grid.originals[name] = pd.Series(np.asarray(given), grid.frame.index, name=name)
            roles.named[given_as] = [name]
            roles.aside.append(name)
            roles.give([name], _ROLE_OF_OPTION[option_of(given_as)], "option")


def _require_present(grid: Grid, reading: Reading, purpose: Purpose) -> None:
    """Only in a long table may an option name a candidate, which is no column yet."""
    for name in (*reading.columns, *reading.exclude):
        grid.find(name)
    for given_as, names in purpose.named.items():
        for name in names:
            grid.find(name, option_of(given_as))


def _leave_out_words(roles: Roles, reading: Reading) -> None:
    """A column with no number in it is a remark or a category. One with some is a candidate with a bad cell."""
    grid, names = roles.grid, roles.left()
    words = without(names, grid.names_of("iuf"))
    for name in without(words, grid.as_text):
        text = grid.frame[name]
        if text.dtype.kind == "M" or GROUP_NAME.fullmatch(name) or holds_dates(text):
            continue
        if roles.chosen or name in grid.candidates or is_number(text).any() or starts_as_numbers(text):
            way_out = "leave out the column" + grid.with_option("exclude")
            if grid.are_items:
                way_out += ". If it holds labels, give " + option("text" if grid.is_file else "groups", name)
            refuse_text(grid, name, reading, way_out)
    if len(words) == len(names):
        raise fault(grid.source, f"has no columns of numbers, only text in {listed(words, 6)}", "bad_value")
    if words:
        roles.give(words, "unused", "structure")
        grid.info("text_columns", f"Left out, as they hold no numbers: {listed(words, 6)}.")
