"""What `shuffle`, `assess` and `search` share: the target, the task, the folds and sweeps."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import click

from rademacher._cli import flags, models
from rademacher._cli.output import warn
from rademacher._core import InputError, Note, info
from rademacher._core.messages import briefs, cautioned
from rademacher._core.phrases import listed
from rademacher._pipelines import presets
from rademacher._results import SearchAudit, ShuffleTest

if TYPE_CHECKING:
    from rademacher._tables.table import Table

MODEL_HELP = f"{', '.join(presets.PRESETS)}, or FILE.py:NAME, which runs that file."
_MOST_LISTED = 12
_Judged = TypeVar("_Judged", ShuffleTest, SearchAudit)

options = flags.together(
    click.option("--target", required=True, metavar="NAME", help="The column to predict."),
    click.option("--groups", metavar="NAME", help="The column that gives each row's subject, site or day."),
    click.option(
        "--task",
        type=click.Choice(["classify", "regress"], case_sensitive=False),
        help="For a preset.  [default: by the target, and printed]",
    ),
    click.option("--folds", type=click.IntRange(2), help="Folds of cross-validation.  [default: 5]"),
    click.option(
        "--split",
        type=click.Choice(["stratified", "ordered", "random", "forward"], case_sensitive=False),
        help="Folds with each class's share, in order, at random, or each trained on earlier rows alone.  "
        "[default: stratified for classes, or else ordered]",
    ),
)


def chosen_models(
    specs: tuple[str, ...], table: "Table", target: str, task: str | None, held_out: Any = None
) -> dict[str, Any]:
    """A preset fills gaps if there are any, in the table or in the `held_out` features."""
    import pandas as pd

    features = pd.concat([table.frame, held_out])
    y, classify = table.aside[target], task == "classify"
    if task is None and any(map(presets.is_preset, specs)):
        classify = presets.holds_classes(y)
        warn(
            f"{y.name!r} as {f'{y.nunique():,} classes' if classify else 'numbers'} (see --task).",
            "Predicting ",
        )
    return {
        spec: presets.preset(spec, features, classify=classify)
        if presets.is_preset(spec)
        else models.from_file(spec)
        for spec in specs
    }


def with_reading(result: _Judged, table: "Table", target: str) -> _Judged:
    """With the notes on its file, of which the question knew nothing, and their doubts in its verdict."""
    notes = (features_note(table, target), *table.notes, *result.notes)
    return replace(result, notes=notes, verdict=cautioned(result.verdict, briefs(notes)))


def features_note(table: "Table", target: str) -> Note:
    """An id or a remark that was taken for a feature should be plain to see, in the report as well."""
    kinds: dict[str, list[str]] = {"numbers": [], "text": []}
    for name, column in table.frame.items():
        if column.dtype.kind in "biuf":
            kinds["numbers"].append(repr(name))
        else:
            kinds["text"].append(f"{name!r} ({column.nunique():,} values)")
    used = {*table.frame, *(column.name for column in table.aside.values())}
    kinds["not used"] = [repr(name) for name in table.order if name not in used]
    lists = [f"{kind}: {listed(names, _MOST_LISTED, str)}" for kind, names in kinds.items() if names]
    return info(
        "features", f"The target is {table.aside[target].name!r}. The other columns are {'; '.join(lists)}."
    )


def splitter(folds: int | None, split: str | None, *, grouped: bool) -> Any:
    if split is None:
        return folds
    from sklearn.model_selection import (
        GroupKFold,
        KFold,
        StratifiedGroupKFold,
        StratifiedKFold,
        TimeSeriesSplit,
    )

    if split == "forward":
        return TimeSeriesSplit(folds or 5)
    if split == "stratified":
        return (StratifiedGroupKFold if grouped else StratifiedKFold)(folds or 5)
    return (GroupKFold if grouped else KFold)(folds or 5, shuffle=split == "random")


def parsed_sweep(text: str) -> dict[str, list[Any]]:
    setting, _, values = text.partition("=")
    if not values.strip():
        raise InputError(
            f"--sweep takes a setting and its values, as in max_depth=1,2,4. It is {text!r}.", code="bad_option"
        )
    return {setting.strip(): [_value(word.strip()) for word in values.split(",")]}


def _value(word: str) -> Any:
    try:
        return json.loads(
            {"none": "null"}.get(word.lower(), f"0{word}" if word.startswith(".") else word.lower())
        )
    except ValueError:
        return word
