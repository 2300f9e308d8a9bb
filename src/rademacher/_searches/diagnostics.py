"""What a reader of a search's audit should know."""

import math
from collections.abc import Iterator

import numpy as np

from rademacher._core import FloatArray, Note, doubt, info, option, repeats
from rademacher._core.phrases import counted, quoted
from rademacher._pipelines import autocorrelation, estimators
from rademacher._pipelines.rows import Rows
from rademacher._searches.fold_scores import AnyScorer, BuiltIn
from rademacher._searches.refits import Refits
from rademacher._searches.search import Search
from rademacher._searches.splits import Splits
from rademacher._searches.winner import MOST_FOLDS, Winner

_FEW_UNITS, _FEW_IN_A_FOLD = 20, 10  # these choose notes, and move no figure
_BEYOND_CHANCE = 3.0  # standard errors
_OPPOSED = -0.5  # a correlation
_SAME_SCORE = 1e-6


def about_candidates(search: Search, refits: Refits) -> Iterator[Note]:
    if search.is_adaptive:
        yield doubt(
            "adaptive",
            "The search chose its candidates by the scores of earlier ones, on these rows. The resamples "
            "repeat only the last choice among them, so the score is only partly corrected and the lower limit "
            "may be too high. Held-out rows or nested cross-validation account for the rest.",
            "the search adapted to its own scores, so it is only partly corrected",
        )
    failed = refits.failed
    warned = [at for at, remark in enumerate(refits.remarks) if remark and at not in failed]

    def about(some: list[int], what: str) -> str:
        first = f"The first is {quoted(search.names[some[0]])} ({refits.remarks[some[0]]})."
        return f"{len(some):,} of {counted(len(search.names), 'candidate')} {what}. {first}"

    if failed:
        brief = f"{counted(len(failed), 'candidate')} failed, and took no part"
        yield doubt("candidates_failed", about(list(failed), "failed, and took no part"), brief)
    if warned:
        yield info("candidates_warned", about(warned, "gave a warning"))
    if any(note for estimator in search.estimators for note in estimators.frozen_note(estimator)):
        yield doubt(
            "frozen_step",
            "A frozen step is not fitted again in each fold. If it was fitted to these rows' labels, every "
            "score is too high, and the correction cannot see it.",
            "a frozen step may have seen these rows",
        )


def about_own_results(search: Search, scores: FloatArray, best: int, tied: tuple[str, ...]) -> Iterator[Note]:
    """The candidates are fitted again, which may not give what the search found."""
    causes = "Its rows, folds, score or weights were not these, or its folds or models have no seed."
    if _run_against(np.array(search.own_merits), scores):
        yield doubt(
            "other_direction",
            "The trials that the study preferred score worse here. Give the score that its objective used, as "
            + option("scoring")
            + ", and negate a loss.",
            "the study seems to have used another score",
        )
    if search.own_best not in (None, best):
        assert search.own_best is not None
        name = search.names[search.own_best]
        yield doubt(
            "other_winner",
            f"The search itself chose {quoted(name)}, which here {'ties' if name in tied else 'does not tie'} "
            f"with the best. {causes}",
            "the search itself chose another candidate",
        )
    elif search.own_scores and not math.isclose(search.own_scores[best], scores[best], rel_tol=_SAME_SCORE):
        yield info("other_score", f"The search's own best score was {search.own_scores[best]:.4g}. {causes}")


def _run_against(merits: FloatArray, scores: FloatArray) -> bool:
    if not len(merits) or (is_known := np.isfinite(merits + scores)).sum() < 2:
        return False
    one, other = (each[is_known] - each[is_known].mean() for each in (merits, scores))
    return bool(one @ other < _OPPOSED * np.linalg.norm(one) * np.linalg.norm(other))


