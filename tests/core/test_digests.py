"""What identifies a model sees all of it, and what records it is safe to save."""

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
