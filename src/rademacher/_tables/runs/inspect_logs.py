"""Inspect's logs, one a task and model. An `.eval` file is a ZIP archive, and a `.json` file one object."""

import math
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rademacher._core import fault
from rademacher._core.phrases import quoted
from rademacher._tables.grid import damaged, require_bytes
from rademacher._tables.runs.inspect_header import cluster_keys, headline, reported, run_of
from rademacher._tables.runs.json_stream import JsonStream, as_written_by, streamed
from rademacher._tables.runs.metadata import label
from rademacher._tables.runs.run import Choice, Run, Samples, Scores, Wanted

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_TOOL = "Inspect"
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_KEPT = 5120  # letters of each text, in a summary
KEYS = (
    "version",
    "status",
    "eval",
    "plan",
    "results",
    "stats",
    "error",
    "invalidated",
    "samples",
    "reductions",
)


def archived_run(path: Path, wanted: Wanted) -> Run:
    with _archive(path, wanted) as archive:
        # A run that is still going, or was killed, has only its start.
        names = [name for name in ("header.json", "_journal/start.json") if name in archive.NameToInfo]
        if not names:
            raise fault(str(path), "is a ZIP archive, but has no header.json as Inspect's logs do")
        with archive.open(names[0]) as member:
            header = JsonStream(member, str(path)).value()
        return run_of(header, path, partial(_archived_samples, path, header, wanted))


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
        return run_of(header, path, partial(_json_samples, path, header, wanted))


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

        def parsed(name: str) -> Any:
            with archive.open(name) as member:
                return JsonStream(member, str(path)).value()

        if "summaries.json" in archive.NameToInfo:
            samples, cut = _samples(elements("summaries.json"), header, wanted, are_summaries=True)
            for item, epoch in cut.items():
                stem = f"samples/{item}_epoch_{epoch}"
                for name in archive.NameToInfo.keys() & {f"{stem}.json", f"{stem}/sample.json"}:
                    samples.marks[item] = _marks(parsed(name), is_summary=False)
        else:  # where a name repeats, this has the last
            names = [
                name for name in archive.NameToInfo if name.startswith("samples/") and name.endswith(".json")
            ]
            samples, _ = _samples(map(parsed, names), header, wanted)
        return _reduced(samples, elements("reductions.json"), header) if _has_own_reducer(header) else samples


def _json_samples(path: Path, header: dict[str, Any], wanted: Wanted) -> Samples:
    with streamed(path, _TOOL) as stream:
        samples, reductions = Samples(), list[Any]()
        for key in stream.members():
            if key == "samples":
                samples, _ = _samples(stream.elements(), header, wanted)
            elif key == "reductions":
                reductions = [each for each in stream.elements() if _has_own_reducer(header)]
            elif stream.value() and key == "invalidated":  # out of its place, or the header would have had it
                raise fault(str(path), "has samples that were invalidated. Name only the other files")
        return _reduced(samples, reductions, header) if _has_own_reducer(header) else samples


def _samples(
    records: Iterable[dict[str, Any]], header: dict[str, Any], wanted: Wanted, *, are_summaries: bool = False
) -> tuple[Samples, dict[Any, Any]]:
    """Also gives the items that a summary cuts too short to tell apart, each with an epoch."""
    latest, cut, samples = {}, {}, Samples(headline=headline(header))
    clusters = cluster_keys(header)
    for record in records:
        item, epoch = record["id"], record.get("epoch")
        values = {name: score["value"] for name, score in (record.get("scores") or {}).items()}
        latest[item, epoch] = values, bool(record.get("error"))
        if item not in samples.marks:
            samples.marks[item] = marks = _marks(record, is_summary=are_summaries)
            if marks[0] is None:
                cut[item] = epoch
            for key, value in (record.get("metadata") or {}).items():
                own = samples.metadata.setdefault(key, {})
                if type(value) not in (list, dict) or wanted.names(key):
                    own[item] = label(value)
    samples.roles = {key: "group" if key in clusters else "slice" for key in [*samples.metadata, *clusters]}
    rows = [(item, values) for (item, _), (values, _) in latest.items()]
    _add_scores(samples, rows, header, None, [at for at, (_, errored) in enumerate(latest.values()) if errored])
    counts = Counter(marks[1] for marks in samples.marks.values()) if cut else {}
    return samples, {item: epoch for item, epoch in cut.items() if counts[samples.marks[item][1]] > 1}


def _has_own_reducer(header: dict[str, Any]) -> bool:
    return header["eval"].get("config", {}).get("epochs_reducer") not in (None, [], ["mean"])


def _reduced(by_epoch: Samples, reductions: Iterable[dict[str, Any]], header: dict[str, Any]) -> Samples:
    """A task may take the best of its epochs, or pass@k. Each such reducer counts as a filter."""
    samples = replace(by_epoch, scores={}, offered=[], unusable={})
    for each in reductions:
        rows = [(row["sample_id"], {str(each["scorer"]): row["value"]}) for row in each["samples"]]
        _add_scores(samples, rows, header, str(each["reducer"] or ""), [])
    for choice, scores in samples.scores.items():
        scores.errors = own.errors if (own := by_epoch.scores.get(Choice(choice.score))) else ()
    return samples


def _add_scores(
    samples: Samples,
    rows: list[tuple[Any, dict[str, Any]]],
    header: dict[str, Any],
    reducer: str | None,
    errored: list[int],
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
    items, means = [item for item, _ in rows], reported(header, reducer)
    for name, column in columns.items():
        if name not in samples.unusable and not all(map(math.isnan, column)):
            errors = [(items[at], not math.isnan(column[at])) for at in errored]
            mean, strata = means.get(name, (None, None))
            scores = Scores(items=items, values=column, errors=errors, reported=mean, strata=strata)
            samples.offer(Choice(name, reducer) if reducer else Choice(name), scores)


def _as_number(value: Any) -> float | None:
    if type(value) is not str:
        return math.nan if value is None else float(value) if isinstance(value, int | float) else None
    if (number := _GRADES.get(value, _WORDS.get(value.lower()))) is not None:
        return number
    try:
        return float(value)
    except ValueError:
        return None


def _marks(record: dict[str, Any], *, is_summary: bool) -> tuple[int | None, int, int]:
    """Of the whole input, of as much of its last text as a summary keeps, and of the target."""
    given, target = record.get("input"), hash(str(record.get("target"))[:_KEPT])
    if type(given) is str and len(given) <= _KEPT:
        return hash(given), hash(given), target
    texts = [given] if type(given) is str else [text for message in given or () for text in _texts(message)]
    is_cut = is_summary and any(len(text) > _KEPT for text in texts)
    return None if is_cut else hash("\n".join(texts)), hash("".join(texts[-1:])[:_KEPT]), target


def _texts(message: dict[str, Any]) -> list[str]:
    """A summary has (Image) in place of an image."""
    if isinstance(content := message["content"], str):
        return [content]
    return [part["text"] if part["type"] == "text" else f"({part['type'].capitalize()})" for part in content]