def about_rows(rows: Rows, splits: Splits, deciding_units: float, values: FloatArray) -> Iterator[Note]:
    """Signs that the units are too few, or not independent. `values` are the best candidate's."""
    if rows.groups is not None and (n_groups := min(splits.effective_units, deciding_units)) < _FEW_UNITS:
        yield doubt(
            "few_groups",
            f"Allowing for their sizes and classes, there are about {n_groups:.0f} groups, which say little "
            "about how a score varies. The lower limit is rough, and few candidates can be told apart.",
            "there are few groups",
        )
    if splits.is_forward:
        centred = values - values.mean()
        if centred[1:] @ centred[:-1] > 2 * (centred @ centred) / math.sqrt(len(values)):
            yield doubt(
                "long_memory",
                f"The best candidate's scores in {len(values):,} successive blocks of time are related, so the "
                "series holds less evidence than it seems to. The lower limit may be too high.",
                "the series has a long memory",
            )
    elif rows.groups is None:
        advice = "every score is too high: give each row's subject in " + option("groups")
        yield from repeats.repeated_rows_note(repeats.count_repeats(repeats.row_hashes(rows.X)), rows.n, advice)
        if (
            not _is_sorted(rows)
            and (lag := autocorrelation.at_lag_one(rows)) * math.sqrt(rows.n) > _BEYOND_CHANCE
        ):
            yield doubt(
                "autocorrelated_target",
                f"Nearby labels are related (the lag-1 autocorrelation is {lag:.2f}). If the rows are in time "
                "order, give forward folds such as TimeSeriesSplit, and if they come in runs from one subject, "
                "give " + option("groups") + ". If they are merely sorted, all is well.",
                "nearby rows look related",
            )


def about_score(scorer: BuiltIn | AnyScorer, support: float, splits: Splits) -> Iterator[Note]:
    """A fault of the score on small folds, which has nothing to do with the search and so is not corrected."""
    if isinstance(scorer, BuiltIn) and (scorer.metric.is_mean or scorer.name == "roc_auc"):
        return
    if scorer.name == "average_precision":
        count, what = support * splits.n_repeats / len(splits.folds), "of the rarer class"
    else:
        count, what = sum(len(test) for _, test in splits.folds) / len(splits.folds), "of the rows"
    if count < _FEW_IN_A_FOLD:
        yield doubt(
            "small_folds",
            f"A fold tests about {count:.0f} {what}, and {scorer.name} on so few can be far from its value on "
            "many, even once corrected. Give fewer folds, with " + option("cv") + ".",
            "the folds are small for this score",
        )


def about_limit(winner: Winner) -> Iterator[Note]:
    if winner.is_unstable:
        yield doubt(
            "unstable_fits",
            "The best candidate's score varies between folds more than their rows explain: its fits are "
            "unstable, or the folds differ in kind. A fit to all the rows may score well below the limit.",
            "the score varies much from fit to fit",
        )
    if winner.leads and not winner.is_clear:
        yield doubt(
            "many_folds",
            f"With over {MOST_FOLDS} folds a repeat, noise looks like a winner too often, so none is named. "
            "Give " + option("cv", MOST_FOLDS) + ".",
            "there are too many folds to name a winner",
        )
    if winner.has_outliers:
        yield doubt(
            "outliers",
            "A few large errors make most of the variance of the best score. New rows may hold larger ones, so "
            "the lower limit may be too high. An absolute error is steadier than a squared one.",
            "a few large errors sway the score",
        )
    if winner.lower == -math.inf:
        yield info("no_spread", "These rows do not show how the best score varies, so it has no lower limit.")


def about_classes(rows: Rows, splits: Splits) -> Iterator[Note]:
    """A label that is spelt in another way shows as a class of its own."""
    counts = np.bincount(rows.codes)
    if rows.classify and rows.values.ndim == 1 and counts.min() < min(len(splits.folds), _FEW_IN_A_FOLD):
        label = rows.values[rows.codes == counts.argmin()][0]
        yield info(
            "tiny_class",
            f"The class {quoted(label)} has {counted(int(counts.min()), 'row')}, too few for each fold to test "
            "one. If it is a misspelling of another, correct it.",
        )


def _is_sorted(rows: Rows) -> bool:
    """One run for each class is the usual order of a file, and no sign of time."""
    return rows.classify and int(np.count_nonzero(np.diff(rows.codes))) < rows.n_classes
