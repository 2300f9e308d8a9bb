"""Threshold rules on a line."""

from rademacher._core import InputError, Sup, options
from rademacher._core.arrays import as_matrix
from rademacher._core.types import Numbers
from rademacher.classes._helpers.cuts import Cuts


class Thresholds(Cuts):
    """+1 above a cut and −1 below it, both constants included. `two_sided` adds the opposite rules."""

    def __init__(self, x: Numbers, *, two_sided: bool = False) -> None:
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
