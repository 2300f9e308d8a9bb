"""The result of `shuffle_test`."""

from dataclasses import dataclass
from typing import Literal

from rademacher._questions.monte_carlo import MonteCarloTest
from rademacher._results.consistency import ROUNDING, Rules


@dataclass(frozen=True)
class PredictedBlock:
    n_train: int
    n_test: int
    score: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShuffleTest(MonteCarloTest):
    """A pipeline's real score beside its scores on noise. `shuffle_test` makes it.

    A *draw* is one set of scrambled labels. It *reaches* the real score if it scores at least as well, allowing
    for rounding, or if it fails.

    Its figure for `plot` is ``"noise"``: the null distribution, with the real score and the hurdle.

    With ``method="forward"`` nothing is fitted to noise. `draws` is then empty, the counts of draws are 0,
    `noise_mean` and `hurdle` are NaN, and the figure is ``"blocks"``.

    Attributes
    ----------
    verdict : str
        The answer in words: significant, not significant, inconclusive or no verdict, and any doubts.
    significant : bool
        Whether `p_value` is at most `delta`. It is False if the verdict is withheld.
    withheld : bool
        Whether the data show that this noise does not suit them, so that nothing is claimed. A note says why.
    p_value : float
        (1 + `n_reached`)/(1 + `n_draws`), if `n_draws` was given or no draw reached the score. Otherwise it
        allows for when the run stopped, as `shuffle_test` describes.
    method : {"refit", "forward"}
        How the p-value was found.
    kind : {"sampled", "asymptotic", "exact"}
        The kind of number that the p-value is. It is asymptotic for a time series, and exact if forward.
    p_interval : (float, float)
        A 1 − `delta` interval for the p-value that endless draws would give. It is only rough if the run
        stopped early.
    resolution : float
        The smallest p-value that this run could have given.
    score : float
        Exact: the pipeline's score on the real labels. For a forward test it is the weighted mean of the
        blocks' ROC AUC, or of their rank correlation, and is no cross-validated score.
    blocks : tuple of records
        For each fit of a forward test: the rows fitted as `n_train`, the rows predicted as `n_test`, and their
        `score`, which is NaN if the fit failed.
    compared_score : float or None
        The real score by the fast path that scored the noise, if that is lower than `score`.
    draws : array
        The null distribution: the score on each draw, or NaN where one failed.
    noise_mean : float
        Sampled: the mean of the draws that did not fail. Beating it shows nothing.
    hurdle : float
        Sampled: the critical value, which a score must exceed to be significant among these draws. It is
        infinite if there are too few draws, or too many failed.
    n_draws, n_reached, n_failed : int
        The draws that were taken, those that reached the score, and those whose fit raised or scored NaN.
    adaptive, sequential : bool
        Whether the default rule chose the number of draws, and whether the test was sequential.
    stopped_early, extended : bool
        Whether a rule ended the run before its cap, and whether it went on past the draws that a clear signal
        takes, because the p-value was near `delta`.
    assumptions : tuple of str
        What the p-value needs and the library cannot check.
    model, scoring, noise : str
        The names of the pipeline with its folds, of the score and of the noise.
    n : int
        The number of rows.
    delta : float
        The significance level.
    seed : int
        Give it as `rng` to repeat the run.
    input_hash : str
        A fingerprint of the rows, labels, groups and weights.

    Notes
    -----
    These codes of notes say that the noise may be too easy to beat. A significant score is then tested again,
    on noise that allows for the trouble. If it fails there, the verdict is withheld.

    `autocorrelated_target`, `panel`, `repeated_rows`, `groups_ignored`, `short_blocks`, `uneven_series`
        The rows may not be independent. These stay mere doubts if no other noise could tell, as when the rows
        are sorted by their label or repeat with different labels.
    `folds_depend_on_labels`, `weights_depend_on_labels`
        Listed folds or weights suit the real labels better than they suit any draw.

    These withhold the verdict on a score that would be significant.

    `trend`
        The target of a time series rises or falls from end to end.
    `target_in_features`
        A feature is a copy of the target.
    `shared_dates`
        Rows share dates, and their series are unknown. It is only a doubt if they look like separate events.

    These withhold the verdict on any score.

    `look_ahead`
        A function makes a Sharpe ratio on shuffled returns that no search could.
    `own_past`
        A function works from the order of `y` alone, which shifts and blocks keep. With shuffles it is only a
        doubt, unless the volatility clusters.

    These warn that a significant result may flatter the model, and its verdict names them.

    `frozen_step`
        A `FrozenEstimator` is not refitted, so it must not have seen these labels.
    `groups_split`
        The folds put one group on both sides.
    `trivial_guess`
        The model loses to guessing the commonest class, the mean or, in a time series, the last value. Or its
        R² is below 0.

    These are the other codes.

    `small_folds`
        Most folds test one label, so the score should be pooled.
    `rare_class`
        Accuracy is near that of guessing the commonest class, and can miss a signal.
    `worse_than_noise`
        Nearly every draw beat the real score. It may be a loss, or the rows may be sorted.
    `close_call`
        The verdict is borderline: another seed could change it.
    `time_series`
        The rows are dated, so the noise and the folds are those of a time series.
    `new_series`
        The checkpoint held draws of another method, which were left unused.
    `resolution`, `few_arrangements`
        The number of draws, or of ways to arrange the labels, limits how small the p-value can be.
    `unfair_coins`
        Coin flips do not suit these labels, so there is no verdict.
    `shifts_for_blocks`
        Even five long blocks would lose over 15% of the variance of the scores on noise, so shifts were used.
    `weights_follow_labels`
        The weights are a function of the labels, so they moved with them.
    `failed_draws`, `failed_fits`, `pipeline_warning`, `unrepeatable`
        The pipeline raised, warned, or gave two scores for one seed.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> X, y = load_diabetes(return_X_y=True)
    >>> result = rd.shuffle_test(Ridge(), X, y, n_draws=199, rng=0)
    >>> result.significant, result.n_reached, result.p_value
    (True, 0, 0.005)
    >>> result.score > result.hurdle > result.noise_mean
    True
    """

    question = "shuffle_test"

    model: str
    scoring: str
    noise: str
    compared_score: float | None = None
    method: Literal["refit", "forward"] = "refit"
    blocks: tuple[PredictedBlock, ...] = ()

    def _rules_of_p_value(self) -> Rules:
        is_forward = self.method == "forward"
        yield is_forward == bool(self.blocks) == (self.kind == "exact"), "its method, kind and blocks disagree"
        if not is_forward:
            yield from super()._rules_of_p_value()
            return
        yield not self.n_draws, "a forward test has no draws"
        for block in self.blocks:
            is_sound = min(block.n_train, block.n_test) > 0 and block.n_train + block.n_test <= self.n
            yield is_sound and not abs(block.score) > 1 + ROUNDING, "a block's rows or score cannot be"

    @property
    def _compared(self) -> float:
        return self.score if self.compared_score is None else self.compared_score
