"""What a verdict says while the rows are too few to stop."""

import math

from rademacher._core.phrases import counted


def roughly(rows: float) -> int:
    return int(float(f"{rows:.2g}"))


def going_on(rows: float, figure: str, aim: str) -> str:
    if rows == math.inf:
        return f"Go on, though at the present {figure} no number of rows would {aim}."
    return f"Go on: at the present {figure}, about {counted(roughly(rows), 'more row')} would {aim}."
