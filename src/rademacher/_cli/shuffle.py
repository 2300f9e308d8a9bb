"""rademacher shuffle"""

from typing import Any

from rademacher import InputError, ShuffleTest
from rademacher._cli import models, output
from rademacher._core.table import Table
from rademacher._options import Given
from rademacher._questions.file import File
from rademacher._questions.model_inputs import read_features, target_of
from rademacher._questions.shuffle_test.question import tested


def run(file: File, given: Given) -> ShuffleTest:
    if ("model" in given) == ("command" in given):
        raise InputError("Give exactly one of --model and --command.", code="conflicting_options")
    if "command" in given and given.keys() & {"task", "cv", "split", "scoring"}:
        raise InputError(
            "A command does its own splitting and scoring. Leave out --task, --folds, --split and --scoring.",
            code="conflicting_options",
        )
    table = read_features(file, given)
    if "model" in given:
        (model,) = models.chosen_models((given["model"],), table, given).values()
        result = tested(model, table.frame, table, given)
    else:
        from rademacher._cli.external import Command

        target, weights = str(target_of(table, given).name), given.get("sample_weight")
        weights = weights and str(table.aside[str(weights)].name)
        program = Command(given["command"], target=target, weights=weights, timeout=given.get("timeout"))
        result = tested(program, _whole_table(table), table, given)
    output.show(result)
    return result


def _whole_table(table: Table) -> Any:
    frame = table.frame.assign(**{str(column.name): column.to_numpy() for column in table.aside.values()})
    frame = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame)
    return frame[[name for name in table.roles if name in frame]]
