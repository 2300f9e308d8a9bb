"""Runs of one model with other settings are other candidates, and each is named by what differs."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rademacher._core import Note, doubt, info
from rademacher._core.phrases import listed, path_text, quoted
from rademacher._tables.runs.run import Run

Key = tuple[str, ...]
Flat = dict[Key, str]  # each value as JSON

# These only draw another sample of one model's answers.
_SEEDS = {"seed", "random_seed", "numpy_seed", "torch_seed", "fewshot_seed"}
# These change how fast the answers come, or who pays for them.
_IMMATERIAL = {
    *("batch", "batch_size", "max_batch_size", "device", "device_map", "parallelize", "gpu_memory_utilization"),
    *("tensor_parallel_size", "data_parallel_size", "num_concurrent", "max_connections"),
    *("adaptive_connections", "max_retries", "timeout", "attempt_timeout", "stream_idle_timeout"),
    *("cache", "cache_dir", "cache_prompt", "trust_remote_code", "token", "api_key", "apiKey", "auth_token"),
}
# A name is saved, so it quotes text only under these keys, or where a condition is one plain word.
_NAMING = {"revision", "subfolder", "dtype", "backend", "deployment", "solver", "prompt", "task_version"}
_NAME = re.compile(r"\w[\w. /-]{0,39}")
_WORD = re.compile(r"[a-z][a-z_-]{0,15}")
_CREDENTIAL = re.compile(r"(?i)key|token|secret|pass|auth|credential|cookie|header")


@dataclass(frozen=True, eq=False)
class Candidate:
    """On one task."""

    name: str
    runs: list[Run]  # the latest first
    swept: frozenset[Key]  # what differs among the runs of its model
    is_numbered: bool  # its name has a number in place of some value


def seed_of(run: Run) -> tuple[tuple[Key, Any], ...]:
    return tuple((key, repr(value)) for key, value in _leaves(_all_of(run)) if key[-1] in _SEEDS)


def candidates_of(runs: Sequence[Run]) -> dict[str, list[Candidate]]:
    """By task."""
    by_model, by_task = defaultdict[str, list[Run]](list), defaultdict[str, list[Candidate]](list)
    for run in sorted(runs, key=lambda run: run.time):
        by_model[run.model].append(run)
    for own in by_model.values():
        flat = {run: _flat(_all_of(run)) for run in own}
        swept, names, is_numbered = _named(flat)
        alike = defaultdict[tuple[str, str], list[Run]](list)
        for run in reversed(own):
            alike[run.task, names[run]].append(run)
        for (task, name), found in alike.items():
            by_task[task].append(Candidate(name, found, frozenset(swept), is_numbered))
    return {task: sorted(found, key=lambda one: one.name) for task, found in by_task.items()}


def about_settings(by_task: Mapping[str, Sequence[Candidate]]) -> Iterator[Note]:
    if named := {one.name: one for found in by_task.values() for one in found if one.swept}:
        keys = listed(sorted({".".join(key) for one in named.values() for key in one.swept}), 6)
        message = f"A model's runs that differ in {keys} are ranked apart"
        if numbered := [one for one in named.values() if one.is_numbered]:
            files = listed(numbered, 8, lambda one: f"{quoted(one.name)} is " + path_text(one.runs[0].source))
            message += ": " + files
        yield info("rerun_settings", message + ".")
    tasks = defaultdict[tuple[tuple[Key, ...], bool], list[str]](list)
    for task, found in by_task.items():
        flat = {one: _flat(one.runs[0].conditions) for one in found}
        keys_of_task = tuple(
            key
            for key in _differing(flat.values())
            if any(key in own and key not in one.swept for one, own in flat.items())
        )
        # Each model has a template of its own, so what counts is whether it was given one.
        is_fair = all(
            key == ("chat_template",) and all(key in own for own in flat.values()) for key in keys_of_task
        )
        tasks[keys_of_task, is_fair].append(task)
    for (unlike, is_fair), names in tasks.items():
        ran = f"the models ran {listed(names)} with different "
        message = f"Part of any gap may be there because {ran}{listed(map('.'.join, unlike), 8)}."
        if not is_fair:
            yield doubt("task_settings", message, ran + listed(dict.fromkeys(key[0] for key in unlike)))
        elif unlike:
            yield info("task_settings", message)


def _named(flat: dict[Run, Flat]) -> tuple[list[Key], dict[Run, str], bool]:
    """For the runs of one model. Tasks have settings of their own, so only a difference within one counts."""
    by_task = defaultdict[str, list[Flat]](list)
    for run, own in flat.items():
        by_task[run.task] += [own] * (not run.failure)
    swept = sorted({key for found in by_task.values() for key in _differing(found)})
    legible = [
        key for key in swept if all(_text(run, key, own[key]) for run, own in flat.items() if key in own)
    ]
    is_enough = all(_n_kinds(found, legible) == _n_kinds(found, swept) for found in by_task.values())
    keys, parts = legible if is_enough else swept, {run: list[str]() for run in flat}
    for key in keys:
        label = key[-1] if sum(other[-1] == key[-1] for other in keys) == 1 else ".".join(key)
        values = list(dict.fromkeys(own[key] for own in flat.values() if key in own))
        for run, own in flat.items():
            if key in own:
                parts[run].append(f"{label}={_text(run, key, own[key]) or f'#{values.index(own[key]) + 1}'}")
    names = {run: run.model + f" ({', '.join(own)})" * bool(own) for run, own in parts.items()}
    return swept, names, not is_enough


def _text(run: Run, key: Key, encoded: str) -> str:
    """Empty for a value that may be private."""
    value = json.loads(encoded)
    if isinstance(value, str):
        is_name = key[-1] in _NAMING and _NAME.fullmatch(value)
        is_word = key[0] in run.conditions and _WORD.fullmatch(value) and not _CREDENTIAL.search(".".join(key))
        return value if is_name or is_word else ""
    return encoded if isinstance(value, int | float) else ""


def _n_kinds(found: list[Flat], keys: list[Key]) -> int:
    return len({tuple(map(own.get, keys)) for own in found})


def _differing(each: Iterable[Flat]) -> list[Key]:
    found = list(each)
    return sorted(key for key in set[Key]().union(*found) if _n_kinds(found, [key]) > 1)


def _all_of(run: Run) -> dict[str, Any]:
    return {**run.settings, **run.conditions}


def _flat(settings: Mapping[str, Any]) -> Flat:
    return {
        key: json.dumps(int(value) if type(value) is float and value.is_integer() else value, sort_keys=True)
        for key, value in _leaves(settings)
        if key[-1] not in _SEEDS and key[-1] not in _IMMATERIAL
    }


def _leaves(settings: Mapping[str, Any], above: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in sorted(settings.items()):
        if isinstance(value, dict):
            yield from _leaves(value, (*above, name))
        elif value not in (None, ""):
            yield (*above, name), value
