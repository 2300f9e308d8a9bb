"""The result of `audit_search`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from rademacher._core import FloatArray
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SearchAudit(Result):
    """A search's best score, with and without its luck. `audit_search` makes it.

    A candidate is one model with one set of hyperparameters. Higher scores are better, so a loss is negated.

    Attributes
    ----------
    verdict : str
        The finding in words, with any doubts.
    best : str
        The name of the candidate with the best score.
    best_params : dict
        Its settings. One that is an object is given as text.
    score : float
        Exact: the mean of its folds' scores. With seeded folds and models it is the search's ``best_score_``.
    corrected : float
        An estimate of what the best candidate, fitted to all the rows, would score on new ones.
    lower : float
        Asymptotic: a 1 − `delta` lower limit on that. It rests on refits, so it is no guarantee. It is −∞ if
        the rows do not show how the score varies.
    tied : tuple of str
        Asymptotic: the candidates that could be the best, `best` first. It holds the truly best one about
        1 − `delta` of the time.
    winner : str or None
        Asymptotic: `best`, if it also beats every other candidate in a two-sided test at `delta`. With over 10
        folds in a repeat, none is named.
    table : DataFrame
        A row for each candidate, in the search's order. The Notes list its columns.
    draws : array
        The score of each resample's winner, on the rows left out of it.
    adaptive : bool
        Whether the search chose its candidates by earlier scores. It is then only partly corrected.
    search, scoring, folds : str
        The names of the search, the score and the folds.
    kind : {"estimate"}
        The kind of number that `corrected` is.
    assumptions : tuple of str
        What the figures rest on.
    n : int
        The number of rows.
    n_groups : int or None
        The number of groups, if any were given.
    n_failed : int
        The candidates that failed. They are in the table, and take no other part.
    n_draws : int
        The number of resamples.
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
        Its error or its first warning, if it had one.

    The codes of its notes are these.

    `adaptive`, `own_rule`
        The search follows its own scores, or its `refit` is a function.
    `other_winner`, `other_score`, `other_direction`
        The search itself found something else, or a study preferred the trials that score worse here.
    `unstable_fits`, `unrepeatable`
        The best candidate's folds vary more than their rows explain, or a candidate scores differently each
        time.
    `many_folds`
        A candidate leads clearly, but with over 10 folds in a repeat noise does that too often.
    `trials`, `candidates_failed`, `candidates_warned`
        What became of the trials and the candidates.
    `repeated_rows`, `autocorrelated_target`, `long_memory`
        The rows may not be independent.
    `frozen_step`
        A step that is not refitted may have seen the labels.
    `few_groups`, `outliers`, `no_spread`
        The score's spread rests on under 20 groups or on a few large errors, or there is none.
    `small_folds`
        A fold has under 10 rows, or under 10 positives for average precision, and the score depends on that.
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

    verdict: str
    best: str
    best_params: dict[str, Any]
    score: float
    corrected: float
    lower: float
    tied: tuple[str, ...]
    winner: str | None
    kind: Literal["estimate"]
    table: "pd.DataFrame"
    adaptive: bool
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
