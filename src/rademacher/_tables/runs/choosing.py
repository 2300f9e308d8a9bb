"""Which tasks and runs count, and which of their scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NoReturn

from rademacher._core import Note, doubt, fault, info, option
from rademacher._core.labels import matching
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, path_text, quoted
from rademacher._tables.grid import find_name
from rademacher._tables.runs.run import NO_FILTER, Choice, Run, Samples, Wanted, is_among
from rademacher._tables.runs.settings import Candidate, about_settings, candidates_of

MOST_LISTED = 20
ByTask = dict[str, list[Candidate]]
Benchmarks = dict[str, tuple[str, ...]]  # the tasks of each: itself, or those of a group


def chosen_benchmarks(runs: list[Run], wanted: Wanted, source: str) -> Benchmarks:
    """A group stands in for its tasks, unless it has no score of its own or they are named themselves."""
    tasks = {run.task: (run.task,) for run in runs}
    if wanted.tasks and list(tasks) == [""]:
        raise fault(source, "does not name its tasks. Leave out " + option("task"), "bad_option")
    groups = {name: group for run in runs for name, group in run.groups.items()}
    groups = {name: group for name, group in groups.items() if tasks.keys() >= set(group.tasks)}
    scored = {name: group.tasks for name, group in groups.items() if group.reported}
    every: Benchmarks = {**scored, **tasks}

    def outermost(among: Sequence[str]) -> Benchmarks:
        found: Benchmarks = {}
        for name in sorted(every, key=lambda name: -len(every[name])):
            own = set(every[name])
            if own.issubset(among) and not any(own.issubset(other) for other in found.values()):
                found[name] = every[name]
        return found

    chosen = {} if wanted.tasks else outermost(list(tasks))
    for typed in wanted.tasks:
        name = find_name(typed, list({**groups, **tasks}), source, "task")
        chosen |= {name: every[name]} if name in every else outermost(groups[name].tasks)
    for task, count in Counter(task for own in chosen.values() for task in own).most_common(1):
        if count > 1:
            holders = listed(name for name, own in chosen.items() if task in own)
            problem = f"has the items of {quoted(task)} in each of {holders}. Choose one with "
            raise fault(source, problem + option("task"), "ambiguous")
    return chosen


def chosen_runs(runs: list[Run], tasks: list[str], wanted: Wanted, source: str) -> tuple[ByTask, list[Note]]:
    """Those that finished, for each task and candidate that is wanted."""
    every = candidates_of([run for run in runs if run.task in tasks])
    names = _names_by_model(runs, every)
    # In a model's own table, a name that is left out may be a column's.
    excluded = [name for name in wanted.reading.exclude if tasks != [""] or matching(name, list(names))]
    kept, left_out = (
        {one for name in given for one in names[find_name(name, list(names), source, "model")]}
        for given in (wanted.reading.columns or list(names), excluded)
    )
    by_task: ByTask = {}
    failed: list[tuple[str, Run]] = []
    for task in tasks:
        for one in (one for one in every[task] if one.name in kept - left_out):
            failed += [(one.name, run) for run in one.runs if run.failure]
            if finished := [run for run in one.runs if not run.failure]:
                _require_order(one.name, finished)
                by_task.setdefault(task, []).append(replace(one, runs=finished))
    if not by_task:
        why = f": {failed[0][1].source} cannot be used, as {failed[0][1].failure}" if failed else ""
        raise fault(source, f"has no finished run to read{why}", "too_little_data")
    notes = [*_about_failures(failed, by_task), *about_settings(by_task)]
    if absent := sorted((kept - left_out) - {one.name for found in every.values() for one in found}):
        notes.append(info("other_models", f"Left out, as they ran only other tasks: {listed(absent, 6)}."))
    return by_task, notes


def _names_by_model(runs: list[Run], by_task: ByTask) -> Mapping[str, list[str]]:
    """The candidates that each name stands for. A model's stands for all of them, unless one has it."""
    found = {one.name: one.runs[0].model for each in by_task.values() for one in each}
    models = dict.fromkeys(run.model for run in runs)
    names = {model: [name for name in found if found[name] == model] or [model] for model in models}
    return names | {name: [name] for name in found}


def _require_order(model: str, runs: list[Run]) -> None:
    if len(runs) > 1 and not runs[-1].time:
        problem = f"and {runs[-1].source} both hold {quoted(model)}. Name only one of them"
        raise fault(runs[0].source, problem, "ambiguous")


def _about_failures(failed: list[tuple[str, Run]], by_task: ByTask) -> Iterator[Note]:
    if not failed:
        return
    files = list({run.source: run for _, run in failed}.values())
    message = "Passed over " + listed(files, 3, lambda run: path_text(run.source) + f", as {run.failure}") + "."
    used = {one.name for found in by_task.values() for one in found}
    if absent := list(dict.fromkeys(name for name, _ in failed if name not in used)):
        yield doubt("failed_runs", message, f"no run of {listed(absent)} could be used")
    else:
        yield info("failed_runs", message)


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


def by_headline(choices: list[Choice], headline: Choice | None, wanted: Wanted) -> list[Choice]:
    """The tool settles what the options do not."""
    for at, given in enumerate((wanted.scores, wanted.filters)):
        if headline and not given:
            choices = [choice for choice in choices if choice[at] == headline[at]] or choices
    return choices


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
    raise fault(source, f"{problem}: {'; '.join(parts[:MOST_LISTED])}. " + advice, "ambiguous")


def _named(noun: str, names: list[str]) -> str:
    return f"the {noun}{'s' * (len(names) > 1)} {listed(names, 3 * MOST_LISTED, repr)}"
