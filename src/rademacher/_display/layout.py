"""Tables and paragraphs. They print as plain text, and a page lays them out in its own way."""

import io
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal, localcontext

WIDTH = 100
_GAP = "  "
_NEVER_CUT = 6  # rows


def printable(text: str) -> str:
    """Control characters spelt out, so that a column's name cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(letter if _is_harmless(letter) else ascii(letter)[1:-1] for letter in text)


def _is_harmless(letter: str) -> bool:
    """No-break spaces and the two joiners are part of ordinary writing."""
    return letter.isprintable() or letter in "\u200c\u200d" or unicodedata.category(letter) == "Zs"


def _width(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def figure(value: float, *, up: bool = False, down: bool = False) -> str:
    """Four decimals, or four digits where decimals would hide the value. A limit rounds `up` or `down`."""
    with localcontext(rounding=ROUND_CEILING if up else ROUND_FLOOR if down else ROUND_HALF_EVEN):
        digits = Decimal(repr(float(value)))
        return f"{digits:.4f}" if value == 0 or 1e-3 <= abs(value) < 1e12 else f"{digits:.4g}"


def cell(value: float | None, *, up: bool = False, down: bool = False) -> str:
    """A `figure` that may be unknown, or an infinite limit."""
    if value is None or math.isnan(value):
        return ""
    return figure(value, up=up, down=down) if math.isfinite(value) else "none"


def confidence(delta: float) -> str:
    return f"{100 - 100 * delta:.10g}%" if delta >= 1e-8 else f"1 − {delta:g}"


def with_error(value: float, stderr: float | None) -> str:
    if not stderr:
        return figure(value)
    decimals = max(4, -math.floor(math.log10(stderr)))
    return f"{value:.{decimals}f} ± {stderr:.{decimals}f}" if decimals <= 8 else f"{value:.4g} ± {stderr:.1g}"


def wrapped(text: str, width: int, *, fold: bool = True) -> list[str]:
    """Broken at spaces, so that names and flags stay whole. With `fold`, a word wider than a line is too."""
    lines: list[str] = []
    used = 0
    for word in text.split(" "):
        size = _width(word)
        if lines and (used := used + 1 + size) <= width:
            lines[-1] += f" {word}"
        else:
            lines += _folded_word(word, width) if fold and size > width else [word]
            used = _width(lines[-1])
    return lines


def _folded_word(word: str, width: int) -> list[str]:
    """After a hyphen, a slash or the like, if there is one."""
    pieces = [""]
    for part in re.split(r"(?<=[-_/,=])", word):
        for unit in [part] if _width(part) <= width else part:
            if _width(pieces[-1] + unit) > width:
                pieces.append("")
            pieces[-1] += unit
    return pieces


@dataclass(frozen=True)
class TextTable:
    rows: list[Sequence[str]]
    right: Sequence[int]
    n_headings: int
    ends_in_standing: bool = False  # whether the last column says who passed

    def heading(self, column: int) -> str:
        return ", ".join(filter(None, (row[column] for row in self.rows[: self.n_headings])))

    def cut(self, most_rows: int) -> "list[Block]":
        """Only a long table with headings is a list, of which the first rows can stand for the rest."""
        n_rows = len(self.rows) - self.n_headings
        if not self.n_headings or n_rows <= max(_NEVER_CUT, most_rows + 1):
            return [self]
        n_left = n_rows - most_rows
        return [replace(self, rows=self.rows[:-n_left]), f"  … and {n_left:,} more."]

    def __str__(self) -> str:
        rows = [list(map(printable, row)) for row in self.rows]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        room = WIDTH - sum(widths[1:]) - len(_GAP) * len(widths)  # for the first column
        is_of_names = self.n_headings > 0 and room >= 0 and widths[0] == max(widths)
        lines = self._aligned(rows, widths, room) if widths[0] <= room or is_of_names else self._folded(rows)
        return "\n".join(f"{_GAP}{line}".rstrip() for line in lines)

    def _aligned(self, rows: list[list[str]], widths: list[int], room: int) -> Iterator[str]:
        """A name that leaves its figures no room has a line to itself."""
        widths[0] = max((width for row in rows if (width := _width(row[0])) <= room), default=0)
        for name, *others in rows:
            if _width(name) > room:
                yield from wrapped(name, WIDTH - len(_GAP))
            cells = [name if _width(name) <= room else "", *others]
            blanks = [" " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True)]
            yield _GAP.join(
                blank + cell if at in self.right else cell + blank
                for at, (cell, blank) in enumerate(zip(cells, blanks, strict=True))
            )

    def _folded(self, rows: list[list[str]]) -> list[str]:
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        grid = Table.grid(padding=(0, len(_GAP)))
        for column in range(len(rows[0])):
            grid.add_column(justify="right" if column in self.right else "left", overflow="fold")
        for row in rows:
            grid.add_row(*map(Text, row))
        page = io.StringIO()
        Console(file=page, width=WIDTH - len(_GAP), color_system=None, force_jupyter=False).print(grid)
        return page.getvalue().splitlines()


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    most_lines: int | None = None
    fold: bool = True

    def __str__(self) -> str:
        text, width = printable(self.text), WIDTH - len(self.lead)
        lines = wrapped(text, width, fold=self.fold)
        if self.most_lines and len(lines) > self.most_lines:
            lines = _abridged(text, width, self.most_lines)
        return self.lead + ("\n" + " " * len(self.lead)).join(lines)


def _abridged(text: str, width: int, n_lines: int) -> list[str]:
    """A note opens with what happened and ends with what to do, so its middle goes first."""
    lines = wrapped(text, width - len(" …"))
    if n_lines == 1:
        return [f"{lines[0]} …"]
    backwards = wrapped(" ".join(reversed(text.split(" "))), width - len("… "))[0]
    return [*lines[: n_lines - 1], "… " + " ".join(reversed(backwards.split(" ")))]


Block = TextTable | Paragraph | str


def table(rows: Iterable[Sequence[str]], right: Sequence[int] = (), *, headings: int = 0) -> TextTable:
    """Indented columns. Those in `right` are aligned right, and the first `headings` rows name them."""
    return TextTable(list(rows), right, headings)
