"""Knowing a report, a summary or a table of ours again. One that was edited is its editor's.

The first two carry a hash of themselves. In a table a mark would show, so it is known by its columns and by how
each cell is written: a program that saves it again changes its line ends, its numbers or its True and False.
"""

import csv
import hashlib
import io
import re
from typing import IO

from rademacher._core.writing import Output

_FIRST_LINE = "<!doctype html>\n"
_SEAL = "<!-- rademacher {} -->\n"
# Version 0.1.0 wrote no hash.
_UNSEALED_HEAD = (
    b'<html lang="en">\n<head>\n<meta charset="utf-8">\n<meta http-equiv="Content-Security-Policy" '
    b"content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
)
_UNSEALED_MARKS = (" · rademacher</title>\n<style>\n", '<body>\n<header>\n  <p class="brand">rademacher</p>\n')
_UNSEALED_END = b"</section>\n</body>\n</html>"
# For each command, the columns that its table always has, and a pattern for the others.
_COLUMNS = (
    (
        {"n", "lower", "hurdle", "p_adjusted", "t", "p_raw", "block", "survives"},
        "(benchmark_)?sharpe|sharpe_difference|mean|ic|periods_per_year|alpha|beta_.*|break_even_cost|recent"
        "|rows_needed",
    ),
    (
        {"score", "lower", "upper", "p_value", "tied"},
        "gap|n_seeds|seed_sd|(certified|rank|gap)_(lower|upper)|score on .*",
    ),
    (
        {"slice", "model", "scoring", "gap", "detectable", "failed"},
        "n|n_worse|n_better|baseline|score|gap_(lower|upper)|p_value|worse|too_small",
    ),
    ({"score", "stderr", "wins", "tied", "remark"}, ""),
    (
        {"n", "train_error", "noise_fit", "stderr", "estimate", "certificate"},
        "value|(cv|test|baseline)_error|(train|noise|cv|test|baseline)_score|score_lower",
    ),
)
_START, _TEXT_COLUMNS = b"name,", ("name", "remark", "value", "slice", "model", "scoring")


def sealed(page: str) -> str:
    rest = page.removeprefix(_FIRST_LINE)
    return _FIRST_LINE + _seal(rest.encode()) + rest


def _seal(rest: bytes) -> str:
    return _SEAL.format(hashlib.sha256(rest).hexdigest())


def _is_report(file: IO[bytes]) -> bool:
    if file.read(len(_FIRST_LINE)) != _FIRST_LINE.encode():
        return False
    page = file.read()
    seal, newline, rest = page.partition(b"\n")
    return seal + newline == _seal(rest).encode() or (
        page.startswith(_UNSEALED_HEAD)
        and page.endswith(_UNSEALED_END)
        and all(mark.encode() in page for mark in _UNSEALED_MARKS)
    )


REPORT = Output("report", _is_report)


def sealed_summary(markdown: str) -> str:
    return _seal(markdown.encode()) + markdown


def _is_summary(file: IO[bytes]) -> bool:
    return file.read(len(_seal(b""))) == _seal(file.read()).encode()


SUMMARY = Output("summary", _is_summary)


def _is_table(file: IO[bytes]) -> bool:
    if file.read(len(_START)) != _START:
        return False
    try:
        text = (_START + file.read()).decode()
        header, *rows = csv.reader(io.StringIO(text, newline=""))
    except (UnicodeDecodeError, csv.Error):
        return False
    csv.writer(again := io.StringIO(newline="")).writerows([header, *rows])
    return (
        _has_our_columns(set(header[1:]))
        and again.getvalue() == text
        and {len(row) for row in rows} == {len(header)}
        and all(
            name in _TEXT_COLUMNS or _is_our_figure(cell)
            for row in rows
            for name, cell in zip(header, row, strict=True)
        )
    )


def _has_our_columns(names: set[str]) -> bool:
    return any(
        always <= names and all(re.fullmatch(others, name, re.DOTALL) for name in names - always)
        for always, others in _COLUMNS
    )


def _is_our_figure(cell: str) -> bool:
    try:
        return cell in ("", "True", "False") or cell.isdecimal() or cell == repr(float(cell))
    except ValueError:
        return False


TABLE = Output("table", _is_table)
