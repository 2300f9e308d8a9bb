"""The options of `shuffle_test`."""

from rademacher._metrics import METRICS
from rademacher._options import (
    Choice,
    Field,
    Input,
    Number,
    Option,
    Options,
    Requirement,
    Switch,
    Text,
    WholeNumber,
)
from rademacher._pipelines.null_labels import NOISES
from rademacher._pipelines.presets import PRESETS
from rademacher._questions.model_options import FITTING, MODELS, PARAMS, TARGET, WEIGHTS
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
    Option(
        "timeout",
        Number(1e-9),
        "The longest that one run of --command may take.",
        metavar="SECONDS",
        usual="3600",
        needs=("command",),
        is_keyword=False,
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
    Option(
        "sequential",
        Switch(),
        "Stop once the verdict is settled either way.",
        Field("Stop once it is settled", "main", note="Usually after about 50 draws", is_about_file=False),
    ),
    Option(
        "early_stop",
        Switch(),
        "Stop once the score can no longer be significant.",
        Field("Stop once it cannot be significant", is_about_file=False),
    ),
    Option(
        "require_significant",
        Requirement(lambda test: test.significant),
        "Exit 1 unless the score is significant.",
        is_keyword=False,
    ),
    *READING,
    *RUN,
)
