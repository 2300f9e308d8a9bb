"""Strategies, models or candidates in order, and how each stands. A screen shows the leading rows."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rademacher._core.phrases import roll_call
from rademacher._display.layout import Block, Paragraph, TextTable, cell

if TYPE_CHECKING:
    import pandas as pd

Row = Mapping[Any, Any]
USUAL_ROWS = 10  # on one screen
TIED_OR_BEATEN = "could be the best", "beaten"  # for a figure's key


@dataclass(frozen=True)
class Column:
    heading: str
    spell: Callable[[Row], str]
    is_detail: bool = False  # left off the one screen
    is_text: bool = False  # and so aligned left, and free to wrap


def column(heading: str, name: str, *, up: bool = False, down: bool = False, is_detail: bool = False) -> Column:
    return Column(heading, lambda row: cell(row[name], up=up, down=down), is_detail)


def span(heading: str, low: str, high: str, *, is_detail: bool = False) -> Column:
    return Column(heading, lambda row: f"{cell(row[low], down=True)} to {cell(row[high], up=True)}", is_detail)


@dataclass(frozen=True, eq=False)
class Ranking:
    noun: str
    rows: "pd.DataFrame"  # the leader first
    columns: Sequence[Column]
    standings: Sequence[str]  # one a row, such as "survives"

    def cut(self, most_rows: int | None, *, in_detail: bool) -> list[Block]:
        """The leading rows, and how the others stand."""
        n_shown = len(self.rows) if most_rows is None or len(self.rows) <= most_rows + 1 else most_rows
        shown = self.rows.iloc[:n_shown]
        columns = [one for one in self.columns if in_detail or not one.is_detail]
        headings = [self.noun, *(one.heading for one in columns), "standing" * any(self.standings)]
        rows: list[Sequence[str]] = [headings]
        for name, row, standing in zip(shown.index, shown.to_dict("records"), self.standings, strict=False):
            rows.append([str(name), *(one.spell(row) for one in columns), standing])
        right = [at for at, one in enumerate(columns, 1) if not one.is_text]
        grid = TextTable(rows, right, 1, ends_in_standing=True)
        if not (others := Counter(self.standings[n_shown:])):
            return [grid]
        counts = "; ".join(f"{standing}: {count:,}" for standing, count in others.items() if standing)
        return [grid, Paragraph(f"… and {others.total():,} more{f' ({counts})' * bool(counts)}.", "  ")]

    def __str__(self) -> str:
        return "\n".join(map(str, self.cut(None, in_detail=True)))


Part = Block | Ranking


def laid_out(parts: Iterable[Part], most_rows: int | None) -> list[Block]:
    """With every column, as on a page or in the verbose printout."""
    return [
        block
        for part in parts
        for block in (part.cut(most_rows, in_detail=True) if isinstance(part, Ranking) else [part])
    ]


def standings(names: Collection[str], tied: Sequence[str], winner: str | None) -> list[str]:
    """It takes two to tie, or to lead."""
    could_be_best, word = set(tied), "tied" if len(tied) > 1 else "leads" * (len(names) > 1)
    return ["winner" if name == winner else word if name in could_be_best else "beaten" for name in names]


def first_place(n_entrants: int, tied: Sequence[str], winner: str | None) -> dict[str, str]:
    if n_entrants == 1:
        return {}
    return {"Winner": winner} if winner else {"Winner": "none is clear", "Could be best": roll_call(tied)}
