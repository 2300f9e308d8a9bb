"""The limits as they stood at earlier looks, worked out afresh from the first rows."""

from collections.abc import Callable, Iterator

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes, places_within
from rademacher._display.figures.narrowing import Path
from rademacher._questions.leaderboard.anytime.stream import Stream, stream_of
from rademacher._questions.leaderboard.entries import Entries

_SHARES = (np.arange(1, 13) / 12) ** 1.5  # of the rows, closer where the limits move fast
_Figures = tuple[FloatArray, FloatArray, FloatArray]


def path_of_gaps(entries: Entries, baseline: int, level: float, models: Codes) -> Path:
    """Of these models less the baseline."""

    def figures(stream: Stream) -> _Figures:
        gaps = stream.gaps_to(baseline)
        lower, upper = gaps.limits(level)
        return lower[models], gaps.gap[models], upper[models]

    return _path(entries, [entries.names[at] for at in models], figures)


def path_of_scores(entries: Entries, level: float) -> Path:
    def figures(stream: Stream) -> _Figures:
        lower, upper = stream.intervals(level, entries)
        return lower, stream.own[0].scores, upper

    return _path(entries, entries.names, figures)


def _path(entries: Entries, names: list[str], figures: Callable[[Stream], _Figures]) -> Path:
    looks = {len(rows): rows for rows in _first_rows(entries)}
    found = np.array([figures(stream_of(entries.of_rows(rows))) for rows in looks.values()])
    found.flags.writeable = False
    return Path(tuple(names), np.array(list(looks), float), *map(tuple, found.transpose(1, 2, 0)))


def _first_rows(entries: Entries) -> Iterator[Codes]:
    """By date if there are dates. Benchmarks grow in step, as a table may list one after another."""
    benchmarks, dates = entries.units.benchmarks, entries.units.dates
    places = places_within(benchmarks) if dates is None else dates
    first, last = (np.zeros(benchmarks.max() + 1, np.intp) + start for start in (len(places), 0))
    np.minimum.at(first, benchmarks, places)
    np.maximum.at(last, benchmarks, places)
    for share in _SHARES:
        yield np.flatnonzero(places <= np.ceil(first + share * (last - first))[benchmarks])
