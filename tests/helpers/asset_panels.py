"""Simulated panels of months by assets, whose features have nothing to do with their returns."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

FEATURES = ["a", "b", "c"]


def panel(rng, signal=0.0, *, n_dates=120, n_assets=20, horizon=1, lasting=0.0, lives=None, classes=False):
    """A frame of the features and `y`, indexed by date and asset, and sorted so.

    Returns load unequally on a common factor, and `y` sums `horizon` of them. The features are AR(1) at 0.95,
    with a common part, and the second shows the loading. Assets differ for good, in their features and in `y`,
    with a standard deviation of `lasting`. `lives` is the least and the most dates that an asset is listed for.
    """

    def persistent(width):
        shocks = rng.normal(size=(n_dates + 60, width, len(FEATURES)))
        return lfilter([np.sqrt(1 - 0.95**2)], [1, -0.95], shocks, axis=0)[60:]

    loadings, n_periods = rng.normal(1, 0.5, n_assets), n_dates + horizon
    totals = (loadings * rng.normal(size=(n_periods, 1)) + rng.normal(size=(n_periods, n_assets))).cumsum(
        axis=0
    )
    X = persistent(n_assets) + persistent(1)
    y = (totals[horizon:] - totals[:-horizon]) / np.sqrt(horizon) + signal * X[..., 0]
    X[..., 1] += 2 * loadings
    X += lasting * rng.normal(size=X.shape[1:])
    y += lasting * rng.normal(size=n_assets)
    dates = pd.date_range("2000-01-01", periods=n_dates, freq="MS")
    cells = pd.MultiIndex.from_product([dates, [f"s{at}" for at in range(n_assets)]], names=["date", "asset"])
    frame = pd.DataFrame(X.reshape(len(cells), -1), cells, FEATURES)
    frame["y"] = (y > 0).ravel().astype(int) if classes else y.ravel()
    if lives is None:
        return frame
    lengths = rng.integers(lives[0], lives[1] + 1, n_assets)
    ages = np.arange(n_dates)[:, None] - rng.integers(-lengths // 2, n_dates - lengths // 2)
    return frame[((ages >= 0) & (ages < lengths)).ravel()]


def as_arrays(frame, dates=None):
    """The keywords of a call with no asset column."""
    dates = frame.index.get_level_values("date") if dates is None else dates
    return {"X": frame[FEATURES].to_numpy(), "y": frame["y"].to_numpy(), "groups": np.asarray(dates)}


def as_frame(frame):
    return {"X": frame[FEATURES], "y": frame["y"]}


def numbered(frame):
    """With the dates as 0, 1, 2, …"""
    return as_arrays(frame, pd.factorize(frame.index.get_level_values("date"), sort=True)[0])
