"""Which score a table holds, though its column is called no more than `value`, or it has several."""

import re
from dataclasses import replace

from rademacher._core import fault, option
from rademacher._core.labels import matching
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import METRIC_COLUMN
from rademacher._tables.cells.checks import require_filled
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading
from rademacher._tables.roles.assignment import Roles

_PLAIN = re.compile(r"(?i)(metric[ _]?)?(values?|scores?|result)")


def score_name(grid: Grid, column: str) -> str:
    """That of the column, unless another gives the one metric of every row."""
    for name in filter(METRIC_COLUMN.fullmatch, grid.names_of("O")) if _PLAIN.fullmatch(column) else ():
        if len(metrics := grid.frame[name].dropna().unique()) == 1:
            return str(metrics[0])
    return column


def wide_score_name(roles: Roles) -> str | None:
    """A mean over several metrics would be no score."""
    grid = roles.grid
    for name in filter(METRIC_COLUMN.fullmatch, grid.names_of("O")):
        if name in roles.assigned and roles.assigned[name].reason == "option":
            continue
        if len(metrics := grid.frame[name].dropna().unique()) == 1:
            return str(metrics[0])
        if roles.structure.sorts_rows(name):
            problem = f"has rows for several of {quoted(name)}: {listed(metrics, 6)}. Keep the rows of one"
            advice = ". If they are in one unit and run one way, give " + option("benchmarks", name)
            raise fault(grid.source, problem + advice, "ambiguous")
    return grid.stated.score


def with_one_score(grid: Grid, reading: Reading, name: str) -> Reading:
    """Of a long table's several. Each has a column, or rows of its own, and then the other rows are skipped."""
    if grid.present([name]):
        if reading.long:
            return replace(reading, long=(*reading.long[:2], name))
        return replace(reading, columns=(*reading.columns, name))
    offered = list(filter(None, [grid.stated.score]))
    for column in filter(METRIC_COLUMN.fullmatch, grid.names_of("O")):
        offered += list(map(str, grid.frame[column].dropna().unique()))
        if found := matching(name, offered):
            require_filled(grid, grid.frame[column])
            grid.skip_rows(~grid.frame[column].isin(found).to_numpy())
            return reading
    if not matching(name, offered):
        problem = f"has no score named {quoted(name)}. It has {listed(offered or grid.names, 12)}"
        advice = "If the models' columns hold predictions, give their true values as " + option("y")
        raise fault(grid.source, f"{problem}. " + advice, "bad_option")
    return reading
