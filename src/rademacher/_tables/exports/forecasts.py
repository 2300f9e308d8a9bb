"""Forecasts of many series as Nixtla's libraries write them, where a model's intervals have columns too."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rademacher._core.phrases import listed
from rademacher._tables.grid import Grid, without
from rademacher._tables.options import Reading

KEYS = ({"uniqueid", "ds"},)
_LIMIT = re.compile(r".+-(lo|hi)-[0-9.]+")


def reshaped(grid: Grid, reading: Reading, aside: Sequence[str]) -> tuple[Grid, Reading] | None:
    named = grid.present([*aside, *reading.columns, *reading.exclude])
    if not (limits := without(filter(_LIMIT.fullmatch, grid.names), named)):
        return None
    grid.info("interval_columns", f"Left out, as the limits of intervals: {listed(limits, 6)}.")
    return grid, replace(reading, exclude=(*reading.exclude, *limits))
