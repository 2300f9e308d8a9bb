"""`shuffle_test` on the command line and in the explorer."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rademacher._core import InputError, info, option, options
from rademacher._core.messages import see
from rademacher._core.table import Table
from rademacher._options import Given
from rademacher._pipelines import presets
from rademacher._questions.file import File
from rademacher._questions.model_inputs import (
    keywords_for,
    predicted_as,
    read_features,
    target_of,
    with_reading,
)
from rademacher._questions.question import Page, Question
from rademacher._questions.shuffle_test.call import shuffle_test
from rademacher._questions.shuffle_test.options import OPTIONS
from rademacher._questions.shuffle_test.result import ShuffleTest
from rademacher.noise import Shuffle

if TYPE_CHECKING:
    import pandas as pd


def tested(model: Any, X: "pd.DataFrame", table: Table, given: Given) -> ShuffleTest:
    keywords = keywords_for(OPTIONS, table, given)
    if "block" in given:
        if given.get("noise", "auto") not in ("auto", "blocks"):
            problem = option("block") + " goes with " + option("noise", "blocks") + "."
            raise InputError(problem, code="conflicting_options")
        keywords["noise"] = Shuffle(block=given["block"])
    result = shuffle_test(model, X, target_of(table, given), **keywords)
    return with_reading(result, table, given)


def _test_of_preset(file: File, table: Table, given: Given) -> ShuffleTest:
    """Only the command line may run a user's code."""
    name, y, notes = options.one_of("model", given.get("model"), presets.PRESETS), target_of(table, given), []
    if "task" not in given:
        classify = presets.holds_classes(y)
        given["task"] = "classify" if classify else "regress"  # for the command that repeats it
        taken = f"{y.name!r} is predicted as {predicted_as(y, classify=classify)}"
        notes.append(info("task", taken + see("task")))
    model = presets.preset(name, table.frame, classify=given["task"] == "classify")
    result = tested(model, table.frame, table, given)
    return replace(result, notes=(*result.notes, *notes))


def _scores(result: ShuffleTest) -> "pd.DataFrame":
    """On the real labels and then on each draw of noise, or on each block of a forward test."""
    import pandas as pd

    if result.blocks:
        blocks = pd.DataFrame(result.blocks).set_index("n_train")
        return blocks[["score"]].set_axis([result.scoring], axis=1)
    labels = pd.Index(["real", *(f"noise {at + 1}" for at in range(len(result.draws)))], name="labels")
    return pd.DataFrame({result.scoring: [result.score, *result.draws]}, labels)


QUESTION = Question(
    call=shuffle_test,
    options=OPTIONS,
    command="shuffle",
    help="Run a pipeline on FILE's real target and on noise, and see how often noise scores as well.",
    has_csv=False,
    page=Page("Shuffle test", "Features and a target", _scores),
    read=read_features,
    answer=_test_of_preset,
)
