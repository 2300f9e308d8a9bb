"""Counts and users' text inside messages. Some of that text is for the terminal alone, and is never saved."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, Self, TypeVar

_Said = TypeVar("_Said", bound=Hashable)
_MOST_NAMED = 12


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


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def quoted(cell: object) -> str:
    """With control characters spelt out. A very long one loses its middle, as names often differ at the end."""
    text = str(cell)
    return repr(text if len(text) <= 100 else f"{text[:60]}…{text[-39:]}")


def listed(cells: Iterable[object], most: int = 3, spell: Callable[[Any], str] = quoted) -> str:
    cells = list(cells)
    shown = joined(map(spell, cells[:most]), ", ")
    return shown + f" and {len(cells) - most:,} more" if len(cells) > most else shown


def named(names: Sequence[str]) -> str:
    """As the subject of a sentence: up to three in full."""
    if len(names) > 3:
        return listed(names, 2, str)
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def roll_call(names: Sequence[str]) -> str:
    """Parted by semicolons, since a candidate's name often holds commas."""
    others = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED] or ["none"]) + f" and {others:,} more" * (others > 0)


def owners(said_of: Mapping[str, Iterable[_Said]]) -> dict[_Said, list[str]]:
    """Each thing that is said, once, with the names that it is said of."""
    found: dict[_Said, list[str]] = {}
    for name, sayings in said_of.items():
        for said in sayings:
            found.setdefault(said, []).append(name)
    return found


def in_the_lead(leaders: Sequence[str]) -> str:
    return f"{leaders[0]} leads" if len(leaders) == 1 else f"{named(leaders)} share the lead"


def no_clear_winner(leaders: Sequence[str], n_tied: int, total: int, noun: str) -> str:
    link, tied = "but" if len(leaders) == 1 else "and", _some_of(n_tied, total, noun)
    return f"No clear winner: {in_the_lead(leaders)}, {link} {tied} could be the best."


def _some_of(count: int, total: int, noun: str) -> str:
    if count < total:
        return f"{count:,} of the {total:,} {noun}s"
    return f"either {noun}" if total == 2 else f"any of the {total:,} {noun}s"


def no_candidate(names: list[str]) -> str:
    return f"{listed(names)} may not be {'a candidate' if len(names) == 1 else 'candidates'}"
