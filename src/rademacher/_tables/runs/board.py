"""Runs as one table, with a row for each item and a column for each model."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from rademacher._core import Note, doubt, fault, info, option
from rademacher._core.phrases import counted, listed, path_text, quoted
from rademacher._core.table import Assigned, Stated, Table
from rademacher._metrics import is_loss
from rademacher._tables.cells.checks import KEEP_SHARED
from rademacher._tables.grid import require_shape
from rademacher._tables.runs.benchmarks import TASK, Benchmark, arrival_in, benchmark_of
from rademacher._tables.runs.choosing import chosen_benchmarks, chosen_runs, refuse_to_choose
from rademacher._tables.runs.finding import find_runs
from rademacher._tables.runs.loading import loaded, spelt_choice
from rademacher._tables.runs.run import Choice, Wanted
from rademacher._tables.runs.sources import sources_of
from rademacher._tables.runs.task import Task

_LEFT_OUT = "A sample with no score counts for nothing, and not as wrong."
# By what became of a sample: the note's code, what befell it, and how it counts.
_FATES = {
    "errored": ("errored_samples", "errored", _LEFT_OUT),
    "scored": (
        "errored_samples",
        "errored and got a score all the same",
        "Each counts with that score, which is most often the lowest, as it does in the tool's own mean.",
    ),
    "unscored": ("unscored_samples", "had no score", _LEFT_OUT),
}


def read_board(paths: Sequence[str], wanted: Wanted, *, for_call: bool) -> Table:
    """A call is given the keys that its options name. Without one they are handed on as if found."""
    source = path_text(paths[0]) + f" (with {counted(len(paths) - 1, 'other path')})" * (len(paths) > 1)
    benchmarks, notes = _benchmarks(paths, wanted, source)
    tasks = [task for one in benchmarks for task in one.sheets]
    models = list(dict.fromkeys(model for task in tasks for model in task.runs))
    frames, are_several = {one.name: one.whole.frame for one in benchmarks}, len(benchmarks) > 1
    require_shape(sum(map(len, frames.values())), len(models), source, wanted.reading.max_cells)
    if not wanted.tasks:
        _require_every_model(benchmarks, models, source)
    if are_several:
        _require_comparable(benchmarks, source)
    frame = pd.concat(frames, names=[TASK]) if are_several else benchmarks[0].whole.frame
    if any(own.empty for own in frames.values()):
        raise fault(source, "has no scored samples", "too_little_data")
    if not wanted.may_lack:
        _require_complete(benchmarks, models, source)
    notes += [*_about_samples(tasks), _about_reading(benchmarks)]
    notes += [note for task in tasks for note in task.notes]
    notes += [note for one in benchmarks for note in one.notes]

    roles = {TASK: Assigned("benchmark", "export")} if are_several else {}
    roles |= {"item": Assigned("item", "export"), **dict.fromkeys(frame.columns, Assigned("score", "export"))}
    aside, found = {}, {}
    for name, assigned, values in sources_of(benchmarks, wanted.keys, source):
        free = f"{name} (metadata)" if name in roles else name
        roles[free] = assigned
        if for_call and assigned.reason == "option":
            aside[name] = values.set_axis(frame.index).rename(name)
        else:
            found[free] = values.set_axis(frame.index).rename(free)
    if repeats := benchmarks[0].whole.repeats:
        roles[repeats.name] = Assigned("seed", "option" if "seeds" in wanted.keys else "name")
    elif typed := wanted.keys.get("seeds"):
        problem = f"has no model whose items are repeated by a column {quoted(typed)}. Leave out "
        raise fault(source, problem + option("seeds"), "bad_option")
    directions = {task.higher_is_better for task in tasks}
    stated = Stated(
        benchmarks=TASK if are_several else None,
        score=", ".join(dict.fromkeys(task.choice.score for task in tasks)),
        higher_is_better=False if False in directions else all(directions) or None,
        has_candidates_in_columns=True,
    )
    arrival = arrival_in(one.whole for one in benchmarks)
    return Table(
        frame,
        source,
        tuple(dict.fromkeys(notes)),
        np.arange(len(frame)),
        roles,
        aside,
        found,
        repeats,
        summary=f"{source}: {counted(len(frame), 'item')} × {counted(len(models), 'model')}.",
        stated=stated,
        is_file=True,
        arrival=None if (np.diff(arrival) > 0).all() else arrival,
    )


def _benchmarks(paths: Sequence[str], wanted: Wanted, source: str) -> tuple[list[Benchmark], list[Note]]:
    runs, about_files = find_runs(paths, wanted)
    chosen = chosen_benchmarks(runs, wanted, source)
    by_task, about_runs = chosen_runs(runs, [task for own in chosen.values() for task in own], wanted, source)
    found, about_tasks = loaded(chosen, by_task, wanted, source)
    if wanted.total is not None and not any(task.omits_zeros for own in found.values() for task in own):
        raise fault(source, "lists every item that it scores. Leave out " + option("total"), "bad_option")
    benchmarks = [benchmark_of(name, tasks, wanted) for name, tasks in found.items()]
    return benchmarks, [*about_files, *about_runs, *about_tasks]


def _offered(benchmarks: list[Benchmark]) -> dict[str, list[Choice]]:
    return {one.name: [one.first.choice] for one in benchmarks}


def _require_every_model(benchmarks: list[Benchmark], models: list[str], source: str) -> None:
    for task in (task for one in benchmarks for task in one.sheets):
        if absent := [model for model in models if model not in task.runs]:
            problem = f"has no finished run of {listed(absent)} on {quoted(task.name)}"
            offered = _offered(benchmarks) | {task.name: [task.choice]}
            refuse_to_choose(source, f"{problem}, so its tasks cannot be ranked together", offered, [TASK])


def _require_comparable(benchmarks: list[Benchmark], source: str) -> None:
    """A mean over tasks needs scores that are in one unit and run one way."""
    frames, tasks = [one.whole.frame for one in benchmarks], [one.first for one in benchmarks]
    are_shares = {not ((frame < 0) | (frame > 1)).to_numpy().any() for frame in frames}
    is_one_unit = are_shares == {True} or (
        are_shares == {False} and len({task.choice.score for task in tasks}) == 1
    )
    are_losses = {task.higher_is_better is False or is_loss(task.choice.score) for task in tasks}
    if len(are_losses) > 1 or not is_one_unit:
        problem = "has tasks whose scores differ in unit or direction"
        refuse_to_choose(source, problem, _offered(benchmarks), [TASK])


def _require_complete(benchmarks: list[Benchmark], models: list[str], source: str) -> None:
    for task, sheet in (pair for one in benchmarks for pair in one.sheets.items()):
        gaps = sheet.frame.reindex(columns=models).isna()
        if (lacking := gaps.sum()).any():
            model = str(lacking.idxmax())
            of_task = f" of {quoted(task.name)}" if task.name else ""
            problem = (
                f"has no score of {quoted(model)} for {lacking[model]:,} of the {len(gaps):,} items{of_task}"
            )
            problem += f", such as {quoted(gaps[model].idxmax())}"
            if n_errors := task.fates["errored"][model]:
                problem += f": {counted(n_errors, 'sample')} errored"
            advice = "Run those again, " + KEEP_SHARED + ", or give " + option("exclude", model)
            file = task.runs[model][0].source if model in task.runs else source
            raise fault(file, f"{problem}. " + advice, "bad_value")


def _about_samples(tasks: list[Task]) -> Iterator[Note]:
    for fate, (code, befell, counts_as) in _FATES.items():
        if counts := sum((task.fates[fate] for task in tasks), Counter[str]()):
            said = f"{counted(counts.total(), 'sample')} {befell}"
            who = listed(counts.most_common(), 6, lambda pair: f"{pair[1]:,} of {quoted(pair[0])}")
            yield doubt(code, f"{said}: {who}. {counts_as}", said)
    if (most := max(task.most_repeats for task in tasks)) > 1:
        yield info("repeats_averaged", f"Each item's epochs or repeats, up to {most:,}, were averaged.")


def _about_reading(benchmarks: list[Benchmark]) -> Note:
    by_choice: dict[Choice, list[str]] = {}
    for one in benchmarks:
        by_choice.setdefault(one.first.choice, []).append(one.name)
    parts = [
        spelt_choice(key) + (f" on {listed(names)}" if any(names) else "") for key, names in by_choice.items()
    ]
    message = f"Read the score {listed(parts, 4, str)}." + " Each task counts equally." * (len(benchmarks) > 1)
    if groups := [one.name for one in benchmarks if one.is_group]:
        message += f" The subtasks of {listed(groups)} are weighted as in the log's own score."
    return info("runs", message)
