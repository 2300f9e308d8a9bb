"""Writing a file whole or not at all."""

import os
import secrets
from pathlib import Path

from rademacher._core import options
from rademacher._core.messages import InputError

FilePath = str | os.PathLike[str]


def require_path(name: str, path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        options.refuse(name, f"the path of a file, not {path!r:.60}.")


def write_whole(path: FilePath, data: bytes) -> None:
    require_path("path", path)
    given = Path(path).expanduser()
    try:
        if given.exists() and not given.is_file():  # a pipe must not be replaced
            given.write_bytes(data)
            return
        target = given.resolve()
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
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.", code="bad_file") from None
