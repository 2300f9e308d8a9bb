from dataclasses import dataclass

import pandas as pd

from rademacher._results.result import Result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Spread(Result):
    question = "spread"

    width: float
    table: pd.DataFrame
