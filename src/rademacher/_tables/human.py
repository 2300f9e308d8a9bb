"""People's scores for some of a table's items: read as that table was, and matched to its rows."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, Note, doubt, fault, info, option
from rademacher._core.labels import (
    Codes,
    first_rows,
    matching,
    meetings,
    places_within,
)
from rademacher._core.phrases import counted, listed, quoted
from rademacher._core.row_layout import Layout, codes_of
from rademacher._core.table import Table
from rademacher._tables.formats.frames import as_frame, has_names
from rademacher._tables.intake import as_table
from rademacher._tables.items import holds_frames, stacked
from rademacher._tables.options import Purpose
from rademacher._tables.row_keys import row_keys

_SOURCE = "human"
_BENCHMARKS = "(benchmark)"  # the column of a dict's keys


class Labels(NamedTuple):
    table: Table  # as it was read
    values: FloatArray  # one row a model and one column a row of the judge's table. NaN where there is none
    notes: tuple[Note, ...]


def how_to_read(judged: Table, names: Sequence[str], source: str) -> tuple[dict[str, Any], Purpose]:
    """The fields of a `Reading`, and the purpose, for a table with these columns. Roles follow the judge's."""

    def present(wanted: Any) -> list[str]:
        return [found for name in wanted for found in matching(str(name), names)[:1]]

    def having(role: str) -> list[str]:
        return present(name for name, assigned in judged.roles.items() if assigned.role == role)

    benchmarks = [*having("benchmark"), *present([judged.stated.benchmarks, _BENCHMARKS])][:1]
    purpose = Purpose("items", {"benchmarks": benchmarks} if benchmarks else {}, missing=True)
    keys = [name for name in (*present(judged.frame.index.names), *having("item")) if name not in benchmarks]
    if len(long := [*keys[:1], *having("candidate"), *having("score")]) == 3 and having("candidate"):
        return {"long": tuple(long)}, purpose
    if not (models := present(judged.frame.columns)):
        return {}, purpose  # it may be long, though the judge's table is not
    _require_models(judged, names, source)
    is_one_key = keys and judged.frame.index.nlevels - bool(judged.stated.benchmarks) <= 1
    return {"columns": tuple(models), "index": keys[0] if is_one_key else None}, purpose


def _require_models(judged: Table, names: Sequence[str], source: str) -> None:
    if absent := [model for model in judged.frame.columns if len(matching(model, names)) != 1]:
        problem = f"has no scores for {listed(absent)}. It has {listed(names, 8)}"
        raise fault(source, f"{problem}. Give it the same models as the judge's table", "mismatch")


def labels_for(
    judged: Table, layout: Layout, scores: Any, human: Any, not_na: object, *, shared: bool
) -> Labels:
    """`scores` is the judge's table as it was given. With `shared`, items that lack a score are left out."""
    table = _read(human, judged, not_na)
    _require_models(judged, names := table.frame.columns.tolist(), table.source)
    frame = table.frame[[matching(model, names)[0] for model in judged.frame.columns]]
    matchings = row_keys(judged, table, layout, (scores, human))
    wanted, keys = max(matchings, key=lambda pair: _agreement(judged.frame, frame, *pair))
    is_filled = frame.notna().any(axis=1).to_numpy()
    frame, keys = frame[is_filled], keys[is_filled]
    is_known, is_whole = np.isin(keys, wanted), frame.notna().all(axis=1).to_numpy()
    notes = [note for note in table.notes if note.severity == "doubt"]
    if not shared:
        _require_known(table.source, frame.index[~is_known], judged)
        _require_whole(table.source, frame[~is_whole])
    if not (is_kept := is_known & is_whole).all():
        lost = f"{counted(int((~is_kept).sum()), 'row')} of labels"
        said = f"Left out: {lost}, for items on which a model lacks a score in one table or the other."
        notes.append(doubt("shared_items", said, f"{lost} could not be used"))
    frame, keys = frame[is_kept], keys[is_kept]
    _require_one_to_one(table.source, frame.index, keys, wanted, layout)
    values, is_averaged = _on_rows(frame, keys, wanted)
    _require_own_scores(table, judged, values)
    if is_averaged:
        notes.append(info("repeated_labels", "People's scores for some of an item's samples are averaged."))
    return Labels(table, values, tuple(notes))


