"""Options of the questions that fit a model."""

from rademacher._options import Choice, Column, Field, Option, PythonOnly, Switch, WholeNumber
from rademacher._pipelines.named_splits import SPLITS
from rademacher._pipelines.presets import PRESETS
from rademacher._questions.shared_options import GROUPS, POS_LABEL

MODELS = f"{', '.join(PRESETS)}, or FILE.py:NAME, which runs that file"
TARGET = Option(
    "target",
    Column(),
    "The column to predict.",
    Field("Target column", "main"),
    is_required=True,
    is_keyword=False,
)
FITTING = (
    Option("groups", Column(), "The column that gives each row's subject, site or day.", GROUPS),
    Option(
        "task",
        Choice(("classify", "regress")),
        "For a preset.",
        Field("Task", blank="found"),
        usual="by the target, and printed",
        is_keyword=False,
    ),
    Option(
        "cv",
        WholeNumber(2),
        "Folds of cross-validation.",
        Field("Folds"),
        flag="--folds",
        usual="5",
        takes_objects=True,
    ),
    Option(
        "split",
        Choice(SPLITS),
        "Folds with each class's share, in order, at random, or each trained on earlier rows alone.",
        Field("Split", blank="usual"),
        usual="forward for dated rows, stratified for classes, or else ordered",
        is_keyword=False,
    ),
    POS_LABEL,
    Option(
        "independent",
        Switch(),
        "The rows are independent: any dates, order or repeats are harmless.",
        Field("The rows are independent", note="Otherwise dated rows are a time series"),
    ),
)
WEIGHTS = Option(
    "sample_weight",
    Column(),
    "The column of sample weights.",
    Field("Weights column", name="weights"),
    flag="--weights",
)
PARAMS = Option("params", PythonOnly())
