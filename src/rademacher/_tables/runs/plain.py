"""One table for each model, named by its file, with a column of items and one of scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from rademacher._core import fault, option
from rademacher._core.labels import matching
from rademacher._core.messages import prefixed
from rademacher._tables.cells.checks import as_floats, require_filled
from rademacher._tables.cells.text import parse_numbers, require_numbers, tidy, whole_if_possible
from rademacher._tables.formats.json_lines import json_frame
from rademacher._tables.formats.source import opened, read_cells
from rademacher._tables.grid import Grid, require_shape, without
from rademacher._tables.names import is_id_name
from rademacher._tables.options import Needs, Reading
from rademacher._tables.roles.graded import blank_failures, read_graded_scores
from rademacher._tables.roles.one_model import item_column, score_columns
from rademacher._tables.roles.truth import refuse_truth_beside_predictions
from rademacher._tables.runs.json_stream import as_written_by, json_lines
from rademacher._tables.runs.run import Choice, Run, Samples, Scores, Wanted, is_among
from rademacher._tables.shaping.repeats import require_repeats

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx")
_BATCH = 200  # lines, whose transcripts are in memory at once
_LONGEST_WORD = 40


def suffix_of(path: Path) -> str:
    return Path(path.name.casefold().removesuffix(".gz")).suffix


def runs_of(paths: Sequence[Path], wanted: Wanted) -> list[Run]:
    return [
        Run(model=name, task="", source=str(path), load=partial(_samples, path, wanted))
        for name, path in zip(_model_names(paths), paths, strict=True)
    ]


def _model_names(paths: Sequence[Path]) -> list[str]:
    """The files' own names or, where those are alike, their folders'."""
    stems = [Path(path.stem).stem if path.suffix.casefold() == ".gz" else path.stem for path in paths]
    folders = [path.absolute().parent.name for path in paths]
    for names in (stems, folders):
        if len(set(names)) == len(paths):
            return names
    twice = stems[int(pd.Index(stems).duplicated().argmax())]
    found = " and ".join([str(path) for path, stem in zip(paths, stems, strict=True) if stem == twice][:2])
    advice = "Name the files of one task, with one file for each model"
    raise fault(found, f"have one name, and the folders do not tell the models apart. {advice}", "ambiguous")


def _samples(path: Path, wanted: Wanted) -> Samples:
    reading = replace(wanted.reading, columns=(), exclude=())  # which choose among the models
    is_json = suffix_of(path) in (".jsonl", ".ndjson")
    grid = _json_grid(path, reading) if is_json else read_cells(str(path), reading, "")
    key = item_column(grid, reading.index)
    require_filled(grid, grid.frame[key])
    chosen = [name for name in grid.names if is_among(name, wanted.scores)] if wanted.scores else None
    own = replace(reading, index=key, columns=tuple(chosen or ()), exclude=wanted.reading.exclude)
    refuse_truth_beside_predictions(grid, own, (), is_one_model=True)
    read_graded_scores(grid, own, (), has_one_score=True)
    names, numbers = score_columns(grid, key, chosen)
    require_numbers(grid, names, reading)
    names = without(names, blank_failures(grid, names, own, (), missing=wanted.may_lack))

    items = whole_if_possible(grid.frame[key])
    if not items.is_unique:
        used = [key, *numbers, *grid.present(wanted.reading.exclude)]
        way_out = ". If another column holds the items, give " + option("index")
        require_repeats(grid, pd.factorize(items)[0], key, None, used, way_out)
    samples = Samples(offered=[Choice(name) for name in dict.fromkeys(names + numbers)])
    values, listed_items = as_floats(grid, names, reading, missing=True), items.tolist()
    samples.scores = {
        Choice(name): Scores(items=listed_items, values=values[:, at]) for at, name in enumerate(names)
    }
    samples.notes = [prefixed(f"{path.name}: ", note) for note in grid.notes]
    return samples


def _json_grid(path: Path, reading: Reading) -> Grid:
    """Text is cut short unless it may name the items, and lists and objects are left out."""
    source, index = str(path), reading.index or ""
    columns: dict[str, list[Any]] = {}
    lines: list[int] = []
    with opened(source, source, reading.max_cells) as file, as_written_by("JSON Lines", source):
        records = json_lines(file, source)
        while batch := dict(islice(records, _BATCH)):
            for name in dict.fromkeys(chain(columns, *batch.values())):
                values = [record.get(name) for record in batch.values()]
                is_label = is_id_name(name) or matching(index, [name])
                columns.setdefault(name, [None] * len(lines)).extend(values if is_label else _brief(values))
            lines += batch
            require_shape(len(lines), len(columns), source, reading.max_cells)
    grid = Grid(frame=json_frame(columns, lines), source=source, typed=True)
    grid.as_text = [name for name in grid.names_of("O") if is_id_name(name)]
    tidy(grid, reading)
    parse_numbers(grid, reading, Needs.of(grid.names, reading, ()))
    return grid


def _brief(values: list[Any]) -> list[Any]:
    if not set(map(type, values)) & {str, list, dict}:
        return values
    return [
        value[:_LONGEST_WORD] if type(value) is str else None if type(value) in (list, dict) else value
        for value in values
    ]
