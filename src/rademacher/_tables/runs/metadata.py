"""What the logs say of each item, and which of it gives the groups, the weights and the slices."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rademacher._core.labels import bare
from rademacher._core.table import Role
from rademacher._tables.formats.json_lines import spelt
from rademacher._tables.runs.run import Samples

_LONGEST_LABEL = 60
_SURELY_KEPT = 900  # letters, of the 1,024 or so in Inspect's summaries


def label(value: Any) -> Any:
    """A value of the metadata, small enough to keep for each item."""
    if value is None or isinstance(value, int | float):
        return value
    text = " ".join((value if isinstance(value, str) else json.dumps(value, sort_keys=True)).split())
    if len(text) <= _LONGEST_LABEL:
        return text
    return f"{text[:40]}… {zlib.crc32(text[:_SURELY_KEPT].encode(errors='replace')):08x}"


def _differ(one: Any, other: Any) -> bool:
    """By more than a slip of spelling."""
    return bool(one != other) and bare(str(one)) != bare(str(other))


class Metadata:
    """Of one task's items, from all its runs."""

    def __init__(self) -> None:
        self.values: dict[str, dict[str, Any]] = {}  # by key, and the item as text
        self.unlike: dict[
            str, str
        ] = {}  # the keys whose values change from run to run, with a file that shows it
        self._roles: dict[str, Role] = {}
        self._n_runs, self._n_having = 0, Counter[str]()
        self._last: Mapping[str, dict[Any, Any]] = {}

    def add(self, source: str, samples: Samples) -> None:
        self._n_runs += 1
        self._n_having.update(samples.roles.keys())
        self._roles |= {key: role for key, role in samples.roles.items() if self._roles.get(key) != "group"}
        for key, own in samples.metadata.items():
            known = self.values.setdefault(key, {})
            if own != self._last.get(key):
                for item, value in own.items():
                    if (
                        value is not None
                        and value == value
                        and _differ(known.setdefault(str(item), value), value)
                    ):
                        self.unlike.setdefault(key, source)
        self._last = samples.metadata

    def roles(self) -> dict[str, Role]:
        """What is not the same in every run may describe an answer, and not its question."""
        shared = {key for key, n in self._n_having.items() if n == self._n_runs and key not in self.unlike}
        return {key: role for key, role in self._roles.items() if role == "group" or key in shared}

    def of(self, key: str, items: Iterable[Any]) -> Sequence[Any]:
        known = self.values.get(key, {})
        return [spelt(known.get(str(item))) for item in items]
