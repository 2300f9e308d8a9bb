"""One table for each model, named by its file, with a column of items and one of scores."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import fault, option
from rademacher._core.labels import bare, first_rows, matching
from rademacher._core.messages import prefixed
from rademacher._metrics import is_loss
from rademacher._tables.cells.checks import as_floats, require_filled
from rademacher._tables.cells.text import parse_numbers, require_numbers, tidy, whole_if_possible
from rademacher._tables.formats.json_lines import json_frame
from rademacher._tables.formats.source import opened, read_cells
from rademacher._tables.grid import Grid, require_shape, without
from rademacher._tables.names import is_id_name, says_fold
from rademacher._tables.options import Needs, Reading
from rademacher._tables.roles.failures import blank_failures
from rademacher._tables.roles.graded import read_graded_scores
from rademacher._tables.roles.labels import named_labels, named_weights
from rademacher._tables.roles.one_model import item_column, score_columns
from rademacher._tables.roles.score_name import score_name
from rademacher._tables.roles.sources import kinds_of
from rademacher._tables.roles.structure import Structure
from rademacher._tables.roles.truth import refuse_truth_beside_predictions
from rademacher._tables.runs.json_stream import JsonStream, as_written_by, json_lines, start_of
from rademacher._tables.runs.run import Choice, Run, Samples, Scores, Wanted, is_among
from rademacher._tables.shaping.repeats import means_by, require_repeats, run_columns

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx")
_ARRAY = re.compile(r"\[\s*\{")  # of records
_BATCH = 200  # lines, whose transcripts are in memory at once
_LONGEST_WORD = 40


def is_table(path: Path) -> bool:
    return _suffix(path) in _SUFFIXES or (
        path.suffix.casefold() == ".json" and bool(_ARRAY.match(start_of(path)))
    )


def _suffix(path: Path) -> str:
    return Path(path.name.casefold().removesuffix(".gz")).suffix


def runs_of(paths: Sequence[Path], wanted: Wanted) -> list[Run]:
    return [
        Run(model=name, task="", source=str(path), load=partial(_samples, path, wanted))
        for name, path in zip(model_names(paths), paths, strict=True)
    ]


def model_names(paths: Sequence[Path]) -> list[str]:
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
    typed, is_json = list(wanted.keys.values()), _suffix(path) in (".jsonl", ".ndjson", ".json")
    whole = _json_grid(path, reading, typed) if is_json else read_cells(str(path), reading, "", typed)
    named = without(whole.present(typed), whole.present(filter(None, [reading.index])))
    grid = replace(whole, frame=whole.frame.drop(columns=named)) if named else whole
    key = item_column(grid, reading.index)
    require_filled(grid, grid.frame[key])
    names, numbers = _score_columns(grid, key, reading, wanted)
    values = as_floats(grid, names, reading, missing=True)

    if has_repeats := not grid.frame[key].is_unique:
        _spell_alike(whole, key)
    structure, items = Structure(whole), whole_if_possible(grid.frame[key]).tolist()
    row = [key, *whole.present(wanted.key_of("benchmarks"))]
    if len(row) > 1 and structure.count(*row) > structure.count(key):  # each benchmark numbers its own
        items = list(map("{}/{}".format, whole.frame[row[1]], items))
    samples, seeds = Samples(offered=[Choice(name) for name in dict.fromkeys(names + numbers)]), None
    others = without(grid.names, [*row, *names, *grid.present(wanted.reading.exclude)])
    _add_metadata(samples, structure, items, row, named, others)
    if (
        has_repeats
        and not structure.are_unique(*row)
        and (runs := _runs(structure, row, [*numbers, *named], wanted))
    ):
        codes = structure.codes(*row, *runs)  # a run's own samples count as one
        values, firsts = np.transpose([means_by(codes, column)[0] for column in values.T]), first_rows(codes)
        numbered = np.asarray(whole.frame.groupby(runs, dropna=False).ngroup(), np.intp)
        items, seeds = [items[at] for at in firsts], (" and ".join(runs), numbered[firsts])
    for at, name in enumerate(names):
        scores = samples.scores[Choice(name)] = Scores(items=items, values=values[:, at], seeds=seeds)
        scores.higher_is_better = False if is_loss(score_name(grid, name)) else None
    samples.notes = [prefixed(f"{path.name}: ", note) for note in grid.notes]
    return samples


def _score_columns(grid: Grid, key: str, reading: Reading, wanted: Wanted) -> tuple[list[str], list[str]]:
    """Those to read, with their grades as numbers, and all that could be chosen."""
    chosen = [name for name in grid.names if is_among(name, wanted.scores)] if wanted.scores else None
    own = replace(reading, index=key, columns=tuple(chosen or ()), exclude=wanted.reading.exclude)
    refuse_truth_beside_predictions(grid, own, (), is_one_model=True)
    read_graded_scores(grid, own, (), has_one_score=True)
    names, numbers = score_columns(grid, key, chosen)
    if not chosen and len(names) > 1:
        names = without(names, [*named_labels(grid, names), *named_weights(grid, names)]) or names
    require_numbers(grid, names, reading)
    return without(names, blank_failures(grid, names, own, (), missing=wanted.may_lack)), numbers


def _spell_alike(grid: Grid, key: str) -> None:
    """A slip or a gap in one of an item's rows would hide that a column describes the items."""
    for name in without(grid.names_of("O"), [key]):
        column, items = grid.frame[name], grid.frame[key]
        if len(labels := column.dropna().unique()) < items.nunique():
            plain = column.map({label: bare(str(label)) for label in labels})
            if plain.groupby(items).nunique().max() <= 1:
                grid.replace({name: column.groupby(items).transform("first")})


