"""Runs as one table, with a row for each item and a column for each model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NoReturn

import numpy as np
import pandas as pd

from rademacher._core import Note, doubt, fault, info, option
from rademacher._core.phrases import counted, listed, path_text, quoted
from rademacher._core.table import Assigned, Stated, Table
from rademacher._metrics import is_loss
from rademacher._tables.cells.checks import KEEP_SHARED
from rademacher._tables.grid import require_shape
from rademacher._tables.runs.choosing import ByTask, chosen_runs, open_choices, refuse_to_choose
from rademacher._tables.runs.finding import find_runs
from rademacher._tables.runs.run import NO_FILTER, Choice, Run, Task, Wanted, is_among

_TASK = "task"


def read_board(paths: Sequence[str], wanted: Wanted, *, missing: bool) -> Table:
    source = path_text(paths[0]) + f" (with {counted(len(paths) - 1, 'other path')})" * (len(paths) > 1)
    runs, notes = find_runs(paths, wanted)
    by_task, about_runs = chosen_runs(runs, wanted, source)
    tasks, about_tasks = _loaded(by_task, wanted, source)
    frames = {task.name: task.frame() for task in tasks}
    models = list(dict.fromkeys(model for task in tasks for model in task.sources))
    require_shape(sum(map(len, frames.values())), len(models), source, wanted.reading.max_cells)
    if len(tasks) > 1:
        _require_comparable(tasks, frames, models, wanted, source)
    frame = pd.concat(frames, names=[_TASK]) if len(tasks) > 1 else frames[tasks[0].name]
    if frame.empty:
        raise fault(source, "has no scored samples", "too_little_data")
    if not missing:
        _require_complete(tasks, frames, models, source)
    notes += [*about_runs, *about_tasks, *_about_samples(tasks)]
    notes += [note for task in tasks for note in task.notes]
    directions = {task.higher_is_better for task in tasks}
    stated = Stated(
        benchmarks=_TASK if len(tasks) > 1 else None,
        score=", ".join(dict.fromkeys(task.choice.score for task in tasks)),
        higher_is_better=directions.pop() if len(directions) == 1 else None,
        has_candidates_in_columns=True,
    )
    roles = {_TASK: Assigned("benchmark", "export")} if len(tasks) > 1 else {}
    roles["item"] = Assigned("item", "export")
    summary = f"{source}: {counted(len(frame), 'item')} × {counted(len(models), 'model')}."
    return Table(
        frame,
        source,
        tuple(dict.fromkeys(notes)),
        np.arange(len(frame)),
        roles | dict.fromkeys(frame.columns, Assigned("score", "export")),
        summary=summary,
        stated=stated,
        is_file=True,
    )


def _loaded(by_task: ByTask, wanted: Wanted, source: str) -> tuple[list[Task], list[Note]]:
    """The tasks that have a score which the options allow. None may have several."""
    tasks, offered, unsettled = [], dict[str, list[Choice]](), list[list[Choice]]()
    for name, runs in by_task.items():
        samples = runs[0].load()
        offered[name], choices = samples.offered, open_choices(samples, runs[0], wanted)
        if len(choices) > 1:
            unsettled.append(choices)
        elif choices and not unsettled:
            tasks.append(task := Task(name, choices[0]))
            task.add(runs[0], samples)
            for run in runs[1:]:
                samples = run.load()
                if task.choice not in open_choices(samples, run, wanted):
                    _refuse_other_scores(run, samples.offered, runs[0], task.choice)
                task.add(run, samples)
    if unsettled:
        needed = [_TASK] * (len(offered) > 1)
        needed += [
            key
            for at, key in enumerate(Choice._fields)
            if any(len({c[at] for c in each}) > 1 for each in unsettled)
        ]
        refuse_to_choose(source, "can be ranked in several ways", offered, needed)
    passed = [name for name in offered if name not in {task.name for task in tasks}]
    needed = [key for key, given in zip(Choice._fields, (wanted.scores, wanted.filters), strict=True) if given]
    if not tasks or (passed and wanted.tasks) or _has_unused(wanted, tasks):
        refuse_to_choose(source, "lacks a score or a filter that was asked for", offered, needed or ["score"])
    message = f"Left out, as they lack the score or the filter that was asked for: {listed(passed, 6)}."
    return tasks, [info("other_tasks", message)] * bool(passed)


def _has_unused(wanted: Wanted, tasks: list[Task]) -> bool:
    """A name that was mistyped would otherwise drop a task."""
    scores, filters = zip(*(task.choice for task in tasks), strict=True)
    return not all(is_among(name, scores) for name in wanted.scores) or not all(
        is_among(name, filters) for name in wanted.filters
    )


def _refuse_other_scores(run: Run, offered: list[Choice], first: Run, choice: Choice) -> NoReturn:
    has = listed(dict.fromkeys(map(_spelt, offered)), 8, str)
    advice = "Choose a " + option("score") + " that both have, or leave out a model"
    raise fault(
        run.source, f"has {has}, but not {_spelt(choice)} as {first.source} does. " + advice, "mismatch"
    )


def _require_comparable(
    tasks: list[Task], frames: dict[str, pd.DataFrame], models: list[str], wanted: Wanted, source: str
) -> None:
    """A mean over tasks needs every model on each, and scores that are in one unit and run one way."""
    offered = {task.name: [task.choice] for task in tasks}
    for task in [] if wanted.tasks else tasks:
        if absent := [model for model in models if model not in task.sources]:
            problem = f"has no finished run of {listed(absent)} on {quoted(task.name)}"
            refuse_to_choose(source, f"{problem}, so its tasks cannot be ranked together", offered, [_TASK])
    are_shares = {not ((frame < 0) | (frame > 1)).to_numpy().any() for frame in frames.values()}
    is_one_unit = are_shares == {True} or (
        are_shares == {False} and len({task.choice.score for task in tasks}) == 1
    )
    are_losses = {task.higher_is_better is False or is_loss(task.choice.score) for task in tasks}
    if len(are_losses) > 1 or not is_one_unit:
        refuse_to_choose(source, "has tasks whose scores differ in unit or direction", offered, [_TASK])


def _require_complete(
    tasks: list[Task], frames: dict[str, pd.DataFrame], models: list[str], source: str
) -> None:
    for task in tasks:
        gaps = frames[task.name].reindex(columns=models).isna()
        if (lacking := gaps.sum()).any():
            model = str(lacking.idxmax())
            of_task = f" of {quoted(task.name)}" if task.name else ""
            problem = (
                f"has no score of {quoted(model)} for {lacking[model]:,} of the {len(gaps):,} items{of_task}"
            )
            problem += f", such as {quoted(gaps[model].idxmax())}"
            if n_errors := task.n_errors.get(model):
                problem += f": {counted(n_errors, 'sample')} errored"
            advice = "Run those again, " + KEEP_SHARED + ", or give " + option("exclude", model)
            raise fault(task.sources.get(model, source), f"{problem}. " + advice, "bad_value")


def _about_samples(tasks: list[Task]) -> Iterator[Note]:
    errors, unscored = Counter[str](), Counter[str]()
    for task in tasks:
        errors.update(task.n_errors)
        unscored.update({model: max(0, n - task.n_errors[model]) for model, n in task.n_unscored.items()})
    for code, counts, fate in (
        ("errored_samples", errors, "errored"),
        ("unscored_samples", unscored, "had no score"),
    ):
        if counts.total():
            said = f"{counted(counts.total(), 'sample')} {fate}"
            who = listed((+counts).most_common(), 6, lambda pair: f"{pair[1]:,} of {quoted(pair[0])}")
            yield doubt(
                code, f"{said}: {who}. A sample with no score counts for nothing, and not as wrong.", said
            )
    if (most := max(task.most_repeats for task in tasks)) > 1:
        yield info("repeats_averaged", f"Each item's epochs or repeats, up to {most:,}, were averaged.")
    yield info("runs", f"Read {_described(tasks)}." + " Each task counts equally." * (len(tasks) > 1))


def _described(tasks: list[Task]) -> str:
    by_choice: dict[Choice, list[str]] = {}
    for task in tasks:
        by_choice.setdefault(task.choice, []).append(task.name)
    parts = [
        _spelt(choice) + (f" on {listed(names)}" if any(names) else "") for choice, names in by_choice.items()
    ]
    return "the score " + listed(parts, 4, str)


def _spelt(choice: Choice) -> str:
    return quoted(choice.score) + ("" if choice.filter == NO_FILTER else f" under {quoted(choice.filter)}")
