"""The options of `leaderboard`."""

from rademacher._metrics import NAMES
from rademacher._options import (
    Choice,
    Column,
    Field,
    Number,
    Option,
    Options,
    Requirement,
    SecondFile,
    Switch,
    Text,
    WholeNumber,
)
from rademacher._questions.leaderboard import aggregates
from rademacher._questions.shared_options import BLOCK, GROUPS, POS_LABEL, RUN
from rademacher._tables.options import READING

_SCORES_AS_THEY_ARE = "None: the columns are scores"
_OF_RUNS = Text(repeats=True)

OPTIONS = Options(
    Option(
        "y",
        Column(),
        "The column of true values. The rest are predictions.",
        Field("True values column", "main", blank=_SCORES_AS_THEY_ARE),
        alias="--target",
    ),
    Option(
        "scoring",
        Text(),
        "With --y: accuracy, f1, roc_auc, log_loss, r2 and the like.",
        Field("Score", "main", blank=_SCORES_AS_THEY_ARE, offers=NAMES),
        metavar="NAME",
    ),
    POS_LABEL,
    Option(
        "baseline",
        Text(),
        "The model to set the others against.",
        Field("Baseline model", "main", offers_columns=True),
        metavar="NAME",
    ),
    Option(
        "margin",
        Number(0, hint="It is how much worse a model may be, for losses too."),
        "How much worse than the baseline still counts as no worse.",
        Field("Margin", "main", note="that still counts as no worse", blank="none"),
    ),
    Option(
        "higher_is_better",
        Switch(off="--lower-is-better", is_strict=True),
        "Scores, or losses.",
        Field("Which is better", "main", blank="Found from the score", words={True: "higher", False: "lower"}),
        usual="higher, unless named as a loss",
    ),
    Option(
        "require_better",
        Requirement(lambda board: board.better),
        "Exit 1 unless some model is better than the baseline.",
        needs=("baseline",),
        is_keyword=False,
    ),
    Option(
        "require_no_worse",
        Requirement(lambda board: len(board.no_worse) == len(board.table) - 1),
        "Exit 1 unless every model is no worse, within --margin.",
        needs=("baseline", "margin"),
        is_keyword=False,
    ),
    Option("groups", Column(), "The column that says which items belong together.", GROUPS),
    Option(
        "groups_before",
        Text(),
        "Group items by the part of their name before this.",
        Field("Group names before", note="this text, such as __"),
        is_keyword=False,
    ),
    Option(
        "benchmarks",
        Column(),
        "The column of each item's benchmark. All count equally.",
        Field("Benchmarks column"),
    ),
    Option(
        "aggregate",
        Choice(aggregates.NAMES),
        "rank, for data sets in any units. rank_missing_last counts failed runs as last. iqm is the "
        "interquartile mean over tasks and seeds.",
        Field(
            "Sum up scores by",
            blank="mean",
            words={"rank_missing_last": "rank, missing last", "iqm": "IQM"},
            changes_reading=True,
        ),
        metavar="HOW",
        usual="the mean",
    ),
    Option("seeds", Column(), "The column of each row's training run.", Field("Training runs column")),
    Option("weights", Column(), "The column of how much each row counts.", Field("Weights column")),
    Option(
        "human",
        SecondFile(),
        "People's scores for a random part of the items, to correct a judge's.",
        Field("Human labels", note="a second file, to correct a judge's scores", is_private=True),
        metavar="FILE",
    ),
    Option(
        "folds",
        WholeNumber(2),
        "The folds in one repeat of a cross-validation.",
        Field("Folds in a repeat", note="if no column shows it"),
        metavar="K",
    ),
    Option("block", WholeNumber(1), "Resample in blocks.", BLOCK, metavar="PERIODS", usual="found, if dated"),
    Option(
        "anytime",
        Switch(),
        "Claims that hold however often you look as rows arrive.",
        Field("Valid at every look", note="for a table that is still growing"),
    ),
    Option(
        "shared_items",
        Switch(),
        "Keep only the items that every model has a score for.",
        Field("Keep only shared items", changes_reading=True),
    ),
    Option(
        "tasks", _OF_RUNS, "Of evaluation runs.", flag="--task", metavar="NAME", usual="all", is_keyword=False
    ),
    Option("scores", _OF_RUNS, "The runs' scorer or metric.", flag="--score", metavar="NAME", is_keyword=False),
    Option(
        "filters", _OF_RUNS, "The runs' filter or split.", flag="--filter", metavar="NAME", is_keyword=False
    ),
    Option("total", WholeNumber(1), "The items in all, if runs omit failures.", metavar="N", is_keyword=False),
    *READING,
    *RUN,
)
