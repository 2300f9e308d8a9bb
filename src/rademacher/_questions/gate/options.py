"""The options of `gate`. Those that say how to read its table are the leaderboard's."""

from dataclasses import replace

from rademacher._options import Field, Option, Options, SeveralColumns, Text
from rademacher._questions.leaderboard.options import OPTIONS as OF_LEADERBOARD

_SHARED = OF_LEADERBOARD.by_name
_OWN = (
    replace(_SHARED["baseline"], help="The model in production.", is_required=True),
    Option(
        "slices",
        SeveralColumns(),
        "A column of labels. Each of its values is checked on its own.",
        Field("Slice by", "main", note="Ctrl-click or ⌘-click for several"),
        alias="--slice",
        metavar="NAME",
    ),
    Option(
        "slices_before",
        Text(),
        "Slice items by the part of their name before this.",
        Field("Slice names before", note="this text, such as __"),
        is_keyword=False,
    ),
    replace(_SHARED["margin"], help="Pass only if shown to be at most this much worse.", takes_objects=True),
    _SHARED["y"],
    Option(
        "scoring",
        Text(repeats=True),
        "With --y: accuracy, roc_auc, brier and the like. Without it: a score of a long table or of the runs.",
        Field(
            "Score",
            "main",
            note="one a line: with true values, accuracy, roc_auc and the like, or else the table's own",
            changes_reading=True,
        ),
        alias="--score",
        metavar="NAME",
    ),
    Option(
        "margins",
        Text(repeats=True),
        "One score's own margin.",
        Field("Margins by name", note="one a line, as latency=50"),
        flag="--margin-of",
        metavar="NAME=VALUE",
        is_keyword=False,
    ),
    Option(
        "losses",
        Text(repeats=True),
        "One of several scores, for which lower is better.",
        Field("Losses", note="their names, one a line"),
        flag="--loss",
        metavar="NAME",
        is_keyword=False,
    ),
    replace(_SHARED["higher_is_better"], takes_objects=True),
)
_LEFT_OUT = {*(one.name for one in _OWN), "require_better", "require_no_worse", "scores", "checkpoint"}

OPTIONS = Options(*_OWN, *(one for one in OF_LEADERBOARD if one.name not in _LEFT_OUT))