def _read(human: Any, judged: Table, not_na: object) -> Table:
    if isinstance(human, Table):
        return human
    if isinstance(human, str | os.PathLike):
        problem = "must be a table. For a file, give rademacher.read_table(path)"
        raise fault(option("human"), problem, "bad_option")
    if holds_frames(human):
        first, *others = (as_frame(part, _SOURCE).index for part in human.values())
        frame, benchmarks, _ = stacked(human)
        human = frame.assign(**{_BENCHMARKS: benchmarks}).set_axis(first.append(others))
    if not has_names(human):
        return as_table(human, _SOURCE, not_na, Purpose("items", missing=True))
    frame, levels = as_frame(human, _SOURCE), judged.frame.index.names
    if len(levels) > 1 and set(levels) <= set(frame.columns):
        human = frame.set_index(list(levels))
    names = [str(name) for name in (*frame.columns, *filter(None, frame.index.names))]
    reading, purpose = how_to_read(judged, names, _SOURCE)
    return as_table(human, _SOURCE, not_na, purpose, **reading)


def _agreement(judge: pd.DataFrame, labels: pd.DataFrame, wanted: Codes, keys: Codes) -> float:
    """The labels' ids can fit both row numbers and ids that count from 1. Only the scores tell which."""
    ranks = judge.rank().groupby(wanted).mean().reindex(keys), labels.rank()
    return abs(float(np.nansum(np.multiply(*((each - each.mean()).to_numpy() for each in ranks)))))


def _on_rows(frame: pd.DataFrame, keys: Codes, wanted: Codes) -> tuple[FloatArray, bool]:
    """An item's samples take its labels in turn if there is one for each, and otherwise their mean."""
    counts = np.bincount(keys, minlength=wanted.max() + 1)
    is_paired = counts == np.bincount(wanted)
    own, rows = (each + len(counts) * places_within(each) * is_paired[each] for each in (keys, wanted))
    means = frame.groupby(own).mean()
    return np.array(means.reindex(rows).to_numpy().T, np.float64, order="C"), len(means) < len(frame)


def _require_own_scores(human: Table, judged: Table, values: FloatArray) -> None:
    """A sheet for raters often keeps the judge's scores under their old names, and has people's beside them."""
    used = {name for table in (human, judged) for name, (role, _) in table.roles.items() if role != "unused"}
    others, is_labelled = [name for name in human.roles if name not in used], ~np.isnan(values)
    if others and is_labelled.any() and (values == judged.frame.to_numpy().T)[is_labelled].all():
        read = listed([name for name, (role, _) in human.roles.items() if role == "score"])
        problem = f"has the judge's own scores in {read}, and also has {listed(others)}"
        advice = "Keep only the ids and people's scores, under the names that the judge's have"
        raise fault(human.source, f"{problem}. {advice}", "ambiguous")


def _require_known(source: str, unknown: "pd.Index[Any]", judged: Table) -> None:
    if len(unknown):
        problem = f"has {counted(len(unknown), 'item')} that the judge's table lacks: {listed(unknown)}"
        advice = f"That has {listed(judged.frame.index)}. Give both the same ids"
        raise fault(source, f"{problem}. {advice}", "mismatch")


def _require_whole(source: str, partial: pd.DataFrame) -> None:
    if len(partial):
        model, item = quoted(partial.iloc[0].isna().idxmax()), quoted(partial.index[0])
        advice = "Label every model on it, or leave out such items with " + option("shared_items", True)
        raise fault(source, f"has scores on the item {item}, and none for {model}. " + advice, "bad_value")


def _require_one_to_one(source: str, ids: "pd.Index[Any]", keys: Codes, wanted: Codes, layout: Layout) -> None:
    """An id is one item's, and may repeat only if the judge's items have several samples."""
    items = meetings(layout.benchmarks, codes_of(layout.labels))
    n_items = np.bincount(wanted[first_rows(meetings(wanted, items))])
    if (is_shared := n_items[keys] > 1).any():
        problem = f"has the id {quoted(ids[is_shared][0])}, which several items share"
        advice = "Give it the benchmarks too, in the way that the judge's table has them"
        raise fault(source, f"{problem}. {advice}", "ambiguous")
    if (is_repeat := places_within(keys) > 0).any() and not places_within(wanted).any():
        problem = f"has the item {quoted(ids[is_repeat][0])} more than once"
        raise fault(source, f"{problem}. Keep one row, or average its raters' scores", "ambiguous")
