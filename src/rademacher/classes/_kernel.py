"""Balls in the space of a kernel."""

import math

import numpy as np

from rademacher._core import Draws, FloatArray, InputError, Profile
from rademacher._core.arrays import Matrix, as_matrix, row_labels
from rademacher._core.contracts import ONE_SECOND
from rademacher._core.digests import fingerprint
from rademacher._core.types import Numbers
from rademacher.classes._helpers.balls import Ball
from rademacher.classes._helpers.coordinates import as_floats
from rademacher.classes._helpers.products import quadratic_forms
from rademacher.theory import norm_ball

_MOST_ROWS = 15_000  # checking the matrix takes two copies of it and n³/3 operations
_ROUNDING = 1e-12  # of one entry, as a share of the largest: distances lose more than the last digit


class Kernel(Ball):
    """Scores f(x) + b, where f lies in a ball of a kernel's Hilbert space.

    These are the scores of a support vector machine or of kernel ridge regression. The best fit to a draw σ is
    exact: the radius times √(σᵀKσ), over n [1]_. `bound` needs a `margin` or a Lipschitz loss for them.

    Parameters
    ----------
    K : array-like of shape (n_rows, n_rows)
        The Gram matrix: `K[i, j]` is the kernel of rows i and j. The kernel, its width and any scaling of the
        features must have been chosen before the rows were seen.
    radius : float, default 1
        The largest norm of f.
    intercept : float, default 0
        The largest size of b.

    Raises
    ------
    InputError
        If `K` is not square, symmetric and positive semi-definite, or has more than 15,000 rows. Also if
        `radius`, `intercept` or the largest size in `K` is neither 0 nor from 10⁻⁵⁰ to 10⁵⁰.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.metrics.pairwise import rbf_kernel
    >>> K = rbf_kernel([[0], [1], [2], [3]], gamma=0.5)
    >>> measured = rd.complexity(rd.Kernel(K))
    >>> round(measured.value, 3), measured.ceilings["trace"]
    (0.48, 0.5)
    """

    def __init__(self, K: Numbers, *, radius: float = 1.0, intercept: float = 0.0) -> None:
        self._row_labels = row_labels(K)
        super().__init__(radius, intercept)
        matrix = as_matrix(K, "K")
        self.n, width = matrix.values.shape
        if self.n != width:
            raise InputError(
                f"K must be square, with the kernel of rows i and j at [i, j], and it is {self.n:,} × "
                f"{width:,}. For features, use Linear or compute their kernel first.",
                code="bad_shape",
            )
        if self.n > _MOST_ROWS:
            self._refuse_size(matrix)
        self._K = as_floats(matrix)
        stored = np.finfo(matrix.values.dtype).eps if matrix.values.dtype.kind == "f" else 0
        _require_kernel(
            self._K, max(_ROUNDING, 2 * min(float(stored), 2.0**-23))
        )  # half precision would excuse anything

    def _refuse_size(self, matrix: Matrix) -> None:
        trace = max(0.0, float(matrix.values.diagonal().sum(dtype=np.float64)))
        ceiling = (self._radius * math.sqrt(trace / self.n) + self._intercept) / math.sqrt(self.n)
        raise InputError(
            f"Checking a kernel on {self.n:,} rows would take {16 * self.n**2 / 1e9:,.0f} GB and about "
            f"{self.n**3 / 100 / ONE_SECOND:,.0f} seconds. The limit is {_MOST_ROWS:,} rows. If K is a kernel, "
            f"the trace ceiling {ceiling:.4g} holds and is within √2 of R. See theory.norm_ball.",
            code="too_large",
        )

    def _unit_sums(self, draws: Draws) -> FloatArray:
        return np.asarray(np.sqrt(quadratic_forms(draws.values, self._K).clip(0)))

    def operations_per_draw(self) -> float:
        return 100 + 3.0 * self.n + self.n**2 / 50

    def profile(self) -> Profile:
        n, reach = self.n, np.sqrt(self._K.diagonal().clip(0))
        unit = Profile(
            description="kernel scores with norm",
            input_hash=fingerprint("kernel", self._K),
            largest_rms=math.sqrt(np.linalg.norm(self._K) / n),  # no eigenvalue exceeds the Frobenius norm
            ceilings={
                "trace": float(np.linalg.norm(reach)) / n,
                "longest_row": norm_ball(1.0, float(reach.max()), n),
            },
        )
        return self._scaled(unit, reach)


def _require_kernel(K: FloatArray, rounding: float) -> None:
    from scipy.linalg.lapack import dpotrf

    slack = rounding * max(float(K.max()), -float(K.min()))
    work = np.subtract(K, K.T)
    row, column = divmod(int(work.argmax()), len(K))
    if work[row, column] > 4 * slack:
        raise InputError(
            f"K is not symmetric: it has {K[row, column]:.17g} at [{row}, {column}] and {K[column, row]:.17g} "
            f"at [{column}, {row}]. Give the kernel of the rows with themselves.",
            code="bad_value",
        )
    np.copyto(work, K)
    work[np.diag_indices_from(work)] += len(K) * slack or 1.0
    if failed_at := dpotrf(work.T, overwrite_a=True, clean=False)[1]:
        raise InputError(
            f"K is not positive semi-definite, as its first {failed_at:,} rows and columns already show. "
            "Distances and the sigmoid are not kernels. If K was rounded, compute it again with every digit.",
            code="bad_value",
        )
