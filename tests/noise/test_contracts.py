"""Every noise goes through the same checks. Add a new one to `NOISES`."""

import numpy as np
import pytest

import rademacher as rd

NOISES = {
    "signs": lambda n: rd.Signs(),
    "shuffle": lambda n: rd.Shuffle(),
    "within": lambda n: rd.Shuffle(within=np.arange(n) % 7),
    "whole": lambda n: rd.Shuffle(whole=np.arange(n) % 7),
    "blocks": lambda n: rd.Shuffle(block=10),
    "shift": lambda n: rd.Shift(),
    "gaussian": lambda n: rd.Gaussian(),
}


@pytest.mark.parametrize("name", NOISES)
@pytest.mark.parametrize("n", [1, 63, 64, 65, 300])
def test_a_draw_depends_on_the_seed_and_its_index_alone(name, n):
    noise = NOISES[name](n)
    whole = noise.draw(5, 0, 100, n)
    assert whole.shape == (100, n)
    np.testing.assert_array_equal(noise.draw(5, 37, 41, n), whole[37:41])
    assert np.array_equal(noise.draw(6, 0, 100, n), whole) == (n == 1 and name not in ("signs", "gaussian"))


def test_signs_are_the_bits_of_the_raw_stream():
    words = np.random.PCG64(7).random_raw(4).tolist()
    expected = [[2 * (words[2 * draw + row // 64] >> row % 64 & 1) - 1 for row in range(70)] for draw in (0, 1)]
    assert rd.Signs().draw(7, 0, 2, 70).tolist() == expected
