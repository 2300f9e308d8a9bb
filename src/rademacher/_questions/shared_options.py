"""Options that several questions take."""

from rademacher import _engine
from rademacher._options import Chance, Field, Option, PythonOnly, Text, WholeNumber

# None is recorded: a result has fields for the first three, and the others do not change it.
DRAWS = (
    Option(
        "n_draws",
        WholeNumber(1, _engine.MOST_DRAWS),
        "Draws to sample.",
        Field("Draws", "run", blank="default", name="draws", is_about_file=False),
        flag="--draws",
        usual="to suit the job",
        is_recorded=False,
    ),
    Option(
        "rng",
        WholeNumber(0),
        "Seed of the draws.",
        Field("Seed", "run", blank="new", name="seed", is_about_file=False),
        flag="--seed",
        usual="new, and printed",
        takes_objects=True,
        is_recorded=False,
    ),
    Option(
        "delta",
        Chance(),
        "Chance that a limit or bound is wrong.",
        Field("Risk, δ", is_about_file=False),
        is_recorded=False,
    ),
    Option(
        "n_jobs",
        WholeNumber(-1024, 1024),
        "Workers. Results do not depend on it.",
        flag="--jobs",
        usual="all",
        is_recorded=False,
    ),
    Option("progress", PythonOnly(), is_recorded=False),
)
RUN = (
    *DRAWS,
    Option(
        "checkpoint",
        Text(),
        "Keep finished work in this file, and resume from it.",
        metavar="PATH",
        is_recorded=False,
    ),
)

BLOCK = Field("Block length", note="for rows in order of time", blank="found")
GROUPS = Field("Groups column", "main")
POS_LABEL = Option(
    "pos_label",
    Text(),
    "The positive class, as for f1 or recall. Labels like 0/1 or no/yes need none.",
    Field("Positive class", note="unless like 0/1 or no/yes", is_private=True),
    metavar="LABEL",
)
