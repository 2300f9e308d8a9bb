"""The result of `leaderboard`."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from rademacher._core import FloatArray, InputError, option, options
from rademacher._core.phrases import listed, quoted
from rademacher._display.figures.narrowing import Path
from rademacher._questions.leaderboard import aggregates
from rademacher._questions.leaderboard.pairs import PAIR_COLUMNS, Pair, rules_of_pairs
from rademacher._questions.leaderboard.power import MOST_PAIRED, GapErrors
from rademacher._results import consistency
from rademacher._results.consistency import Rules
from rademacher._results.result import ResultWithVerdict

if TYPE_CHECKING:
    import pandas as pd

_OF_SEEDS = ("n_seeds", "seed_sd")
_OF_JUDGE = ("judge_score", "judge_bias", "judge_bias_lower", "judge_bias_upper", "effective_labels")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Leaderboard(ResultWithVerdict):
    """Models scored on the same items, and what can be said of their order. `leaderboard` makes it.

    Comparisons are paired, so two models whose intervals overlap may still be told apart. An asymptotic figure
    is wrong about as often as `delta` says, and a certified one at most that often at any sample size.

    Its figures for `plot` are ``"gaps"`` if it has a baseline, ``"candidates"``, ``"ranks"``,
    ``"critical_difference"`` and ``"noise"``. With `anytime`, ``"looks"`` comes first and ``"noise"`` goes.
    `human` adds ``"bias"``. With no verdict it has only ``"scores"``.

    Attributes
    ----------
    verdict : str
        The finding in words, with the score, its direction and any doubts.
    best : str
        The model with the best score on these items.
    score : float
        Exact: that score.
    tied : tuple of str
        Asymptotic: the models that could be the best, in order of score. It holds the truly best one with
        confidence 1 − `delta`, and holds that one alone only if it is the `winner`.
    winner : str or None
        Asymptotic: the best model, if it is clearly so. One that is not truly ahead of all the others is named
        at most `delta` of the time.
    withheld : bool
        Whether there is no verdict, for the reason that `verdict` gives. Then every model is tied, with a
        p-value of 1 and any rank, and none wins or is set against the baseline.
    table : DataFrame
        A row for each model, in the input's order. The Notes list its columns.
    pairs : DataFrame
        A row for each pair among the best 100 models and the baseline. The Notes list its columns.
    detectable : float or None
        An estimate of the smallest true gap that `pairs` would show with 80% power, between the two leaders or
        between the baseline and its best challenger. It is ``inf`` if there are too few rows to show any.
    optimism : float
        An estimate of the winner's curse, or how much of `score` is luck. It is how far the winner on a
        random half of the items trails `best` on the other half.
    complexity, stderr : float
        Sampled, with its standard error: how much of `score` would be luck if all the models were equally good.
        It is the Rademacher complexity of the centred columns.
    draws : array
        The luckiest model's gain in each draw. The complexity is their mean.
    baseline : str or None
        The model that the others are set against.
    margin : float or None
        How much worse than the baseline still counts as no worse.
    better, worse : tuple of str
        Asymptotic: the models whose limits lie wholly on the better or the worse side of the baseline.
    no_worse : tuple of str
        Asymptotic: the models whose limits rule out being worse by `margin`. It is empty without a margin.
    by_benchmark : DataFrame or None
        Exact: each model's score on each benchmark.
    winners : dict or None
        Asymptotic: each benchmark's winner or None. The chance that any is false is at most `delta`.
    scoring : str or None
        The name of the score, if the table held predictions.
    aggregate : str or None
        What a `score` is, if it is not a mean. Then there is no `by_benchmark`.
    higher_is_better : bool
        False for a loss, and for mean ranks.
    kind : {"asymptotic", "certified"}
        The kind of number that the comparisons are. With `anytime`, they and the intervals are certified for
        0/1 scores and accuracy on independent items of equal weight.
    anytime : bool
        Whether the claims hold at every look. Then nothing is drawn, and `optimism`, `complexity`, `stderr` and
        `seed` are None.
    stop : bool or None
        With `anytime`, rivals and a verdict: whether more rows are needless. That is when there is a winner or,
        with a baseline, when every model's limits are clear of it, less any margin.
    rows_needed : float or None
        Likewise, an estimate of the further rows that give an even chance of stopping, if the gaps stay as they
        are. They are taken to bring new items, groups or dates. It is ``inf`` for models that are level.
    assumptions : tuple of str
        What they rest on.
    n : int
        The number of items.
    n_labels : int or None
        With `human`, the number of items that people labelled. Every score is then an estimate of theirs.
    effective_labels : float or None
        With `human`, an estimate of how many labels would be as precise without the judge, for the gap between
        the two leaders.
    n_groups, block, folds : int or None
        How the items were taken to depend on each other: the number of groups, the periods in a block, or the
        folds in one repeat.
    seed_share : float or None
        With seeds, an estimate of their share in the variance of the gap between the two leaders. The rest
        comes from the items.
    n_draws : int
        The number of resamples.
    delta : float
        The chance that each kind of claim is wrong.
    seed : int
        Give it as `rng` to repeat the run.
    input_hash : str
        A fingerprint of the table.

    Notes
    -----
    The columns of `table` are these. Each pair of limits holds for all the models at once.

    `score`
        Exact: the mean over items, or the score of the predictions.
    `lower`, `upper`
        Asymptotic: a confidence interval for the true score.
    `certified_lower`, `certified_upper`
        Certified: an interval that holds at any sample size, if the items or groups are independent draws. It
        takes the groups' sizes as fixed. Only 0/1 scores and accuracy have it, and not in blocks or folds.
    `p_value`
        Asymptotic: for the null hypothesis that no other model is better. Above `delta`, the model is tied.
        For the leader's closest rival it is two-sided, as it is of two models.
    `rank_lower`, `rank_upper`
        Asymptotic: the best and the worst true rank that the model could have. The first is 1 just for
        the tied. Exactly equal models are taken in any one order.
    `gap`, `gap_lower`, `gap_upper`
        With a baseline: the model's score less the baseline's, and asymptotic limits on that.
    `n_seeds`, `seed_sd`
        With seeds crossed with items: how many the model has, and an estimate of the standard deviation of its
        true score between them.
    `judge_score`, `judge_bias`, `judge_bias_lower`, `judge_bias_upper`, `effective_labels`
        With `human`: the judge's own exact mean, an estimate of how far that lies above people's, asymptotic
        limits on that, and an estimate of how many labels would give as precise a score without the judge.

    The columns of `pairs` are these.

    `a`, `b`, `gap`
        Exact: the model that is ahead, the one behind, and the first's score less the second's.
    `lower`, `upper`, `p_value`
        Asymptotic: limits on the true gap, and a two-sided p-value, both adjusted for all the pairs. The limits
        leave out 0 just if the p-value is at most `delta`. A pair with the baseline has the limits of `table`,
        and the leader's p-values are at most the one that would make it the winner. A model can be beaten
        though no one pair shows it.
    `detectable`
        An estimate of the smallest true gap between the two that would be shown with 80% power.

    The codes of its notes are these, besides those of `read_table` and `read_runs`.

    `few_labels`, `unread_dates`, `too_persistent`
        The verdict is withheld, and the intervals are infinite. The rows have only 2 to 4 different labels,
        some dates are missing, or the scores drift too slowly.
    `folds`, `possible_groups`
        It is withheld because it turns on whether the folds are repeats, or a column's labels are groups.
        With `anytime`, the figures allow for such groups instead.
    `assumed_folds`, `found_groups`
        It does not turn on that, and the figures allow for it.
    `not_random`, `samples_as_seeds`
        With `anytime`, it is withheld because the rows are sorted, or a model's samples differ as seeds do.
    `direction`
        It is withheld because a function seems to run the other way.
    `id_column`, `odd_column`
        A column runs like row numbers, or lies apart from the others, and the verdict names it. The verdict is
        withheld when it leads or is ahead of the baseline.
    `labels_not_random`, `uncorrected`
        It is withheld because the labelled items are no random sample. The scores are then the judge's own.
    `judge_scale`, `judge_reversed`, `judge_unrelated`
        The judge's scores have another range than people's, run against them, or show little relation to them.
    `repeated_labels`
        The labels for some of an item's samples were averaged.
    `new_series`
        The checkpoint's draws came from an earlier method, so the run drew afresh.
    `close_call`
        The models that it names are borderline: another seed could change what is said of them.
    `few_groups`, `few_items`, `few_blocks`, `rare_class`
        There are under 30 independent units, or rows of the rarer class. All but certified figures are rough.
    `one_seed`
        A model has one seed, and is taken to vary between seeds as the others do.
    `repeated_items`, `row_labels`
        How the labels were read, and which columns were left out because they number the rows.
    `shared_items`
        How many items were left out, and which models lacked them.
    `missing_scores`, `missing_last`
        Which models lack scores. Their ranks rest on the other data sets, or they count as last.
    `shared_seeds`
        The verdict is withheld, because one lucky seed could lift a model's rank on every data set.
    `copy_of_y`
        A column equals the true values, so it may be no model.
    `failed_resamples`
        A function could not score up to 5% of the resamples. If more fail, it is refused.
    `two_values`
        The scores take two values other than 0 and 1. They are rescaled, but not certified, since their range
        is not declared.
    `no_interval`, `unbounded`
        Some scores vary too little to resample, so their limits are infinite.
    `rare_scores`
        Some intervals are widened for rare, far-off scores that other models show.
    `skewed_rivals`
        A model is narrowly left out of the tied set by rivals whose scores are skewed or vary far more.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> import rademacher as rd
    >>> right = np.random.default_rng(0).random((400, 3)) < [0.80, 0.79, 0.60]
    >>> board = rd.leaderboard(pd.DataFrame(right, columns=["a", "b", "c"]), rng=0)
    >>> sorted(board.tied), board.winner
    (['a', 'b'], None)
    >>> board.table["rank_lower"].to_dict()
    {'a': 1, 'b': 1, 'c': 3}
    """

    question = "leaderboard"

    best: str
    score: float
    tied: tuple[str, ...]
    optimism: float | None
    complexity: float | None
    stderr: float | None
    kind: Literal["asymptotic", "certified"]
    table: "pd.DataFrame"
    higher_is_better: bool
    n: int
    n_groups: int | None
    n_draws: int
    delta: float
    assumptions: tuple[str, ...]
    seed: int | None
    input_hash: str
    draws: FloatArray
    winner: str | None = None
    scoring: str | None = None
    baseline: str | None = None
    margin: float | None = None
    better: tuple[str, ...] = ()
    worse: tuple[str, ...] = ()
    no_worse: tuple[str, ...] = ()
    by_benchmark: "pd.DataFrame | None" = None
    winners: dict[str, str | None] | None = None
    block: int | None = None
    folds: int | None = None
    seed_share: float | None = None
    n_labels: int | None = None
    effective_labels: float | None = None
    anytime: bool = False
    stop: bool | None = None
    rows_needed: float | None = None
    _path: Path | None = None
    aggregate: aggregates.Name | None = None
    _pairs: tuple[Pair, ...] = ()
    _gap_errors: GapErrors | None = None
    _are_seeds: bool = False  # the rows
    _in_folds: bool = False  # the groups are folds
    _score_name: str | None = None  # of the column or the metric that a table of scores came from

    @property
    def pairs(self) -> "pd.DataFrame":
        """Every pair's gap, limits and adjusted p-value."""
        import pandas as pd

        return pd.DataFrame(list(self._pairs), columns=PAIR_COLUMNS)

    @property
    def detectable(self) -> float | None:
        """The smallest gap that this table could show."""
        return float(pair["detectable"]) if (pair := self._main_pair()) else None

    def _main_pair(self) -> Pair | None:
        """Two copies of one model show nothing of how a gap varies."""
        telling = (pair for pair in self._pairs if pair["detectable"])
        return next((pair for pair in telling if self.baseline in (None, pair["a"], pair["b"])), None)

    def items_needed(self, a: str | int, b: str | int, power: float = 0.8) -> float:
        """Estimate how many items would tell two models apart, if their true gap is the one seen here.

        This is a power analysis [1]_: the sample size at which a two-sided paired test of these two alone, at
        `delta`, has this `power`. The further items are taken to come as these did, with the same classes,
        repeats, groups and dependence. A gap that is itself uncertain makes the figure far more so.

        Parameters
        ----------
        a, b : str or int
            The models' names. Each must be among the best 100, or be the baseline.
        power : float, default 0.8
            The chance of finding the gap, from 0.5 to 0.9999.

        Returns
        -------
        int
            An estimate of the items in all, with those already scored. It is ``inf`` if the noise of the seeds
            alone would hide the gap.

        Raises
        ------
        InputError
            If a model is unknown or too far down, the two score the same, the rows are folds or seeds, or the
            verdict is withheld.

        Notes
        -----
        It is n·((z₁ + z₂)·error/gap)², where n is the items at hand and error is the gap's standard error.
        z₁ and z₂ are the normal quantiles at 1 − δ/2 and at `power`. It is never below log₂(2/δ), which even
        a model that wins every item needs.

        References
        ----------
        .. [1] Miller (2024). Adding error bars to evals: a statistical approach to language model evaluations.
           arXiv:2411.00640.

        Examples
        --------
        >>> import numpy as np
        >>> import rademacher as rd
        >>> right = np.random.default_rng(1).random((2, 200)) < [[0.80], [0.75]]
        >>> board = rd.leaderboard({"new": right[0], "old": right[1]}, rng=0)
        >>> board.table["score"].round(3).to_dict()
        {'new': 0.8, 'old': 0.78}
        >>> board.items_needed("new", "old")
        6895
        """
        errors, pair, gap = self._gap(str(a), str(b), "items")
        if errors.are_paired or self.n == 1:
            problem = "This table has a score for each seed, and none for each item. Ask for seeds_needed."
            raise InputError(problem, code="unsupported")
        return errors.items_needed(pair, gap, self.n, self.delta, _checked_power(power))

    def seeds_needed(self, a: str | int | None = None, b: str | int | None = None, power: float = 0.8) -> float:
        """Estimate how many seeds each of two models would need, if their true gap is the one seen here.

        It is the least number at which a two-sided test of these two alone, at `delta` and on the same items,
        has this `power` [1]_. A few seeds show their own spread only roughly, so the figure is rough too.

        Parameters
        ----------
        a, b : str or int, optional
            The models' names, as for `items_needed`. By default they are the leader and the runner-up.
        power : float, default 0.8
            The chance of finding the gap, from 0.5 to 0.9999.

        Returns
        -------
        int
            An estimate of the seeds for each model, with those already run. It is ``inf`` if the noise of the
            items alone would hide the gap.

        Raises
        ------
        InputError
            If the table had no seeds, a model is unknown or too far down, the two score the same, or the
            verdict is withheld.

        References
        ----------
        .. [1] Colas, Sigaud and Oudeyer (2018). How many random seeds? Statistical power analysis in deep
           reinforcement learning experiments. arXiv:1806.08295.

        Examples
        --------
        >>> import pandas as pd
        >>> import rademacher as rd
        >>> runs = {"seed": [0, 1, 2, 3], "new": [0.93, 0.91, 0.95, 0.92], "old": [0.91, 0.92, 0.92, 0.92]}
        >>> rd.leaderboard(pd.DataFrame(runs), rng=0).seeds_needed()
        29
        """
        named = [str(name) for name in (a, b) if name is not None]
        first, second = [*named, *(name for name in self._ranked().index if name not in named), self.best][:2]
        errors, pair, gap = self._gap(first, second, "seeds")
        if errors.of_one_seed is None:
            problem = (
                "This table had no seeds, so it does not show how they vary. Give " + option("seeds") + "."
            )
            raise InputError(problem, code="unsupported")
        return errors.seeds_needed(pair, gap, self.delta, _checked_power(power))

    def _gap(self, a: str, b: str, units: str) -> tuple[GapErrors, int, float]:
        """The pair's place among the errors, and the size of its gap."""
        pair = a, b
        if unknown := [name for name in pair if name not in self.table.index]:
            raise InputError(
                f"There is no model {quoted(unknown[0])}. The models are {listed(self.table.index, 12)}.",
                code="bad_option",
            )
        if self.anytime:
            problem = "That is for a test with one look. With " + option("anytime") + ", read rows_needed."
            raise InputError(problem, code="unsupported")
        if self._gap_errors is None:
            raise InputError(
                "This result does not say how the gaps vary from item to item: its rows are folds, its "
                "verdict is withheld, or an earlier version saved it. Run leaderboard on the items' scores.",
                code="unsupported",
            )
        if not set(pair) <= set(self._gap_errors.names):
            raise InputError(
                f"A result keeps the pairs among its best {MOST_PAIRED} models and the baseline. Run "
                f"leaderboard on {quoted(pair[0])} and {quoted(pair[1])} alone.",
                code="too_large",
            )
        if not (gap := abs(float(self.table["score"][a] - self.table["score"][b]))):
            raise InputError(
                f"{quoted(a)} and {quoted(b)} score the same, so no number of {units} can be expected to tell "
                "them apart.",
                code="too_little_data",
            )
        return self._gap_errors, self._gap_errors.place(a, b), gap

    def _whole_table(self) -> "pd.DataFrame":
        table = self.table.assign(tied=self.table.index.isin(self.tied))
        table.insert(list(table.columns).index("p_value") + 1, "tied", table.pop("tied"))
        return table if self.by_benchmark is None else table.join(self.by_benchmark.add_prefix("score on "))

    def _rules(self) -> Rules:
        table = self.table
        yield from consistency.numeric_columns(table, ("score", "lower", "upper", "p_value"))
        gaps = ("gap", "gap_lower", "gap_upper")
        for group in (("certified_lower", "certified_upper"), ("rank_lower", "rank_upper"), gaps, _OF_SEEDS):
            if any(name in table for name in group) or (group is gaps and self.baseline is not None):
                yield from consistency.numeric_columns(table, group)
        for name in (name for name in ("score", "gap", "rank_lower", "rank_upper") if name in table):
            yield np.isfinite(table[name]).all(), f"the column {name!r} of its table is not all finite"
        for low in (name for name in ("lower", "certified_lower", "rank_lower", "gap_lower") if name in table):
            high = low.replace("lower", "upper")
            slack = consistency.ROUNDING * table[high].abs().clip(upper=consistency.LARGEST)
            yield not (table[low] > table[high] + slack).any(), f"a model's {low} is above its {high}"
        yield from consistency.first_place(self, table["score"] * (1 if self.higher_is_better else -1))
        yield from consistency.finite(self, "optimism", "complexity", "margin", "seed_share")
        yield from consistency.probabilities(table, "p_value")
        claims = self.winner, self.better, self.worse, self.no_worse, *(self.winners or {}).values()
        has_claim = any(claims) or len(self.tied) < len(table)
        yield not (self.withheld and has_claim), "its verdict is withheld, and it sets models apart"
        has_luck = None not in (self.optimism, self.complexity, self.stderr)
        yield self.anytime or has_luck, "it lacks its optimism or its complexity"
        yield self._path is None or self._path.is_whole, "its path lacks a model or a look"
        yield from self._rules_of_baseline()
        yield from self._rules_of_benchmarks()
        yield from self._rules_of_seeds()
        if self.n_labels is not None or self.effective_labels is not None:
            yield (
                None not in (self.n_labels, self.effective_labels),
                "it has only a part of its labels' figures",
            )
            yield from consistency.finite(self, "effective_labels")
            yield from consistency.numeric_columns(table, _OF_JUDGE)
        yield from rules_of_pairs(self._pairs, set(table.index))
        if gap_errors := self._gap_errors:
            n_pairs = math.comb(len(gap_errors.names), 2)
            yield set(gap_errors.names) <= set(table.index), "a name in gap_errors is not in its table"
            yield {*map(len, gap_errors.arrays)} == {n_pairs}, "gap_errors lacks a pair, or has one too many"

    def _rules_of_seeds(self) -> Rules:
        errors = self._gap_errors
        parts = [] if errors is None else [errors.of_seeds, errors.of_one_seed, errors.floors]
        n_kept = sum(part is not None for part in parts)
        yield n_kept in (0, 3), "gap_errors has only a part of the seeds' noise"
        if self.seed_share is not None:
            has_leaders = errors is not None and len(set(self._ranked().index[:2]) & set(errors.names)) == 2
            yield bool(n_kept) and has_leaders, "it has a seed_share, and not the noise of its leaders' seeds"

    def _ranked(self) -> "pd.DataFrame":
        return self.table.sort_values("score", ascending=not self.higher_is_better, kind="stable")

    def _rules_of_baseline(self) -> Rules:
        yield from consistency.in_table(self, "baseline", "better", "worse", "no_worse")
        if self.baseline is None:
            is_compared = self.better or self.worse or self.no_worse or "gap" in self.table
            yield not is_compared, "it compares models with a baseline, and names none"
            return
        table = self.table
        yield len(table) > 1, "the baseline is its only model"
        least = table["gap_lower"] if self.higher_is_better else -table["gap_upper"]
        most = table["gap_upper"] if self.higher_is_better else -table["gap_lower"]
        is_shown = {"better": least > 0, "worse": most < 0, "no_worse": least > -(self.margin or 0)}
        for role, shown in is_shown.items():
            for name in getattr(self, role):
                yield shown[name], f"{quoted(name)} stands in {role}, which its limits do not show"

    def _rules_of_benchmarks(self) -> Rules:
        if (scores := self.by_benchmark) is not None:
            yield set(scores.index) == set(self.table.index), "by_benchmark and its table have different models"
            yield from consistency.numeric_columns(
                scores, [*scores.columns, *(self.winners or ())], "by_benchmark"
            )
        yield scores is not None or not self.winners, "it has winners of benchmarks, and no by_benchmark"
        for name in filter(None, (self.winners or {}).values()):
            yield name in self.table.index, f"{quoted(name)} stands in winners, and is not in its table"


def _checked_power(power: float) -> float:
    return options.number("power", power, 0.5, 0.9999, "For an 80% chance, give 0.8.", label="power")
