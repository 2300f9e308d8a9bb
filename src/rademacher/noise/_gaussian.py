"""Standard normal noise."""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray, Noise


@dataclass(frozen=True)
class Gaussian(Noise):
    """An independent standard normal on every row.

    With this noise, `complexity` measures the Gaussian complexity G [1]_. On n rows it lies between √(2/π) and
    √(2 ln 2n) times the Rademacher complexity. It does not certify a bound.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    For one row and the two constant rules, G is the mean size of a normal, which is √(2/π):

    >>> import rademacher as rd
    >>> measured = rd.complexity([[1, -1]], noise=rd.Gaussian(), n_draws=100_000, rng=0)
    >>> round(measured.value, 2), measured.kind
    (0.8, 'sampled')
    """

    name = "gaussian"

    def draw(self, seed: int, start: int, stop: int, n: int) -> FloatArray:
        from scipy.special import ndtri

        # One raw word a value, so that draw i can be found without making those before it.
        words = np.random.PCG64(seed).advance(start * n).random_raw((stop - start, n))
        words >>= np.uint64(12)
        uniform = words + 0.5  # symmetric about the middle, and never at an end
        uniform *= 2.0**-52
        return np.asarray(ndtri(uniform, out=uniform))
