import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression, LogisticRegression
from support import option, refused

import rademacher as rd

SIGNS = np.random.default_rng(0).choice([-1, 1], (60, 90))
REAL = np.random.default_rng(0).normal(size=(60, 9))


@pytest.mark.parametrize("build", [rd.complexity, rd.Stumps])
@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        ([[1, 2], [np.nan, 3]], refused("bad_value", "NaN", "row 1, column 0")),
        ([[np.nan, np.nan]], refused("bad_value", "row 0, column 0", "NaN")),
        ([[1, np.inf], [1, 1]], refused("bad_value", "infinite", "row 0, column 1")),
        ([[-np.inf]], refused("bad_value", "row 0, column 0", "infinite")),
        ([[1, 2], [3, "4"]], refused("bad_value", "'4'", "row 1, column 1")),
        ([[1, None]], refused("bad_value", "None", "row 0, column 1")),
        (pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), refused("bad_value", "'x'", "row 0, column 'b'")),
        (pd.DataFrame({"a": [1.5, 2], "b": pd.array([1, None])}), refused("bad_value", "row 1, column 'b'")),
        ([], refused("bad_shape", "rows")),
        (np.empty((3, 0)), refused("bad_shape", "columns")),
        ([[1, 2], [3]], refused("bad_shape", "length")),
        (np.ones((2, 2, 2)), refused("bad_shape", "3 dimensions")),
        ("data.csv", refused("bad_shape", "str")),
        (np.array([[1j]]), refused("bad_value", "complex128")),
        (np.ma.masked_equal([[1, 2]], 2), refused("bad_value", "masked")),
        (sparse.eye(3), refused("bad_value", "toarray")),
    ],
)
def test_bad_tables(build, data, refusal):
    with refusal:
        build(data)


