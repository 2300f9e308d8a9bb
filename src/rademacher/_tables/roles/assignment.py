"""The roles that a grid's columns have been given so far."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rademacher._core.table import Assigned, Reason, Role
from rademacher._tables.grid import Grid, without
from rademacher._tables.names import (
    names_rows,
)
from rademacher._tables.roles.labels import (
    holds_seeds,
    names_folds,
)
from rademacher._tables.roles.long import Long
from rademacher._tables.roles.structure import Structure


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

    @property
    def row(self) -> list[str]:
        """The columns that say which row of the wide table a value is in."""
        return [*self.keys, *self.within]

    def give_source(self, name: str, role: Role, reason: Reason | None = None) -> None:
        """It may have been taken for a label, or for nothing."""
        if name not in self.aside and name not in self.found:
            reason = reason or ("index" if name in self.grid.levels else "structure")
            self.assigned[name] = Assigned(role, reason)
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

    def unsettled(self) -> list[str]:
        """Those that are left, unless they are known to be candidates."""
        return without(self.left(), [*self.chosen, *self.grid.candidates])

    def open(self) -> list[str]:
        """The columns that may yet turn out to label the rows."""
        settled = [*without(self.assigned, self.aside), *self.keys, *self.chosen, *self.grid.candidates]
        return without(self.grid.names, settled)

    def in_order(self) -> dict[str, Assigned]:
        unused = Assigned("unused", "option" if self.chosen else "structure")
        return {name: self.assigned.get(name, unused) for name in self.grid.names}
