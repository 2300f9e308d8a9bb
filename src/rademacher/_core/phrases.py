"""Counts and users' text inside messages."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from rademacher._core.unsaved import joined

_Said = TypeVar("_Said", bound=Hashable)
_MOST_NAMED = 12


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
