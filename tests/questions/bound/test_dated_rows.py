"""Dated rows are a time series, for which `bound` certifies nothing unless told otherwise."""

import numpy as np
import pandas as pd
import pytest
from support import answer, codes

import rademacher as rd
from rademacher import classes

DAYS = pd.date_range("2024-01-01", periods=8, name="date")
X = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (8, 2)), columns=["u", "v"])
CLASSES = {
    "matrix": np.sign,
    "thresholds": lambda X: rd.Thresholds(X["u"]),
    "intervals": lambda X: classes.Intervals(X["u"]),
    "stumps": rd.Stumps,
    "halfplanes": classes.Halfplanes,
    "trees": lambda X: classes.Trees(X, depth=3),
    "linear": classes.Linear,
    "kernel": lambda X: classes.Kernel(X @ X.T),
    "monotone": lambda X: classes.Monotone(X["u"]),
    "lipschitz": lambda X: classes.Lipschitz(X["u"]),
    "network": lambda X: classes.Network(X, radii=[1, 1]),
    "union": lambda X: classes.Union(rd.Stumps(X.to_numpy()), classes.Scaled(np.sign(X), -1)),
}


def limit(hypotheses, **options):
    return rd.bound(rd.complexity(hypotheses, rng=0), train_error=0.1, margin=1, **options)


@pytest.mark.parametrize("name", CLASSES)
def test_every_class_knows_that_its_rows_are_dated(name):
    plain, dated = limit(CLASSES[name](X)), limit(CLASSES[name](X.set_axis(DAYS)))
    assert (plain.certified, dated.certified, dated.value) == (True, False, plain.value)
    assert codes(dated)[0] == "time_series"
    assert limit(CLASSES[name](X.set_axis(DAYS)), independent=True).certified


@pytest.mark.parametrize(
    ("labels", "is_certified"),
    [
        (DAYS.astype(str), False),
        (DAYS.where(DAYS.day != 2), False),
        (list("abcdefgh"), True),
        (range(8, 16), True),
    ],
)
def test_only_dates_withhold_the_certificate(labels, is_certified):
    assert limit(np.sign(X).set_axis(labels)).certified is is_certified


def test_a_saved_complexity_remembers_its_dates(tmp_path):
    rd.complexity(np.sign(X).set_axis(DAYS)).save(path := tmp_path / "measured.json")
    assert not rd.bound(rd.load(path), train_error=0.1).certified


def test_the_commands_certify_a_dated_file_only_if_it_is_independent(tmp_path):
    np.sign(X).set_axis(DAYS).to_csv(path := tmp_path / "days.csv")
    for flags in ([], ["--independent"]):
        assert answer("bound", path, "--train-error", 0.1, *flags)["certified"] is bool(flags)
        stumps = answer("complexity", path, "--class", "stumps", "--target", "v", *flags)
        assert stumps["bound"]["certified"] is bool(flags)
