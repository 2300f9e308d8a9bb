"""A list of hypotheses, given by their values on the rows."""

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, Profile, Sup
from rademacher._core.arrays import as_matrix, row_labels
from rademacher._core.types import Numbers
from rademacher.classes._helpers.columns import Columns
from rademacher.classes._helpers.real_columns import RealColumns
from rademacher.classes._helpers.two_valued_columns import TwoValuedColumns

_MOST_CELLS_TO_MIRROR = 1 << 22


class Finite(Sup):
    """A finite list of hypotheses, given by their values on the rows.

    On each draw of noise, the best fit is the largest correlation of the draw with a column. It is found
    exactly. `complexity` takes a bare matrix to mean this class.

    Parameters
    ----------
    matrix : array-like of shape (n_rows, n_hypotheses)
        Predictions or losses, as ±1, 0/1 or real values. A frame's column names become the hypotheses' names.
        Include every candidate that was tried.

    Raises
    ------
    InputError
        If the matrix is empty, or a cell is not a finite number. Also if its largest value is outside 10⁻¹⁰⁰ to
        10¹⁰⁰ in size, or is an integer of 2⁵³ or more.

    Notes
    -----
    Hypotheses written as 0/1 have half the complexity of the same hypotheses written as ±1. `bound` allows for
    that. Massart's lemma [1]_ gives the class's ceiling.

    References
    ----------
    .. [1] Massart (2000). Some applications of concentration inequalities to statistics. *Annales de la
       Faculté des Sciences de Toulouse* 9, 245–303.

    Examples
    --------
    The two constant rules on three rows, written both ways:

    >>> import rademacher as rd
    >>> rd.complexity(rd.Finite([[1, -1], [1, -1], [1, -1]])).fraction
    Fraction(1, 2)
    >>> rd.complexity(rd.Finite([[1, 0], [1, 0], [1, 0]])).value
    0.25
    """

    kind = "exact"
    reads_bits = True

    def __init__(self, matrix: Numbers) -> None:
        self._row_labels = row_labels(matrix)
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
