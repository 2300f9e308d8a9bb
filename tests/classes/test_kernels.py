"""A compiled kernel against a plain count."""

import numpy as np
import pytest


@pytest.mark.slow
@pytest.mark.parametrize("n_words", [16, 17, 47])
def test_carry_save_adders_count_the_differing_bits(n_words):
    from rademacher.classes._kernels import carry_save

    rng = np.random.default_rng(n_words)
    columns, draws = (rng.integers(-(2**63), 2**63, (count, n_words)) for count in (11, 5))
    for some in (columns, ~draws[:1]):
        least = np.full((5, carry_save.TILE), 64 * n_words + 1)
        carry_save.lower_to_nearest(least, some, draws)
        expected = np.bitwise_count((draws[:, None] ^ some).view(np.uint64)).sum(axis=2).min(axis=1)
        assert least.min(axis=1).tolist() == expected.tolist()
