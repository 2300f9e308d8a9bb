"""lm-evaluation-harness: `results_TIME.json`, beside a `samples_TASK_TIME.jsonl` for each task."""

import math
import re
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rademacher._core import fault
from rademacher._tables.formats.json_lines import numbers_in
from rademacher._tables.runs.json_stream import as_written_by, json_lines, streamed
from rademacher._tables.runs.run import NO_FILTER, Choice, Run, Samples, Scores

_TOOL = "lm-evaluation-harness"
_TIME = r"(?P<time>[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}-[0-9]{2}-[0-9]{2}(?:\.[0-9]+)?)"
SAMPLES_NAME = re.compile(rf"samples_(?P<task>.+)_{_TIME}\.jsonl")
RESULTS_NAME = re.compile(rf".+_{_TIME}\.json")
_SPEED_ONLY = ("batch_size", "device", "parallelize")


def is_results(path: Path) -> bool:
    if not RESULTS_NAME.fullmatch(path.name):
        return False
    return bool(path.name.startswith("results_") or _samples_beside(path))


def runs_of_results(path: Path) -> list[Run]:
    """If the harness kept no samples, each of its tasks is a run that cannot be used."""
    results = _parsed(path)
    with as_written_by(_TOOL, str(path)):
        if found := _samples_beside(path):
            return [_run(samples, results) for samples in found]
        failure = "it has no samples beside it, which the harness writes only with its option log_samples"
        model, time = _model(path, results), _part(RESULTS_NAME, path, "time")
        return [
            Run(model=model, task=task, source=str(path), load=Samples, time=time, failure=failure)
            for task in results.get("configs") or results["results"]
        ]


def run_of_samples(path: Path) -> Run:
    beside = sorted(path.parent.glob(f"*_{_part(SAMPLES_NAME, path, 'time')}.json"))
    with as_written_by(_TOOL, str(beside[0] if beside else path)):
        return _run(path, _parsed(beside[0]) if beside else {})


def _part(pattern: re.Pattern[str], path: Path, name: str) -> str:
    return found[name] if (found := pattern.fullmatch(path.name)) else ""


def _samples_beside(results: Path) -> list[Path]:
    return sorted(results.parent.glob(f"samples_?*_{_part(RESULTS_NAME, results, 'time')}.jsonl"))


def _parsed(path: Path) -> dict[str, Any]:
    with streamed(path, _TOOL) as stream:
        return dict(stream.value())


def _model(path: Path, results: dict[str, Any]) -> str:
    return str(results.get("model_name") or path.resolve().parent.name.replace("__", "/"))


def _run(path: Path, results: dict[str, Any]) -> Run:
    task, config = _part(SAMPLES_NAME, path, "task"), results.get("config", {})
    arguments = config.get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(part.partition("=")[::2] for part in arguments.split(","))
    settings = {name: value for name, value in arguments.items() if name not in _SPEED_ONLY}
    settings |= {name: config.get(name) for name in ("limit", "gen_kwargs")}
    settings |= {
        "num_fewshot": results.get("n-shot", {}).get(task),
        "chat_template": results.get("chat_template_sha"),
    }
    about = {key: results.get(key, {}).get(task) or {} for key in ("results", "higher_is_better", "n-samples")}
    return Run(
        model=_model(path, results),
        task=task,
        source=str(path),
        load=partial(_samples, path, about),
        time=_part(SAMPLES_NAME, path, "time"),
        settings=settings,
    )


def _samples(path: Path, about: dict[str, dict[str, Any]]) -> Samples:
    with as_written_by(_TOOL, str(path)), path.open("rb") as file:
        reported = {Choice(*key.split(",", 1)): value for key, value in about["results"].items() if "," in key}
        # Before each record named its filter and its metrics, only the first filter's were written.
        usual_filter = next((choice.filter for choice in reported), NO_FILTER)
        usual_metrics = list(dict.fromkeys(choice.score for choice in reported))
        samples, columns = Samples(), defaultdict[tuple[str, str], dict[Any, Any]](dict)
        for _, record in json_lines(file, str(path)):
            item, kind = record["doc_id"], record.get("filter", usual_filter)
            for metric in record["metrics"] if "metrics" in record or not reported else usual_metrics:
                if metric in record:
                    value = record[metric]
                    columns[metric, kind][item] = value if isinstance(value, int | float) else ()
            if "doc_hash" in record:
                samples.marks[item] = (record["doc_hash"],)
        _require_all(path, len({item for column in columns.values() for item in column}), about)
        for (metric, kind), column in columns.items():
            _add(
                samples, Choice(str(metric), str(kind)), column, reported, about["higher_is_better"].get(metric)
            )
        return samples


def _require_all(path: Path, n_items: int, about: dict[str, dict[str, Any]]) -> None:
    expected = about["results"].get("sample_len", about["n-samples"].get("effective", 0))
    if n_items < expected:
        problem = f"has {n_items:,} items, while its results say {expected:,}"
        raise fault(str(path), f"{problem}. If it was cut short, copy it again")


def _add(
    samples: Samples, choice: Choice, column: dict[Any, Any], reported: dict[Choice, Any], is_gain: Any
) -> None:
    """Perplexity, BLEU and the like are functions of all the items, and their records hold only the inputs."""
    values, mean = numbers_in(list(column.values())), reported.get(choice)
    if values is None:
        samples.unusable[choice.score] = "it is not one number an item"
    elif isinstance(mean, int | float) and not math.isclose(
        mean, own := np.mean(values), rel_tol=1e-5, abs_tol=1e-9
    ):
        samples.unusable[choice.score] = f"the harness reports {mean:.4g}, while the items' mean is {own:.4g}"
    else:
        samples.offered.append(choice)
        higher_is_better = is_gain if isinstance(is_gain, bool) else None
        samples.scores[choice] = Scores(items=list(column), values=values, higher_is_better=higher_is_better)
