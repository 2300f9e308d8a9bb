"""What `shuffle` and `assess` share: the target, the task and the folds."""

from typing import TYPE_CHECKING, Any

import click

from rademacher._cli import flags, models
from rademacher._cli.output import warn
from rademacher._core import InputError
from rademacher._core.labels import as_codes
from rademacher._refits.rows import looks_like_classes

if TYPE_CHECKING:
    from rademacher._tables.table import Table

MODEL_HELP = f"{', '.join(models.PRESETS)}, or FILE.py:NAME, which runs that file."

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
        type=click.Choice(["ordered", "random", "forward"], case_sensitive=False),
        help="Folds of rows in order, at random, or each trained on earlier rows alone.  "
        "[default: ordered, but stratified for classes]",
    ),
)


def chosen_models(specs: tuple[str, ...], table: "Table", target: str, task: str | None) -> dict[str, Any]:
    y, classify = table.aside[target], task == "classify"
    if task is None and any(map(models.is_preset, specs)):
        codes, labels = as_codes(y, "label")
        if len(labels) > 20 and len(labels) > len(y) / 2 and y.dtype.kind not in "iuf":
            raise InputError(
                f"The target {y.name!r} is text with {len(labels):,} different values in {len(y):,} rows. "
                "Choose another column, correct any stray words, or insist with --task classify."
            )
        classify = looks_like_classes(y.to_numpy(), codes)
        warn(
            f"{y.name!r} as {f'{len(labels):,} classes' if classify else 'numbers'} (see --task).",
            "Predicting ",
        )
    return {
        spec: models.preset(spec, table.frame, classify=classify)
        if models.is_preset(spec)
        else models.from_file(spec)
        for spec in specs
    }


def splitter(folds: int | None, split: str | None, *, grouped: bool) -> Any:
    if split is None:
        return folds
    from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit

    if split == "forward":
        return TimeSeriesSplit(folds or 5)
    return (GroupKFold if grouped else KFold)(folds or 5, shuffle=split == "random")
