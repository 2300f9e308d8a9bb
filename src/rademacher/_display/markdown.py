"""A result as a summary in GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rademacher._display.layout import Block, Paragraph, TextTable, printable
from rademacher._display.ranking import laid_out
from rademacher._display.view import Shown, view_of

# These two keep a summary within the 65,536 characters of a comment.
_MOST_ROWS, _LONGEST_CELL = 50, 80
_MARKUP = re.compile(r"[\\`*\[\]<>|~$&]|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([-+=#.)])")
# An escape does not stop a mention, a reference, an emoji or a bare link. A word joiner does, and is unseen.
_LINKING = re.compile(r"(?i)[@#](?=\w)|:(?=[\w/+-])|\bwww(?=\.)|\bGH(?=-\d)")


def summary(
    result: Shown, *, title: str | None = None, author: str | None = None, remarks: str | None = None
) -> str:
    view = view_of(result)
    verdict, notes = view.verdict(result), view.further_notes(result)
    parts = [f"### {_text(title or view.title)}"]
    parts += [_paragraph(line) for line in (author or "", *(remarks or "").splitlines()) if line.strip()]
    parts += [f"**{_text(verdict.finding)}**", *[_text(f"Take care: {verdict.caution}")] * bool(verdict.doubts)]
    parts += _blocks(laid_out(view.numbers(result), _MOST_ROWS))
    details = [
        *_blocks(laid_out(view.details(result), _MOST_ROWS)),
        *(_paragraph(note.message) for note in notes),
    ]
    parts += ["<details><summary>Details</summary>", *details, "</details>"] * bool(details)
    return "\n\n".join(parts) + "\n"


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in filter(None, blocks):
        if isinstance(block, TextTable):
            head, *rows = map(_row, block.rows)
            rule = "".join("--:|" if at in block.right else "---|" for at in range(len(block.rows[0])))
            yield "\n".join([head, f"|{rule}", *rows])
        else:
            yield _paragraph(block.lead + block.text if isinstance(block, Paragraph) else block)


def _row(cells: Sequence[str]) -> str:
    short = (cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…" for cell in cells)
    return f"| {' | '.join(map(_text, short))} |"


def _paragraph(words: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\1\\\2", _text(words))


def _text(words: str) -> str:
    return _LINKING.sub(r"\g<0>&#8288;", _MARKUP.sub(r"\\\g<0>", printable(words).strip()))
