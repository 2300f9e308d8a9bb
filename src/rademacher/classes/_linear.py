"""Linear scores whose weights lie in a norm ball."""

import math
from typing import Any

import numpy as np

from rademacher._core import Draws, FloatArray, InputError, Profile, options
from rademacher._core.arrays import as_matrix, count_rows, row_blocks, row_labels
from rademacher._core.digests import digest, fingerprint
from rademacher._core.phrases import counted
from rademacher._core.types import Numbers, Sparse
from rademacher.classes._helpers.balls import Ball
from rademacher.classes._helpers.coordinates import as_floats, require_moderate
from rademacher.classes._helpers.products import block_products
from rademacher.theory import massart, norm_ball

_WIDEST_FOR_SPECTRUM = 256
_SPARSE_LANES = 32


class Linear(Ball):
    """Linear scores w·x + b whose weights lie in a norm ball.

    The best fit to a draw σ is exact: the radius times the dual norm of Σ σᵢxᵢ, over n [1]_. The members are
    real-valued scores and not labels, so `bound` needs a `margin` or a Lipschitz loss for them.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_rows, n_features)
        The features. Any scaling must have been chosen before the rows were seen.
    radius : float, default 1
        The largest norm of the weights w.
    norm : float, default 2
        The p of the weights' p-norm: 1 as in the lasso, 2 as in ridge, or any number from 1 to `math.inf`.
    intercept : float, default 0
        The largest size of b. An unlimited intercept would make the complexity infinite.

    Raises
    ------
    InputError
        If a cell is not a finite number, or `norm` is below 1. Also if `radius`, `intercept` or the largest
        size in `X` is neither 0 nor from 10⁻⁵⁰ to 10⁵⁰.

    See Also
    --------
    Kernel : The same ball in the space of a kernel.

    Notes
    -----
    The ceilings `trace` and `longest_row` hold for p ≤ 2, by Jensen's inequality. At p = 2, the complexity is
    at least `trace` over √2. For p other than 1 and 2, Khintchine's inequality on each coordinate gives the
    ceiling `moments`, which is `radius`·√max(1, q − 1)·‖c‖_q/n. Here 1/p + 1/q = 1, and cⱼ is the length of
    feature j. An intercept of size b adds b/√n to each ceiling.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    On four rows at right angles, every draw is fitted equally well:

    >>> import numpy as np
    >>> import rademacher as rd
    >>> measured = rd.complexity(rd.Linear(np.eye(4), radius=3))
    >>> measured.value, measured.ceilings["trace"]
    (1.5, 1.5)
    """

    def __init__(
        self, X: Numbers | Sparse, *, radius: float = 1.0, norm: float = 2.0, intercept: float = 0.0
    ) -> None:
        self._row_labels = row_labels(X)
        super().__init__(radius, intercept)
        if not (isinstance(norm, float) and norm == math.inf):
            norm = options.number("norm", norm, 1, hint="Below 1, the ball has the complexity of norm=1.")
        self._norm = p = norm
        self._dual = math.inf if p == 1 else 1.0 if p == math.inf else p / (p - 1)
        self._is_sparse = hasattr(X, "tocsr")
        self._X: Any = checked_sparse(X) if self._is_sparse else as_floats(as_matrix(X, "X"))
        self.n, self._width = self._X.shape
        if self._is_sparse:
            self.lanes = 1
            self._X = _without_empty_columns(self._X)

    def _unit_sums(self, draws: Draws) -> FloatArray:
        if not self._is_sparse:
            blocks = block_products(draws.values, self._X)
        else:
            blocks = (
                (self._X.T @ draws.values[first : first + _SPARSE_LANES].T.astype(np.float64, order="C")).T
                for first in range(0, len(draws.values), _SPARSE_LANES)
            )
        return np.concatenate([_row_norms(np.ascontiguousarray(sums), self._dual) for sums in blocks])

    def operations_per_draw(self) -> float:
        work = self._X.nnz / 3 if self._is_sparse else self._X.size / 25
        return float(100 + self.n + work + self._X.shape[1] * (2 if self._norm in (1, 2, math.inf) else 20))

    def profile(self) -> Profile:
        X, n, p, q = self._X, self.n, self._norm, self._dual
        squares = X.power(2).sum(axis=0) if self._is_sparse else np.einsum("ij,ij->j", X, X)
        columns, reach = np.sqrt(np.ravel(squares)), row_norms(X, q)
        ceilings, rms = {}, None
        if p == 1:
            ceilings["counting"] = massart(2 * len(columns), n, norm=float(columns.max()))
            rms = float(columns.max()) / math.sqrt(n)
        elif p != 2:
            ceilings["moments"] = math.sqrt(max(1.0, q - 1)) * float(_row_norms(columns[None], q)[0]) / n
        if p <= 2:  # then the ball lies within the Euclidean one
            longest = float((reach if p == 2 else row_norms(X, 2)).max())
            ceilings |= {"trace": math.sqrt(squares.sum()) / n, "longest_row": norm_ball(1.0, longest, n)}
        if 1 < p <= 2 and not self._is_sparse and self._width <= _WIDEST_FOR_SPECTRUM:
            rms = math.sqrt(np.linalg.eigvalsh(X.T @ X)[-1] / n)
        unit = Profile(
            description=f"linear scores on {counted(self._width, 'feature')} with L{p:g} norm",
            input_hash=digest(X, p) if self._is_sparse else fingerprint(f"linear, {p!r}", X),
            largest_rms=rms,
            ceilings=ceilings,
        )
        return self._scaled(unit, reach)


