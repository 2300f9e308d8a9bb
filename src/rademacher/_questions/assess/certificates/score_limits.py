"""Lower limits on a classifier's true scores, from held-out rows, at any sample size. See docs/proofs.md."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._core.labels import first_rows
from rademacher._pipelines.rows import Rows
from rademacher._questions.assess.certificates.held_out import CHERNOFF, EXACT_BINOMIAL
from rademacher.theory._certificates import clopper_pearson_lower, kl_upper

_Marks = NDArray[np.bool_]


class LowerLimit(NamedTuple):
    value: float
    method: str


def ratio_limit(hits: _Marks, cases: _Marks, rows: Rows, delta: float) -> LowerLimit:
    """Of the share of cases that are hits, such as the share of positives that are found.

    With groups, let a and b be the shares of a group's rows that are hits and cases, so that the true ratio is
    r = E[a]/E[b]. Groups with b = 0 add to neither, and are left out. In the m others, a + r(1 − b) lies
    between 0 and 1 and has the mean r. So a value r is ruled out if it is below Hoeffding's limit on that
    mean. KL is convex along that line, so those values form an interval from 0, and the limit is its end.
    """
    if rows.groups is None:
        n_cases = int(cases.sum())
        lower = clopper_pearson_lower(int(hits.sum()), n_cases, delta) if n_cases else 0.0
        return LowerLimit(lower, EXACT_BINOMIAL)
    sizes = np.bincount(rows.units)
    hit_shares, case_shares = (np.bincount(rows.units, marks) / sizes for marks in (hits, cases))
    if not (n := int(np.count_nonzero(case_shares))):
        return LowerLimit(0.0, CHERNOFF)
    mean_hits, mean_cases = float(hit_shares.sum() / n), float(case_shares.sum() / n)
    low, high = 0.0, mean_hits / mean_cases
    while low < (middle := (low + high) / 2) < high:
        if middle < _chernoff_lower(mean_hits + middle * (1 - mean_cases), n, delta):
            low = middle
        else:
            high = middle
    return LowerLimit(low, CHERNOFF)


def balanced_accuracy_limit(right: _Marks, rows: Rows, delta: float) -> LowerLimit:
    """Each recall's own limit suits classes of unlike sizes, and one for their mean suits many classes.

    Each gets δ/2. The first is the mean of the K recalls' limits, at δ/2K each. For the second, let the rarest
    class have m rows. Any m rows from each class give Km independent results, whose mean has the true score as
    its expectation. The observed score is the average of that mean over all such choices. By Jensen's
    inequality its moment generating function is no larger, so the Chernoff–Hoeffding limit for Km rows holds.
    With groups only the first limit is used, with the whole of δ.
    """
    classes = [rows.codes == code for code in range(rows.n_classes)]
    its_share = delta / 2 if rows.groups is None else delta
    recalls = [ratio_limit(right & cases, cases, rows, its_share / len(classes)) for cases in classes]
    one_by_one = LowerLimit(math.fsum(recall.value for recall in recalls) / len(classes), recalls[0].method)
    if rows.groups is not None:
        return one_by_one
    mean = float(np.mean([right[cases].mean() for cases in classes]))
    n_effective = len(classes) * int(np.bincount(rows.codes).min())
    return max(one_by_one, LowerLimit(_chernoff_lower(mean, n_effective, its_share), CHERNOFF))


def roc_auc_limit(area: float, rows: Rows, delta: float) -> LowerLimit:
    """The area is a mean over sets of disjoint pairs, and each set has as many pairs as the rarer class.

    With groups, a pair is two groups, so each group must have one label.
    """
    n_rarer = int(np.bincount(rows.codes[first_rows(rows.units)]).min())
    return LowerLimit(_chernoff_lower(area, n_rarer, delta), CHERNOFF)


def _chernoff_lower(mean: float, n: int, delta: float) -> float:
    return 1 - kl_upper(min(1.0, max(0.0, 1 - mean)), -math.log(delta) / n)
