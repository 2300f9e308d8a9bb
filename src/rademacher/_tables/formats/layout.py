"""Where a table lies among titles, footers and other tables, and which of its first rows name the columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, zip_longest

import numpy as np

from rademacher._core import Note, fault, info, option
from rademacher._core.messages import either, see
from rademacher._core.phrases import Unsaved, counted, quoted
from rademacher._tables.cells.text import Kind, kind_of
from rademacher._tables.formats.records import Records, Row
from rademacher._tables.names import SUMMARY, names_rows

_MOST_DETAILS = 20  # rows
_MOST_FOOTER = 50
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-:–—=]+|(in )?([%$€£¥]|pct|percent|bps?|usd|eur|gbp|chf|jpy|decimal|fraction|ratio|0/1"
    r"|units?|count|points|years|days|[kmc]?[gms]|°[cf]|[dmy]+([-/.][dmy]+)+)( ?p\.[am]\.)?",
    re.IGNORECASE,
)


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


@dataclass(frozen=True)
class Header:
    names: list[str]
    stop: int  # the row where values may begin
    notes: list[Note]
    n_skipped: int = 0


def read_header(records: Records, opening: Opening, has_header: bool | None) -> Header:
    top, notes = opening.rows[0], []
    where = records.place(top.at)
    if has_header is None:
        has_header = _holds_names(records, opening)
        if not has_header:
            notes.append(info("no_header", f"No header was found, so {where} is values" + see("header", True)))
        elif all(kind_of(cell).is_value for cell in top.filled[1:9] or top.filled):
            notes.append(info("numbered_header", f"The numbers on {where} are names" + see("header", False)))
    if not has_header:
        return Header([str(at) for at in range(opening.span)], top.at, notes)

    levels, index_name, last, n_skipped = [top.cells], "", top, 0
    for row in opening.rows[1:]:
        if _is_units(row, opening):
            skipped = records.place(row.at) + Unsaved(f", {quoted(row.text)},")
            notes.append(info("units_row", "Skipped " + skipped + " as units."))
            n_skipped += 1
        elif not index_name and _names_the_index(row, len(levels), opening):
            index_name = row.cells[0]
        elif not index_name and _is_level(row, levels, opening):
            levels.append(row.cells)
        else:
            break
        last = row
    if len(levels) == 1:
        return Header([index_name or top.cells[0], *top.cells[1:]], last.at + 1, notes, n_skipped)

    names = _joined_rows(levels, index_name, opening.kinds[0])
    example = quoted(next((name for name in names[1:] if name), names[0]))
    message = f"The header takes {len(levels)} rows from {where}. Each column has one name, such as {example}."
    notes = [note for note in notes if note.code != "numbered_header"] + [info("header_rows", message)]
    return Header(names, last.at + 1, notes, n_skipped)


def joined_names(levels: Sequence[Sequence[str]], titles: Sequence[str]) -> list[str]:
    """One name a column from several rows of names. A number keeps its row's title: window=5."""
    if _are_names(levels[-1]) and not any(kind_of(cell).is_value for cell in levels[-1]):
        return list(levels[-1])
    return [
        " ".join(
            f"{title}={cell}" if title and kind_of(cell).is_value else cell
            for title, cell in zip(titles, column, strict=True)
            if cell
        )
        for column in zip(*levels, strict=True)
    ]


def _joined_rows(levels: list[list[str]], index_name: str, first_kind: Kind) -> list[str]:
    columns = list(zip_longest(*levels, fillvalue=""))
    width = max(at + 1 for at, column in enumerate(columns) if any(column))
    rows = [list(row) for row in zip(*columns[:width], strict=True)]
    # A merged cell is saved in its first column alone.
    rows[:-1] = [list(accumulate(row, lambda left, cell: cell or left)) for row in rows[:-1]]
    corner, padding = columns[0], [""] * (len(columns) - width)
    if first_kind is Kind.NUMBER and corner[-1] and not (index_name or any(map(_has_numbers, rows))):
        return joined_names(rows, [""] * len(rows)) + padding
    # The first column labels the rows, and over it stand either its name or the titles of the rows of names.
    has_titles = all(corner) and (first_kind is Kind.DATE or any(map(_has_numbers, rows)))
    if not index_name and (not has_titles or names_rows(corner[-1])):
        index_name = corner[-1] or corner[0]
    return [index_name, *joined_names([row[1:] for row in rows], corner), *padding]


def _has_numbers(cells: Sequence[str]) -> bool:
    return any(kind_of(cell) is Kind.NUMBER for cell in cells[:9])


