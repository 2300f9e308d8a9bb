"""Other ways in which the rows may depend on each other. Each is run, and a verdict must hold under all."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rademacher._core import FloatArray, Note, doubt, info, option
from rademacher._core.labels import Codes, first_rows, is_constant_within
from rademacher._core.messages import Words
from rademacher._core.phrases import quoted
from rademacher._core.row_layout import Layout
from rademacher._inference.designs import unnamed
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._questions.leaderboard.dependence import in_groups
from rademacher._questions.leaderboard.units import Crossing, Units, fewest_in_a_benchmark


class Reading(NamedTuple):
    """A more cautious one."""

    units: Units
    if_alike: Note  # when it reaches the plain reading's finding
    if_not: Note
    is_likely: bool = True  # otherwise it gives way to a plain reading that makes all the same claims


def of_labels(units: Units, layout: Layout, influence: FloatArray, delta: float) -> Iterator[Reading]:
    """One for each column of labels between whose values the gaps vary, the strongest last."""
    if units.folds or units.are_averages or units.doubt or units.block == 1:
        return
    p_values = {name: _p_value(codes, units, influence) for name, codes in layout.slices.items()}
    for name in sorted(p_values, key=p_values.__getitem__, reverse=True):
        codes = layout.slices[name]
        if p_values[name] <= unnamed.level_for(int(codes.max()) + 1, len(p_values), delta):
            yield _reading(name, codes, units, layout)._replace(
                is_likely=p_values[name] <= delta / len(p_values)
            )


def _p_value(codes: Codes, units: Units, influence: FloatArray) -> float:
    """Labels that cut across the units are tested on the rows."""
    is_nested = is_constant_within(codes, units.codes)
    design = units.design(None if is_nested else np.arange(len(codes)))
    return unnamed.p_value_of(codes[first_rows(design.units)], design, influence)


def _reading(name: str, codes: Codes, units: Units, layout: Layout) -> Reading:
    can_group = fewest_in_a_benchmark(codes, units.benchmarks)[0] >= FEWEST_UNITS
    can_group &= units.dates is None and is_constant_within(codes, units.codes)
    cautious = (
        in_groups(units, codes) if can_group else replace(units, crossings=(*units.crossings, Crossing(codes)))
    )
    column, n_values = quoted(name), int(codes.max()) + 1
    advice: Words = "If those values are all that you care about, "
    if units.dates is None and not units.n_groups:
        advice += "give " + option("block", 1) + "."
    else:
        advice += "give " + option("exclude", name) + "." if layout.is_file else "drop the column."
    if can_group:
        advice = "If they stand for others of their kind, give " + option("groups", name) + ". " + advice
    varies = (
        f"The gaps vary between the {n_values:,} values of {column}, so rows that share one may vary together"
    )
    return Reading(
        cautious,
        if_alike=info("found_groups", f"{varies}. The figures allow for that. " + advice),
        if_not=doubt(
            "possible_groups",
            f"{varies}, and allowing for that changes the finding. " + advice,
            f"the finding turns on whether rows that share a {column} vary together",
        ),
    )
