"""Tables and paragraphs. They print as plain text, and a page lays them out in its own way."""

import io
import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal, localcontext

from rich.console import Console
from rich.table import Table
from rich.text import Text

WIDTH = 100


def printable(text: str) -> str:
    """Control characters spelt out, so that a column's name cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def figure(value: float, *, up: bool = False, down: bool = False) -> str:
    """Four decimals, or four digits where decimals would hide the value. A limit rounds `up` or `down`."""
    with localcontext(rounding=ROUND_CEILING if up else ROUND_FLOOR if down else ROUND_HALF_EVEN):
        digits = Decimal(repr(float(value)))
        return f"{digits:.4f}" if value == 0 or 1e-3 <= abs(value) < 1e12 else f"{digits:.4g}"


def confidence(delta: float) -> str:
    return f"{100 - 100 * delta:.10g}%" if delta >= 1e-8 else f"1 − {delta:g}"


def with_error(value: float, stderr: float | None) -> str:
    if not stderr:
        return figure(value)
    decimals = max(4, -math.floor(math.log10(stderr)))
    return f"{value:.{decimals}f} ± {stderr:.{decimals}f}" if decimals <= 8 else f"{value:.4g} ± {stderr:.1g}"


@dataclass(frozen=True)
class TextTable:
    rows: list[Sequence[str]]
    right: Sequence[int]
    n_headings: int

    def __str__(self) -> str:
        grid = Table.grid(padding=(0, 2))
        for column in range(len(self.rows[0])):
            grid.add_column(justify="right" if column in self.right else "left", overflow="fold")
        for row in self.rows:
            grid.add_row(*(Text(printable(cell)) for cell in row))
        page = io.StringIO()
        Console(file=page, width=WIDTH - 2, color_system=None, force_jupyter=False).print(grid)
        return "\n".join(f"  {line}".rstrip() for line in page.getvalue().splitlines())


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str

    def __str__(self) -> str:
        indent = " " * len(self.lead)
        return textwrap.fill(printable(self.text), WIDTH, initial_indent=self.lead, subsequent_indent=indent)


Block = TextTable | Paragraph | str


def table(rows: Iterable[Sequence[str]], right: Sequence[int] = (), *, headings: int = 0) -> TextTable:
    """Indented columns. Those in `right` are aligned right, and the first `headings` rows name them."""
    return TextTable(list(rows), right, headings)


def paragraph(text: str, lead: str = "") -> Paragraph:
    return Paragraph(text, lead)