def _are_names(cells: Sequence[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells)


def _holds_names(records: Records, opening: Opening) -> bool:
    top, *rows = opening.rows
    where = f"{records.source}, {records.place(top.at)}"
    if (found := _looks_like_names(top, rows, opening)) is None:
        raise fault(where, "could be names or values. Give " + either("header", True, False), "ambiguous")
    above = opening.above[-1] if opening.above and not top.after_blank else None
    # The line above may be the real header, short of a name.
    if not above or above.cells[0].startswith("#"):
        return found
    if not found or (Kind.WORD not in top.kinds and above.extent > 1):
        sizes = f"{counted(top.extent, 'cell')}, and the {records.row_word} above it has {above.extent:,}"
        advice = "Give every column a name, or " + option("header", False) + f" if {quoted(above.text)} is a "
        advice += "title. For one column of numbers like 1,5 give " + option("decimal", "comma")
        raise fault(where, f"has {sizes}. " + advice, "ambiguous")
    return found


def _looks_like_names(top: Row, rows: list[Row], opening: Opening) -> bool | None:
    """None if there is no telling."""
    first, strays = top.cells[0], opening.strays(top)
    if not top.has_values:
        return Kind.WORD in top.kinds
    if first and names_rows(first):
        return True
    if strays:
        # One word among decimals is more likely a bad cell than a name among numbered columns.
        return None if strays != [0] and len(strays) == 1 and any("." in cell for cell in top.filled) else True
    if top.filled == [str(at) for at in range(len(top.filled))]:  # a frame saved with its default names
        return True if len(top.filled) > 2 or (not first and len(top.filled) > 1) else None
    if not first:
        return True if opening.kinds[0] in (Kind.WORD, Kind.DATE) else None
    if Kind.WORD in top.kinds:
        at = top.kinds.index(Kind.WORD)
        numbers = [int(cell) for cell in top.cells[: len(top.kinds)] if cell.isdecimal()]
        if len(numbers) > 4 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            return True
        others = {_shape(row.cells[at]) for row in rows if at < len(row.cells)}
        return False if _shape(top.cells[at]) in others else None
    if top.kinds[0] is Kind.DATE:
        return False
    is_whole = len(top.filled) > 1 and _are_names(top.filled) and all(map(str.isdigit, top.filled))
    if is_whole and len(rows) > 2 and _stand_out(top, rows):
        return None
    return None if len(top.filled) < opening.span else False


def _stand_out(top: Row, rows: list[Row]) -> bool:
    """Whether whole numbers such as 5, 10, 20 stand over decimals, or over nothing but 0 and 1."""
    below = {cell for row in rows for cell in row.filled[:9]}
    is_binary = below <= {"0", "1", "-1"}
    return not set(top.filled) <= {"0", "1"} and (is_binary or not any(map(str.isdigit, below - {"0"})))


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", cell)


def _is_units(row: Row, opening: Opening) -> bool:
    over_values = [cell for cell, kind in zip(row.cells, opening.kinds, strict=False) if cell and kind.is_value]
    if not over_values or any(kind.is_value for kind in row.kinds):
        return False
    if re.fullmatch(r"units?:?", row.cells[0], re.IGNORECASE):
        return True
    if all(_UNIT.fullmatch(cell) for cell in row.filled):
        return True
    lacks_date = opening.kinds[0] is Kind.DATE and not row.cells[0]
    return lacks_date and _are_names(opening.rows[0].cells[1 : opening.span])


def _names_the_index(row: Row, n_levels: int, opening: Opening) -> bool:
    """pandas puts the index's name on a row of its own."""
    is_alone = row.extent == len(row.filled) == 1 and row.starts_with_word
    signs = (n_levels > 1, opening.kinds[0].is_value, names_rows(row.cells[0]))
    return is_alone and opening.span > 1 and sum(signs) >= 2


def _is_level(row: Row, levels: list[list[str]], opening: Opening) -> bool:
    if Kind.DATE in row.kinds or re.fullmatch(SUMMARY, row.cells[0]) or len(row.filled) < min(2, opening.span):
        return False
    columns = list(zip_longest(*(level[1 : opening.span] for level in levels), fillvalue=""))
    names = ["".join(column) and " ".join(column) for column in columns]
    are_settled = _are_names(names) and levels[0][0] not in levels[0][1:]
    corner = levels[0][0]
    if not row.has_values and Kind.WORD in row.kinds[1:] and not are_settled:
        return bool(opening.strays(row))
    if not row.has_values and row.cells[0] and names_rows(row.cells[0]) and not (corner and names_rows(corner)):
        return bool(opening.strays(row))
    # Otherwise the sign is a title such as slow_window where a date or a row number belongs.
    is_titled = row.kinds[0] is Kind.WORD and bool(corner) and not names_rows(corner)
    if opening.kinds[0] is Kind.DATE:
        return is_titled or (not row.cells[0] and not corner and not are_settled)
    if _has_numbers(levels[-1][1:]) or not are_settled:
        return opening.kinds[0] is Kind.NUMBER and (is_titled or not (row.cells[0] or corner))
    return False
