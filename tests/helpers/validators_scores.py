"""Pairs of simulated models that are equal, yet hard to tell so, with their true scores in closed form.

A pair is a function of the classes, two columns of normal errors, the share of positive rows, and whether to
make one model worse. It gives the two models' predictions and true scores.
"""

import numpy as np
from contests import clustered, correlated
from markets import normal
from scipy.special import expit, ndtr, ndtri
from scipy.stats import norm

SKILL = 1.5  # how many deviations apart a model sees the classes


def _seen(y, errors, worse):
    skills = SKILL - np.array([0, 0.6 * worse])
    return skills * y[:, None] + errors, skills


def _coarse(seen, skill):
    """Two grades, cut where the classes part most."""
    return 0.1 + 0.8 * (seen > skill / 2)


def gini_alike(y, errors, prevalence, worse):
    seen, skills = _seen(y, errors, worse)
    return seen, 2 * ndtr(skills / 2**0.5) - 1


def gini_tied(y, errors, prevalence, worse):
    """The first has two grades, and as much more skill as makes up for them."""
    seen, truth = gini_alike(y, errors, prevalence, worse)
    skill = 2**0.5 * SKILL
    return np.c_[_coarse(skill * y + errors[:, 0], skill), seen[:, 1]], truth


def ks_alike(y, errors, prevalence, worse):
    seen, skills = _seen(y, errors, worse)
    return seen, 2 * ndtr(skills / 2) - 1


def ks_close(y, errors, prevalence, worse):
    """As a model and its retrained self are."""
    return ks_alike(
        y, errors @ [[1, 0.96], [0, 0.04]] / [1, (0.96**2 + 0.04**2 + 0.96 * 0.04) ** 0.5], prevalence, worse
    )


def ks_tied(y, errors, prevalence, worse):
    """Noise cannot flatter the first, which has one threshold."""
    seen, truth = ks_alike(y, errors, prevalence, worse)
    return np.c_[_coarse(seen[:, 0], SKILL), seen[:, 1]], truth


def ks_useless(y, errors, prevalence, worse):
    """Pure noise, which is flattered most, against a constant."""
    return np.c_[errors[:, 0] + worse * y, np.full(len(y), 0.5)], np.array([2 * ndtr(worse / 2) - 1, 0])


def _calibrated(y, errors, prevalence):
    seen, _ = _seen(y, errors, 0)
    return expit(SKILL * seen - SKILL**2 / 2 + np.log(prevalence / (1 - prevalence)))


def _off_by(chances, prevalence, excesses):
    room = np.where(excesses > 0, (1 - chances) / (1 - prevalence), chances / prevalence)
    return chances + excesses * room, abs(excesses)


def _calibration(*in_errors):
    """The models' mean probabilities are off by so many standard errors of the share of positive rows."""

    def pair(y, errors, prevalence, worse):
        excesses = np.add(in_errors, [0, 4 * worse]) * (prevalence * (1 - prevalence) / len(y)) ** 0.5
        return _off_by(_calibrated(y, errors, prevalence), prevalence, excesses)

    return pair


def _matthews(confusion):
    """From each cell's share of the population, with one row a true class."""
    true, predicted = confusion.sum(axis=1), confusion.sum(axis=0)
    return (confusion.trace() - true @ predicted) / ((1 - true @ true) * (1 - predicted @ predicted)) ** 0.5


def mcc_alike(y, errors, prevalence, worse):
    seen, skills = _seen(y, errors, worse)
    flagged = [ndtr(np.array([0, skill]) - SKILL) for skill in skills]
    shares = np.array([[1 - prevalence], [prevalence]])
    return (seen > SKILL) * 1, np.array([_matthews(shares * np.c_[1 - each, each]) for each in flagged])


def mcc_useless(y, errors, prevalence, worse):
    """A guess, against a model that predicts one class."""
    labels, truth = mcc_alike(y * worse, errors, prevalence, 0)
    return labels * [1, 0], truth * [worse, 0]


def pinball_either_side(y, errors, prevalence, worse):
    """Forecasts of the 0.9 quantile of a normal: one too low, and one too high by as much loss."""
    offsets = np.array([0.9, 1.7374968320615356 + 0.8 * worse])
    return offsets - errors, (norm.pdf(offsets) + offsets * (ndtr(offsets) - 0.9)).round(12)


PAIRS = {
    "gini": {"alike": gini_alike, "two grades": gini_tied},
    "ks": {"alike": ks_alike, "close": ks_close, "two grades": ks_tied, "useless": ks_useless},
    "calibration": {
        "both right": _calibration(0, 0),
        "opposite": _calibration(-0.7, 0.7),
        "both high": _calibration(4, 4),
    },
    "mcc": {"alike": mcc_alike, "useless": mcc_useless},
    "pinball_0.9": {"either side": pinball_either_side},
}


def contest(scoring, pair, prevalence, group_size, *, is_equal):
    """For `contests.outcomes`. Half of the variance behind the classes and the errors is a group's."""
    noise = clustered(group_size) if group_size > 1 else normal

    def draw(rng, n):
        y = (noise(rng, n, 1)[:, 0] < ndtri(prevalence)) * 1
        errors = correlated(rng, n, 2, noise=noise)
        predictions, truth = PAIRS[scoring][pair](y, errors, prevalence, 1 - is_equal)
        if scoring.startswith("pinball"):
            predictions += y[:, None]
        groups = np.arange(n) // group_size if group_size > 1 else None
        return predictions, {"y": y, "scoring": scoring, "groups": groups}, truth

    return draw
