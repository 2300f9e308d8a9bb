"""A benchmark is one task, or a group whose items are those of its tasks, weighted as its tool weighs them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import Note
from rademacher._core.labels import Codes
from rademacher._core.table import Role
from rademacher._tables.runs.run import Choice, Group, Wanted
from rademacher._tables.runs.task import Sheet, Task, about_mean, equal_strata

TASK, SUBTASK = "task", "subtask"


@dataclass(frozen=True, eq=False)
class Benchmark:
    name: str
    sheets: dict[Task, Sheet]
    whole: Sheet
    notes: tuple[Note, ...] = ()

    @property
    def first(self) -> Task:
        return next(iter(self.sheets))

    @property
    def is_group(self) -> bool:
        return self.name != self.first.name

    def metadata_keys(self) -> list[str]:
        return [*[SUBTASK] * self.is_group, *(key for task in self.sheets for key in task.metadata.values)]

    def roles(self) -> dict[str, Role]:
        """Parts that have fixed shares in the score are no source of noise."""
        roles = {key: role for task in self.sheets for key, role in task.metadata.roles().items()}
        return {key: role for key, role in roles.items() if role != "slice" or key != self.first.strata}

    def labels(self, key: str) -> Sequence[Any]:
        """With None where an item has none."""
        if key == SUBTASK and self.is_group:
            return _subtasks(self.sheets)
        return [one for task, sheet in self.sheets.items() for one in task.metadata.of(key, sheet.frame.index)]


def benchmark_of(name: str, tasks: list[Task], wanted: Wanted) -> Benchmark:
    sheets = {task: task.sheet(wanted) for task in tasks}
    if name == tasks[0].name:
        return Benchmark(name, sheets, sheets[tasks[0]])
    frame = pd.concat(sheet.frame for sheet in sheets.values())
    subtasks, choice = _subtasks(sheets), tasks[0].choice
    frame.index = pd.Index(map("{}/{}".format, subtasks, frame.index), name="item")
    logged = {
        model: {run.groups.get(name) for task in tasks for run in task.runs.get(model, ())}
        for model in frame.columns
    }
    groups = [group for own in logged.values() for group in own if group]
    are_equal = bool(groups) and all(_is_unweighted(group, choice) for group in groups)
    inner = np.concatenate([sheet.weights / sheet.weights.mean() for sheet in sheets.values()])

    def weights(rows: Any) -> Any:
        return inner[rows] * (equal_strata(np.array(subtasks, object)[rows].tolist()) if are_equal else 1)

    def about_means() -> Iterator[Note]:
        for model, own in logged.items():
            group, rows = next(iter(own)), frame[model].notna().to_numpy()
            if len(own) == 1 and group and choice in group.reported and rows.any():
                mean = float(np.average(frame[model][rows], weights=weights(rows)))
                yield from about_mean(str(model), f"The group {name}", mean, group.reported[choice])

    return Benchmark(
        name, sheets, Sheet(frame, weights(slice(None)), arrival_in(sheets.values())), tuple(about_means())
    )


def arrival_in(sheets: Iterable[Sheet]) -> Codes:
    """For their rows when they are stacked, one sheet after another."""
    places: list[Codes] = []
    for sheet in sheets:
        places.append(sheet.arrival.argsort().argsort() + sum(map(len, places)))
    return np.concatenate(places)


def _subtasks(sheets: dict[Task, Sheet]) -> list[str]:
    return [task.name for task, sheet in sheets.items() for _ in range(len(sheet.frame))]


def _is_unweighted(group: Group, choice: Choice) -> bool:
    """A score that the group does not report goes as those that it does."""
    return group.unweighted.issuperset([choice] if choice in group.reported else group.reported)