def _runs(structure: Structure, row: list[str], used: list[str], wanted: Wanted) -> list[str]:
    """The columns that say which run made a value."""
    grid = structure.grid
    seeds = grid.present(wanted.key_of("seeds"))
    used = [*row, *without(used, seeds), *grid.present(wanted.reading.exclude)]
    way_out = ". If another column holds the items, give " + option("index")
    counters = require_repeats(structure, row, None, used, way_out, seeds)
    return run_columns([name for name in counters if structure.is_crossed(name, row)], seeds)


def _add_metadata(
    samples: Samples,
    structure: Structure,
    items: list[Any],
    row: list[str],
    named: list[str],
    others: list[str],
) -> None:
    """The columns that describe the items, with the roles that they would have in one long table."""
    grid = structure.grid
    numbers = without(others, without(others, grid.names_of("iuf")))
    labels = without(others, numbers) + named_labels(grid, numbers) + list(filter(says_fold, numbers))
    roles = dict(kinds_of(structure, labels, row))
    roles |= dict.fromkeys(named_weights(grid, numbers), "weight")
    samples.roles = {name: role for name, role in roles.items() if structure.is_constant(name, row)}
    samples.metadata = {name: {} for name in grid.names}
    for name in [*samples.roles, *named]:
        if structure.is_constant(name, row):
            column = whole_if_possible(grid.frame[name]).astype(object)
            samples.metadata[name] = dict(zip(items, column.where(column.notna(), None), strict=True))


def _json_grid(path: Path, reading: Reading, named: list[str]) -> Grid:
    """Text is cut short unless it may name the items or their groups, and lists and objects are left out."""
    source, labels = str(path), [*named, reading.index or ""]
    columns: dict[str, list[Any]] = {}
    lines: list[int] = []
    with opened(source, source, reading.max_cells) as file, as_written_by("JSON Lines", source):
        is_array = _suffix(path) == ".json"
        records = enumerate(JsonStream(file, source).elements(), 1) if is_array else json_lines(file, source)
        while batch := dict(islice(records, _BATCH)):
            is_known = columns.keys() >= set[str]().union(*batch.values())
            for name in list(columns) if is_known else dict.fromkeys(chain(columns, *batch.values())):
                values = list(map(dict.get, batch.values(), repeat(name)))
                is_label = is_id_name(name) or matching(name, labels)
                columns.setdefault(name, [None] * len(lines)).extend(values if is_label else _brief(values))
            lines += batch
            require_shape(len(lines), len(columns), source, reading.max_cells)
    grid = Grid(
        frame=json_frame(columns, lines), source=source, typed=True, row_word="record" if is_array else "line"
    )
    grid.as_text = [name for name in grid.names_of("O") if is_id_name(name)]
    tidy(grid, reading)
    parse_numbers(grid, reading, Needs.of(grid.names, reading, named))
    return grid


def _brief(values: list[Any]) -> list[Any]:
    if not set(map(type, values)) & {str, list, dict}:
        return values
    return [
        value[:_LONGEST_WORD] if type(value) is str else None if type(value) in (list, dict) else value
        for value in values
    ]
