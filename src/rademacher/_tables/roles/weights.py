"""Columns that look like weights, and that the user did not name."""

from dataclasses import replace
from typing import Any

from rademacher._core import FloatArray, doubt, fault, option
from rademacher._core.phrases import quoted
from rademacher._core.table import Assigned, Table
from rademacher._tables.names import WEIGHT_NAME


def without_guessed_weights(table: Table, values: FloatArray, given: dict[str, Any]) -> Table:
    """A name alone cannot say whether the user wants them used, so the leader must not turn on that."""
    guessed = [name for name in table.found if table.roles[name] == ("weight", "name")]
    notes = []
    for name in [] if "weights" in given else guessed:
        advice = "To weigh the items by it, as for a corpus's error rate, give " + option("weights", name)
        advice += ". For each to count once, leave out the column" + (
            " with " + option("exclude", name) if table.is_file else ""
        )
        plain, weighted = values.mean(axis=1), values @ table.found[name].to_numpy(float)
        is_turned = (plain.argmax(), plain.argmin()) != (weighted.argmax(), weighted.argmin())
        if is_turned and WEIGHT_NAME.fullmatch(name) and "y" not in given:
            problem = (
                f"has a column {quoted(name)} that looks like weights, which would change the models' order. "
            )
            raise fault(table.source, problem + advice, "ambiguous")
        message = f"{quoted(name)} looks like weights, and was not used. " + advice + "."
        notes.append(doubt("unused_weights", message, f"the items were not weighed by {quoted(name)}"))
    return replace(
        table,
        found={name: column for name, column in table.found.items() if name not in guessed},
        roles=table.roles | dict.fromkeys(guessed, Assigned("unused", "name")),
        notes=(*table.notes, *notes),
    )
