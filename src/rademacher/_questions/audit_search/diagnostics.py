"""What a reader of a search's audit should know."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rademacher._core import FloatArray, Note, doubt, info, option
from rademacher._core.messages import see
from rademacher._core.phrases import Unsaved, counted, quoted
from rademacher._inference.borderline import borderline_note
from rademacher._pipelines import estimators
from rademacher._pipelines.rows import Rows
from rademacher._questions.audit_search.final_fit import FinalFit
from rademacher._questions.audit_search.fold_scores import AnyScorer, BuiltIn
from rademacher._questions.audit_search.refits import Refits
from rademacher._questions.audit_search.search import Search
from rademacher._questions.audit_search.selection import MOST_FOLDS, Winner
from rademacher._questions.audit_search.splits import Splits
from rademacher._questions.audit_search.withholding import FEW_GROUPS

_FEW_IN_A_FOLD = 10
_SAME_SCORE = 1e-6


def about_search(search: Search, scoring: str) -> Iterator[Note]:
    allowance = (
        "The resamples repeat only the last choice, so the corrected score may be too high. The lower limit "
        f"and the ties allow for a choice among all {search.n_reachable or 0:,.6g} combinations of the "
        "values tried."
    )
    if search.is_adaptive:
        yield doubt(
            "adaptive",
            f"The search's sampler chooses candidates by the scores of earlier ones. {allowance}",
            "the search can follow its own scores, so the best score is only partly corrected",
        )
    elif search.is_adaptive is None:
        yield doubt(
            "unknown_sampler",
            "Nothing records whether the search chose candidates by the scores of earlier ones, as when a "
            f"study is opened again without the sampler that ran it. {allowance} If the choice was random, "
            "give the candidates as a dict of estimators.",
            "nothing records how the candidates were chosen, so some luck may remain",
        )
    elif search.infeasible:
        yield doubt(
            "constraints",
            "A constraint that looks at these rows' scores keeps the lucky trials, and the corrected score is "
            f"then too high. The lower limit and the ties allow for all {search.n_reachable:,} that were "
            "tried. If "
            "the constraints are on the settings alone, give the feasible candidates as a dict of estimators.",
            "the constraints may have kept the lucky trials, so some luck may remain",
        )
    if (count := len(search.own_objectives)) > 1:
        yield doubt(
            "several_objectives",
            f"The study has {count} objectives. These figures rank its trials by {scoring} alone, so the best "
            "may be poor in the others.",
            f"this is about {scoring} alone, and the study has {count} objectives",
        )


def about_candidates(search: Search, refits: Refits) -> Iterator[Note]:
    failed = refits.failed
    warned = [at for at, remark in enumerate(refits.remarks) if remark and at not in failed]

    def about(some: list[int], what: str) -> str:
        count = f"{len(some):,} of {counted(len(search.names), 'candidate')} {what}."
        return f"{count} The first is {quoted(search.names[some[0]])} (" + refits.remarks[some[0]] + ")."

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


def about_rows(as_given: Rows, rows: Rows, splits: Splits) -> Iterator[Note]:
    """What was made of dates and copies."""
    if rows.dates is not None and not splits.mixes_times:
        words = f"The rows are dated, so they were resampled as a time series, in {splits.n_units:,} blocks"
        yield info("time_series", words + see("independent", True))
    elif rows.n_units < as_given.n_units:
        yield doubt(
            "repeated_rows",
            f"{rows.n - rows.n_units:,} of {rows.n:,} rows are copies of others, which would flatter a model "
            "that remembers them. Each row was kept with its copies, in the folds and the resamples, so the "
            "scores may differ from the search's own" + see("independent", True),
            "some rows are copies, and were kept together",
        )


def about_few(rows: Rows, splits: Splits, deciding_units: float, winner: Winner) -> Iterator[Note]:
    """The limit of a share allows for few groups. That of any other score has been withheld."""
    n_groups = min(splits.effective_units, deciding_units)
    is_grouped = rows.groups is not None and not splits.is_series
    if is_grouped and n_groups < FEW_GROUPS and math.isfinite(winner.lower):
        yield info(
            "few_groups",
            f"Allowing for their sizes and classes, there are about {n_groups:.0f} groups. The lower limit is "
            "wide to allow for so few, and few candidates can be told apart.",
        )


def small_folds(scorer: BuiltIn | AnyScorer, support: float, splits: Splits) -> str:
    """The trouble in words, if the folds are too small for this score. It has nothing to do with the search."""
    if isinstance(scorer, BuiltIn) and (scorer.metric.is_mean or scorer.name in ("roc_auc", "gini", "ks")):
        return ""
    if scorer.name == "average_precision":
        count, what = support * splits.n_repeats / len(splits.folds), "of the rarer class"
    else:
        count, what = sum(len(test) for _, test in splits.folds) / len(splits.folds), "of the rows"
    if count >= _FEW_IN_A_FOLD:
        return ""
    return (
        f"A fold tests about {count:.0f} {what}, and {scorer.name} on so few can be far from its value on many."
    )


def about_pooling(small_folds: str, final: FinalFit) -> Iterator[Note]:
    if math.isfinite(final.pooled):
        yield info(
            "small_folds",
            f"{small_folds} The best candidate's predictions from all the folds together score "
            f"{final.pooled:.4g}. The corrected score and the limit start from the lower of the two.",
        )


def about_winner(winner: Winner, names: Sequence[str], *, is_explained: bool) -> Iterator[Note]:
    """`is_explained` if another note says why there is no limit."""
    if len(winner.borderline):
        yield borderline_note([names[at] for at in winner.borderline], "for the tied set", len(winner.draws))
    if math.isfinite(winner.lower) and winner.is_unstable:
        yield info(
            "unstable_fits",
            "The best candidate's score varies from fit to fit more than the rows explain, and the lower limit "
            "allows for that. It is for the one fit in the result's `fitted`. Another may be worse.",
        )
    if winner.leads and not winner.is_clear:
        yield doubt(
            "many_folds",
            f"With over {MOST_FOLDS} folds a repeat, noise looks like a winner too often, so none is named. "
            "Give " + option("cv", MOST_FOLDS) + ".",
            "there are too many folds to name a winner",
        )
    if winner.has_outliers and math.isfinite(winner.lower):
        yield info(
            "outliers",
            "A few large errors make most of the variance of the best score, and the lower limit is wide to "
            "allow for that. An absolute error is steadier than a squared one.",
        )
    if winner.lower == -math.inf and not is_explained:
        yield info("no_spread", "These rows do not show how the best score varies, so it has no lower limit.")


def about_classes(rows: Rows, splits: Splits) -> Iterator[Note]:
    """A label that is spelt in another way shows as a class of its own."""
    counts = np.bincount(rows.codes)
    if rows.classify and rows.values.ndim == 1 and counts.min() < min(len(splits.folds), _FEW_IN_A_FOLD):
        label = rows.values[rows.codes == counts.argmin()][0]
        yield info(
            "tiny_class",
            Unsaved(f"The class {quoted(label)}", "One class")
            + f" has {counted(int(counts.min()), 'row')}, too few for each fold to test one. If it is a "
            "misspelling of another, correct it.",
        )
