"""Signs that a shuffle test's noise does not describe the data. Each risks false significance."""

import math
from collections.abc import Iterator

import numpy as np

from rademacher._core import FloatArray, Note, repeats
from rademacher._core.contracts import Reordering
from rademacher._refits.folds import Folds
from rademacher._refits.relabel import Relabeller, autocorrelation
from rademacher._refits.rows import Rows

_BEYOND_CHANCE = 3.0  # standard errors


def doubts(relabeller: Relabeller, folds: Folds | None) -> Iterator[Note]:
    rows, unit = relabeller.rows, relabeller.unit
    if unit == "row" and rows.groups is not None and rows.n_units < rows.n:
        yield Note(
            "groups_ignored",
            "The labels were shuffled across groups. If labels are alike within a group, a model can beat such "
            "noise by recognising the groups alone. Leave out noise to respect them.",
        )
    if unit in ("row", "row in group"):
        yield from _autocorrelated(rows, within_groups=unit == "row in group")
    if unit == "row":
        count = repeats.count_repeats(repeats.row_hashes(rows.X))
        yield from repeats.repeated_rows_note(count, rows.n, "the p-value is too small: give groups")
    if rows.weights is not None and not relabeller.weights_follow and _tied_to_labels(rows.weights, rows):
        yield Note(
            "weights_depend_on_labels",
            "The weights are related to the labels but stayed with their rows, so only the real labels match "
            "them. Work such weights out inside the pipeline, so that they are made anew on each draw.",
        )
    if folds and folds.listed and rows.classify and _look_stratified(folds, rows):
        yield Note(
            "folds_depend_on_labels",
            "The given folds balance the classes better than chance would. Folds stratified on the real labels "
            "favour them over noise: give the splitter itself, so that it runs again on each draw.",
        )


def unfair_coins(relabeller: Relabeller, delta: float) -> Note | None:
    """Coin flips test that the labels are fair coins, which their balance alone can refute."""
    rows = relabeller.rows
    if isinstance(relabeller.noise, Reordering):
        return None
    from scipy.special import chdtrc

    if rows.classify:
        k = rows.n_classes
        excess = [np.bincount(rows.units, (rows.codes == code) - 1 / k) for code in range(k)]
        problem = "The classes are not equally common, and a majority guesser beats fair coins"
    else:
        k, excess = 2, [np.bincount(rows.units, rows.values / abs(rows.values).max())]
        problem = "The target is not centred on 0, and a constant forecast beats flipped signs"
    spread = sum(float(unit @ unit) for unit in excess)
    if spread == 0 or chdtrc(k - 1, (k - 1) * sum(unit.sum() ** 2 for unit in excess) / spread) > delta:
        return None
    return Note("unfair_coins", f"{problem}. Use a shuffle, which keeps the labels' own distribution.")


def _autocorrelated(rows: Rows, *, within_groups: bool) -> Iterator[Note]:
    correlation = autocorrelation(rows, within_groups=within_groups)
    n_pairs = rows.n - (rows.n_units if within_groups else 1)
    if abs(correlation) * math.sqrt(n_pairs) > _BEYOND_CHANCE:
        yield Note(
            "autocorrelated_target",
            f"Neighbouring labels are related (lag-1 autocorrelation {correlation:.2f}). If the rows are in "
            "time order, this noise is too easy to beat: use noise 'shift' or 'blocks'. If they are merely "
            "sorted, or depend on one another only through the features, all is well.",
        )


def _tied_to_labels(weights: FloatArray, rows: Rows) -> bool:
    from scipy.special import chdtrc, ndtr

    if weights.min() == weights.max():
        return False
    # Numbers go into bands, so that a link to their size shows as well as one to their sign.
    bands = rows.codes if rows.classify else rows.codes * min(5, rows.n_classes) // rows.n_classes
    ranks = np.unique(weights, return_inverse=True)[1].astype(np.float64)
    sums, sizes = np.bincount(bands, ranks - ranks.mean()), np.bincount(bands)
    return bool(chdtrc(len(sizes) - 1, (sums**2 / sizes).sum() / ranks.var()) < ndtr(-_BEYOND_CHANCE))


def _look_stratified(folds: Folds, rows: Rows) -> bool:
    """Each fold has its share of each class to within a row, where chance would be a good way off."""
    shares = np.bincount(rows.codes) / rows.n
    tests = [test for _, test in folds.splitter]
    counts = np.array([np.bincount(rows.codes[test], minlength=len(shares)) for test in tests])
    expected = np.outer(list(map(len, tests)), shares)
    variances = (expected * (1 - shares) * (1 - expected / shares / rows.n))[1:, 1:]
    chance = math.prod(math.erf(1 / math.sqrt(2 * v)) for v in variances.ravel().tolist() if v > 0)
    return bool(abs(counts - expected).max() < 1 and chance < 0.05)
