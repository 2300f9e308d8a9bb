"""Fair coin flips."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, Noise
from rademacher._core.bits import Words, unpack_signs
from rademacher._core.draws import PackedSigns


@dataclass(frozen=True)
class Signs(Noise):
    """Coin flips: an independent, fair −1 or +1 on every row.

    These Rademacher variables define Rademacher complexity [1]_, and are the default noise of `complexity`. No
    other noise can be enumerated exactly or can certify a bound. In `shuffle_test` they give a sign-flip test,
    for balanced classes or for numbers that are symmetric about 0.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.Signs().draw(seed=0, start=0, stop=2, n=4).tolist()
    [[1, 1, 1, 1], [1, -1, -1, -1]]
    """

    name = "signs"

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.int8]:
        return unpack_signs(_words(seed, start, stop, n), n)

    def _batch(self, seed: int, start: int, stop: int, n: int, seeds: NDArray[np.uint32]) -> Draws:
        if type(self) is not Signs:  # a subclass may draw in its own way
            return super()._batch(seed, start, stop, n, seeds)
        return PackedSigns(_words(seed, start, stop, n), n, seeds)


def _words(seed: int, start: int, stop: int, n: int) -> Words:
    # NumPy keeps the raw stream the same across versions, and promises that of no Generator method.
    words_per_draw = -(-n // 64)
    stream = np.random.PCG64(seed).advance(start * words_per_draw)
    words = stream.random_raw((stop - start, words_per_draw)).astype("<u8", copy=False)
    words[:, -1] &= np.uint64(2**64 - 1 >> -n % 64)
    return words.view(np.int64)
