"""The options of `audit_search`."""

from rademacher._options import Input, Option, Options, Text
from rademacher._questions.model_options import FITTING, MODELS, PARAMS, TARGET, WEIGHTS
from rademacher._questions.shared_options import RUN
from rademacher._tables.options import READING

OPTIONS = Options(
    Option(
        "model",
        Input(repeats=True),
        f"{MODELS} for a model, a dict of them, a search or an Optuna study.",
        metavar="NAME",
        is_required=True,
        is_keyword=False,
    ),
    Option(
        "sweep",
        Text(repeats=True),
        "Try these values in each model that has the setting. Several make a grid.",
        metavar="SETTING=A,B,…",
        is_keyword=False,
    ),
    Option("build", Input(), "For a study: a function from its params to a model.", metavar="FILE.py:NAME"),
    TARGET,
    *FITTING,
    WEIGHTS,
    PARAMS,
    Option(
        "scoring",
        Text(),
        "A score, such as roc_auc or mae, or a scikit-learn scorer.",
        usual="the search's, or accuracy or r2",
    ),
    *READING,
    *RUN,
)
