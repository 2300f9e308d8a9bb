"""Conversions between the conventions for a complexity."""

import pytest

import rademacher as rd


def test_conversions():
    assert rd.theory.from_noise_accuracy(0.62) == pytest.approx(0.24)
    assert rd.theory.sauer(7, 5) == 1
    assert rd.theory.clopper_pearson(0, 100) == pytest.approx(1 - 0.05**0.01)
    assert rd.theory.clopper_pearson(100, 100) == 1
