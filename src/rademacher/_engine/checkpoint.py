"""Finished work, kept in a SQLite file, which holds no code and no pickle.

Its application id is RADE, and its `user_version` is the format. The table `run` has one row, whose `settings`
are a JSON object of the question, the seed and hashes of the inputs. Each row of `parts` holds a series' draws
from `start` to `stop`, as little-endian doubles, or an exact partial sum. Every row has a CRC.

Runs that share a file do not divide the work. SQLite's locks are not reliable on network file systems.
"""

import json
import os
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NoReturn

from rademacher._core import InputError, option
from rademacher._core.digests import digest, earlier_form
from rademacher._core.writing import FilePath, expanded, require_path

FORMAT = 1
_APPLICATION_ID = b"RADE"
_WAIT_SECONDS = 60  # for another run's commit
_SCHEMA = (
    f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE run (settings TEXT NOT NULL, crc INTEGER NOT NULL)",
    "CREATE TABLE parts (series TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL, "
    "value BLOB NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (series, start, stop))",
)
_OBSTACLES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that",
    sqlite3.SQLITE_FULL: "cannot grow, as its disk is full. Make room",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check its disk and your quota",
    sqlite3.SQLITE_READONLY: "cannot be written. Allow writing to it and to its folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Allow writing to it and to its folder",
}
# Closing any handle on a file drops the whole process's locks on it, so threads take turns.
_TURN = threading.RLock()

Record = tuple[int, int, bytes]
# Whether settings of these names could differ because an earlier method chose them or hashed them.
ByMethod = Callable[[set[str]], bool]


class Checkpoint:
    """Each call is one transaction, so that any number of runs can share the file.

    A changed `method` starts new series, beside the draws of the old one.
    """

    def __init__(self, path: FilePath, method: str = "") -> None:
        require_path("checkpoint", path)
        self._path = expanded(path).absolute()
        self.method = method
        self._require_ours()

    @property
    def _prefix(self) -> str:
        return f"{self.method}: " if self.method else ""

    def join(
        self, settings: dict[str, str], seed: int, *, seed_given: bool, by_method: ByMethod | None
    ) -> None:
        """`settings` is everything that the draws depend on. A seed not given yields to the file's."""
        with self._transaction() as database:
            stored = self._stored_settings(database)
            if stored and not seed_given:
                seed = int(stored["seed"])
            if stored:
                settings = {
                    name: stored[name] if stored.get(name) == earlier_form(value) else value
                    for name, value in settings.items()
                }
            self.seed, self._settings = seed, settings | {"seed": str(seed)}
            if stored == self._settings:
                return
            # A run that failed before its first result has left nothing to protect.
            if stored and database.execute("SELECT 1 FROM parts").fetchone():
                changed = set(self._changed(stored))
                if changed & {"question", "seed"} or not (by_method and by_method(changed)):
                    self._refuse_other_run(stored)
                self.method, self._settings = f"{self.method} {digest(settings)}", stored
                return
            text = json.dumps(self._settings)
            database.execute("DELETE FROM run")
            database.execute("INSERT INTO run VALUES (?, ?)", (text, _crc(text)))

    def load(self, series: str) -> Iterator[Record]:
        series = self._prefix + series
        with self._own_transaction() as database:
            yield from database.execute("SELECT start, stop, value FROM parts WHERE series = ?", (series,))

    def has(self, series: str) -> bool:
        series = self._prefix + series
        with self._own_transaction() as database:
            return bool(database.execute("SELECT 1 FROM parts WHERE series = ?", (series,)).fetchone())

    def has_any(self, start: str) -> bool:
        """Whether it holds a series whose stored name starts so."""
        with self._own_transaction() as database:
            names = [name for (name,) in database.execute("SELECT DISTINCT series FROM parts")]
        return any(name.startswith(start) for name in names)

    def save(self, series: str, records: Sequence[Record]) -> None:
        series = self._prefix + series
        with self._own_transaction() as database:
            database.executemany(
                "INSERT OR IGNORE INTO parts VALUES (?, ?, ?, ?, ?)",
                [(series, *record, _crc(series, *record)) for record in records],
            )

    def refuse(self, problem: str) -> NoReturn:
        raise InputError(
            f"The checkpoint {self._path} {problem}. It was left as it is: give "
            + option("checkpoint")
            + " another path to start afresh.",
            code="bad_checkpoint",
        )

    def _require_ours(self) -> None:
        """By its first bytes, since SQLite may write to any database that it opens."""
        if not os.path.isdir(self._path.parent):  # noqa: PTH112, as Path raises on a very long name
            raise InputError(
                f"The checkpoint's folder {self._path.parent} does not exist. Make it first.",
                code="bad_checkpoint",
            )
        if not os.path.exists(self._path):  # noqa: PTH110
            return
        if not self._path.is_file() or not os.access(self._path, os.R_OK):
            self.refuse("is not a file that can be read")
        with _TURN, self._path.open("rb") as file:
            header = file.read(72)
        if header and header[68:] != _APPLICATION_ID:
            self.refuse("is not a rademacher checkpoint")

    def _stored_settings(self, database: sqlite3.Connection) -> dict[str, str] | None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version == 0 and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            for statement in _SCHEMA:
                database.execute(statement)
            return None
        if version != FORMAT:
            self.refuse(f"has format {version}, and this version of rademacher reads format {FORMAT}")
        runs = database.execute("SELECT * FROM run").fetchall()
        if (
            database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",)
            or len(runs) != 1
            or runs[0][1] != _crc(runs[0][0])
            or any(crc != _crc(*record) for *record, crc in database.execute("SELECT * FROM parts"))
        ):
            self.refuse("is damaged")
        return dict(json.loads(runs[0][0]))

    def _changed(self, stored: dict[str, str]) -> list[str]:
        return [name for name in stored | self._settings if stored.get(name) != self._settings.get(name)]

    def _refuse_other_run(self, stored: dict[str, str]) -> NoReturn:
        if stored["question"] != self._settings["question"]:
            self.refuse(f"belongs to a run of {stored['question']}")
        if (changed := self._changed(stored)) == ["seed"]:
            self.refuse(f"was made with seed {stored['seed']}. Give that seed, or none, to go on with it")
        self.refuse(f"comes from another run, which differs in its {' and '.join(changed)}")

    @contextmanager
    def _own_transaction(self) -> Iterator[sqlite3.Connection]:
        with self._transaction() as database:
            if (
                stored := json.loads(database.execute("SELECT settings FROM run").fetchone()[0])
            ) != self._settings:
                self._refuse_other_run(stored)
            yield database

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with (
                _TURN,
                closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS, isolation_level=None)) as database,
            ):
                database.execute("BEGIN IMMEDIATE")
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if obstacle := _OBSTACLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise InputError(
                    f"The checkpoint {self._path} {obstacle}, and run again: the draws in it are safe.",
                    code="unavailable",
                ) from None
            self.refuse(f"is damaged ({error})")


def _crc(*fields: object) -> int:
    return zlib.crc32(b"|".join(field if isinstance(field, bytes) else str(field).encode() for field in fields))
