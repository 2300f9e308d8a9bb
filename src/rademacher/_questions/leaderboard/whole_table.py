"""A leaderboard's table as it is exported, with who is tied and the score on each benchmark."""

from typing import TYPE_CHECKING

from rademacher._questions.leaderboard.result import Leaderboard

if TYPE_CHECKING:
    import pandas as pd


def whole_table(result: Leaderboard) -> "pd.DataFrame":
    table = result.table.assign(tied=result.table.index.isin(result.tied))
    table.insert(list(table.columns).index("p_value") + 1, "tied", table.pop("tied"))
    return table if result.by_benchmark is None else table.join(result.by_benchmark.add_prefix("score on "))
