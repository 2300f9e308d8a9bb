"""lm-evaluation-harness: `results_TIME.json`, beside a `samples_TASK_TIME.jsonl` for each task."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rademacher._core import fault
from rademacher._tables.formats.json_lines import numbers_in
from rademacher._tables.runs.json_stream import as_written_by, json_lines, streamed
from rademacher._tables.runs.metadata import label
from rademacher._tables.runs.run import NO_FILTER, Choice, Group, Marks, Run, Samples, Scores, Wanted

_TOOL = "lm-evaluation-harness"
_TIME = r"(?P<time>[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}-[0-9]{2}-[0-9]{2}(?:\.[0-9]+)?)"
SAMPLES_NAME = re.compile(rf"samples_(?P<task>.+)_{_TIME}\.jsonl")
RESULTS_NAME = re.compile(rf".+_{_TIME}\.json")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def is_results(path: Path) -> bool:
    if not RESULTS_NAME.fullmatch(path.name):
        return False
    return bool(path.name.startswith("results_") or _samples_beside(path))


def runs_of_results(path: Path, wanted: Wanted) -> list[Run]:
    """A task whose samples the harness did not keep is a run that cannot be used."""
    results = _parsed(path)
    with as_written_by(_TOOL, str(path)):
        files = {_part(SAMPLES_NAME, samples, "task"): samples for samples in _samples_beside(path)}
        groups = _groups(results)
        runs = [_run(samples, task, results, groups, wanted) for task, samples in files.items()]
        failure = "it has no samples beside it, which the harness writes only with its option log_samples"
        absent = [task for task in results.get("configs") or results["results"] if task not in files | groups]
        return runs + [replace(_run(path, task, results, groups, wanted), failure=failure) for task in absent]


def run_of_samples(path: Path, wanted: Wanted) -> Run:
    beside = sorted(path.parent.glob(f"*_{_part(SAMPLES_NAME, path, 'time')}.json"))
    with as_written_by(_TOOL, str(beside[0] if beside else path)):
        results = _parsed(beside[0]) if beside else {}
        return _run(path, _part(SAMPLES_NAME, path, "task"), results, _groups(results), wanted)


def _part(pattern: re.Pattern[str], path: Path, name: str) -> str:
    return found[name] if (found := pattern.fullmatch(path.name)) else ""


def _samples_beside(results: Path) -> list[Path]:
    return sorted(results.parent.glob(f"samples_?*_{_part(RESULTS_NAME, results, 'time')}.jsonl"))


def _parsed(path: Path) -> dict[str, Any]:
    with streamed(path, _TOOL) as stream:
        return dict(stream.value())


def _reported(results: dict[str, Any], name: str) -> dict[Choice, Any]:
    figures = results.get("results", {}).get(name) or {}
    return {Choice(*key.split(",", 1)): value for key, value in figures.items() if "," in key}


def _groups(results: dict[str, Any]) -> dict[str, Group]:
    """The results do not hold a group's `weight_by_size`, but its score shows it."""
    members = {name: own for name, own in results.get("group_subtasks", {}).items() if own}

    def leaves(name: str) -> Iterator[str]:
        for member in members[name]:
            yield from leaves(member) if member in members else [str(member)]

    groups = {}
    for name in members:
        by_task = {task: _reported(results, task) for task in leaves(name)}
        reported, unweighted = {}, set()
        for choice, value in _reported(results, name).items():
            scores = [own[choice] for own in by_task.values() if choice in own]
            if scores and isinstance(value, int | float) and not choice.score.endswith("_stderr"):
                reported[choice] = float(value)
                unweighted |= {choice} if math.isclose(value, sum(scores) / len(scores)) else set()
        groups[name] = Group(tuple(by_task), reported, frozenset(unweighted))
    return groups


def _run(path: Path, task: str, results: dict[str, Any], groups: dict[str, Group], wanted: Wanted) -> Run:
    def of_task(key: str) -> Any:
        return results.get(key, {}).get(task)

    config, own, counts = results.get("config", {}), of_task("configs") or {}, of_task("n-samples") or {}
    model = str(results.get("model_name") or path.resolve().parent.name.replace("__", "/"))
    arguments = {name: value for name, value in _arguments(config.get("model_args")).items() if value != model}
    seeds = {name: value for name, value in config.items() if name.endswith("_seed")}
    conditions = {
        "task_version": of_task("versions"),
        "num_fewshot": of_task("n-shot"),
        "chat_template": results.get("chat_template_sha"),
        "fewshot_as_multiturn": bool(results.get("chat_template_sha") and results.get("fewshot_as_multiturn"))
        or None,
        "system_instruction": results.get("system_instruction_sha"),
        "gen_kwargs": (own.get("generation_kwargs") or {}) | _arguments(config.get("gen_kwargs")),
        "doc_to_text": _ADDRESS.sub("", str(own.get("doc_to_text", ""))),
        "description": own.get("description"),
    }
    return Run(
        model=model,
        task=task,
        source=str(path),
        load=partial(
            _samples, path, _reported(results, task), of_task("higher_is_better") or {}, counts, wanted
        ),
        time=_part(SAMPLES_NAME, path, "time") or _part(RESULTS_NAME, path, "time"),
        n_items=float(counts.get("original", math.inf)),
        settings={"backend": config.get("model"), "model_args": arguments, **seeds},
        conditions=conditions,
        groups=groups,
    )


