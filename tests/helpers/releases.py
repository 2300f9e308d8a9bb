"""Simulated tables of an old model and a new one, which is worse by `drop` on the slice "0" alone.

Where there is a drop, the new model gains enough on the other slices to be better in total.
"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit, ndtri

TWENTY = [200] * 20
LONG_TAIL = [200, *(600 // rank + 1 for rank in range(1, 100))]


def _changes(sizes, drop):
    topic = np.repeat(np.arange(len(sizes)), sizes)
    return topic, np.where(topic == 0, -drop, drop / 9)


def _table(topic, old, new, **more):
    return pd.DataFrame({"topic": topic, **more, "old": old, "new": new})


def right_or_wrong(rng, drop, sizes=TWENTY, shared=0.0):
    """The old model is right 80% of the time. `shared` is the share of the noise that is the item's own."""
    topic, change = _changes(sizes, drop)
    noise = shared**0.5 * rng.normal(size=len(topic)) + (1 - shared) ** 0.5 * rng.normal(size=(2, len(topic)))
    return _table(topic, 1 * (noise[0] < ndtri(0.8)), 1 * (noise[1] < ndtri(0.8 + change))), {}


def grades(rng, drop):
    topic, change = _changes(LONG_TAIL, drop)
    old, new = rng.normal(3.5, 0.8, len(topic)) + rng.normal(0, 0.6, (2, len(topic)))
    return _table(topic, old.round().clip(1, 5), (new + change).round().clip(1, 5)), {}


def losses(rng, drop, sizes=TWENTY, is_new_steady=False):
    """Lognormal with a mean of 1. A steady model has that mean too, and none of the rare large losses."""
    topic, change = _changes(sizes, drop)
    old, new = rng.lognormal(-0.5, 1, (2, len(topic)))
    new = rng.normal(1, 0.2, len(topic)) if is_new_steady else new
    return _table(topic, old, new - change), {"higher_is_better": False}


def risks(rng, drop):
    """One row in ten is positive. The drop is in how far apart a model sets the two classes, from 1.5."""
    topic, change = _changes([500] * 8, drop)
    y, shared = rng.random(len(topic)) < 0.1, rng.normal(size=len(topic))
    old, new = 0.8 * shared + 0.6 * rng.normal(size=(2, len(topic)))
    old, new = (expit(1.5 * (noise + y * apart) - 3.3) for noise, apart in ((old, 1.5), (new, 1.5 + change)))
    return _table(topic, old, new, y=1 * y), {"y": "y", "scoring": ["roc_auc", "brier", "log_loss"]}


def passages(rng, drop, is_named=True):
    """Ten questions on each passage, which suits one model more than the other."""
    topic, change = _changes([400] * 10, drop)
    passage = np.arange(len(topic)) // 10
    old, new = rng.random((2, len(topic))) < 0.7 + rng.uniform(-0.2, 0.2, (2, 400))[:, passage] + [
        np.zeros(len(topic)),
        change,
    ]
    table = _table(topic, 1 * old, 1 * new, passage=[f"p{each}" for each in passage])
    return table, {"groups": "passage"} if is_named else {}


def seeded(rng, drop):
    """Three training runs of each model, which differ by a standard deviation of 2 points."""
    topic, change = _changes([200] * 5, drop)
    chances = 0.75 + rng.normal(0, 0.02, (2, 3, 1)) + np.array([np.zeros(len(topic)), change])[:, None]
    old, new = 1 * (rng.random(chances.shape) < chances).reshape(2, -1)
    item, seed = np.tile(np.arange(1000), 3), np.repeat(np.arange(3), 1000)
    return _table(np.tile(topic, 3), old, new, item=item, seed=seed), {}


def dated(rng, drop):
    """Four years of daily scores, sliced by year, whose noise has an autocorrelation of 0.5."""
    topic, change = _changes([365] * 4, drop)
    old, new = lfilter([0.75**0.5], [1, -0.5], rng.normal(size=(2, len(topic))))
    return _table(topic, old, new + change, date=pd.date_range("2020", periods=len(topic))), {}


# Each with the drop that it is tried on.
TABLES = {
    "0/1, 20 slices of 200, unrelated errors": (right_or_wrong, 0.18),
    "0/1, 20 slices of 200, shared difficulty": (partial(right_or_wrong, shared=0.5), 0.18),
    "0/1, slices of 200 and 3,800": (partial(right_or_wrong, sizes=[200, 3800]), 0.18),
    "0/1, 500 items and no slices": (partial(right_or_wrong, sizes=[500]), 0.07),
    "0/1, 100 slices of 7 to 601": (partial(right_or_wrong, sizes=LONG_TAIL, shared=0.5), 0.18),
    "Grades of 1 to 5, the same slices": (grades, 0.3),
    "Lognormal losses, 20 slices": (losses, 0.5),
    "The same, against a steady new model": (partial(losses, is_new_steady=True), 0.5),
    "The same, with 200 items and no slices": (partial(losses, sizes=[200], is_new_steady=True), 0.3),
    "AUC, Brier and log loss, 8 slices": (risks, 0.5),
    "Questions on passages, given as groups": (passages, 0.18),
    "The same, with the passages not named": (partial(passages, is_named=False), 0.18),
    "Three seeds, 5 slices": (seeded, 0.18),
    "Dated scores, sliced by year": (dated, 0.5),
}
