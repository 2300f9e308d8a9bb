"""Items that were shuffled and then numbered have the same ids, and are not the same items."""

from collections.abc import Callable
from functools import cache
from typing import Any

from rademacher._core import fault
from rademacher._core.phrases import quoted
from rademacher._tables.runs.run import Marks, Run, Samples


class Questions:
    """Those of one task, as the first run to hold each item has it."""

    def __init__(self) -> None:
        self._marks: Marks = {}
        self._sources: dict[Any, tuple[str, Callable[[], Marks]]] = {}

    def require_same(self, run: Run, samples: Samples) -> None:
        if samples.marks == self._marks:
            return
        closer = cache(samples.closer_marks or dict)
        unlike = _unlike(samples.marks, self._marks)
        if unlike and samples.closer_marks:
            known = {item: theirs()[item] for item, (_, theirs) in self._sources.items() if item in theirs()}
            unlike = _unlike(closer(), known) + [item for item in unlike if item not in known]
        if unlike:
            problem = (
                f"has another question than {self._sources[unlike[0]][0]} under the id {quoted(unlike[0])}"
            )
            raise fault(run.source, f"{problem}. Name only the files of runs on the same items", "mismatch")
        source = run.source, closer
        self._sources = dict.fromkeys(samples.marks, source) | self._sources
        self._marks = samples.marks | self._marks


def _unlike(marks: Marks, known: Marks) -> list[Any]:
    """A prompt may be reworded or its answers reordered, so one mark is enough, unless the question moved."""
    if not known:
        return []
    # A mark that all the items share, such as an empty target, tells nothing.
    kinds = list(zip(*marks.values(), strict=True))
    telling = [at for at, kind in enumerate(kinds) if len(set(kind)) > 1] or range(len(kinds))
    elsewhere = {theirs[0] for theirs in known.values()} - {None}

    def is_unlike(own: tuple[Any, ...], theirs: tuple[Any, ...]) -> bool:
        pairs = [(own[at], theirs[at]) for at in telling if at < len(theirs)]
        agreements = [mine == other for mine, other in pairs if mine is not None and other is not None]
        has_moved = theirs[0] not in (own[0], None) and own[0] in elsewhere
        return has_moved or (bool(agreements) and not any(agreements))

    return [item for item, own in marks.items() if item in known and is_unlike(own, known[item])]
