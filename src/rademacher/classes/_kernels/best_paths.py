"""The best bounded path of bounded slope. Small jobs run this as it is, and large ones compile it."""

import numpy as np

from rademacher._core import FloatArray


def find_best_paths(best: FloatArray, sums: FloatArray, rises: FloatArray, low: float, high: float) -> None:
    """For each row of prefix sums, the most that Σ weightₖ·fₖ can be with |fₖ₊₁ − fₖ| ≤ risesₖ.

    The best total so far is a concave function of the last value. It is kept as its height at `low` and its
    pieces from `first` to `last - 1`. A piece's slope is the current prefix sum less its `births` entry.
    """
    n_groups = sums.shape[1] - 1
    births, lengths = np.empty(2 * n_groups + 1), np.empty(2 * n_groups + 1)
    for draw in range(len(sums)):
        first, last, peak, height = n_groups, n_groups + 1, n_groups, 0.0
        births[first], lengths[first] = 0.0, high - low
        for group in range(1, n_groups):
            now, rise = sums[draw, group], min(rises[group - 1], high - low)
            # Freedom to move opens a flat piece at the peak, and pushes as much off the two ends.
            peak = min(max(peak, first), last)
            while peak > first and births[peak - 1] >= now:
                peak -= 1
            while peak < last and births[peak] < now:
                peak += 1
            if peak < last and births[peak] == now:
                lengths[peak] += 2 * rise
            else:
                if peak - first < last - peak:
                    first, peak = first - 1, peak - 1
                    for piece in range(first, peak):
                        births[piece], lengths[piece] = births[piece + 1], lengths[piece + 1]
                else:
                    for piece in range(last, peak, -1):
                        births[piece], lengths[piece] = births[piece - 1], lengths[piece - 1]
                    last += 1
                births[peak], lengths[peak] = now, 2 * rise
            left = right = rise
            while first < last - 1 and lengths[first] <= left:
                height += (now - births[first]) * lengths[first]
                left -= lengths[first]
                first += 1
            height += (now - births[first]) * left
            lengths[first] -= left
            while first < last - 1 and lengths[last - 1] <= right:
                right -= lengths[last - 1]
                last -= 1
            lengths[last - 1] -= right
        total = sums[draw, n_groups]
        for piece in range(first, last):
            height += max(0.0, total - births[piece]) * lengths[piece]
        best[draw] = height + total * low
