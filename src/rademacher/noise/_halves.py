"""Random splits of the rows into two halves."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import InputError, Noise


@dataclass(frozen=True)
class Halves(Noise):
    """Random splits: +1 on a random half of the rows, and −1 on the rest.

    With this noise, `complexity` measures the maximum discrepancy [1]_: the largest gap between a member's
    means on two halves of the rows, averaged over splits. The result holds it as `discrepancy`, which is
    twice `value`. For members of size at most 1 on n rows, it is within 2/√n of twice the Rademacher
    complexity. It does not certify a bound.

    Raises
    ------
    InputError
        When drawn for an odd number of rows.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import rademacher as rd
    >>> measured = rd.complexity(rd.Thresholds(range(100)), noise=rd.Halves(), rng=0)
    >>> round(measured.value, 2), round(measured.discrepancy, 2)
    (0.12, 0.23)
    """

    name = "halves"

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.int8]:
        if n % 2:
            raise InputError(
                f"Two equal halves need an even number of rows, not {n:,}. Leave one row out.", code="bad_shape"
            )
        keys = np.random.PCG64(seed).advance(start * n).random_raw((stop - start, n))
        signs = np.ones(keys.shape, np.int8)
        np.put_along_axis(signs, keys.argpartition(n // 2, axis=1)[:, : n // 2], -1, axis=1)
        return signs
