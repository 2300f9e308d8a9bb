"""promptfoo's `eval --output`, as JSON or JSON Lines: a result for each test, provider and prompt."""

import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rademacher._core import InputError
from rademacher._tables.runs.json_stream import JsonStream, as_written_by, json_lines, start_of, streamed
from rademacher._tables.runs.metadata import label
from rademacher._tables.runs.run import Choice, Run, Samples, Scores, Wanted

_TOOL = "promptfoo"
KEYS = ("evalId", "results", "config", "shareableUrl", "metadata", "vars", "runtimeOptions", "traces")
_HIGHER_IS_BETTER = {"success": True, "score": True, "cost": False, "latencyMs": False}
_ERROR = 2  # as a `failureReason`. A failed assertion has an `error` too
_NAME = re.compile(r"[\w-]+(?::[\w@][\w./@-]*)*")
_SCRIPT = re.compile(r"(?:file|python):\S*?([\w.-]+\.\w+(?::\w+)?)")


@dataclass
class _Column:
    """The results of one provider and prompt."""

    provider: str
    is_labelled: bool
    prompt: str
    items: list[str] = field(default_factory=list)
    rows: list[dict[str, tuple[float, float]]] = field(default_factory=list)  # each score, with its weight
    errored: list[int] = field(default_factory=list)


def is_lines(path: Path) -> bool:
    if path.suffix.casefold() == ".jsonl" and start_of(path):
        with suppress(InputError), as_written_by(_TOOL, str(path)), path.open("rb") as file:
            _, first = next(json_lines(file, str(path)), (0, {}))
            return {"promptIdx", "testIdx", "provider", "success"} <= first.keys()
    return False


def runs_of_lines(path: Path, wanted: Wanted) -> list[Run]:
    with as_written_by(_TOOL, str(path)), path.open("rb") as file:
        return _runs(path, *_read((result for _, result in json_lines(file, str(path))), wanted), {})


def runs_of_file(path: Path, wanted: Wanted) -> list[Run] | None:
    with streamed(path, _TOOL) as stream:
        about, found = dict[str, Any](), None
        for key in stream.members():
            if key == "results" and stream.peek() == "{":
                found = _read_summary(stream, about, wanted)
            elif (value := stream.value()) and key == "config" and isinstance(value, dict):
                about["providers"] = value.get("providers")
        return _runs(path, *found, about) if found else None


def without_copies(runs: list[Run]) -> list[Run]:
    """One evaluation may be written in both formats, under one name."""
    sources = {run.source for run in runs}
    return [run for run in runs if not (run.source.endswith(".jsonl") and run.source[:-1] in sources)]


def _read_summary(
    stream: JsonStream, about: dict[str, Any], wanted: Wanted
) -> tuple[dict[int, _Column], Samples] | None:
    found = None
    for key in stream.members():
        if key == "results" and "version" in about:
            found = _read(stream.elements(), wanted)
        else:
            about[key] = stream.value()
    return found or (_read(about["results"], wanted) if {"version", "results"} <= about.keys() else None)


def _read(results: Iterable[dict[str, Any]], wanted: Wanted) -> tuple[dict[int, _Column], Samples]:
    """The columns by their places, and what all of them share."""
    columns, items, shared = dict[int, _Column](), dict[int, str](), Samples(headline=Choice("success"))
    for result in results:
        if (test := result["testIdx"]) not in items:
            case = result.get("testCase") or {"vars": result.get("vars")}
            items[test] = _item(case, result.get("repeatGroupId", test))
            metadata = case.get("metadata") or {}
            shared.roles |= dict.fromkeys(metadata, "slice")
            for key, value in ((case.get("vars") or {}) | metadata).items():
                own = shared.metadata.setdefault(key, {})
                own |= {items[test]: label(value)} if key in metadata or wanted.names(key) else {}
        if (place := int(result["promptIdx"])) not in columns:
            provider = result["provider"]
            name, prompt = str(provider.get("label") or provider["id"]), str(result["prompt"]["label"])
            columns[place] = _Column(name, bool(provider.get("label")), prompt)
        column = columns[place]
        column.errored += [len(column.items)] * (result.get("failureReason") == _ERROR)
        column.items.append(items[test])
        weights = (result.get("gradingResult") or {}).get("namedScoreWeights") or {}
        named = (result.get("namedScores") or {}).items()
        row = {
            f"metric.{key}" if key in _HIGHER_IS_BETTER else key: (value, weights.get(key, 1))
            for key, value in named
        }
        row |= {key: (result.get(key), 1) for key in _HIGHER_IS_BETTER}
        column.rows.append(
            {key: (float(one), float(weight)) for key, (one, weight) in row.items() if one is not None}
        )
    return columns, shared


def _item(case: dict[str, Any], place: Any) -> str:
    """A test has no id, and each repeat of it has a place of its own, so it is known by what it holds."""
    content = [case.get("vars") or place, case.get("description"), case.get("assert")]
    code = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]
    return f"{case.get('description') or 'test'} {code}"


def _runs(path: Path, columns: dict[int, _Column], shared: Samples, about: dict[str, Any]) -> list[Run]:
    runs, seen, prompts = [], Counter[tuple[str, str]](), about.get("prompts") or []
    providers = [one for one in about.get("providers") or () if isinstance(one, dict)]
    for place, column in sorted(columns.items()):
        own = prompts[place] if place < len(prompts) else {}
        # Providers with no label may share an id, and come in the order of the configuration.
        copy = seen[column.provider, column.prompt]
        seen[column.provider, column.prompt] += 1
        configs = [
            one.get("config") for one in providers if (one.get("label") or one.get("id")) == column.provider
        ]
        config = configs[copy] if copy < len(configs) else None
        is_twin = copy and (copy >= len(configs) or config in configs[:copy])
        settings = {"prompt": column.prompt, "template": own.get("raw"), "config": config}
        settings |= {"provider": column.provider, "copy": copy + 1 if is_twin else None}
        samples = _samples(column, shared, own.get("metrics") or {})
        runs.append(
            Run(
                model=column.provider if column.is_labelled else _safe_name(column.provider),
                task="",
                source=str(path),
                load=lambda samples=samples: samples,  # type: ignore[misc]
                time=str(about.get("timestamp", "")),
                n_items=math.inf,
                settings=settings,
            )
        )
    return runs


def _safe_name(provider: str) -> str:
    """An address or a command may hold a secret, and a path says too much."""
    if found := _SCRIPT.fullmatch(provider):
        return found[1]
    return provider if _NAME.fullmatch(provider) else provider.partition(":")[0]


def _samples(column: _Column, shared: Samples, totals: dict[str, Any]) -> Samples:
    """As in promptfoo's own pass rate, every result counts, and one that errored has not passed."""
    samples = Samples(headline=shared.headline, metadata=shared.metadata, roles=shared.roles)
    n_results = sum(totals.get(f"test{kind}Count", 0) for kind in ("Pass", "Fail", "Error"))
    sums = {"success": totals.get("testPassCount"), "score": totals.get("score")}
    for name in dict.fromkeys(name for row in column.rows for name in row):
        values, weights = zip(*(row.get(name, (math.nan, 0)) for row in column.rows), strict=True)
        scores = Scores(items=column.items, values=values, weights=weights)
        scores.higher_is_better = _HIGHER_IS_BETTER.get(name, True)
        scores.errors = [(column.items[at], not math.isnan(values[at])) for at in column.errored]
        scores.reported = total / n_results if n_results and (total := sums.get(name)) is not None else None
        samples.offer(Choice(name), scores)
    return samples
