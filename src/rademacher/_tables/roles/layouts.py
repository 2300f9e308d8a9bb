"""Wide tables whose columns are no candidates, but the measures of runs or the items."""

import re
from typing import NoReturn

from rademacher._core import option
from rademacher._core.labels import plain_name
from rademacher._core.messages import Words
from rademacher._core.phrases import listed
from rademacher._core.table import Table
from rademacher._tables.exports.trackers import what_to_bring
from rademacher._tables.roles.doubts import guessed_candidates, refuse_with_roles

# These go by a name's letters and digits alone. One candidate may have such a name, but hardly two.
_OF_A_RUN = re.compile(
    r"(metrics?|params?|config)?(train|val|valid|validation|dev|test|eval|best|final|mean|avg)?"
    r"(score|acc|accuracy|loss|f1|precision|recall|auc|rocauc|rmse|mae|mse|r2"
    r"|learningrate|batchsize|weightdecay|hidden(size|dim|units)?|(n|num)?(epochs|layers|estimators)|maxdepth)"
    r"|(sharpe|sortino|calmar)(ratio)?|(win|hit)rate|max(imum)?(drawdown|dd)|profitfactor|cagr|expectancy"
    r"|(total|annual|annuali[sz]ed|net)(return|profit|pnl)|(n|num|total)?trades"
)
# Several candidates may have these, so they count only beside one of those.
_SETTINGS = ("lr", "dropout", "momentum", "depth", "temperature", "fast", "slow", "window", "lookback")


def require_candidates_in_columns(table: Table, *, are_items: bool) -> None:
    plain = {name: plain_name(name) for name in guessed_candidates(table)}
    measures = [name for name in plain if _OF_A_RUN.fullmatch(plain[name])]
    if measures and len(measures := measures + [name for name in plain if plain[name] in _SETTINGS]) > 1:
        problem = f"has {listed(measures)}, which are measures or settings, as if each row were a run. "
        keep = "name each with " + option("columns") if table.is_file else "rename them"
        advice = what_to_bring(are_items=are_items) + ". If they are candidates, " + keep
        refuse_with_roles(table, problem + advice, "unsupported")
    if any(note.code == "maybe_transposed" for note in table.notes) and table.frame.index.is_unique:
        _refuse_transposed(table, "items" if are_items else "periods")


def _refuse_transposed(table: Table, rows: str) -> NoReturn:
    advice: Words = f"Transpose it or, if the rows are the {rows}, rename their labels and any dated columns"
    if table.is_file:
        advice = "Give " + option("transpose", True) + f" or, if the rows are the {rows}, "
        advice += option("transpose", False)
    refuse_with_roles(table, "seems to have a row for each candidate, and needs a column for each. " + advice)
