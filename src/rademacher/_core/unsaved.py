"""Words for the terminal alone. Whatever is saved or passed around holds others in their place."""

import os
from collections.abc import Iterable
from pathlib import PurePath
from typing import Self


class Unsaved(str):
    """Text that reads as itself, and is saved as `instead`.

    Joining it with + or `joined` keeps the mark. An f-string, a slice or any method of `str` loses it.
    """

    instead: str

    def __new__(cls, text: str, instead: str = "") -> Self:
        marked = super().__new__(cls, text)
        marked.instead = instead
        return marked

    def __add__(self, other: str) -> str:
        return joined([self, other]) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return joined([other, self])


def saved(text: str) -> str:
    return text.instead if isinstance(text, Unsaved) else text


def joined(texts: Iterable[str], between: str = "") -> str:
    parts = list(texts)
    text, instead = between.join(parts), between.join(map(saved, parts))
    return text if text == instead else Unsaved(text, instead)


def path_text(path: str | os.PathLike[str]) -> str:
    """A path as it was given, which is saved without the folders above it."""
    return joined([Unsaved(os.fspath(path), PurePath(path).name or ".")])
