"""The result of `audit_search`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rademacher._core import FloatArray
from rademacher._results import consistency
from rademacher._results.consistency import Rules
from rademacher._results.result import ResultWithVerdict

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SearchAudit(ResultWithVerdict):
    """A search's best score, with and without its luck. `audit_search` makes it.

    A candidate is one model with one set of hyperparameters. Higher scores are better, so a loss is negated.

    Its figures for `plot` are ``"winners"``: each resample's winner on the rows left out, and ``"candidates"``.
    With no verdict it has only ``"scores"``.

    Attributes
    ----------
    verdict : str
        The finding in words, with any doubts.
    best : str
        The name of the candidate with the best score.
    best_params : dict
        Its settings. One that is an object is given as text, and `fitted` holds the object itself. A string
        that the estimator does not list among its choices is saved as ``"<str>"``.
    fitted : estimator or None
        The best candidate fitted to all the rows: the very model that `lower` is for. It is not saved, so a
        loaded result has None. So has one where that fit failed.
    withheld : bool
        Whether the data show that these folds or this score cannot be trusted, so that nothing is claimed. A
        note says why. `corrected` is then NaN, `lower` is −∞, every candidate is tied and none is the winner.
    score : float
        Exact: the mean of its folds' scores. With seeded folds and models it is the search's ``best_score_``.
    corrected : float
        An estimate of what the best candidate, fitted to all the rows, would score on new ones.
    lower : float
        Asymptotic: a 1 − `delta` lower limit on the true score of `fitted`. It rests on refits, so it is no
        guarantee. It is −∞ if the rows cannot support one, and a note says why.
    tied : tuple of str
        Asymptotic: the candidates that could be the best, `best` first. It holds the truly best one about
        1 − `delta` of the time. Of several, `best` is alone in it only if it is the `winner`.
    winner : str or None
        Asymptotic: `best`, if it also beats every other candidate in a two-sided test at `delta`. With over 10
        folds in a repeat, none is named.
    table : DataFrame
        A row for each candidate, in the search's order. The Notes list its columns.
    draws : array
        The score of each resample's winner, on the rows left out of it.
    adaptive : bool or None
        Whether the search's sampler chooses candidates by earlier scores, or None if nothing records that.
        Unless it is False, `corrected` may be too high, and `lower`, `tied` and `winner` allow for it.
    search, scoring, folds : str
        The names of the search, the score and the folds.
    kind : {"estimate"}
        The kind of number that `corrected` is.
    assumptions : tuple of str
        What the figures rest on.
    n : int
        The number of rows.
    n_groups : int or None
        The number of groups, if any were given, or of distinct rows, if copies were kept together.
    n_failed : int
        The candidates that failed. They are in the table, and take no other part.
    n_draws : int
        The number of resamples, with any that were added to settle a tie.
    delta : float
        About the chance that `lower` is too high, and that `tied` misses the truly best candidate.
    seed : int
        Give it as `rng` to repeat the run.
    input_hash : str
        A fingerprint of the rows.

    Notes
    -----
    The columns of `table` are these. A candidate that failed has NaN in the first three.

    `score`, `stderr`
        The mean of the folds' scores, and its standard error from the rows.
    `wins`
        The share of resamples that the candidate won, alone or with others.
    `tied`
        Whether it could be the best.
    `remark`
        The type of its error or its first warning, if it had one. The notes give the first one's text.

    The codes of its notes are these.

    `mixed_dates`, `long_memory`, `other_direction`
        The verdict is withheld: the folds mix the dates of a series, its blocks of time are related, or a study
        preferred the trials that score worse here.
    `last_fit_failed`, `no_spread`
        There is no lower limit: the fit to all the rows failed, or the score never varies.
    `few_groups`
        There are under 20 groups. A share such as accuracy gets a wide limit, and any other score none.
    `small_folds`
        A fold has under 10 rows, or under 10 positives for average precision, and the score depends on that.
        It is corrected by scoring all the folds' predictions together. If that fails there is no limit.
    `unstable_fits`, `outliers`
        The limit is wide, as the score varies from fit to fit or rests on a few large errors.
    `close_call`
        Another seed could move a candidate into or out of the tied set.
    `many_folds`
        A candidate leads clearly, but with over 10 folds in a repeat noise does that too often.
    `adaptive`, `unknown_sampler`, `constraints`
        The search follows its own scores, nothing says whether it did, or its constraints may.
    `own_rule`, `several_objectives`, `positive_class`
        The search's `refit` is a function, the study has other objectives, or its score is for the class 1.
    `other_winner`, `other_score`, `unrepeatable`
        The search itself found something else, or a candidate scores differently each time.
    `trials`, `candidates_failed`, `candidates_warned`
        What became of the trials and the candidates.
    `time_series`
        The rows are dated, and were resampled in blocks of time.
    `repeated_rows`, `autocorrelated_target`
        The rows may not be independent. Copies that chance cannot explain are kept in one fold. Otherwise
        the search runs again on folds that allow for it, and the verdict is withheld if they disagree.
    `frozen_step`
        A step that is not refitted may have seen the labels.
    `tiny_class`
        A class has too few rows to be in every fold.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> X, y = load_wine(return_X_y=True)
    >>> result = rd.audit_search({"bayes": GaussianNB(), "neighbours": KNeighborsClassifier(1)}, X, y, rng=0)
    >>> result.winner, round(result.corrected, 2), round(result.lower, 2)
    ('bayes', 0.97, 0.93)
    >>> result.table["tied"].to_dict()
    {'bayes': True, 'neighbours': False}
    """

    question = "audit_search"

    best: str
    best_params: dict[str, Any]
    score: float
    corrected: float
    lower: float
    tied: tuple[str, ...]
    winner: str | None
    kind: Literal["estimate"]
    table: "pd.DataFrame"
    adaptive: bool | None
    search: str
    scoring: str
    folds: str
    n: int
    n_groups: int | None
    n_failed: int
    n_draws: int
    delta: float
    assumptions: tuple[str, ...]
    seed: int
    input_hash: str
    draws: FloatArray
    fitted: Any = field(default=None, metadata={"saved": False})

    def _rules(self) -> Rules:
        table = self.table
        yield from consistency.numeric_columns(table, ("score", "stderr", "wins"))
        for name in ("tied", "remark"):
            yield name in table, f"its table lacks the column {name!r}"
        yield not np.isinf(table[["score", "stderr"]].to_numpy()).any(), "a score or its stderr is infinite"
        yield from consistency.first_place(self, table["score"])
        yield from () if self.withheld else consistency.finite(self, "corrected")
        yield from consistency.probabilities(table, "wins")
        is_tied = table.index.isin(self.tied)
        yield table["tied"].dtype == bool and (table["tied"] == is_tied).all(), "tied and its table disagree"
        n_failed = int(table["score"].isna().sum())
        yield n_failed == self.n_failed, f"n_failed is {self.n_failed:,}, and its table has {n_failed:,}"
