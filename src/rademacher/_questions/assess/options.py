"""The options of `assess`."""

from rademacher._options import Input, Number, Option, Options, Range, Text
from rademacher._questions.model_options import FITTING, MODELS, TARGET
from rademacher._questions.shared_options import RUN
from rademacher._tables.options import READING

OPTIONS = Options(
    Option("model", Input(repeats=True), f"{MODELS}.", metavar="NAME", is_required=True, is_keyword=False),
    TARGET,
    *FITTING,
    Option("test", Input(), "Held-out rows with the same columns, for a certificate.", metavar="FILE"),
    Option("holdout", Number(), "Set this share of FILE aside, for a certificate.", metavar="SHARE"),
    Option(
        "unlabelled",
        Input(),
        "Other rows with no target, to certify a model fitted to all of FILE.",
        metavar="FILE",
    ),
    Option(
        "scoring",
        Text(),
        "Also judge on this, such as recall.",
        metavar="NAME",
        usual="roc_auc for a rare class",
    ),
    Option(
        "loss_range",
        Range(),
        "The range that a regressor's squared error can ever take, or its absolute error with --scoring mae.",
    ),
    Option(
        "sweep", Text(), "A capacity curve, such as max_depth=1,2,4 or rows=100,400.", metavar="SETTING=A,B,…"
    ),
    *READING,
    *RUN,
)
