import pytest

import rademacher as rd
from rademacher.classes._kernels import cube, hamming, max_plus, partial_sums, running_sums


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
    def spoil(module, name, change):
        honest = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: change(honest(*args), args))

    spoil(cube, "total_distance", lambda total, _: total + 1)
    spoil(hamming, "nearest_distances", lambda distances, _: distances + 1)
    spoil(max_plus, "raise_to_best", lambda _, args: args[0].__iadd__(1e-6))
    spoil(partial_sums, "best_sums", lambda sums, _: sums + 1e-6)
    spoil(running_sums, "extreme_sums", lambda sums, _: (sums[0] - 1, sums[1]))
    expected = {"exact_binary", "exact_real", "sampled_binary", "sampled_real", "sampled_stumps"}
    assert expected <= failures(rd.verify())
