"""Knowing a report of ours again. Each carries a hash of itself, so one that was edited is its editor's."""

import hashlib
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
