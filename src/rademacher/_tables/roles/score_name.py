"""The name of a score whose column is called no more than `value`."""

import re

from rademacher._tables.grid import Grid

_OF_THE_METRIC = re.compile(r"(?i)(metric|measure|scorer)[ _]?(name)?")
_PLAIN = re.compile(r"(?i)(metric[ _]?)?(values?|scores?|result)")


def score_name(grid: Grid, column: str) -> str:
    """That of the column, unless another gives the one metric of every row."""
    for name in filter(_OF_THE_METRIC.fullmatch, grid.names_of("O")) if _PLAIN.fullmatch(column) else ():
        if len(metrics := grid.frame[name].dropna().unique()) == 1:
            return str(metrics[0])
    return column
