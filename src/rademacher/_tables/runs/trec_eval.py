"""`trec_eval -q`: a line for each measure and query, and then those for the query `all`."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

import numpy as np

from rademacher._core import fault, info
from rademacher._core.phrases import quoted
from rademacher._tables.runs.json_stream import as_written_by, start_of, text_lines
from rademacher._tables.runs.plain import model_names
from rademacher._tables.runs.run import Choice, Run, Samples, Scores

_TOOL = "trec_eval"
_MEASURE = (
    r"(?:runid|num|map|gm|Rprec|bpref|recip|iprec|P|relstring|recall|infAP|utility|11pt|binG|G|ndcg|Rndcg"
    r"|relative|success|set|rbp|unj|yaap|prefs)(?:_\S+)?"
)
_FIRST_LINE = re.compile(
    rf"(?:{_MEASURE}[ \t]+\S+[ \t]+(?:-?[0-9.]+|'.*')|runid[ \t]+all[ \t]+\S+)[ \t]*[\r\n]"
)
# As it prints them, which may be below a wrapper's own lines.
_PADDED = re.compile(rf"(?m)^(?=[\w ]{{22}}\t){_FIRST_LINE.pattern}")
_NO_QUALITY = ("num_", "unj", "rbp_resid")  # counts, and shares of what was not judged
_ROUNDING = 1.0001e-4  # half a unit of the fourth decimal, in each query's value and again in their mean
_Output = tuple[dict[str, dict[str, str]], dict[str, str]]  # by measure: each query's value, and that of all


def is_output(path: Path) -> bool:
    """Its files have no usual suffix."""
    return bool(_FIRST_LINE.match(start := start_of(path)) or _PADDED.search(start))


def runs_of(paths: Sequence[Path]) -> list[Run]:
    """Each is named by its `runid`, unless those are missing or alike. A file may hold one after another."""
    runs = [_run(path, *output) for path in paths for output in _outputs(path)]
    ids = [run.model for run in runs]
    if all(ids) and len(set(ids)) == len(ids):
        return runs
    names = dict(zip(map(str, paths), model_names(paths), strict=True))
    sizes = Counter(run.source for run in runs)
    for run in (run for run in runs if sizes[run.source] > 1 and not run.model):
        raise fault(
            run.source, "holds several runs, with no runid. Save each in a file of its own", "ambiguous"
        )
    return [replace(run, model=names[run.source] + f"/{run.model}" * (sizes[run.source] > 1)) for run in runs]


def _outputs(path: Path) -> Iterator[_Output]:
    by_query, summary = defaultdict[str, dict[str, str]](dict), dict[str, str]()
    with as_written_by(_TOOL, str(path)), path.open("rb") as file:
        lines = enumerate(text_lines(file, str(path)), 1)
        for number, line in dropwhile(lambda pair: not _FIRST_LINE.match(pair[1].lstrip()), lines):
            if not (fields := line.split()):
                continue
            if len(fields) != 3:
                problem = "is not a measure, a query and a value. If it was cut short, copy it again"
                raise fault(f"{path}, line {number}", problem)
            measure, query, value = fields
            if by_query and summary.keys() - {"runid"} and (query != "all" or measure in summary):
                yield by_query, summary
                by_query, summary = defaultdict(dict), {}
            own, key = (summary, measure) if query == "all" else (by_query[measure], query)
            if key in own and own[key] != value:
                problem = (
                    f"has a second {quoted(measure)} for {quoted(query)}. Save each run in a file of its own"
                )
                raise fault(f"{path}, line {number}", problem, "ambiguous")
            own[key] = value
    yield by_query, summary


def _run(path: Path, by_query: dict[str, dict[str, str]], summary: dict[str, str]) -> Run:
    samples, queries = Samples(), list[str]()
    with as_written_by(_TOOL, str(path)):
        for measure, column in by_query.items():
            if measure == "relstring":
                continue
            queries = queries if queries == list(column) else list(column)  # one list for all the measures
            values = np.array(list(map(float, column.values())))
            is_mean = measure in summary and not measure.startswith("num_")  # the others are sums
            scores = Scores(items=queries, values=values, rounding=_ROUNDING)
            scores.reported = float(summary[measure]) if is_mean else None
            scores.higher_is_better = None if measure.startswith(_NO_QUALITY) else True
            samples.offer(Choice(measure), scores)
        total = int(summary.get("num_q") or _implied_total(list(samples.scores.values())))
    # With -c, version 9 prints nothing for a query with no results, and counts it as 0.
    if samples.scores and total > len(queries):
        for scores in samples.scores.values():
            scores.omits_zeros, scores.total = True, total
        message = f"{path.name} has no results for {total - len(queries):,} of its {total:,} queries."
        samples.notes.append(info("counted_unresolved", f"{message} They count as 0, as in its own mean."))
    failure = "" if by_query else "it has no score for each query, which trec_eval prints only with -q"
    return Run(model=summary.get("runid", ""), task="", source=str(path), load=lambda: samples, failure=failure)


def _implied_total(each: list[Scores]) -> int:
    """The number of queries that the largest mean was taken over, if more than are listed."""
    means = [(scores.reported, scores) for scores in each if scores.reported and scores.reported > 0]
    if not means:
        return 0
    reported, scores = max(means, key=lambda pair: pair[0])
    whole = float(np.sum(scores.values))
    if not math.isfinite(whole / reported) or whole / len(scores.items) <= reported + _ROUNDING:
        return 0
    total = round(whole / reported)
    return total if abs(whole / total - reported) <= _ROUNDING else 0
