"""Which column was taken for what, in one line."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import get_args

from rademacher._core.messages import InputError, words_of
from rademacher._core.phrases import counted, listed
from rademacher._core.table import Assigned, Role

LEAD = "Roles: "
_ROOM = 90  # letters, within which the candidates are named and beyond which they are counted
_MOST_NAMED = 4
# The reader's notes that tell no more than the line does, if it has one of these roles.
_TOLD_BY = {
    "long_table": ("candidate",),
    "text_columns": ("unused", "slice"),
    "row_labels": ("item", "date", "fold", "seed"),
}


def by_role(roles: Mapping[str, Assigned]) -> dict[str, tuple[str, ...]]:
    columns: dict[str, list[str]] = {role: [] for role in get_args(Role)}
    for name, (role, _) in roles.items():
        columns[role].append(name)
    return {role: tuple(names) for role, names in columns.items() if names}


def in_one_line(columns: Mapping[str, Sequence[str]]) -> str:
    """`columns` is by role. A wide table's scores are its candidates."""
    parts = {role: f"{role} {listed(names, _MOST_NAMED)}" for role, names in columns.items()}
    if (scores := columns.get("score")) and "candidate" in columns:
        parts["score"] = f"value {listed(scores)}"
    elif scores:
        parts["score"] = f"candidate{'s' * (len(scores) > 1)} {listed(scores, _MOST_NAMED)}"
        if len("; ".join(parts.values())) > _ROOM:
            parts["score"] = counted(len(scores), "column") + " of candidates"
    return "; ".join(parts.values())


@contextmanager
def shown_if_refused(roles: Mapping[str, Assigned]) -> Iterator[None]:
    """Adds the line to a refusal of what can be read in two ways, with the roles as they stand by then."""
    try:
        yield
    except InputError as error:
        if error.code != "ambiguous" or not roles:
            raise
        words = words_of(error) + f" Roles so far: {in_one_line(by_role(roles))}."
        raise InputError(words, code=error.code) from None


def tells(columns: Mapping[str, Sequence[str]], code: str) -> bool:
    """Whether the line says as much as the note with this code."""
    return any(role in columns for role in _TOLD_BY.get(code, ()))
