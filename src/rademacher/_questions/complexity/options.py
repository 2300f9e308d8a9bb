"""The options of `complexity`, and those by which a command makes a class of a file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rademacher import classes
from rademacher._options import Choice, Column, Number, Option, Options, Range, Switch, WholeNumber
from rademacher._questions.complexity.problem import METHODS, NOISES
from rademacher._questions.shared_options import RUN
from rademacher._tables.options import READING

# What --class names, and the settings that each takes. The class checks their values.
CLASSES: dict[str, tuple[Callable[..., classes.Sup], tuple[str, ...]]] = {
    "matrix": (classes.Finite, ()),
    "thresholds": (classes.Thresholds, ("two_sided",)),
    "intervals": (classes.Intervals, ()),
    "stumps": (classes.Stumps, ()),
    "halfplanes": (classes.Halfplanes, ()),
    "trees": (classes.Trees, ("depth",)),
    "linear": (classes.Linear, ("radius", "norm", "intercept")),
    "kernel": (classes.Kernel, ("radius", "intercept")),
    "monotone": (classes.Monotone, ("value_range",)),
    "lipschitz": (classes.Lipschitz, ("constant", "anchor", "value_range")),
}
_flag = partial(Option, is_keyword=False)
OF_CLASSES = (
    _flag(
        "class",
        Choice(CLASSES),
        f"One of {', '.join(CLASSES)}. In a matrix, the default, each column is a hypothesis. A kernel is a "
        "square table. Otherwise the columns are features.",
        metavar="NAME",
    ),
    _flag("two_sided", Switch(), "thresholds: allow both orientations."),
    _flag("depth", WholeNumber(1), "trees: the most levels of splits. Past 2 it gives a ceiling."),
    _flag("radius", Number(), "linear, kernel: the largest norm.", usual="1"),
    _flag("norm", Number(may_be_infinite=True), "linear: the p of the weights' norm, or inf.", usual="2"),
    _flag("intercept", Number(), "linear, kernel: the intercept's largest size.", usual="0"),
    _flag("constant", Number(), "lipschitz: the steepest slope.", usual="1"),
    _flag("anchor", Number(), "lipschitz: where every function is 0.", usual="0"),
    _flag("value_range", Range(), "monotone, lipschitz: the functions' range.", usual="-1 1, for monotone"),
)
GOAL = Option("goal", Number(), "Also say how many rows would bring the bound down to this.")
INDEPENDENT = Option(
    "independent", Switch(), "Certify a bound although the rows have dates: they are no time series."
)

OPTIONS = Options(
    *OF_CLASSES,
    _flag("target", Column(), "With stumps: the labels. Adds the best stump and its bound."),
    Option(
        "noise",
        Choice(NOISES),
        "gaussian gives the Gaussian complexity, and halves the maximum discrepancy.",
        usual="signs",
        takes_objects=True,
    ),
    Option(
        "method", Choice(METHODS), "auto is exact whenever that takes about a second. ceiling makes no draws."
    ),
    _flag("patterns", Switch(), "List every sign pattern and its winner, for up to 10 rows."),
    Option("bartlett_mendelson", Switch(), "Also measure 2·R(F ∪ −F), their convention."),
    replace(GOAL, is_keyword=False),
    replace(INDEPENDENT, is_keyword=False),
    *READING,
    *RUN,
)
