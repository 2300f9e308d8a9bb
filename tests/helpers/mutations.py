"""Seeded ways to spoil a file or a saved result."""

import copy
import io
import logging
import tempfile
import traceback
import warnings
import zipfile
from collections import Counter
from pathlib import Path

ABSENT = object()
ODD_VALUES = [ABSENT, None, True, False, 0, -1, 2, 0.5, -0.5, 1e305, 1e308, 1e-320, 10**30, 10**400]
ODD_VALUES += [float("nan"), float("inf"), "", "stranger", "\ud800\x1b[2J", [], [1], {}, {"a": 1}]
PIECES = [*(bytes([letter]) for letter in b"\"'\\,;|\t \n\r%?{}[]()<>/-+.:e019\0\xff"), b"\n\n", b'""', b"NA"]
PIECES += [
    b"1e999",
    b"-1e18",
    b"9" * 25,
    b"9" * 400,
    b"inf",
    b"null",
    b"true",
    b"\\ud83d",
    b"\xc2\xb1",
    b"Total",
]
PIECES += [b"2024-02-30", b"0001-01-01", b"9999-12-31 23:59:60", b"T25:00", b"+99:99", b"\xe2\x80\xa8", b"\x0c"]


def places(stored, above=()):
    """Every field. Of a list, its first two parts."""
    parts = stored.items() if isinstance(stored, dict) else enumerate(stored[:2])
    for key, part in parts:
        yield (*above, key)
        if isinstance(part, dict | list):
            yield from places(part, (*above, key))


def changed(stored, place, value):
    """A copy with this one value, which may be a function of the old one."""
    whole = holder = copy.deepcopy(stored)
    for key in place[:-1]:
        holder = holder[key]
    if value is ABSENT:
        del holder[place[-1]]
    else:
        holder[place[-1]] = value(holder[place[-1]]) if callable(value) else value
    return whole


def spoilt(data, rng):
    """With up to three of: a changed byte, a gap, a repeat, a foreign piece, a cut."""
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 3])):
        at = rng.randrange(len(data) + 1)
        at = min(at, rng.randrange(len(data) + 1)) if rng.random() < 0.5 else at  # the header matters most
        stop, how = at + rng.choice([1, 1, 2, 5, 30]), rng.randrange(12)
        if how < 3:
            data[at : at + 1] = bytes([rng.randrange(256) if how else rng.randrange(32, 127)])
        elif how < 5:
            del data[at:stop]
        elif how == 5:
            data[at:at] = data[at:stop] * rng.choice([1, 3])
        elif how < 11:
            data[at : rng.choice([at, at + 1, stop])] = rng.choice(PIECES)
        else:
            del data[at:]
    return bytes(data)


def flipped(data, rng):
    """Of the same length, so that a binary file's offsets still hold."""
    data = bytearray(data)
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(data))
        data[at] = rng.choice([data[at] ^ (1 << rng.randrange(8)), 0, 127, 255, rng.randrange(48, 58)])
    return bytes(data)


def repacked(data, change):
    """A sound zip archive, with `change(name, content)` for each part."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return buffer.getvalue()


def long_run(outcome, seeds, kinds):
    """Prints the first seed that fails at each place."""
    logging.disable()
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as folder:
        for kind in kinds:
            counts = Counter()
            for seed in seeds:
                try:
                    counts[outcome(kind, seed, Path(folder, "input"))] += 1
                except Exception as error:
                    ours = [
                        at
                        for at in traceback.extract_tb(error.__traceback__)
                        if at.filename.endswith(".py") and "site-" not in at.filename
                    ]
                    place = f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"
                    if not counts[place]:
                        print(f"{kind}, seed {seed}: {place}: {error!r:.200}", flush=True)
                    counts[place] += 1
            print(kind, dict(counts), flush=True)
