"""Where a table starts and ends among titles, export details, footers and other tables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rademacher._tables.cells.spelling import Kind
from rademacher._tables.formats.records import Records, Row
from rademacher._tables.names import names_rows

_MOST_DETAILS = 20  # rows
_MOST_FOOTER = 50


@dataclass(frozen=True)
class Opening:
    """The first rows of a table."""

    above: list[Row]
    rows: list[Row]  # from the header, or from the first values if there is none
    span: int  # columns, without the empty ones at the end
    kinds: list[Kind]  # what the first columns mostly hold

    def strays(self, row: Row) -> list[int]:
        """Where this row has a word and the table has numbers or dates."""
        pairs = enumerate(zip(row.kinds, self.kinds, strict=False))
        return [at for at, (found, usual) in pairs if found is Kind.WORD and usual.is_value]


@dataclass(frozen=True)
class Section:
    opening: Opening
    stop: int  # the row after its last
    footer: list[Row]


def sections(records: Records, head: list[Row], *, starts_at_top: bool) -> Iterator[Section]:
    """The tables from these rows on. Another can only begin after a blank row."""
    opening = _opening(head, starts_at_top)
    for at in records.used[records.after_blank[records.used]].tolist():
        if at <= opening.rows[min(1, len(opening.rows) - 1)].at or _continues(opening, records.row(at)):
            continue
        if (head := records.head(at)) and _is_another(following := _opening(head), opening):
            yield _section(records, opening, at)
            opening = following
    yield _section(records, opening, len(records.widths))


def _opening(head: list[Row], starts_at_top: bool = False) -> Opening:
    width = _usual_width(head)
    span = max(row.extent for row in head if len(row.cells) == width)
    top = 0
    if not starts_at_top:
        top = next((at for at, row in enumerate(head) if not _is_remark(row, width, span)), 0)
        top += _n_details(head[top:], span)
    return Opening(head[:top], head[top:], span, _usual_kinds(head[top + 1 :] or head[top:]))


def _usual_width(head: list[Row]) -> int:
    """That of the first two rows of values. Export details have values too, but only one, after a word."""
    for row, following in pairwise(head):
        is_dense = len(row.filled) > (2 if row.starts_with_word else 1)
        if is_dense and row.has_values and following.has_values and len(row.cells) == len(following.cells):
            return len(row.cells)
    counts = Counter(len(row.cells) for row in head)
    return max(counts, key=lambda width: (counts[width], width))


def _usual_kinds(rows: list[Row]) -> list[Kind]:
    end = next((at for at, row in enumerate(rows) if at >= 3 and row.after_blank), len(rows))
    kinds = []
    for at in range(max(len(row.kinds) for row in rows[:end])):
        counts = Counter(row.kinds[at] for row in rows[:end] if at < len(row.kinds))
        del counts[Kind.GAP]
        kinds.append(max(counts, key=lambda kind: (counts[kind], kind.value), default=Kind.GAP))
    return kinds


def _is_remark(row: Row, width: int, span: int) -> bool:
    """A title, a sentence, or a key and its value."""
    if len(row.cells) != width and not span <= row.extent <= width:
        return row.starts_with_word or len(row.filled) == 1
    if row.cells[0].startswith("```"):
        return True
    is_short = len(row.filled) == 1 or row.extent <= 2
    return row.starts_with_word and is_short and row.extent < span


def _n_details(rows: list[Row], span: int) -> int:
    """Details as wide as a table show only by the header that follows them."""
    if not rows[0].has_values and names_rows(rows[0].cells[0]) and rows[0].extent >= span:
        return 0
    for at, row in enumerate(rows[:_MOST_DETAILS]):
        tops_values = any(following.has_values for following in rows[at + 1 : at + 3])
        is_header = row.extent >= span and not row.has_values and tops_values
        stands_out = row.after_blank or (bool(row.cells[0]) and names_rows(row.cells[0]))
        if at and is_header and stands_out and row.cells[0] != rows[0].cells[0] and row.starts_with_word:
            return at
        if not row.starts_with_word or (span > 2 and row.extent >= span):
            break
    return 0


def _continues(opening: Opening, row: Row) -> bool:
    if row.cells == opening.rows[0].cells and opening.strays(row):
        return False
    is_as_wide = len(row.cells) >= opening.span >= row.extent and len(row.filled) >= min(2, opening.span)
    return is_as_wide and not opening.strays(row)


def _is_another(following: Opening, opening: Opening) -> bool:
    """A row with a bad cell must stay in its table, to be refused there."""
    header, *rows = following.rows
    if not any(row.has_values for row in rows[:3]) or not (strays := following.strays(header)):
        return False
    if header.cells[0] == opening.rows[0].cells[0]:
        return True
    is_distinct = len(set(header.filled)) == len(header.filled)
    return is_distinct and not header.has_values and (len(strays) > 1 or bool(following.above))


def _section(records: Records, opening: Opening, stop: int) -> Section:
    last = records.used[slice(*np.searchsorted(records.used, [opening.rows[0].at + 1, stop]))]
    tail: list[Row] = []
    for row in map(records.row, last[: -_MOST_FOOTER - 1 : -1].tolist()):
        if not _may_be_footer(row, opening):
            break
        tail.insert(0, row)
    # A lone word straight under the table may be an item whose cells are missing.
    while tail and not tail[0].after_blank and not _is_sentence(tail[0], opening):
        del tail[0]
    return Section(opening, tail[0].at if tail else stop, tail)


def _may_be_footer(row: Row, opening: Opening) -> bool:
    if not row.starts_with_word or not (row.cells[0] or _is_prose(row)):
        return False
    if opening.span == 1 or (len(row.cells) >= opening.span and not opening.strays(row)):
        return len(row.filled) == 1 and _is_prose(row) and (opening.span > 1 or bool(opening.strays(row)))
    if len(row.filled) == 1 or (opening.span > 2 and row.extent <= 2):
        return _is_prose(row) or bool(opening.strays(row))
    return not row.has_values and len(row.cells) != opening.span


def _is_sentence(row: Row, opening: Opening) -> bool:
    return _is_prose(row) and (len(row.cells) < opening.span or bool(opening.strays(row))) and opening.span > 1


def _is_prose(row: Row) -> bool:
    first = row.filled[0]
    return first.startswith(("```", "#")) or (not first[0].isdigit() and (" " in first or ":" in first))
