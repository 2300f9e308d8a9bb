"""What `shuffle`, `assess` and `search` share: the models that --model names."""

from typing import TYPE_CHECKING, Any

from rademacher._cli import models
from rademacher._cli.output import warn
from rademacher._cli.signing import without_folders
from rademacher._options import Given
from rademacher._pipelines import presets
from rademacher._questions.model_inputs import predicted_as, target_of

if TYPE_CHECKING:
    from rademacher._core.table import Table


def chosen_models(specs: tuple[str, ...], table: "Table", given: Given, held_out: Any = None) -> dict[str, Any]:
    """A preset fills gaps if there are any, in the table or in the `held_out` features."""
    import pandas as pd

    features = pd.concat([table.frame, held_out])
    y, classify = target_of(table, given), given.get("task") == "classify"
    if "task" not in given and any(map(presets.is_preset, specs)):
        classify = presets.holds_classes(y)
        warn(f"{y.name!r} as {predicted_as(y, classify=classify)} (see --task).", "Predicting ")
    return {
        without_folders(spec): presets.preset(spec, features, classify=classify)
        if presets.is_preset(spec)
        else models.from_file(spec)
        for spec in specs
    }
