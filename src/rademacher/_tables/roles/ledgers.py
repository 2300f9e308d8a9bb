"""Columns beside a backtest's returns that are no rival strategies: its prices, positions and counts."""

import re

from rademacher._core import option
from rademacher._core.labels import plain_name
from rademacher._core.messages import Words
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Table
from rademacher._tables.roles.doubts import columns_of_counts, guessed_candidates, leave_out, refuse_with_roles

# These go by a name's letters and digits alone.
_POSITION = re.compile(r"pos|positions?|signal|holdings|shares|units|exposure|drawdown|inmarket|price|close")
_LEVEL = re.compile(r"equity(curve)?|nav|balance|wealth|capital|total|(portfolio|account)(value)?")
_RETURN = re.compile(r"(strategy|strat|net|daily|portfolio)?(ret|returns?|pnl)|strategy")


def refuse_ledger(table: Table) -> None:
    plain = {name: plain_name(name) for name in guessed_candidates(table)}
    if not any(map(_POSITION.fullmatch, plain.values())):
        return

    def only(name: str) -> Words:
        return option("columns", name) if table.is_file else f"{quoted(name)} alone"

    levels, returns = ([name for name in plain if kind.fullmatch(plain[name])] for kind in (_LEVEL, _RETURN))
    ways: list[Words] = [only(name) + " with " + option("levels", True) for name in levels[:1]]
    # A plain `return` beside a `strategy_return` is the market's.
    ways += [only(name) + " as returns" for name in sorted(returns, key=len)[-1:]]
    if ways:
        problem = "is the ledger of one backtest, whose columns are not rival strategies. "
        refuse_with_roles(table, problem + "Give " + ways[0] + (", or " + ways[1] if ways[1:] else ""))


def refuse_counts(table: Table) -> None:
    """Among columns that can fall below 0, one of whole numbers that never does would pass any test."""
    if any(note.code == "possible_labels" for note in table.notes) and (table.frame.min() < 0).any():
        found = columns_of_counts(table)
        problem = f"has whole numbers in {listed(found)}, far from the returns. If it is an id or a count, "
        keep = "name each strategy with " + option("columns") if table.is_file else "convert its units"
        refuse_with_roles(table, problem + leave_out(table, found) + ". If not, " + keep)