def checked_sparse(X: Any) -> Any:
    from scipy.sparse import csr_array

    count_rows(X, "X")
    if X.ndim != 2 or X.dtype.kind not in "biuf":
        raise InputError(
            f"A sparse X must be a table of real numbers, not {X.dtype} of shape {X.shape}.", code="bad_value"
        )
    rows = csr_array(X.tocsr(), dtype=np.float64, copy=True)
    rows.sum_duplicates()
    if len(bad := np.flatnonzero(~np.isfinite(rows.data))):
        raise InputError(
            f"X has {rows.data[bad[0]]} at row {np.searchsorted(rows.indptr, bad[0], side='right') - 1}, "
            f"column {rows.indices[bad[0]]} (counting from 0). Every cell must be a finite number.",
            code="bad_value",
        )
    require_moderate(float(np.abs(rows.data).max(initial=0)), "The largest value in X")
    return rows


def _without_empty_columns(X: Any) -> Any:
    """Hashed features leave most columns empty."""
    return X[:, np.unique(X.indices) if X.nnz else [0]]


def row_norms(X: Any, power: float) -> FloatArray:
    if not hasattr(X, "tocsr"):
        return np.concatenate([_row_norms(X[rows], power) for rows in row_blocks(X)])
    rows, sizes, largest = (
        np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)),
        abs(X.data),
        np.zeros(X.shape[0]),
    )
    np.maximum.at(largest, rows, sizes)
    if power == math.inf:
        return largest
    shares = (sizes / np.where(largest > 0, largest, 1)[rows]) ** power
    return np.asarray(largest * np.bincount(rows, shares, len(largest)) ** (1 / power))


def _row_norms(block: FloatArray, power: float) -> FloatArray:
    if power == 2:
        return np.asarray(np.sqrt(np.square(block).sum(axis=1)))
    sizes = np.abs(block)
    if power in (1, math.inf):
        return np.asarray(sizes.sum(axis=1) if power == 1 else sizes.max(axis=1))
    largest = sizes.max(axis=1)  # divided out, or a high power would overflow
    sizes /= np.where(largest > 0, largest, 1)[:, None]
    return np.asarray(largest * (sizes**power).sum(axis=1) ** (1 / power))
