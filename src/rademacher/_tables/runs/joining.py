"""Which samples count, of a candidate's several runs of one task: reruns, shards and other seeds."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

from rademacher._tables.runs.run import Choice, Run, Samples, Scores
from rademacher._tables.runs.settings import seed_of


class Part(NamedTuple):
    run: Run
    samples: Samples
    counted: Scores


def parts_of(runs: list[Run], latest: Samples, choice: Choice) -> list[Part]:
    """`runs` start with the `latest`. Those with other seeds are repeats."""
    if len(runs) == 1:
        return [Part(runs[0], latest, latest.scores[choice])]
    by_seed = defaultdict[Any, list[Run]](list)
    for run in runs:
        by_seed[seed_of(run)].append(run)
    parts = []
    for alike in by_seed.values():
        by_items: dict[frozenset[str], Part] = {}
        for run in alike:
            samples = latest if run is runs[0] else run.load()
            if scores := samples.scores.get(choice):
                by_items.setdefault(items := frozenset(map(str, scores.items)), Part(run, samples, scores))
                if len(items) >= run.n_items:
                    break
        # The widest goes first, or running the failures again until they pass would raise the score.
        parts += _without_overlap([by_items[items] for items in sorted(by_items, key=len, reverse=True)])
    return parts


def _without_overlap(parts: list[Part]) -> list[Part]:
    """Each item is taken from the first part that scored it with no error, or else that scored it at all."""
    claims = dict[str, tuple[bool, bool, int]]()
    for at, (_, _, scores) in enumerate(parts):
        errored = {str(item) for item, _ in scores.errors}
        for item, value in zip(map(str, scores.items), scores.values, strict=True):
            claim = math.isnan(value), item in errored, at
            claims[item] = min(claim, claims.get(item, claim))
    kept = [{item for item, claim in claims.items() if claim[-1] == at} for at in range(len(parts))]
    return [part._replace(counted=_of(part.counted, own)) for part, own in zip(parts, kept, strict=True) if own]


def _of(scores: Scores, items: set[str]) -> Scores:
    is_kept = [str(item) in items for item in scores.items]
    return replace(
        scores,
        items=list(compress(scores.items, is_kept)),
        values=list(compress(scores.values, is_kept)),
        weights=None if scores.weights is None else list(compress(scores.weights, is_kept)),
        errors=[error for error in scores.errors if str(error[0]) in items],
    )
