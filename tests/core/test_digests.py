"""What identifies a model sees all of it, and what records it is safe to save."""

import numpy as np
import pytest
from sklearn.feature_selection import RFECV
from sklearn.svm import SVC

from rademacher._core.digests import digest
from rademacher._core.model_text import ModelText


def test_the_names_of_scorers_and_weighted_classes_are_recorded():
    model = RFECV(SVC(class_weight={"good": 1, "bad": 5}), scoring="f1")
    assert ModelText().of(model) == "RFECV(estimator=SVC(class_weight={'good': 1, 'bad': 5}), scoring='f1')"
    assert "hunter2" not in ModelText().of(RFECV(SVC(), scoring="hunter2"))


class Slotted:
    __slots__ = ("held",)

    def __init__(self, held):
        self.held = held


class Masked(str):
    __slots__ = ()

    def __repr__(self):
        return "***"


@pytest.mark.parametrize("kind", [Slotted, Masked])
def test_a_digest_sees_what_a_repr_hides(kind):
    assert digest(kind("a")) == digest(kind("a")) != digest(kind("b"))


def test_numpys_functions_are_told_apart_by_their_names_alone(monkeypatch):
    functions = [np.std, np.var, np.trace, np.linalg.trace, np.log, np.log1p, np.emath.log]
    before = list(map(digest, functions))
    monkeypatch.setattr(np.std, "__doc__", "As a later NumPy words it.")
    assert list(map(digest, functions)) == before
    assert len(set(before)) == len(functions)
    # The same with every NumPy.
    assert digest(np.log1p) == "cc874288aa366719d02ea80a5709d10ed99e466e312641e7020c5fb6a689b5ae"
