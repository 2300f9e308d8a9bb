"""Counts and users' text inside messages."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(cell: object) -> str:
    """Short, and with control characters spelt out."""
    text = str(cell)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def listed(cells: Sequence[object], most: int = 6) -> str:
    rest = f" and {len(cells) - most:,} more" if len(cells) > most else ""
    return ", ".join(map(quoted, cells[:most])) + rest
