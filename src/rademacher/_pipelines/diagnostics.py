"""How well a shuffle test's noise suits the data."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rademacher._core import FloatArray, InputError, Note, doubt, info, option, repeats
from rademacher._core.contracts import Reordering
from rademacher._pipelines import autocorrelation
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_labels import Relabeller, made_from_labels
from rademacher._pipelines.rows import Rows
from rademacher.noise import Shuffle

_BEYOND_CHANCE = 3.0  # standard errors
_LOPSIDED = 0.7


def about_null(relabeller: Relabeller, folds: Folds | None, params: Mapping[str, Any]) -> Iterator[Note]:
    """Signs that the noise does not describe the data. Each risks false significance."""
    rows, unit = relabeller.rows, relabeller.unit
    if unit == "row" and rows.groups is not None and rows.n_units < rows.n:
        yield doubt(
            "groups_ignored",
            "The labels were shuffled across groups. If labels are alike within a group, a model can beat such "
            "noise by recognising the groups alone. Leave out " + option("noise") + " to respect them.",
            "the noise ignores the groups",
        )
    if unit in ("row", "row in group"):
        yield from _autocorrelated(rows, within_groups=unit == "row in group")
        hashes = repeats.row_hashes(rows.X) + (rows.units if unit == "row in group" else 0)
        advice = "the p-value is too small: give each row's subject in " + option("groups")
        yield from repeats.repeated_rows_note(repeats.count_repeats(hashes), rows.n, advice)
    block = relabeller.noise._block if isinstance(relabeller.noise, Shuffle) else None
    if block and (
        autocorrelation.over_long_spans(rows, standard_errors=_BEYOND_CHANCE)
        > block * autocorrelation.MOST_LOST_VARIANCE
    ):
        yield doubt(
            "short_blocks",
            f"The labels are related over longer spans than blocks of {block:,} rows keep, so this noise is "
            "too easy to beat. "
            "Use " + option("noise", "shift") + ", or " + option("noise", "blocks") + " with no length.",
            "the blocks are too short",
        )
    staying = [rows.weights] if rows.weights is not None and not relabeller.weights_follow else []
    if any(_tied_to_labels(weights, rows) for weights in staying + _weights_in(params, rows)):
        yield doubt(
            "weights_depend_on_labels",
            "The weights are related to the labels but stayed with their rows, so only the real labels match "
            "them. Work such weights out inside the pipeline, so that they are made anew on each draw.",
            "the weights give the labels away",
        )
    if folds and folds.given and rows.classify and _look_stratified(folds, rows):
        yield doubt(
            "folds_depend_on_labels",
            "The given folds balance the classes better than chance would. Folds stratified on the real labels "
            "favour them over noise: give the splitter itself, so that it runs again on each draw.",
            "the given folds suit the real labels",
        )


def _weights_in(params: Mapping[str, Any], rows: Rows) -> list[FloatArray]:
    given = [np.asarray(value) for name, value in params.items() if str(name).endswith("weight")]
    return [one.astype(np.float64) for one in given if one.shape == (rows.n,) and one.dtype.kind in "biuf"]


def refuse_label_weights(params: Mapping[str, Any], rows: Rows) -> None:
    if any(made_from_labels(weights, rows) for weights in _weights_in(params, rows)):
        raise InputError(
            "The weights in params are a function of the labels, so they would give the real labels away. "
            "Pass them as "
            + option("sample_weight")
            + ", which moves them with the labels, or set class_weight on the model.",
            code="unsupported",
        )


def blunt_accuracy(rows: Rows, score: float) -> Iterator[Note]:
    """Not a risk of false significance, but of missing what is there."""
    share = np.bincount(rows.codes).max() / rows.n
    if share >= _LOPSIDED and score < share + (1 - share) / 4:
        yield doubt(
            "rare_class",
            f"Always guessing the commonest class has an accuracy of {share:.4f}, so accuracy can miss a real "
            "signal here. Set " + option("scoring") + " to roc_auc or balanced_accuracy.",
            "accuracy can miss a signal in a rare class",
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
    return doubt(
        "unfair_coins",
        f"{problem}. Use " + option("noise", "shuffle") + ", which keeps the labels' own distribution.",
        "this noise does not suit these labels",
    )


def _autocorrelated(rows: Rows, *, within_groups: bool) -> Iterator[Note]:
    correlation = autocorrelation.at_lag_one(rows, within_groups=within_groups)
    n_pairs = rows.n - (rows.n_units if within_groups else 1)
    slowly = not within_groups and autocorrelation.over_long_spans(rows, standard_errors=_BEYOND_CHANCE)
    if slowly or abs(correlation) * math.sqrt(n_pairs) > _BEYOND_CHANCE:
        yield doubt(
            "autocorrelated_target",
            f"Nearby labels are related (the lag-1 autocorrelation is {correlation:.2f}). If the rows are in "
            "time order, this noise is too easy to beat: use "
            + option("noise", "shift")
            + " or "
            + option("noise", "blocks")
            + ". If they are merely "
            "sorted, or depend on one another only through the features, all is well.",
            "nearby labels are related, which matters if the rows are in time order",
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
    """Each fold has its share of each class to within a row, where chance would more often be further off."""
    shares = np.bincount(rows.codes) / rows.n
    tests = [test for _, test in folds.split(rows.y, 0)]
    counts = np.array([np.bincount(rows.codes[test], minlength=len(shares)) for test in tests])
    expected = np.outer(list(map(len, tests)), shares)
    variances = (expected * (1 - shares) * (1 - expected / shares / rows.n))[1:, 1:]
    chance = math.prod(math.erf(1 / math.sqrt(2 * v)) for v in variances.ravel().tolist() if v > 0)
    return bool(abs(counts - expected).max() < 1 and chance < 0.5)


def about_noise(relabeller: Relabeller, n_draws: int) -> Iterator[Note]:
    if relabeller.log_arrangements < math.log(n_draws):
        count = round(math.exp(relabeller.log_arrangements))
        yield doubt(
            "few_arrangements",
            f"This noise can arrange the labels in only {count:,} ways, so endless draws would give a p-value "
            f"of at least 1/{count:,}.",
            f"the labels have only {count:,} arrangements",
        )
    if relabeller.too_short_for_blocks:
        yield info(
            "shifts_for_blocks",
            "The target's autocorrelation lasts too long beside its length to cut it into blocks, which would "
            "make noise too easy to beat. Circular shifts were used instead.",
        )
    if relabeller.weights_follow:
        yield info(
            "weights_follow_labels", "The weights are a function of the labels, so they moved with them."
        )
