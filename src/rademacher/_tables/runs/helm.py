"""HELM: a folder for each run, with its `per_instance_stats.json`, `run_spec.json` and `stats.json`."""

import math
import re
from functools import partial
from pathlib import Path
from typing import Any

from rademacher._core import fault
from rademacher._tables.runs.json_stream import as_written_by, streamed
from rademacher._tables.runs.run import NO_FILTER, Choice, Run, Samples, Scores, Wanted

_TOOL = "HELM"
FILE_NAME = "per_instance_stats.json"
_ARGUMENT = re.compile(r"[:,](\w+)=([^,]*)")
# A run's name has its scenario's arguments, and these, which say who was asked, how much and how.
_OF_THE_RUN = ("model", "model_deployment", "max_eval_instances", "num_train_trials", "num_trials")
_CONDITIONS = (
    *("instructions", "prompt", "newline", "stop", "add_to_stop", "global_prefix", "format_prompt", "chatml"),
    *("max_train_instances", "num_outputs", "temperature", "max_tokens", "stop_sequences"),
)


def run_of(path: Path, wanted: Wanted) -> Run:
    spec = _beside(path, "run_spec.json") or {}
    with as_written_by(_TOOL, str(path.with_name("run_spec.json"))):
        name, adapter = str(spec.get("name") or path.resolve().parent.name), spec.get("adapter_spec", {})
        given = dict(_ARGUMENT.findall(name)) | {key: value for key, value in adapter.items() if value != ""}
    if not (model := given.get("model") or given.get("model_deployment")):
        problem = "has no run_spec.json beside it, and its folder is not named for its run. Put it back there"
        raise fault(str(path), problem)
    task = _ARGUMENT.sub(lambda found: "" if found[1] in _OF_THE_RUN + _CONDITIONS else found[0], name)
    return Run(
        model=str(model),
        task=task if ":" in task else task.replace(",", ":", 1),
        source=str(path),
        load=partial(_samples, path, wanted),
        # The same run in two suites has no time. Their names, such as v1.2.0 and v1.10.0, give the order.
        time=re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(path)),
        settings={"deployment": given.get("model_deployment")},
        conditions={key: given.get(key) for key in _CONDITIONS},
    )


def _beside(path: Path, name: str) -> Any:
    if not (other := path.with_name(name)).is_file():
        return None
    with streamed(other, _TOOL) as stream:
        return stream.value()


def _reported(path: Path) -> dict[Choice, float]:
    """Of the whole of each split, unperturbed."""
    with as_written_by(_TOOL, str(path.with_name("stats.json"))):
        return {
            Choice(stat["name"]["name"], stat["name"].get("split") or NO_FILTER): float(stat["mean"])
            for stat in _beside(path, "stats.json") or ()
            if "mean" in stat and not (stat["name"].get("perturbation") or stat["name"].get("sub_split"))
        }


def _samples(path: Path, wanted: Wanted) -> Samples:
    columns: dict[tuple[str, str], tuple[list[Any], list[float]] | None] = {}
    has_mean = set()
    with streamed(path, _TOOL) as stream:
        for record in stream.elements():
            for stat in record["stats"]:
                name = stat["name"]
                kind = name.get("split") or NO_FILTER
                if changed := name.get("perturbation") or record.get("perturbation"):
                    kind += "+" + _perturbation(changed)
                if (key := (str(name["name"]), str(kind))) not in columns:
                    columns[key] = ([], []) if wanted.allows(Choice(*key)) else None
                if "mean" in stat:
                    has_mean.add(key)
                if column := columns[key]:
                    column[0].append(record["instance_id"])
                    column[1].append(math.nan if stat.get("mean") is None else float(stat["mean"]))
    samples = Samples(offered=[Choice(*key) for key in columns if key in has_mean])
    reported = _reported(path)
    for choice in samples.offered:
        if column := columns[choice]:
            samples.scores[choice] = Scores(items=column[0], values=column[1], reported=reported.get(choice))
    return samples


def _perturbation(described: dict[str, Any]) -> str:
    """Such as typos, or robustness:worst. Its seeds are repeats."""
    parts = [value for key, value in described.items() if key not in ("name", "robustness", "fairness", "seed")]
    return ":".join(map(str, [described["name"], *(part for part in parts if part != "perturbed")]))
