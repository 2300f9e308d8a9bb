"""Wide tables whose columns are no candidates: measures of runs, one backtest's ledger, or the items."""

import re
from typing import NoReturn

from rademacher._core import fault, option
from rademacher._core.labels import plain_name
from rademacher._core.messages import ErrorCode, Words
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Table
from rademacher._tables.exports.trackers import what_to_bring
from rademacher._tables.roles.doubts import columns_of_counts, guessed_candidates, leave_out, with_roles

# These go by a name's letters and digits alone. One candidate may have such a name, but hardly two.
_OF_A_RUN = re.compile(
    r"(metrics?|params?|config)?(train|val|valid|validation|dev|test|eval|best|final|mean|avg)?"
    r"(acc|accuracy|loss|f1|precision|recall|auc|rocauc|rmse|mae|mse|r2"
    r"|learningrate|batchsize|weightdecay|hidden(size|dim|units)?|(n|num)?(epochs|layers|estimators)|maxdepth)"
    r"|(sharpe|sortino|calmar)(ratio)?|(win|hit)rate|max(imum)?(drawdown|dd)|profitfactor|cagr|expectancy"
    r"|(total|annual|annuali[sz]ed|net)(return|profit|pnl)|(n|num|total)?trades"
)
_OF_A_POSITION = re.compile(r"pos|positions?|signal|holdings|shares|units|exposure|drawdown|turnover")
_LEVEL = re.compile(r"equity(curve)?|nav|balance|total|(portfolio|account)(value)?")
_RETURN = re.compile(r"(strategy|strat|net|daily|portfolio)?(ret|returns?|pnl)|strategy")


def require_candidates_in_columns(table: Table, *, are_items: bool) -> None:
    names, labels = {name: plain_name(name) for name in guessed_candidates(table)}, table.frame.index
    if len(measures := _named(_OF_A_RUN, names)) > 1:
        problem = f"has {listed(measures)}, which are measures or settings and not candidates, as if each row "
        advice = (
            what_to_bring(are_items=are_items) + ". If they are candidates, " + _choose(table, "rename them")
        )
        _refuse(table, f"{problem}were a run. " + advice, "unsupported")
    if any(note.code == "maybe_transposed" for note in table.notes) and labels.is_unique:
        _refuse_transposed(table, are_items=are_items)
    if not are_items:
        _refuse_ledger(table, names)
        _refuse_counts(table)


def _refuse_transposed(table: Table, *, are_items: bool) -> NoReturn:
    rows = "items" if are_items else "periods"
    advice: Words = f"Transpose it or, if the rows are the {rows}, rename their labels and any dated columns"
    if table.is_file:
        advice = "Give " + option("transpose", True) + f" or, if the rows are the {rows}, "
        advice += option("transpose", False)
    _refuse(table, "seems to have a row for each candidate, and needs a column for each. " + advice)


def _refuse_ledger(table: Table, names: dict[str, str]) -> None:
    levels, returns = _named(_LEVEL, names), _named(_RETURN, names)
    if not ((levels or returns) and _named(_OF_A_POSITION, names)):
        return

    def only(name: str) -> Words:
        return option("columns", name) if table.is_file else f"{quoted(name)} alone"

    # A ledger's plain `return` may be the market's.
    ways: list[Words] = [only(name) + " with " + option("levels", True) for name in levels[:1]]
    ways += [only(name) + " as returns" for name in sorted(returns, key=len)[-1:]]
    advice = "Give " + ways[0] + (", or " + ways[1] if ways[1:] else "")
    _refuse(table, "is the ledger of one backtest, whose columns are not rival strategies. " + advice)


def _refuse_counts(table: Table) -> None:
    """Among columns that can fall below 0, one of whole numbers that never does would pass any test."""
    is_doubted = any(note.code == "possible_labels" for note in table.notes)
    if is_doubted and (table.frame.min() < 0).any():
        found = columns_of_counts(table)
        problem = f"has whole numbers in {listed(found)}, far from the returns. If it is an id or a count, "
        _refuse(table, problem + leave_out(table, found) + ". If not, " + _choose(table, "convert its units"))


def _named(pattern: re.Pattern[str], names: dict[str, str]) -> list[str]:
    return [name for name, plain in names.items() if pattern.fullmatch(plain)]


def _choose(table: Table, for_frames: str) -> Words:
    return "name each with " + option("columns") if table.is_file else for_frames


def _refuse(table: Table, problem: Words, code: ErrorCode = "ambiguous") -> NoReturn:
    raise fault(table.source, problem + with_roles(table), code)
