"""People's scores for some of a table's items: read as that table was, and matched to its rows."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, fault, info, option
from rademacher._core.labels import Codes, composed, first_rows, is_constant_within, matching, meetings
from rademacher._core.phrases import counted, listed, quoted
from rademacher._core.row_layout import Layout, codes_of
from rademacher._core.table import Table
from rademacher._tables.formats.frames import as_frame, has_names
from rademacher._tables.intake import as_table
from rademacher._tables.items import holds_frames, stacked
from rademacher._tables.options import Purpose
from rademacher._tables.record import recorded_numbering

_SOURCE = "human"
_BENCHMARKS = "(benchmark)"  # the column of a dict's keys


class Labels(NamedTuple):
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
    values, notes = frame.to_numpy(np.float64), list[Note]()
    is_blank, is_partial = np.isnan(values).all(axis=1), np.isnan(values).any(axis=1)
    own, wanted = _keys(table, human, judged, scores, layout, ~is_blank)
    is_unknown = ~np.isin(own, wanted)
    if shared and (n_lost := int(((is_partial | is_unknown) & ~is_blank).sum())):
        lost = f"{counted(n_lost, 'row')} of labels"
        said = f"Left out: {lost}, for items that lack a score in one table or the other."
        notes.append(doubt("shared_items", said, f"not every model has a score on {lost}"))
    elif (rows := np.flatnonzero(is_unknown & ~is_blank)).size:
        unknown = f"{counted(len(rows), 'item')} that the judge's table lacks: {listed(frame.index[rows])}"
        problem = f"has {unknown}. That has {listed(judged.frame.index)}. Give both the same ids"
        raise fault(table.source, problem, "mismatch")
    elif (rows := np.flatnonzero(is_partial & ~is_blank)).size:
        model = frame.columns[np.isnan(values[rows[0]]).argmax()]
        problem = (
            f"has no score for {quoted(model)} on the item {quoted(frame.index[rows[0]])}, though it has others"
        )
        raise fault(
            table.source,
            f"{problem}. Label every model on it, or give " + option("shared_items", True),
            "bad_value",
        )
    is_kept = ~(is_partial | is_unknown)
    by_item = pd.DataFrame(values[is_kept]).groupby(own[is_kept])
    if (is_repeated := by_item.size() > 1).any():
        if len(np.unique(wanted)) == len(wanted):
            item = frame.index[own == is_repeated.idxmax()][0]
            problem = f"has the item {quoted(item)} more than once. Keep one row, or average its raters' scores"
            raise fault(table.source, problem, "ambiguous")
        notes.append(info("repeated_labels", "People's scores for the samples of one item are averaged."))
    found = by_item.mean().reindex(wanted).to_numpy(np.float64)
    _require_one_item(table.source, judged, layout, wanted, ~np.isnan(found[:, 0]))
    return Labels(
        np.ascontiguousarray(found.T), (*notes, *(note for note in table.notes if note.severity == "doubt"))
    )


def _read(human: Any, judged: Table, not_na: object) -> Table:
    if isinstance(human, Table):
        return human
    if isinstance(human, str):
        raise fault(
            option("human"), "must be a table. For a file, give rademacher.read_table(path)", "bad_option"
        )
    if holds_frames(human):
        indexes = [as_frame(part, _SOURCE).index for part in human.values()]
        frame, benchmarks, _ = stacked(human)
        human = frame.assign(**{_BENCHMARKS: benchmarks}).set_axis(indexes[0].append(indexes[1:]))
    if not has_names(human):
        return as_table(human, _SOURCE, not_na, Purpose("items", missing=True))
    frame = as_frame(human, _SOURCE)
    reading, purpose = how_to_read(
        judged, [str(name) for name in (*frame.columns, *filter(None, frame.index.names))], _SOURCE
    )
    return as_table(human, _SOURCE, not_na, purpose, **reading)


def _keys(
    table: Table, human: Any, judged: Table, scores: Any, layout: Layout, is_used: NDArray[np.bool_]
) -> tuple[Codes, Codes]:
    """A code for each row of the two tables, by whichever of the judge's ids has most of the others."""
    ids, benchmarks = table.frame.index, next(iter(table.aside.values()), None)
    if (level := table.stated.benchmarks) and level in ids.names and ids.nlevels > 1:
        ids, benchmarks = table.frame.droplevel(level).index, ids.get_level_values(level).to_series()
    if table.labels is None:
        ids = next(iter(_numbering(table, human).values()), ids)
    has_ids = any(role in ("item", "date") for role, _ in table.roles.values())
    if table.is_file and not has_ids and (len(ids) != layout.n_rows or judged.labels is not None):
        problem = "has no column of ids to match its rows by. Give both files one, under the same name"
        raise fault(table.source, problem, "mismatch")
    found = []
    for wanted in _ids_of(judged, scores, ids.name):
        keys = _joint_codes(ids, wanted)
        if benchmarks is not None and layout.benchmark_names:
            names = np.r_[benchmarks.astype(str), np.array(layout.benchmark_names)[layout.benchmarks]]
            keys = meetings(keys, codes_of(pd.Index(names)))
        found.append((keys[: len(ids)], keys[len(ids) :]))
    return max(found, key=lambda pair: np.isin(pair[0][is_used], pair[1]).sum())


