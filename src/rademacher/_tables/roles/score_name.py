"""The name of a score whose column is called no more than `value`, or which has a column for each model."""

import re

from rademacher._core import fault, option
from rademacher._core.phrases import listed, quoted
from rademacher._tables.grid import Grid
from rademacher._tables.roles.assignment import Roles

_OF_THE_METRIC = re.compile(r"(?i)(metric|measure|scorer)[ _]?(name)?")
_PLAIN = re.compile(r"(?i)(metric[ _]?)?(values?|scores?|result)")


def score_name(grid: Grid, column: str) -> str:
    """That of the column, unless another gives the one metric of every row."""
    for name in filter(_OF_THE_METRIC.fullmatch, grid.names_of("O")) if _PLAIN.fullmatch(column) else ():
        if len(metrics := grid.frame[name].dropna().unique()) == 1:
            return str(metrics[0])
    return column


def wide_score_name(roles: Roles) -> str | None:
    """A mean over several metrics would be no score."""
    grid = roles.grid
    for name in filter(_OF_THE_METRIC.fullmatch, grid.names_of("O")):
        if name in roles.assigned and roles.assigned[name].reason == "option":
            continue
        if len(metrics := grid.frame[name].dropna().unique()) == 1:
            return str(metrics[0])
        if roles.structure.sorts_rows(name):
            problem = f"has rows for several of {quoted(name)}: {listed(metrics, 6)}. Keep the rows of one"
            advice = ". If they are in one unit and run one way, give " + option("benchmarks", name)
            raise fault(grid.source, problem + advice, "ambiguous")
    return grid.stated.score
