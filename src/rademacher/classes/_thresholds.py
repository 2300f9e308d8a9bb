"""Threshold rules on a line."""

from rademacher._core import InputError, Sup, options
from rademacher._core.arrays import as_matrix, row_labels
from rademacher._core.types import Numbers
from rademacher.classes._cuts import Cuts


class Thresholds(Cuts):
    """Rules that say +1 above a cut on one feature, and −1 below it.

    Both constant rules are included, and tied values stay on one side of a cut. The best fit to a draw is
    found exactly, from running sums over the sorted rows. The mean over all draws has a closed form when no
    values tie, and a recursion when some do.

    Parameters
    ----------
    x : array-like of shape (n_rows,)
        The feature. Only its order matters.
    two_sided : bool, default False
        Also include the opposite rules, which say +1 below the cut.

    Raises
    ------
    InputError
        If `x` has several columns, a value that is not a finite number, or 2³¹ rows or more.

    See Also
    --------
    Stumps : Two-sided thresholds on any one of several features.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.complexity(rd.Thresholds([1, 2, 3])).fraction
    Fraction(2, 3)
    >>> rd.complexity(rd.Thresholds([1, 2, 3], two_sided=True)).fraction
    Fraction(5, 6)
    """

    def __init__(self, x: Numbers, *, two_sided: bool = False) -> None:
        self._row_labels = row_labels(x)
        options.switch("two_sided", two_sided)
        points = as_matrix(x, "x")
        if (width := points.values.shape[1]) != 1:
            raise InputError(
                f"Thresholds need one column and x has {width}. Choose one, or use stumps.", code="bad_shape"
            )
        super().__init__(
            points, two_sided=two_sided, description=f"{'two' if two_sided else 'one'}-sided thresholds"
        )

    def with_negations(self) -> Sup:
        return Thresholds(self._features.values, two_sided=True)