def _numbering(table: Table, data: Any) -> dict[Hashable, "pd.Index[Any]"]:
    """By name, the columns of ids that are not its index. Those that count the rows never are."""
    recorded = {name: ids[table.rows] for name, ids in recorded_numbering(data).items()}
    return {name: pd.Index(ids, name=name) for name, ids in {**recorded, **table.numbering}.items()}


def _ids_of(judged: Table, scores: Any, name: Hashable) -> list["pd.Index[Any]"]:
    """Those of the judge's table that ids with this name may mean, the likeliest first."""
    if name in (numbering := _numbering(judged, scores)):
        return [numbering[name]]
    if name is not None and numbering and judged.labels is None:
        return list(numbering.values())
    if holds_frames(scores) and judged.labels is None:
        places = [np.arange(len(frame)) for frame in scores.values()]
        return [pd.Index(np.concatenate(places)[judged.rows])]
    is_long = any(role == "candidate" for role, _ in judged.roles.values())
    has_own = isinstance(scores, pd.DataFrame) and not is_long and name == scores.index.name
    return [judged.frame.index, *([scores.index[judged.rows]] if has_own else [])]


def _joint_codes(one: "pd.Index[Any]", other: "pd.Index[Any]") -> Codes:
    """For the labels of one and then the other. The number 7 is the text "7", and "007"."""
    if one.nlevels != other.nlevels:
        return np.arange(len(one) + len(other))
    if set(one.names) == set(other.names) and len(set(one.names)) == one.nlevels > 1:
        one = one.reorder_levels(other.names)  # type: ignore[attr-defined]
    codes = np.zeros(len(one) + len(other), np.intp)
    for level in range(one.nlevels):
        sides = one.get_level_values(level), other.get_level_values(level)
        spell = _as_text if all(side.inferred_type == "string" for side in sides) else _as_number
        spelt = [None if pd.isna(label) else spell(label) for side in sides for label in side]
        codes = meetings(codes, codes_of(pd.Index(spelt, dtype=object)))
    return codes


def _as_text(label: Any) -> str:
    return str(composed(label)).strip()


def _as_number(label: Any) -> str:
    text = _as_text(label).removesuffix(".0").removesuffix(" 00:00:00")
    return text.lstrip("0") or "0" if text.isdecimal() else text


def _require_one_item(
    source: str, judged: Table, layout: Layout, keys: Codes, is_labelled: NDArray[np.bool_]
) -> None:
    """A label is for one item, though that may have several rows."""
    items = meetings(layout.benchmarks, codes_of(layout.labels))
    rows = np.flatnonzero(is_labelled)
    keys = np.unique(keys[rows], return_inverse=True)[1]
    if not is_constant_within(items[rows], keys):
        row = rows[(items[rows] != items[rows][first_rows(keys)][keys]).argmax()]
        problem = f"has an id that several items share, such as {quoted(judged.frame.index[row])}"
        raise fault(
            source,
            f"{problem}. Give it the benchmarks too, as the judge's table has them, or ids that differ",
            "ambiguous",
        )
