"""Groups or slices that are written into the items' names, as in django__django-11099."""

from rademacher._core import InputError, option
from rademacher._core.table import Table


def name_prefixes(table: Table, mark: str, given_as: str) -> list[str]:
    """The part of each item's name that comes before `mark`."""
    names = [str(item) for item in table.frame.index.get_level_values(-1)]
    for name in names:
        if not mark or mark not in name:
            advice = "Check " + option(given_as) + " and " + option("index") + "."
            raise InputError(f"The item {name!r:.60} has no {mark!r} in its name. " + advice, code="bad_option")
    return [name.partition(mark)[0] for name in names]
