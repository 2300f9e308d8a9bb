"""Inspect's logs, one a task and model. An `.eval` file is a ZIP archive, and a `.json` file one object."""

import math
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from rademacher._core import fault
from rademacher._core.phrases import quoted
from rademacher._tables.grid import damaged, require_bytes
from rademacher._tables.runs.json_stream import JsonStream, as_written_by, streamed
from rademacher._tables.runs.run import Choice, Run, Samples, Scores, Wanted

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_TOOL = "Inspect"
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_SETTINGS = ("task_version", "task_args", "solver", "solver_args", "model_args", "model_generate_config")
_MEANS = ("accuracy", "mean")
KEYS = ("version", "status", "eval", "plan", "results", "stats", "error", "samples", "reductions")


def archived_run(path: Path, wanted: Wanted) -> Run:
    with _archive(path, wanted) as archive:
        # A run that is still going, or was killed, has only its start.
        names = [name for name in ("header.json", "_journal/start.json") if name in archive.NameToInfo]
        if not names:
            raise fault(str(path), "is a ZIP archive, but has no header.json as Inspect's logs do")
        with archive.open(names[0]) as member:
            header = JsonStream(member, str(path)).value()
        return _run(header, path, partial(_archived_samples, path, header, wanted))


def json_run(path: Path, wanted: Wanted) -> Run | None:
    with streamed(path, _TOOL) as stream:
        header = dict[str, Any]()
        for key in stream.members():
            if key not in ("samples", "reductions"):
                header[key] = stream.value()
            elif {"eval", "status", "results"} <= set(header):
                break
            else:
                for _ in stream.elements():
                    pass
        if not isinstance(header.get("eval"), dict):
            return None
        return _run(header, path, partial(_json_samples, path, header, wanted))


def _run(header: dict[str, Any], path: Path, load: "partial[Samples]") -> Run:
    about, status = header["eval"], header.get("status", "started")
    created = datetime.fromisoformat(about["created"])
    settings = {name: about.get(name) for name in _SETTINGS}
    return Run(
        model=str(about["model"]),
        task=str(about["task"]),
        source=str(path),
        load=load,
        time=(created.astimezone(UTC) if created.tzinfo else created).isoformat(),
        failure="" if status == "success" else f"its status is {quoted(status)}",
        settings=settings | {"limit": about.get("config", {}).get("limit")},
    )


@contextmanager
def _archive(path: Path, wanted: Wanted) -> Iterator[zipfile.ZipFile]:
    with as_written_by(_TOOL, str(path)), path.open("rb") as file:
        if file.read(2) != b"PK":
            raise fault(str(path), "is not a ZIP archive, as Inspect's .eval logs are")
        try:
            with zipfile.ZipFile(file) as archive:
                read = [part for part in archive.infolist() if "/" not in part.filename]
                require_bytes(sum(part.file_size for part in read), str(path), wanted.reading.max_cells)
                yield archive
        except (zipfile.BadZipFile, zlib.error, ZstdError, EOFError):
            raise damaged(str(path), "ZIP") from None
        except (NotImplementedError, RuntimeError) as error:
            raise fault(str(path), f"is a ZIP archive that cannot be opened ({error!s:.80})") from None


def _archived_samples(path: Path, header: dict[str, Any], wanted: Wanted) -> Samples:
    with _archive(path, wanted) as archive:

        def elements(name: str) -> Iterator[Any]:
            with archive.open(name) as member:
                yield from JsonStream(member, str(path)).elements()

        def whole_samples() -> Iterator[Any]:
            for name in archive.NameToInfo:  # where a name repeats, this has the last
                if name.startswith("samples/") and name.endswith(".json"):
                    with archive.open(name) as member:
                        yield JsonStream(member, str(path)).value()

        has_summaries = "summaries.json" in archive.NameToInfo
        samples = _samples(elements("summaries.json") if has_summaries else whole_samples(), header)
        if _has_own_reducer(header):
            samples = _reduced(samples, elements("reductions.json"), header)
        return samples