def _arguments(given: Any) -> dict[str, Any]:
    """Older versions keep them as they were typed."""
    if not isinstance(given, str):
        return dict(given or {})
    pairs = (part.partition("=")[::2] for part in given.split(",") if part)
    return {name.strip(): _typed(text.strip()) for name, text in pairs}


def _typed(text: str) -> Any:
    try:
        return json.loads(text.lower()) if text[:1] not in '"[{' else text
    except ValueError:
        return text


def _samples(
    path: Path, reported: dict[Choice, Any], directions: dict[str, Any], counts: dict[str, int], wanted: Wanted
) -> Samples:
    with as_written_by(_TOOL, str(path)), path.open("rb") as file:
        # Before each record named its filter and its metrics, only the first filter's were written.
        usual_filter = next((choice.filter for choice in reported), NO_FILTER)
        usual_metrics = list(dict.fromkeys(choice.score for choice in reported))
        samples = Samples(closer_marks=partial(_marks_of_docs, path))
        columns, has_keys = defaultdict[tuple[str, str], dict[Any, Any]](dict), bool(wanted.keys)
        for _, record in json_lines(file, str(path)):
            item, kind = record["doc_id"], record.get("filter", usual_filter)
            for metric in record["metrics"] if "metrics" in record or not reported else usual_metrics:
                if metric in record:
                    value = record[metric]
                    is_kept = isinstance(value, int | float) or metric == "bits_per_byte"
                    columns[metric, kind][item] = value if is_kept else ()
            if "doc_hash" in record:
                samples.marks[item] = (str(record["doc_hash"]),)
            for key, value in record.get("doc", {}).items() if has_keys else ():
                own = samples.metadata.setdefault(key, {})
                own |= {item: label(value)} if wanted.names(key) else {}
        for (metric, kind), column in columns.items():
            _add(samples, Choice(str(metric), str(kind)), column, reported, directions.get(metric))
        _require_all(path, len(set[Any]().union(*columns.values())), counts, samples.scores.keys() & reported)
        return samples


def _require_all(path: Path, n_items: int, counts: dict[str, int], confirmed: set[Choice]) -> None:
    """Given `samples`, version 0.4.9 still counts the whole task. A `confirmed` mean shows none is lost."""
    expected = counts.get("effective", 0)
    if n_items < expected and not (confirmed and expected == counts.get("original")):
        problem = f"has {n_items:,} items, while its results say {expected:,}"
        raise fault(str(path), f"{problem}. If it was cut short, copy it again")


def _marks_of_docs(path: Path) -> Marks:
    """The hash of a document with an image takes in where that lay in memory."""
    with as_written_by(_TOOL, str(path)), path.open("rb") as file:
        return {
            record["doc_id"]: (
                hash(_ADDRESS.sub("", json.dumps(record.get("doc") or record.get("doc_hash"), sort_keys=True))),
                str(record["prompt_hash"]) if "prompt_hash" in record else None,
            )
            for _, record in json_lines(file, str(path))
        }


def _add(
    samples: Samples, choice: Choice, column: dict[Any, Any], reported: dict[Choice, Any], is_gain: Any
) -> None:
    """Perplexity, BLEU and the like are functions of all the items, and their records hold only the inputs."""
    values, weights, mean = numbers_in(list(column.values())), None, reported.get(choice)
    if values is None and choice.score == "bits_per_byte":
        likelihoods, weights = np.array(list(column.values()), np.float64).T
        is_valid = np.isfinite(weights).all() and weights.min() > 0
        values = -likelihoods / weights / math.log(2) if is_valid else None
    if values is None:
        samples.unusable[choice.score] = "it is not one number an item"
    elif isinstance(mean, int | float) and not math.isclose(
        mean, own := np.average(values, weights=weights), rel_tol=1e-5, abs_tol=1e-9
    ):
        samples.unusable[choice.score] = f"the harness reports {mean:.4g}, while the items' mean is {own:.4g}"
    else:
        direction = is_gain if isinstance(is_gain, bool) else None
        samples.offer(
            choice, Scores(items=list(column), values=values, weights=weights, higher_is_better=direction)
        )
