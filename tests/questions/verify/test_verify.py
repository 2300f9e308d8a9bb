import pytest

import rademacher as rd
from rademacher.classes._kernels import cube, hamming, max_plus, partial_sums, running_sums

pytestmark = pytest.mark.slow


def failures(result):
    return {check.name for check in result.checks if not check.passed}


def test_an_honest_engine_passes():
    result = rd.verify()
    assert result.passed
    assert not failures(result)


@pytest.mark.parametrize(
    ("tamper", "caught_by"),
    [
        ("mean", {"shattering", "coverage", "symmetrisation"}),
        ("abs", {"one_hypothesis", "massart"}),
        ("half", {"one_hypothesis", "thresholds"}),
    ],
)
def test_planted_faults_are_caught(tamper, caught_by):
    result = rd.verify(tamper=tamper)
    assert not result.passed
    assert caught_by <= failures(result)


def test_a_fault_in_any_compiled_kernel_is_caught(monkeypatch):
    def spoil(module, name):
        honest = getattr(module, name)

        def off_by_one(output, *args):
            total = honest(output, *args)
            if total is not None:
                return total + 1
            output += 1
            return None

        monkeypatch.setattr(module, name, off_by_one)

    spoil(cube, "total_distance")
    spoil(hamming, "lower_to_nearest")
    spoil(max_plus, "raise_to_best")
    spoil(partial_sums, "raise_to_best")
    spoil(running_sums, "find_extremes")
    expected = {"exact_binary", "exact_real", "sampled_binary", "sampled_real", "sampled_stumps"}
    assert expected <= failures(rd.verify())
