"""An audit's table as it is exported, with who survives."""

from typing import TYPE_CHECKING

from rademacher._questions.audit.result import Audit

if TYPE_CHECKING:
    import pandas as pd


def whole_table(result: Audit) -> "pd.DataFrame":
    return result.table.assign(survives=result.table.index.isin(result.survivors))
