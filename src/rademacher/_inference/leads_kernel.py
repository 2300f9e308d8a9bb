"""Each candidate's strongest rival in each draw, for tables with so many pairs that compiling pays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher.classes._kernels.vectors import kernel, load, maximum, minimum, multiply, splat, store, subtract

_LANES = 8  # draws, which fill a cache line
_RIVALS_IN_CACHE = 128


def extreme_leads(noise: FloatArray, tiles: Iterable[tuple[NDArray[np.intp], FloatArray]]) -> FloatArray:
    """The highest lead over each candidate, and the lowest that it has as a rival. `noise` has a row for each.

    A tile has some candidates, and the inverse norms of their gaps to the last so many rivals.
    """
    n_candidates, n_draws = noise.shape
    padded = np.pad(noise, ((0, 0), (0, -n_draws % _LANES)))
    spare = np.zeros(3 * padded.size + _LANES)
    on_a_line = spare[-spare.ctypes.data % 64 // spare.itemsize :][: 3 * padded.size]
    strips = on_a_line.reshape(3, -1, n_candidates, _LANES)
    strips[2] = padded.reshape(n_candidates, -1, _LANES).swapaxes(0, 1)
    for over, inverse_norms in tiles:
        _widen(strips[0], strips[1], strips[2], over, np.ascontiguousarray(inverse_norms))
    return strips[:2].swapaxes(1, 2).reshape(2, n_candidates, -1)[:, :, :n_draws]


@kernel
def _widen(
    highest: FloatArray,
    lowest: FloatArray,
    noise: FloatArray,
    over: NDArray[np.intp],
    inverse_norms: FloatArray,
) -> None:
    n_strips, n_candidates, _ = noise.shape
    n_over, n_rivals = inverse_norms.shape
    for start in range(0, n_rivals, _RIVALS_IN_CACHE):
        for strip in range(n_strips):
            first = strip * n_candidates
            # Two candidates share each load and store. Past the end, the last stands in.
            for a in range(0, n_over, 2):
                b = min(a + 1, n_over - 1)
                at_a, at_b = (first + over[a]) * _LANES, (first + over[b]) * _LANES
                own_a, top_a = load(noise, at_a, _LANES), load(highest, at_a, _LANES)
                own_b, top_b = load(noise, at_b, _LANES), load(highest, at_b, _LANES)
                for rival in range(start, min(start + _RIVALS_IN_CACHE, n_rivals)):
                    at, column = (first + n_candidates - n_rivals + rival) * _LANES, np.uintp(rival)
                    other = load(noise, at, _LANES)
                    lead_a = multiply(subtract(other, own_a), splat(inverse_norms[a, column], _LANES))
                    lead_b = multiply(subtract(other, own_b), splat(inverse_norms[b, column], _LANES))
                    top_a, top_b = maximum(top_a, lead_a), maximum(top_b, lead_b)
                    store(lowest, at, minimum(minimum(lead_a, lead_b), load(lowest, at, _LANES)))
                store(highest, at_a, top_a)
                store(highest, at_b, top_b)
