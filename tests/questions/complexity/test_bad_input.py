import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression, LogisticRegression

import rademacher as rd

SIGNS = np.random.default_rng(0).choice([-1, 1], (60, 90))
REAL = np.random.default_rng(0).normal(size=(60, 9))


@pytest.mark.parametrize("build", [rd.complexity, rd.Stumps])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, 2], [np.nan, 3]], r"missing value \(NaN\) at row 1, column 0"),
        ([[np.nan, np.nan]], "missing value"),
        ([[1, np.inf], [1, 1]], "infinite value at row 0, column 1"),
        ([[-np.inf]], "infinite value"),
        ([[1, 2], [3, "4"]], "text '4' at row 1, column 1"),
        ([[1, None]], "None at row 0, column 1"),
        (pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), "text 'x' at row 0, column 'b'"),
        (pd.DataFrame({"a": [1.5, 2], "b": pd.array([1, None])}), "row 1, column 'b'"),
        ([], "no rows"),
        (np.empty((3, 0)), "no columns"),
        ([[1, 2], [3]], "differ in length"),
        (np.ones((2, 2, 2)), "3 dimensions"),
        ("data.csv", "not a str"),
        (np.array([[1j]]), "complex"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        (sparse.eye(3), "toarray"),
    ],
)
def test_bad_tables(build, data, message):
    with pytest.raises(rd.InputError, match=message):
        build(data)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rd.complexity(SIGNS, method="exact"), "days.*method='sample'"),
        (lambda: rd.complexity(REAL, method="exact"), "days.*method='sample'"),
        (lambda: rd.complexity(rd.Stumps(np.tile(REAL, (99, 1))), method="exact"), "method='sample'"),
        (lambda: rd.complexity(rd.Fitted(LogisticRegression(), REAL), method="exact"), "method='sample'"),
        (lambda: rd.complexity(REAL * 1e200), "Rescale"),
        (lambda: rd.complexity(REAL * 1e-200), "Rescale"),
        (lambda: rd.complexity(np.vstack([np.ones(9), REAL * 1e-200])), "Rescale"),
        (lambda: rd.complexity(np.vstack([np.full(9, 1e18), REAL])), "Subtract the first column"),
        (lambda: rd.complexity(SIGNS + 2.0**52), "Subtract the first column"),
        (lambda: rd.complexity(SIGNS[:5] + 2**60), "too large for floating point"),
        (lambda: rd.complexity(SIGNS, method="fast"), "'auto', 'exact', 'sample'"),
        (lambda: rd.complexity(SIGNS, n_draws=0), "n_draws"),
        (lambda: rd.complexity(SIGNS, n_draws=10**9), "10,000,000"),
        (lambda: rd.complexity(SIGNS, n_draws=2.5), "whole number"),
        (lambda: rd.complexity(SIGNS, n_jobs=0), "every core"),
        (lambda: rd.complexity(SIGNS, rng=-1), "`rng` must be at least 0"),
        (lambda: rd.complexity(SIGNS, noise=rd.Signs), r"Signs\(\)"),
        (lambda: rd.Thresholds(REAL), "one column"),
        (lambda: rd.Stumps(REAL).best_stump([0, 1]), "2 labels for 60 rows"),
        (lambda: rd.Stumps([1, 2, 3]).best_stump([0, 1, 2]), "two values"),
        (lambda: rd.Stumps([1, 2, 3]).best_stump([0, 1, None]), "row 2"),
        (lambda: rd.Fitted(LinearRegression(), REAL), "not a classifier"),
        (lambda: rd.Fitted(REAL, LogisticRegression()), "scikit-learn classifier"),
        (lambda: rd.Fitted(LogisticRegression(), []), "at least one row"),
        (lambda: rd.complexity(rd.Fitted(LogisticRegression(), REAL * np.nan)), "contains NaN"),
        (lambda: rd.bound(0.1, train_error=5, n=99), "between 0 and 1.*0.05"),
        (lambda: rd.bound(0.1, train_error=-0.1, n=99), "between 0 and 1"),
        (lambda: rd.bound(0.1, train_error=np.nan, n=99), "finite"),
        (lambda: rd.bound(1.2, train_error=0.1, n=99), "`complexity` must be"),
        (lambda: rd.bound(0.1, train_error=0.1), "needs `n`"),
        (lambda: rd.bound(0.1, train_error=0.1, n=0), "`n` must be"),
        (lambda: rd.bound(0.1, train_error=0.1, n=99, method="U1"), "finite list"),
        (lambda: rd.bound(0.1, train_error=0.1, n=99, loss_range=(1, 0)), "lowest to highest"),
        (lambda: rd.bound(0.1, train_error=0.1, n=99, loss_range=1), "pair"),
        (lambda: rd.bound(SIGNS, train_error=0.1), "Call complexity"),
        (lambda: rd.bound(rd.complexity(SIGNS), train_error=0.1, n=99), "60 rows"),
        (lambda: rd.bound(rd.complexity(REAL), train_error=0.1), "loss_range"),
        (lambda: rd.bound(rd.complexity(SIGNS / 100), train_error=0.1), "±1 or 0/1"),
        (lambda: rd.bound(rd.complexity(REAL), train_error=0.1, loss_range=(0, 1)), "outside `loss_range`"),
        (lambda: rd.bound(rd.complexity(rd.Stumps(REAL)), train_error=0.1, method="U1"), "finite list"),
        (lambda: rd.verify(tamper="other"), "'mean'"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(rd.InputError, match=message):
        call()


@pytest.mark.parametrize("delta", [0, 1, -0.1, 95, np.nan, "0.05", None])
def test_bad_delta(delta):
    with pytest.raises(rd.InputError, match="delta"):
        rd.complexity(SIGNS, delta=delta)
    with pytest.raises(rd.InputError, match="delta"):
        rd.bound(0.1, train_error=0.1, n=99, delta=delta)


def test_an_unknown_kind_of_sup_is_refused():
    stumps = rd.Stumps(REAL)
    stumps.kind = "approximate"
    with pytest.raises(rd.InputError, match="'exact', 'upper' or 'lower'"):
        rd.complexity(stumps)


def test_results_are_frozen():
    result = rd.complexity(SIGNS)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.value = 0
    with pytest.raises(ValueError, match="read-only"):
        result.draws[0] = 0
