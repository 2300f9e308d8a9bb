"""rademacher assess"""

from dataclasses import replace
from typing import Any

from rademacher import Comparison, InputError, assess
from rademacher._cli import output
from rademacher._cli.models import chosen_models
from rademacher._cli.sweeps import parsed_sweep
from rademacher._core.labels import matching
from rademacher._core.table import Table
from rademacher._options import Given
from rademacher._questions.assess.options import OPTIONS
from rademacher._questions.file import File
from rademacher._questions.model_inputs import features_note, keywords_for, read_features, target_of
from rademacher._tables import Purpose


def run(file: File, given: Given) -> Comparison:
    target, grouping = str(given["target"]), {"groups": [str(given["groups"])]} if "groups" in given else {}
    swept = parsed_sweep(given["sweep"]) if "sweep" in given else None
    table = read_features(file, given)
    notes = (features_note(table, given), *table.notes)
    others: dict[str, Any] = {}
    for keyword, named in (("test", {"target": [target]} | grouping), ("unlabelled", grouping)):
        if keyword in given:
            purpose = Purpose("cases", named)
            other = _like(table, file.beside(given[keyword]), purpose)
            others[keyword] = (other.frame, *(other.aside[name] for name in purpose.aside))
            notes += tuple(note for note in other.notes if note not in notes)
    held_out = next((rows[0] for rows in others.values()), None)
    chosen = chosen_models(given["model"], table, given, held_out)
    keywords: Given = keywords_for(OPTIONS, table, given) | {"sweep": swept}
    keywords |= {keyword: rows if len(rows) > 1 else rows[0] for keyword, rows in others.items()}
    result: Comparison = assess(chosen, table.frame, target_of(table, given), **keywords)
    shown = result if len(chosen) > 1 or swept else result._representative()
    output.show(replace(shown, notes=notes + shown.notes))
    output.write_table(result)
    return result


def _like(table: Table, other: File, purpose: Purpose) -> Table:
    """Other rows with the training file's features: in its order and spelling, and text where it has text."""
    columns = [*table.frame.items(), *((table.aside[name].name, table.aside[name]) for name in purpose.aside)]
    text = tuple(str(name) for name, column in columns if column.dtype.kind == "O")
    found = other.read_with(text=text).table(purpose)
    spellings = {name: matching(str(name), list(found.frame.columns)) for name in table.frame}
    if absent := [name for name, matches in spellings.items() if len(matches) != 1]:
        raise InputError(
            f"{other.path} lacks the column {absent[0]!r}. It needs every feature of the training file.",
            code="mismatch",
        )
    features = found.frame[[matches[0] for matches in spellings.values()]].set_axis(table.frame.columns, axis=1)
    return replace(found, frame=features)
