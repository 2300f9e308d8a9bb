"""From folders and files to the runs that they hold, and the names of their models."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rademacher._core import InputError, Note, fault, info
from rademacher._core.own_files import TABLE
from rademacher._core.phrases import counted, listed
from rademacher._tables.formats.json_lines import spelt
from rademacher._tables.runs import helm, inspect_logs, lm_eval, plain, promptfoo, swe_bench, trec_eval
from rademacher._tables.runs.json_stream import streamed
from rademacher._tables.runs.run import Run, Wanted

_KNOWN = "Inspect, lm-evaluation-harness, HELM, promptfoo, SWE-bench or trec_eval"
# Inspect puts a provider first, as in hf//models/small. A hub's org/model is no path.
_PATH = re.compile(r"(?P<provider>[\w-]+/)?(?P<path>(?:~[^/\\]*|\.{1,2}|[A-Za-z]:)?[/\\].*)")


def is_log(path: Path) -> bool:
    """As against one table."""
    if path.suffix.casefold() == ".eval" or path.name == helm.FILE_NAME:
        return True
    if lm_eval.SAMPLES_NAME.fullmatch(path.name) or lm_eval.is_results(path):
        return True
    with suppress(InputError):  # the reader of tables will say what is wrong
        if trec_eval.is_output(path) or promptfoo.is_lines(path):
            return True
        return path.suffix.casefold() == ".json" and bool(_json_runs(path, Wanted()))
    return False


def find_runs(paths: Sequence[str], wanted: Wanted) -> tuple[list[Run], list[Note]]:
    """In a folder that holds a harness's logs, other tables are not taken for models. Our own never are."""
    runs, tables, loose, others = list[Run](), list[Path](), list[Path](), list[Path]()
    taken, rankings = set[str](), list[Path]()  # lm-evaluation-harness's results bring their samples with them
    for path, is_named in each_file(paths):
        if os.path.realpath(path) in taken:
            continue
        if trec_eval.is_output(path):
            rankings.append(path)
        elif found := _logged_runs(path, wanted):
            runs += [run for run in found if os.path.realpath(run.source) not in taken]
            taken.update(os.path.realpath(run.source) for run in found)
        elif plain.is_table(path) or (is_named and path.suffix.casefold() != ".json"):
            (tables if is_named else others if _is_our_table(path) else loose).append(path)
        elif is_named:
            raise fault(str(path), f"is not a log of {_KNOWN}. Save one row an item, as CSV or JSON Lines")
        elif path.suffix.casefold() == ".json":
            others.append(path)
    runs = promptfoo.without_copies(runs) + trec_eval.runs_of(rankings)
    tables, others = (tables, others + loose) if runs else (tables + loose, others)
    if not (runs or tables):
        problem = f"holds no log of {_KNOWN}, nor a table for each model"
        raise fault(listed(paths, 3, str), problem)
    skipped = f"Passed over {counted(len(others), 'other file')}: {listed(path.name for path in others)}."
    found = [*runs, *plain.runs_of(tables, wanted)]
    names = short_names(run.model for run in found)
    found = [replace(run, model=spelt(names[run.model]), task=spelt(run.task)) for run in found]
    return found, [info("other_files", skipped)] * bool(others)


def _is_our_table(path: Path) -> bool:
    return os.access(path, os.R_OK) and TABLE.is_at(path)


def files_within(paths: Sequence[str]) -> list[Path]:
    return [path for path, _ in each_file(paths)]


def each_file(paths: Sequence[str]) -> Iterator[tuple[Path, bool]]:
    """Each once, and whether it was named itself."""
    seen = set()
    for given in paths:
        top = Path(given).expanduser()
        if not os.access(top, os.F_OK):
            raise InputError(f"Cannot read {given}: there is no such file or folder.", code="bad_file")
        for path in _walk(top) if top.is_dir() else [top]:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                yield path, path is top


def _walk(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.", code="bad_file")

    for folder, inner, names in os.walk(top, onerror=refuse):
        inner[:] = sorted(name for name in inner if not name.startswith((".", "__MACOSX")))
        names = [helm.FILE_NAME] if helm.FILE_NAME in names else sorted(names)
        paths = (Path(folder, name) for name in names if not name.startswith((".", "~$")))
        yield from (path for path in paths if path.is_file())


def _logged_runs(path: Path, wanted: Wanted) -> list[Run] | None:
    """None for a file that is no log."""
    if path.suffix.casefold() == ".eval":
        return [inspect_logs.archived_run(path, wanted)]
    if path.name == helm.FILE_NAME:
        return [helm.run_of(path, wanted)]
    if lm_eval.SAMPLES_NAME.fullmatch(path.name):
        return [lm_eval.run_of_samples(path, wanted)]
    if lm_eval.is_results(path):
        return lm_eval.runs_of_results(path, wanted)
    if promptfoo.is_lines(path):
        return promptfoo.runs_of_lines(path, wanted)
    return _json_runs(path, wanted) if path.suffix.casefold() == ".json" else None


def _json_runs(path: Path, wanted: Wanted) -> list[Run] | None:
    with streamed(path, "any known tool") as stream:
        key = next(stream.members(), None) if stream.peek() == "{" else None
        first = None if key is None or key in (*inspect_logs.KEYS, *promptfoo.KEYS) else stream.value()
    if key in inspect_logs.KEYS and (run := inspect_logs.json_run(path, wanted)):
        return [run]
    if key in promptfoo.KEYS:
        return promptfoo.runs_of_file(path, wanted)
    if key in swe_bench.LIST_KEYS:
        return [run] if (run := swe_bench.run_of_lists(path)) else None
    if key in swe_bench.REPORT_KEYS:
        return [swe_bench.run_of_report(path)]
    if swe_bench.is_details(first):
        return [swe_bench.run_of_model(path, wanted)]
    return swe_bench.runs_of_models(path, wanted) if swe_bench.holds_details(first) else None


def short_names(models: Iterable[str]) -> dict[str, str]:
    """A local model is logged by its path. This keeps the fewest last parts that tell it from the others."""
    endings = {model: _endings(model) for model in models}
    return {model: _shortest(model, endings) for model in endings}


def _shortest(model: str, endings: dict[str, list[str]]) -> str:
    own = endings[model]
    taken = {ending for other in endings.values() if other != own for ending in other}
    return next((ending for ending in own if ending not in taken), model)


def _endings(model: str) -> list[str]:
    if not (found := _PATH.fullmatch(model)):
        return [model]
    parts = re.findall(r"[^/\\]+", found["path"])
    return [(found["provider"] or "") + "/".join(parts[-n:]) for n in range(1, len(parts) + 1)]
