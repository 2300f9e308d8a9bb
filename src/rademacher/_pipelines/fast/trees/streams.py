"""NumPy's legacy random integers for many seeds. Seeding its own generator takes longer than a small tree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.compiling import kernel

_WORDS, _LAG = 624, 397  # of the Mersenne Twister


def integers(seeds: Any, bound: int, size: int) -> NDArray[np.int64]:
    """One row a seed, equal to `RandomState(seed).randint(bound, size=size)` for a bound of up to 2³²."""
    return _drawn(seeds, bound, size, np.empty((len(seeds), size), np.int64), is_tally=False)


def tallies(seeds: Any, bound: int, size: int) -> NDArray[np.int64]:
    """How often each number is among those `integers`."""
    found = _drawn(seeds, bound, size, np.zeros((len(seeds), bound + 1), np.int64), is_tally=True)
    return np.ascontiguousarray(found[:, :-1])


def fractions(seeds: Any, size: int) -> NDArray[np.float64]:
    """One row a seed, equal to `RandomState(seed).random_sample(size)`."""
    words = integers(seeds, 1 << 32, 2 * size)
    return ((words[:, ::2] >> 5 << 26) + (words[:, 1::2] >> 6)) / float(1 << 53)


def _drawn(seeds: Any, bound: int, size: int, found: NDArray[np.int64], *, is_tally: bool) -> NDArray[np.int64]:
    mask = (1 << (int(bound) - 1).bit_length()) - 1
    _fill(np.array(seeds, np.int64), bound, mask, int(size), is_tally, np.empty(_WORDS, np.int64), found)
    return found


@kernel
def _fill(seeds: Any, bound: int, mask: int, size: int, is_tally: bool, state: Any, found: Any) -> None:
    """A word beyond the bound is rejected: it is overwritten, or tallied in a spare place."""
    for row in range(len(seeds)):
        word = seeds[row]
        for at in range(_WORDS):
            state[at] = word
            word = (1812433253 * (word ^ word >> 30) + at + 1) & 0xFFFFFFFF
        count = at = 0
        while count < size:
            after = at + 1 if at + 1 < _WORDS else 0
            ahead = at + _LAG if at + _LAG < _WORDS else at + _LAG - _WORDS
            joined = state[at] & 0x80000000 | state[after] & 0x7FFFFFFF
            state[at] = word = state[ahead] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
            word ^= word >> 11
            word ^= word << 7 & 0x9D2C5680
            word ^= word << 15 & 0xEFC60000
            word = (word ^ word >> 18) & mask
            if is_tally:
                found[row, min(word, bound)] += 1
            else:
                found[row, count] = word
            count, at = count + (word < bound), after
