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


@pytest.mark.parametrize("n_columns", [1, 31, 32, 33, 64, 65, 200])
@pytest.mark.parametrize("values", ["real", "tied", "rounded away"])
def test_skipping_columns_changes_no_bit_of_a_max_plus_product(n_columns, values):
    from rademacher.classes._kernels.max_plus import TILE, raise_to_best

    rng = np.random.default_rng(n_columns)
    left, right = 4 * rng.normal(size=(7, n_columns)), rng.normal(size=(n_columns, 3 * TILE))
    if values == "tied":
        left, right = np.sign(left), np.sign(right) * (np.arange(3 * TILE) >= TILE)
    elif values == "rounded away":
        left -= 1e16
    best = rng.choice([-np.inf, 5.0], (7, 3 * TILE))
    expected = np.maximum(best, (left[:, :, None] + right).max(axis=1))
    raise_to_best(best, left, right)
    assert best.tolist() == expected.tolist()
