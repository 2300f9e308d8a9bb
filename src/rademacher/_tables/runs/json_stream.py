"""JSON a value at a time, so that a log's transcripts never fill memory.

The streaming libraries refuse NaN, which these tools write.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

from rademacher._core import InputError, fault
from rademacher._tables.formats.json_lines import objects_on

_CHUNK = 1 << 21  # letters
_START = 1000  # bytes
_LONGEST_VALUE = 1 << 28
_LOOKAHEAD = 64  # a number that is cut at the end of a chunk is still a number
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class JsonStream:
    def __init__(self, file: IO[bytes], source: str) -> None:
        self._text, self._source = codecs.getreader(_encoding(file))(file), source
        self._buffer, self._at, self._is_whole = "", 0, False

    def peek(self) -> str:
        """The next value's first letter, or none at the end."""
        if (letter := self._buffer[self._at : self._at + 1]) and not letter.isspace():
            return letter
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or self._is_whole:
                return self._buffer[self._at : self._at + 1]
            self._read_more()

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                found, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos + _LOOKAHEAD > len(self._buffer)
                if self._is_whole or not is_cut:
                    raise
            else:
                if self._is_whole or end + _LOOKAHEAD <= len(self._buffer):
                    self._at = end
                    return found
            self._read_more()

    def members(self) -> Iterator[str]:
        """The keys of an object. Take each one's value before asking for the next."""
        for _ in self._parts("{}"):
            key = self.value()
            self._take(":")
            yield str(key)

    def elements(self) -> Iterator[Any]:
        """Of an array. A null has none."""
        if self.peek() == "n":
            self.value()
        else:
            yield from (self.value() for _ in self._parts("[]"))

    def _parts(self, brackets: str) -> Iterator[None]:
        self._take(brackets[0])
        if self.peek() == brackets[1]:
            self._take(brackets[1])
            return
        yield
        while self._take("," + brackets[1]) == ",":
            yield

    def _take(self, marks: str) -> str:
        if not (mark := self.peek()) or mark not in marks:
            raise json.JSONDecodeError(f"Expecting {' or '.join(marks)}", self._buffer, self._at)
        self._at += 1
        return mark

    def _read_more(self) -> None:
        if len(rest := self._buffer[self._at :]) > _LONGEST_VALUE:
            _refuse_length(self._source)
        more = self._text.read(max(_CHUNK, len(rest)))
        self._buffer, self._at, self._is_whole = rest + more, 0, not more


def json_lines(file: IO[bytes], source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with the number of its line."""
    return objects_on(text_lines(file, source), source)


def text_lines(file: IO[bytes], source: str) -> Iterator[str]:
    with io.TextIOWrapper(file, _encoding(file)) as text:
        for line in iter(partial(text.readline, _LONGEST_VALUE + 1), ""):
            if len(line) > _LONGEST_VALUE:
                _refuse_length(source)
            yield line


def start_of(path: Path) -> str:
    """Its first few lines, to tell its format by. If it cannot be read, its reader will say so."""
    with suppress(OSError):
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                start = file.read(_START)
            return start.decode(json.detect_encoding(start), "replace").lstrip()
    return ""


@contextmanager
def streamed(path: Path, tool: str) -> Iterator[JsonStream]:
    with as_written_by(tool, str(path)), path.open("rb") as file:
        yield JsonStream(file, str(path))


@contextmanager
def as_written_by(tool: str, source: str) -> Iterator[None]:
    """A reader takes its tool's keys and types for granted, and this says when they are not so."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise fault(source, f"cannot be read: {error.strerror or error}") from None
    except UnicodeError:
        raise fault(source, "is not text in UTF-8, as JSON must be. Save it so") from None
    except (json.JSONDecodeError, RecursionError):
        raise fault(source, "is not whole JSON. If it was cut short, copy it again") from None
    except KeyError as error:
        raise fault(source, f"lacks {error!s:.60}, and so is not as {tool} writes it") from None
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise fault(source, f"is not as {tool} writes it ({error!s:.80})") from None


def _encoding(file: IO[bytes]) -> str:
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return encoding


def _refuse_length(source: str) -> NoReturn:
    raise fault(source, f"has one record of more than the limit of {_LONGEST_VALUE:,} letters", "too_large")
