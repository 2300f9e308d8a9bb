"""SWE-bench: each instance's details, the report of its harness, or a submission's list of what it resolved."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from rademacher._core import info
from rademacher._tables.formats.json_lines import numbers_in
from rademacher._tables.runs.json_stream import streamed
from rademacher._tables.runs.run import Choice, Run, Samples, Scores, Wanted

_TOOL = "SWE-bench"
_HIGHER_IS_BETTER = {"resolved": True, "cost": False, "api_calls": False}
REPORT_KEYS = ("total_instances", "resolved_ids", "submitted_ids", "completed_ids")
LIST_KEYS = ("no_generation", "no_logs", "generated", "with_logs", "resolved")


def is_details(value: Any) -> bool:
    """Not the harness's record of one instance, whose folder has a report of all, nor a repository's counts."""
    is_other = not isinstance(value, dict) or "patch_exists" in value or "total" in value
    return not is_other and isinstance(value.get("resolved"), int)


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
        samples = Samples()
        values = [float(item in resolved) for item in items]
        samples.offer(Choice("resolved"), Scores(items=items, values=values, higher_is_better=True))
        if absent or report.get("error_ids"):
            counts = f"{len(report.get('error_ids', [])):,} errored and {len(absent):,} had no prediction"
            samples.notes.append(
                info("counted_unresolved", f"In {path.name}, {counts}. They count as unresolved.")
            )
        return _run(path.stem, path, samples)


def run_of_lists(path: Path) -> Run | None:
    """From a submission's results/results.json, which names no instance that was tried and failed."""
    with streamed(path, _TOOL) as stream:
        lists, folder, samples = stream.value(), path.resolve().parent, Samples()
        if not isinstance(lists.get("resolved"), list):
            return None
        resolved = set(lists["resolved"])
        items = sorted(resolved.union(*(own for own in lists.values() if isinstance(own, list))))
        scores = Scores(items=items, values=[float(item in resolved) for item in items], higher_is_better=True)
        samples.offer(Choice("resolved"), replace(scores, omits_zeros=True, total=_total_in(folder)))
        owner = folder.parent if folder.name == "results" else folder
        return _run(owner.name if path.stem == "results" else path.stem, path, samples)


def _total_in(folder: Path) -> int | None:
    if not (path := folder / "resolved_by_repo.json").is_file():
        return None
    with streamed(path, _TOOL) as stream:
        return sum(int(counts["total"]) for counts in stream.value().values())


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
