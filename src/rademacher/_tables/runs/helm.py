"""HELM: a `per_instance_stats.json` in each run's folder, whose name holds the scenario and the model."""

import math
import re
from functools import partial
from pathlib import Path
from typing import Any

from rademacher._core import fault
from rademacher._tables.runs.json_stream import streamed
from rademacher._tables.runs.run import NO_FILTER, Choice, Run, Samples, Scores, Wanted

FILE_NAME = "per_instance_stats.json"
# A deployment is where the model was served, and so is no part of the task.
_MODEL = re.compile(r"[:,]model(_deployment)?=([^,]*)")


def run_of(path: Path, wanted: Wanted) -> Run:
    folder = path.resolve().parent.name
    if not (found := sorted(_MODEL.findall(folder))):
        problem = "is not in a folder named for its run, such as mmlu:subject=anatomy,model=openai_gpt2"
        raise fault(str(path), f"{problem}. Put it back in that folder")
    task = _MODEL.sub("", folder)
    task = task if ":" in task else task.replace(",", ":", 1)
    # The same run in two suites has no time. Their names, such as v1.2.0 and v1.10.0, give the order.
    time = re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(path))
    return Run(model=found[0][1], task=task, source=str(path), load=partial(_samples, path, wanted), time=time)


def _samples(path: Path, wanted: Wanted) -> Samples:
    columns: dict[tuple[str, str], tuple[list[Any], list[float]] | None] = {}
    has_mean = set()
    with streamed(path, "HELM") as stream:
        for record in stream.elements():
            for stat in record["stats"]:
                name = stat["name"]
                kind = name.get("split") or NO_FILTER
                if changed := name.get("perturbation") or record.get("perturbation"):
                    kind += "+" + _perturbation(changed)
                if (key := (name["name"], kind)) not in columns:
                    columns[key] = ([], []) if wanted.allows(Choice(*key)) else None
                if "mean" in stat:
                    has_mean.add(key)
                if column := columns[key]:
                    column[0].append(record["instance_id"])
                    column[1].append(math.nan if stat.get("mean") is None else float(stat["mean"]))
    samples = Samples(offered=[Choice(*key) for key in columns if key in has_mean])
    for choice in samples.offered:
        if column := columns[choice]:
            samples.scores[choice] = Scores(items=column[0], values=column[1])
    return samples


def _perturbation(described: dict[str, Any]) -> str:
    """Such as typos, or robustness:worst. Its seeds are repeats."""
    parts = [value for key, value in described.items() if key not in ("name", "robustness", "fairness", "seed")]
    return ":".join(map(str, [described["name"], *(part for part in parts if part != "perturbed")]))
