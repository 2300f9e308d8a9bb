"""A list of hypotheses, given by their values on the rows."""

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, Profile, Sup
from rademacher._core.arrays import as_matrix
from rademacher._core.types import Numbers
from rademacher.classes._helpers.columns import Columns
from rademacher.classes._helpers.real_columns import RealColumns
from rademacher.classes._helpers.two_valued_columns import TwoValuedColumns

_MOST_CELLS_TO_MIRROR = 1 << 22


class Finite(Sup):
    """The columns of a matrix with one row a point: ±1, 0/1 or real values.

    0/1 values have half the complexity of the same hypotheses written as ±1. `bound` allows for that.
    """

    kind = "exact"
    reads_bits = True

    def __init__(self, matrix: Numbers) -> None:
        checked = as_matrix(matrix, "The matrix")
        self.n = len(checked.values)
        self._names = checked.names
        self._columns: Columns = TwoValuedColumns.pack(checked) or RealColumns(checked)

    def best(self, draws: Draws) -> FloatArray:
        return self._columns.best(draws)

    def operations_per_draw(self) -> float:
        return self._columns.operations_per_draw()

    def profile(self) -> Profile:
        return self._columns.profile()

    def exact_mean(self) -> ExactMean | None:
        return self._columns.exact_mean()

    def winners(self, draws: Draws) -> tuple[list[str], FloatArray]:
        columns, scores = self._columns.plain_winners(draws)
        return [self._names[column] if self._names else str(column) for column in columns], scores

    def with_negations(self) -> Sup:
        if self.n * self._columns.width > _MOST_CELLS_TO_MIRROR:
            return super().with_negations()
        values = self._columns.cells(np.arange(self.n), slice(None))
        return Finite(np.hstack([values, -values]))
