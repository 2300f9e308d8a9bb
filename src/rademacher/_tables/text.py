"""A text file as UTF-8 whose lines end in LF or CR LF."""

import io
import math
from typing import IO, Any

import charset_normalizer
import numpy as np

from rademacher._core import InputError
from rademacher._tables.source import rewound

# Its scoring is for prose, and takes −1 in UTF-8 for Windows-1252. With one letter to score, what decodes wins.
_DECODING: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": math.inf,
    "preemptive_behaviour": False,
}
_LINE_ENDS = (b"\r\r\n", b"\r\n", b"\r")  # Python's csv module can write the first on Windows
_CHUNK = 1 << 18  # bytes


def as_utf8(file: IO[bytes], source: str) -> IO[bytes]:
    if _needs_no_change(file):  # which spares holding it in memory
        return file
    data = str(charset_normalizer.from_bytes(rewound(file).read(), **_DECODING).best() or "\0").encode()
    if b"\0" in data:
        raise InputError(f"{source} is not a text file, nor Excel, Parquet or NumPy. Save it as CSV in UTF-8.")
    for line_end in _LINE_ENDS if b"\r" in data else ():
        data = data.replace(line_end, b"\n")
    return io.BytesIO(data)


def _needs_no_change(file: IO[bytes]) -> bool:
    while chunk := file.read(_CHUNK):
        chunk += file.read(1) if chunk.endswith(b"\r") else b""
        if not chunk.isascii() or b"\0" in chunk or (b"\r" in chunk and _has_lone_return(chunk)):
            return False
    return True


def _has_lone_return(chunk: bytes) -> bool:
    letters = np.frombuffer(chunk, np.uint8)
    following = letters.take(np.flatnonzero(letters == ord("\r")) + 1, mode="clip")
    return bool((following != ord("\n")).any())
