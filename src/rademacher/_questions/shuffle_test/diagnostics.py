"""How well a shuffle test's noise suits the data."""

import math
from collections.abc import Iterator

import numpy as np

from rademacher._core import Note, doubt, info, option
from rademacher._core.contracts import Reordering
from rademacher._core.phrases import quoted
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.stopping import Outcome

_LOPSIDED = 0.7


def about_rare_class(rows: Rows, score: float) -> Iterator[Note]:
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


def about_noise(relabeller: Relabeller, n_draws: int, *, is_default: bool) -> Iterator[Note]:
    if relabeller.log_arrangements < math.log(n_draws):
        count = round(math.exp(relabeller.log_arrangements))
        yield info(
            "few_arrangements",
            f"This noise can arrange the labels in only {count:,} ways, so endless draws would give a p-value "
            f"of at least 1/{count:,}.",
        )
    if is_default and relabeller.unit == "period":
        yield info(
            "time_series",
            f"The rows are dated by {quoted(relabeller.rows.dated_by)}, so they were tested as a time series. "
            "If they are none, give " + option("independent", True) + ".",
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


def worse_than_noise(found: Outcome) -> Iterator[Note]:
    if found.is_worse_than_noise:
        yield doubt(
            "worse_than_noise",
            "Nearly every draw beat the real score. Higher must be better, so if it is a loss, negate it. "
            "If the rows are sorted, unshuffled folds can also do this.",
            "it scores worse than noise, as it would if the score were a loss",
        )
