"""The class that --class and its flags make of a file."""

from typing import TYPE_CHECKING

from rademacher import InputError, classes
from rademacher._options import Given
from rademacher._questions.complexity.options import CLASSES, OPTIONS
from rademacher._questions.file import File, columns_in
from rademacher._tables import Purpose

if TYPE_CHECKING:
    from rademacher._core.table import Table


def chosen(given: Given) -> str:
    """Its name, once the settings are known to be its own."""
    family: str = given.get("class", "matrix")
    for name in given:
        owners = [owner for owner, (_, settings) in CLASSES.items() if name in settings]
        if owners and family not in owners:
            problem = f"{OPTIONS.by_name[name].flag} goes with --class {' or '.join(owners)}."
            raise InputError(problem, code="conflicting_options")
    if family == "trees" and "depth" not in given:
        raise InputError("--class trees needs --depth, such as --depth 2.", code="conflicting_options")
    return family


def read(family: str, file: File, given: Given) -> tuple[classes.Sup, "Table"]:
    is_features = family not in ("matrix", "kernel")
    table = file.table(Purpose("cases", columns_in(given), numeric=True) if is_features else Purpose())
    make, settings = CLASSES[family]
    return make(table.frame, **{name: given[name] for name in settings if name in given}), table
