"""Which runs count, and which of their scores."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NoReturn

from rademacher._core import Note, doubt, fault, info, option
from rademacher._core.labels import matching
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, path_text, quoted
from rademacher._tables.grid import find_name
from rademacher._tables.runs.run import NO_FILTER, Choice, Run, Samples, Wanted, is_among

_MOST_LISTED = 20
_TASK_SETTINGS = ("task_version", "task_args", "num_fewshot")
ByTask = dict[str, list[Run]]


def chosen_runs(runs: list[Run], wanted: Wanted, source: str) -> tuple[ByTask, list[Note]]:
    """The latest that finished, for each task and model that is wanted."""
    tasks = list(dict.fromkeys(run.task for run in runs))
    if wanted.tasks and tasks == [""]:
        raise fault(source, "does not name its tasks. Leave out " + option("task"), "bad_option")
    tasks = [find_name(name, tasks, source, "task") for name in wanted.tasks] or tasks
    models, reading = list(dict.fromkeys(run.model for run in runs)), wanted.reading
    # In a model's own table, a name that is left out may be a column's.
    excluded = [name for name in reading.exclude if tasks != [""] or matching(name, models)]
    left_out = [find_name(name, models, source, "model") for name in excluded]
    models = [find_name(name, models, source, "model") for name in reading.columns] or models
    attempts = defaultdict[tuple[str, str], list[Run]](list)
    for run in sorted(runs, key=lambda run: run.time):
        if run.task in tasks and run.model in models and run.model not in left_out:
            attempts[run.task, run.model].append(run)

    by_task: ByTask = {task: [] for task in tasks}
    reruns, failed = [], []
    for (task, _), tried in sorted(attempts.items()):
        if finished := [run for run in tried if not run.failure]:
            by_task[task].append(finished[-1])
            reruns += [(finished[-1], finished[:-1])] * (len(tried) > 1)
        failed += [run for run in tried if run.failure]
    if not (by_task := {task: found for task, found in by_task.items() if found}):
        why = f": {failed[-1].source} cannot be used, as {failed[-1].failure}" if failed else ""
        raise fault(source, f"has no finished run to read{why}", "too_little_data")
    return by_task, [*_about_failures(failed, by_task), *_about_reruns(reruns), *_about_tasks(by_task)]


def _about_failures(failed: list[Run], by_task: ByTask) -> Iterable[Note]:
    if not failed:
        return
    files = list({run.source: run for run in failed}.values())
    message = "Passed over " + listed(files, 3, lambda run: path_text(run.source) + f", as {run.failure}") + "."
    used = {run.model for runs in by_task.values() for run in runs}
    if absent := list(dict.fromkeys(run.model for run in failed if run.model not in used)):
        yield doubt("failed_runs", message, f"no run of {listed(absent)} could be used")
    else:
        yield info("failed_runs", message)


def _about_reruns(reruns: list[tuple[Run, list[Run]]]) -> Iterable[Note]:
    """Each run that was used, with the finished ones before it."""
    for run, earlier in reruns:
        if earlier and not run.time:
            problem = f"and {earlier[-1].source} both hold {quoted(run.model)}. Name only one of them"
            raise fault(run.source, problem, "ambiguous")
    if reruns:
        used = listed((run for run, _ in reruns), _MOST_LISTED, lambda run: path_text(run.source))
        yield info(
            "reruns", "Of several runs of a model on a task, the latest that finished counts: " + used + "."
        )
    changed = defaultdict[str, set[str]](set)
    for run, earlier in reruns:
        for other in earlier:
            names = {*run.settings, *other.settings}
            changed[run.model] |= {name for name in names if run.settings.get(name) != other.settings.get(name)}
    if models := [model for model, names in changed.items() if names]:
        settings = listed(sorted(set().union(*changed.values())), 6)
        yield doubt(
            "rerun_settings",
            f"The runs of {listed(models)} differ in {settings}. To use an earlier one, name the files. To "
            "compare them, read each with read_runs and join the frames.",
            f"only the latest of the unlike runs of {listed(models)} counts",
        )


def _about_tasks(by_task: ByTask) -> Iterable[Note]:
    for task, runs in by_task.items():
        first = runs[0].settings
        if unlike := [
            key for key in _TASK_SETTINGS if any(r.settings.get(key) != first.get(key) for r in runs)
        ]:
            brief = f"the models ran {quoted(task)} with different {listed(unlike)}"
            yield doubt("task_settings", f"Part of any gap may be there because {brief}.", brief)


def open_choices(samples: Samples, run: Run, wanted: Wanted) -> list[Choice]:
    """All that the options leave open."""
    for name, why in samples.unusable.items():
        if is_among(name, wanted.scores) and (wanted.scores or not samples.scores):
            raise fault(
                run.source, f"has no {quoted(name)} for each item: {why}. Choose another " + option("score")
            )
    if not samples.offered:
        raise fault(run.source, "has no scored samples", "too_little_data")
    return [choice for choice in samples.scores if wanted.allows(choice)]


def refuse_to_choose(
    source: str, problem: str, offered: dict[str, list[Choice]], needed: list[str]
) -> NoReturn:
    """`needed` are the options that would settle it."""
    by_choices = defaultdict[str, list[str]](list)
    for task, choices in offered.items():
        scores, filters = (list(dict.fromkeys(each)) for each in zip(*choices, strict=True))
        said = f"{_named('score', scores)}" + (
            f" and {_named('filter', filters)}" if filters != [NO_FILTER] else ""
        )
        by_choices[said].append(task)
    parts = [
        f"{_named('task', tasks)} {'has' if len(tasks) == 1 else 'have'} {said}"
        if any(tasks)
        else f"it has {said}"
        for said, tasks in by_choices.items()
    ]
    advice: Words = "Choose with " + option(needed[0])
    for name in needed[1:]:
        advice += " or " + option(name)
    raise fault(source, f"{problem}: {'; '.join(parts[:_MOST_LISTED])}. " + advice, "ambiguous")


def _named(noun: str, names: list[str]) -> str:
    return f"the {noun}{'s' * (len(names) > 1)} {listed(names, 3 * _MOST_LISTED, repr)}"
