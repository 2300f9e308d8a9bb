"""SWE-bench: each instance's details, for several models or for one, or the report of its harness."""

from pathlib import Path
from typing import Any

from rademacher._core import info
from rademacher._tables.formats.json_lines import numbers_in
from rademacher._tables.runs.json_stream import streamed
from rademacher._tables.runs.run import Choice, Run, Samples, Scores, Wanted

_TOOL = "SWE-bench"
_HIGHER_IS_BETTER = {"resolved": True, "cost": False, "api_calls": False}
REPORT_KEYS = ("total_instances", "resolved_ids", "submitted_ids", "completed_ids")


def is_details(value: Any) -> bool:
    """The harness's own record of one instance is not, as its folder has a report of them all."""
    return isinstance(value, dict) and isinstance(value.get("resolved"), int) and "patch_exists" not in value


def holds_details(value: Any) -> bool:
    return isinstance(value, dict) and any(map(is_details, value.values()))


def runs_of_models(path: Path, wanted: Wanted) -> list[Run]:
    """From {model: {instance: details}}."""
    with streamed(path, _TOOL) as stream:
        items = list[str]()
        return [_run(model, path, _samples(stream.value(), wanted, items)) for model in stream.members()]


def run_of_model(path: Path, wanted: Wanted) -> Run:
    """From {instance: details}."""
    model = path.resolve().parent.name if path.stem == "per_instance_details" else path.stem
    with streamed(path, _TOOL) as stream:
        return _run(model, path, _samples(stream.value(), wanted, []))


def run_of_report(path: Path) -> Run:
    """As in the benchmark's own rate, whatever was not resolved has failed."""
    with streamed(path, _TOOL) as stream:
        report = stream.value()
        resolved, absent = set(report["resolved_ids"]), report.get("incomplete_ids", [])
        lists = (report.get(f"{kind}_ids", []) for kind in ("unresolved", "empty_patch", "error"))
        items = sorted(resolved.union(absent, *lists))
        samples = Samples(offered=[Choice("resolved")])
        values = [float(item in resolved) for item in items]
        samples.scores[Choice("resolved")] = Scores(items=items, values=values, higher_is_better=True)
        if absent or report.get("error_ids"):
            counts = f"{len(report.get('error_ids', [])):,} errored and {len(absent):,} had no prediction"
            samples.notes.append(
                info("counted_unresolved", f"In {path.name}, {counts}. They count as unresolved.")
            )
        return _run(path.stem, path, samples)


def _run(model: str, path: Path, samples: Samples) -> Run:
    return Run(model=model, task="", source=str(path), load=lambda: samples)


def _samples(by_instance: dict[str, Any], wanted: Wanted, known: list[str]) -> Samples:
    """`known` is the first model's instances, which most others can share."""
    items, details = list(by_instance), by_instance.values()
    known += [] if known else items
    samples = Samples(offered=[Choice(name) for name in next(iter(details), ())])
    for choice in samples.offered if wanted.scores else [Choice("resolved")]:
        if not wanted.allows(choice):
            continue
        if (values := numbers_in([each.get(choice.score) for each in details])) is None:
            samples.unusable[choice.score] = "it is not one number an instance"
        else:
            direction = _HIGHER_IS_BETTER.get(choice.score)
            shared = known if items == known else items
            samples.scores[choice] = Scores(items=shared, values=values, higher_is_better=direction)
    return samples
