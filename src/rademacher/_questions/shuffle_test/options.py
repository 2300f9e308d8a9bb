"""The options of `shuffle_test`."""

from rademacher._metrics import METRICS
from rademacher._options import (
    Choice,
    Field,
    Input,
    Option,
    Options,
    Switch,
    Text,
    WholeNumber,
)
from rademacher._pipelines.null_labels import NOISES
from rademacher._pipelines.presets import PRESETS
from rademacher._questions.model_options import FITTING, MODELS, PARAMS, TARGET, WEIGHTS
from rademacher._questions.monte_carlo import REQUIRE_SIGNIFICANT, STOPPING, TIMEOUT
from rademacher._questions.shared_options import BLOCK, RUN
from rademacher._tables.options import READING

_MAXIMISED = [metric for metric in METRICS.values() if metric.higher_is_better]
_SCORES = {
    "For classes": (*(metric.name for metric in _MAXIMISED if metric.reads != "numbers"), "roc_auc_ovr"),
    "For numbers": tuple(metric.name for metric in _MAXIMISED if metric.reads == "numbers"),
}

OPTIONS = Options(
    TARGET,
    Option(
        "model",
        Input(),
        f"{MODELS}.",
        Field("Model", "main", offers=PRESETS, is_about_file=False, is_required=True),
        metavar="NAME",
        is_keyword=False,
    ),
    Option(
        "command",
        Text(),
        "A pipeline in any language, run without a shell. It gets a CSV file's path in place of {}, or last, "
        "and prints its score on its last line.",
        metavar="LINE",
        is_keyword=False,
    ),
    TIMEOUT,
    Option(
        "method",
        Choice(("refit", "forward")),
        "refit fits the model again on each draw of noise. forward gives an exact p-value from five fits.",
        Field(
            "Method",
            "main",
            words={"refit": "Refit on noise", "forward": "Forward, from five fits"},
            is_about_file=False,
        ),
    ),
    Option(
        "scoring",
        Text(),
        "A score, such as roc_auc or mae, or a scikit-learn scorer.",
        Field("Score", "main", offers=_SCORES),
        usual="accuracy or r2",
    ),
    *FITTING,
    WEIGHTS,
    PARAMS,
    Option(
        "noise",
        Choice(NOISES),
        "within and whole go with --groups, and blocks and shift with a time series. signs is coin flips. "
        "auto shifts dated rows.",
        Field("Noise"),
        usual="auto",
        takes_objects=True,
    ),
    Option("block", WholeNumber(1), "Shuffle blocks of this length.", BLOCK, metavar="ROWS", is_keyword=False),
    Option(
        "pooled",
        Switch(),
        "Score all the folds' predictions together.",
        Field("Pool the folds", note="Score all their predictions together"),
    ),
    *STOPPING,
    REQUIRE_SIGNIFICANT,
    *READING,
    *RUN,
)