def _json_samples(path: Path, header: dict[str, Any], wanted: Wanted) -> Samples:
    with streamed(path, _TOOL) as stream:
        samples, reductions = Samples(), list[Any]()
        for key in stream.members():
            if key == "samples":
                samples = _samples(stream.elements(), header)
            elif key == "reductions":
                reductions = [each for each in stream.elements() if _has_own_reducer(header)]
            else:
                stream.value()
        return _reduced(samples, reductions, header) if _has_own_reducer(header) else samples


def _samples(records: Iterable[dict[str, Any]], header: dict[str, Any]) -> Samples:
    latest, samples = {}, Samples()
    for record in records:
        values = {name: score["value"] for name, score in (record.get("scores") or {}).items()}
        latest[record["id"], record.get("epoch")] = values, bool(record.get("error"))
        if record["id"] not in samples.marks:
            samples.marks[record["id"]] = _mark(record.get("input")), _mark(record.get("target"))
    samples.n_errors = sum(has_error for _, has_error in latest.values())
    _add_scores(samples, [(item, values) for (item, _), (values, _) in latest.items()], header)
    return samples


def _has_own_reducer(header: dict[str, Any]) -> bool:
    return header["eval"].get("config", {}).get("epochs_reducer") not in (None, [], ["mean"])


def _reduced(by_epoch: Samples, reductions: Iterable[dict[str, Any]], header: dict[str, Any]) -> Samples:
    """A task may take the best of its epochs, or pass@k. Each such reducer counts as a filter."""
    samples = Samples(n_errors=by_epoch.n_errors, marks=by_epoch.marks)
    for each in reductions:
        rows = [(row["sample_id"], {each["scorer"]: row["value"]}) for row in each["samples"]]
        _add_scores(samples, rows, header, each["reducer"])
    return samples


def _add_scores(
    samples: Samples, rows: list[tuple[Any, dict[str, Any]]], header: dict[str, Any], reducer: str | None = None
) -> None:
    columns: dict[str, list[float]] = defaultdict(lambda: [math.nan] * len(rows))
    for at, (item, values) in enumerate(rows):
        for scorer, value in values.items():
            parts = {f"{scorer}.{key}": part for key, part in value.items()} if type(value) is dict else None
            for name, part in [(scorer, value)] if parts is None else parts.items():
                if (number := _as_number(part)) is not None:
                    columns[name][at] = number
                elif name not in samples.unusable:
                    samples.unusable[name] = f"sample {quoted(item)} has {quoted(part)}, which is no number"
    items, reported = [item for item, _ in rows], _reported(header, reducer)
    for name, column in columns.items():
        if name not in samples.unusable and not all(map(math.isnan, column)):
            choice = Choice(name, reducer) if reducer else Choice(name)
            samples.offered.append(choice)
            samples.scores[choice] = Scores(items=items, values=column, reported=reported.get(name))


def _as_number(value: Any) -> float | None:
    if type(value) is not str:
        return math.nan if value is None else float(value) if isinstance(value, int | float) else None
    if (number := _GRADES.get(value, _WORDS.get(value.lower()))) is not None:
        return number
    try:
        return float(value)
    except ValueError:
        return None


def _reported(header: dict[str, Any], reducer: str | None) -> dict[str, float]:
    means = {}
    for score in (header.get("results") or {}).get("scores") or []:
        name, metrics = score["name"], score.get("metrics") or {}
        if reducer in (None, score.get("reducer")) and (kinds := [kind for kind in _MEANS if kind in metrics]):
            scorer = score.get("scorer", name)
            means[name if name == scorer else f"{scorer}.{name}"] = float(metrics[kinds[0]]["value"])
    return means


def _mark(text: Any) -> Any:
    """Its first words, as a summary keeps no more."""
    if isinstance(text, list):
        text = " ".join(str(part.get("content") if isinstance(part, dict) else part)[:200] for part in text)
    return _first_words(str(text)[:400])


@lru_cache(maxsize=1 << 15)  # every run has the same questions
def _first_words(text: str) -> int:
    return hash(tuple(text.split(maxsplit=20)[:20]))
