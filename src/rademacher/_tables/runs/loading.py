"""Each chosen task is loaded with the one score that the options and its logs settle on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NoReturn

from rademacher._core import Note, fault, info, option
from rademacher._core.phrases import listed, path_text, quoted
from rademacher._tables.runs.choosing import (
    MOST_LISTED,
    Benchmarks,
    ByTask,
    by_headline,
    open_choices,
    refuse_to_choose,
)
from rademacher._tables.runs.joining import parts_of
from rademacher._tables.runs.run import NO_FILTER, Choice, Run, Samples, Wanted, is_among
from rademacher._tables.runs.settings import Candidate
from rademacher._tables.runs.task import Task


def loaded(
    benchmarks: Benchmarks, by_task: ByTask, wanted: Wanted, source: str
) -> tuple[dict[str, list[Task]], list[Note]]:
    """By benchmark, the tasks that have a score which the options allow. None may have several."""
    found, offered, unsettled = dict[str, list[Task]](), dict[str, list[Choice]](), list[list[Choice]]()
    for name, members in benchmarks.items():
        present = {task: by_task[task] for task in members if task in by_task}
        groups = [run.groups[name] for each in present.values() for run in each[0].runs if name in run.groups]
        declared = list(filter(wanted.allows, groups[0].reported)) if groups else []
        taken = dict.fromkeys(declared)
        for task, candidates in present.items():
            samples = (latest := candidates[0].runs[0]).load()
            offered[name] = list(dict.fromkeys(offered.get(name, []) + samples.offered))
            choices = by_headline(open_choices(samples, latest, wanted), samples.headline, wanted)
            choices = [choice for choice in choices if choice in declared or not declared]
            taken |= dict.fromkeys(choices)
            if len(taken) > 1:
                unsettled.append(list(taken))
                break
            if choices and not unsettled:
                found.setdefault(name, []).append(_task(task, choices[0], candidates, samples, wanted))
    if unsettled:
        needed = ["task"] * (len(offered) > 1)
        needed += [
            key
            for at, key in enumerate(Choice._fields)
            if any(len({c[at] for c in each}) > 1 for each in unsettled)
        ]
        refuse_to_choose(source, "can be ranked in several ways", offered, needed)
    tasks = [task for each in found.values() for task in each]
    needed = [key for key, given in zip(Choice._fields, (wanted.scores, wanted.filters), strict=True) if given]
    used = {name: [task.choice for task in found.get(name, ())] for name in offered}
    for name in offered if wanted.scores_beside else ():
        used[name] += filter(replace(wanted, scores=wanted.scores_beside).allows, offered[name])
    if not tasks or (wanted.tasks and not all(used.values())) or _has_unused(wanted, used):
        refuse_to_choose(source, "lacks a score or a filter that was asked for", offered, needed or ["score"])
    passed = [name for name in by_task if name not in {task.name for task in tasks}]
    message = f"Left out, as they lack the score or the filter that counts: {listed(passed, 6)}."
    return found, [*_about_reruns(tasks, by_task), *[info("other_tasks", message)] * bool(passed)]


def spelt_choice(choice: Choice) -> str:
    return quoted(choice.score) + ("" if choice.filter == NO_FILTER else f" under {quoted(choice.filter)}")


def _task(name: str, choice: Choice, candidates: list[Candidate], first: Samples, wanted: Wanted) -> Task:
    task = Task(name, choice)
    for one in candidates:
        samples = first if one is candidates[0] else one.runs[0].load()
        if choice not in open_choices(samples, one.runs[0], wanted):
            _refuse_other_scores(one.runs[0], samples.offered, candidates[0].runs[0], choice)
        task.add(one.name, parts_of(one.runs, samples, choice))
    return task


def _has_unused(wanted: Wanted, used: dict[str, list[Choice]]) -> bool:
    """A name that was mistyped would otherwise drop a task."""
    scores, filters = zip(*(choice for each in used.values() for choice in each), strict=True)
    return not all(is_among(name, scores) for name in wanted.scores) or not all(
        is_among(name, filters) for name in wanted.filters
    )


def _refuse_other_scores(run: Run, offered: list[Choice], first: Run, choice: Choice) -> NoReturn:
    has = listed(dict.fromkeys(map(spelt_choice, offered)), 8, str)
    advice = "Choose a " + option("score") + " that both have, or leave out a model"
    problem = f"has {has}, but not {spelt_choice(choice)} as {first.source} does. "
    raise fault(run.source, problem + advice, "mismatch")


def _about_reruns(tasks: list[Task], by_task: ByTask) -> Iterator[Note]:
    used = [task.runs[one.name] for task in tasks for one in by_task[task.name] if len(one.runs) > 1]
    for code, lead, runs in (
        (
            "reruns",
            "Of several runs of a model on a task, the latest that finished and has all the items counts",
            [own[0] for own in used if len(own) == 1],
        ),
        (
            "joined_runs",
            "A model's runs on other items of a task, or with other seeds, were joined",
            [run for own in used if len(own) > 1 for run in own],
        ),
    ):
        if files := list(dict.fromkeys(run.source for run in runs)):
            yield info(code, f"{lead}: " + listed(files, MOST_LISTED, path_text) + ".")
