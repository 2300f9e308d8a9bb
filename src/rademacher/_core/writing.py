"""The one rule for every output: it replaces only our own file of its kind, and is written whole."""

import os
import secrets
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

from rademacher._core import options
from rademacher._core.messages import InputError, option

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Output:
    """A kind of file that we write. `is_ours` judges by its contents, so a copy of one counts too."""

    noun: str
    is_ours: Callable[[IO[bytes]], bool]

    def require_free(self, path: FilePath, *, overwrite: bool) -> None:
        """To be called before the work starts."""
        require_writable(path)
        if options.switch("overwrite", overwrite):
            return
        with _reporting_failure(path):
            if (target := expanded(path)).is_file() and target.stat().st_size and not self.is_at(target):
                refuse_to_replace(path, f"is not a {self.noun} as rademacher wrote it")

    def is_at(self, path: Path) -> bool:
        with path.open("rb") as file:
            return self.is_ours(file)

    def write(self, path: FilePath, data: bytes, *, overwrite: bool) -> None:
        self.require_free(path, overwrite=overwrite)  # again, as a run may take hours
        with _reporting_failure(path):
            if _is_stream(given := expanded(path)):
                given.write_bytes(data)
            else:
                _replace(given.resolve(), data)


def require_path(name: str, path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        options.refuse(name, f"the path of a file, not {path!r:.60}.")


def expanded(path: FilePath) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111, as Path raises on a name such as ~$book.csv


def require_writable(path: FilePath) -> None:
    require_path("path", path)
    with _reporting_failure(path):
        if _is_stream(given := expanded(path)):
            return
        target = given.resolve()
        if not target.parent.is_dir():
            _cannot_write(path, f"there is no folder {Path(path).parent}. Make it first")
        if os.fspath(path).endswith(("/", os.sep)) or (target.exists() and not target.is_file()):
            _cannot_write(path, "it is a folder or a device. Name a file")
        if not all(os.access(part, os.W_OK) for part in (target.parent, target) if part.exists()):
            _cannot_write(path, "it or its folder is read-only. Give another path")


def refuse_to_replace(path: FilePath, problem: str) -> NoReturn:
    raise InputError(
        f"This would overwrite {path}, which {problem}. It was left as it is. Give another path, or "
        + option("overwrite", True)
        + " if you mean to lose what it holds.",
        code="bad_file",
    )


def _is_stream(path: Path) -> bool:
    """A pipe or a terminal holds nothing to lose, and must not be replaced."""
    return path.exists() and (stat.S_ISFIFO(mode := path.stat().st_mode) or stat.S_ISCHR(mode))


def _replace(target: Path, data: bytes) -> None:
    partial = target.with_name(f".rademacher-{secrets.token_hex(6)}")
    try:
        with partial.open("xb") as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _reporting_failure(path: FilePath) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:  # the last two are a null byte, and a loop of links
        _cannot_write(path, str(getattr(error, "strerror", None) or error))


def _cannot_write(path: FilePath, problem: str) -> NoReturn:
    raise InputError(f"Cannot write {path}: {problem}.", code="bad_file") from None