@pytest.mark.parametrize(
    ("call", "refusal"),
    [
        (
            lambda: rd.complexity(SIGNS, method="exact"),
            refused("too_large", "2^60", option("method", "sample")),
        ),
        (lambda: rd.complexity(REAL, method="exact"), refused("too_large", "2^60", option("method", "sample"))),
        (
            lambda: rd.complexity(rd.Stumps(np.tile(REAL, (99, 1))), method="exact"),
            refused("too_large", option("method", "sample")),
        ),
        (
            lambda: rd.complexity(rd.Fitted(LogisticRegression(), REAL), method="exact"),
            refused("too_large", option("method", "sample")),
        ),
        (lambda: rd.complexity(REAL * 1e200), refused("bad_value", "1e-100")),
        (lambda: rd.complexity(REAL * 1e-200), refused("bad_value", "1e-100")),
        (lambda: rd.complexity(np.vstack([np.ones(9), REAL * 1e-200])), refused("bad_value", "1e-100")),
        (lambda: rd.complexity(np.vstack([np.full(9, 1e18), REAL])), refused("bad_value", "rounding")),
        (lambda: rd.complexity(SIGNS + 2.0**52), refused("bad_value", "rounding")),
        (lambda: rd.complexity(SIGNS[:5] + 2**60), refused("bad_value", "2^53")),
        (
            lambda: rd.complexity(SIGNS, method="fast"),
            refused("bad_option", "'auto'", "'exact'", "'sample'", option("method")),
        ),
        (lambda: rd.complexity(SIGNS, n_draws=0), refused("bad_option", option("n_draws"))),
        (lambda: rd.complexity(SIGNS, n_draws=10**9), refused("bad_option", "10,000,000", option("n_draws"))),
        (lambda: rd.complexity(SIGNS, n_draws=2.5), refused("bad_option", 2.5, option("n_draws"))),
        (lambda: rd.complexity(SIGNS, n_jobs=0), refused("bad_option", -1, option("n_jobs"))),
        (lambda: rd.complexity(SIGNS, rng=-1), refused("bad_option", option("rng"), -1)),
        (lambda: rd.complexity(SIGNS, noise=rd.Signs), refused("bad_option", "Signs()", option("noise"))),
        (lambda: rd.Thresholds(REAL), refused("bad_shape", 9)),
        (lambda: rd.Stumps(REAL).best_stump([0, 1]), refused("mismatch", 2, 60)),
        (lambda: rd.Stumps([1, 2, 3]).best_stump([0, 1, 2]), refused("bad_value", "0, 1, 2")),
        (lambda: rd.Stumps([1, 2, 3]).best_stump([0, 1, None]), refused("bad_value", "row 2")),
        (lambda: rd.Fitted(LinearRegression(), REAL), refused("bad_option", "LinearRegression")),
        (lambda: rd.Fitted(REAL, LogisticRegression()), refused("bad_option", "Fitted", "scikit-learn")),
        (lambda: rd.Fitted(LogisticRegression(), []), refused("bad_shape", "X")),
        (lambda: rd.complexity(rd.Fitted(LogisticRegression(), REAL * np.nan)), refused("model_failed", "NaN")),
        (lambda: rd.bound(0.1, train_error=5, n=99), refused("bad_option", option("train_error"), 5, 0.05)),
        (lambda: rd.bound(0.1, train_error=-0.1, n=99), refused("bad_option", option("train_error"), -0.1)),
        (lambda: rd.bound(0.1, train_error=np.nan, n=99), refused("bad_option", "nan", option("train_error"))),
        (lambda: rd.bound(1.2, train_error=0.1, n=99), refused("bad_option", option("complexity"))),
        (lambda: rd.bound(0.1, train_error=0.1), refused("conflicting_options", option("n"))),
        (lambda: rd.bound(0.1, train_error=0.1, n=0), refused("bad_option", option("n"))),
        (
            lambda: rd.bound(0.1, train_error=0.1, n=99, method="U1"),
            refused("unsupported", "union bound", option("method")),
        ),
        (
            lambda: rd.bound(0.1, train_error=0.1, n=99, loss_range=(1, 0)),
            refused("bad_option", 1, 0, option("loss_range")),
        ),
        (
            lambda: rd.bound(0.1, train_error=0.1, n=99, loss_range=1),
            refused("bad_option", "pair", option("loss_range")),
        ),
        (lambda: rd.bound(SIGNS, train_error=0.1), refused("bad_option", "complexity")),
        (
            lambda: rd.bound(rd.complexity(SIGNS), train_error=0.1, n=99),
            refused("mismatch", 99, 60, option("n")),
        ),
        (lambda: rd.bound(rd.complexity(REAL), train_error=0.1), refused("unsupported", option("loss_range"))),
        (lambda: rd.bound(rd.complexity(SIGNS / 100), train_error=0.1), refused("unsupported", "±1", "0/1")),
        (
            lambda: rd.bound(rd.complexity(REAL), train_error=0.1, loss_range=(0, 1)),
            refused("mismatch", option("loss_range")),
        ),
        (
            lambda: rd.bound(rd.complexity(rd.Stumps(REAL)), train_error=0.1, method="U1"),
            refused("unsupported", "union bound", option("method")),
        ),
        (lambda: rd.verify(tamper="other"), refused("bad_option", "'mean'")),
    ],
)
def test_bad_arguments(call, refusal):
    with refusal:
        call()


@pytest.mark.parametrize("delta", [0, 1, -0.1, 95, np.nan, "0.05", None])
def test_bad_delta(delta):
    with refused("bad_option", option("delta")):
        rd.complexity(SIGNS, delta=delta)
    with refused("bad_option", option("delta")):
        rd.bound(0.1, train_error=0.1, n=99, delta=delta)


def test_an_unknown_kind_of_sup_is_refused():
    stumps = rd.Stumps(REAL)
    stumps.kind = "approximate"
    with refused("bad_option", "'exact'", "'upper'", "'lower'"):
        rd.complexity(stumps)


def test_results_are_frozen():
    result = rd.complexity(SIGNS)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.value = 0
    with pytest.raises(ValueError, match="read-only"):
        result.draws[0] = 0
