"""What `shuffle`, `assess` and `search` share: the target, the task, the folds and the models."""

from typing import TYPE_CHECKING, Any

import click

from rademacher._cli import flags, models
from rademacher._cli.output import warn
from rademacher._cli.signing import without_folders
from rademacher._pipelines import presets
from rademacher._pipelines.named_splits import SPLITS

if TYPE_CHECKING:
    from rademacher._core.table import Table

MODEL_HELP = f"{', '.join(presets.PRESETS)}, or FILE.py:NAME, which runs that file."


independent = click.option(
    "--independent", is_flag=True, help="The rows are independent: any dates, order or repeats are harmless."
)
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
        type=click.Choice(SPLITS, case_sensitive=False),
        help="Folds with each class's share, in order, at random, or each trained on earlier rows alone.  "
        "[default: forward for dated rows, stratified for classes, or else ordered]",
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
        without_folders(spec): presets.preset(spec, features, classify=classify)
        if presets.is_preset(spec)
        else models.from_file(spec)
        for spec in specs
    }
