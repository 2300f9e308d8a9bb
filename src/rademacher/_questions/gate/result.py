"""The result of `gate`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from rademacher._display.figures.narrowing import Path
from rademacher._results import consistency
from rademacher._results.consistency import Rules
from rademacher._results.report import checked_cover
from rademacher._results.result import ResultWithVerdict, as_saved, by_name

if TYPE_CHECKING:
    import pandas as pd

_NAMES = ("slice", "model", "scoring")
_OF_JUDGE = ("n_labels", "judge_bias", "judge_bias_lower", "judge_bias_upper", "effective_labels")
_NUMBERS = (
    "n",
    "baseline",
    "score",
    "gap",
    "gap_lower",
    "gap_upper",
    "p_value",
    "detectable",
    "n_worse",
    "n_better",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Gate(ResultWithVerdict):
    """Whether a model may ship, and each check that the decision rests on. `gate` makes it.

    It is true just if it `passed`, so that a test can assert it. Its figure for `plot` is ``"slices"``. Each
    score after the first has its own, such as ``"slices: brier"``. With `anytime`, ``"looks"`` shows the
    limits narrowing, on the slice that failed or else overall.

    Attributes
    ----------
    verdict : str
        The decision in words, with where it failed or what it could have missed.
    passed : bool
        Asymptotic: whether no check failed. It is False if the verdict is withheld.
    withheld : bool
        Whether there is no verdict, for the reason that `verdict` gives.
    table : DataFrame
        A row for each check: ``"overall"``, and then each slice. The Notes list its columns.
    detectable : Series
        An estimate of the smallest drop that each check would show with 80% power, in the score's units. It is
        infinite where the rows could show none.
    flipped : DataFrame
        Exact: the items whose score changed, with their `slice`, `model` and `scoring`, the `baseline`'s score,
        the model's `score`, and whether that is `worse`. Those that got worse in a failing slice come first,
        and at most 10,000 are kept for each model and score. A score of labels goes by which are right. A
        function, or a score such as AUC, has none for single items.
    judge : DataFrame or None
        With `human`, a row for each model: the `n_labels`, and the judge's columns of a `Leaderboard`, which
        give its bias and what the labels are worth. The scores in `table` are then estimates of people's, and
        the items that flipped go by the judge's.
    baseline : str
        The model that the others are set against.
    margins : dict
        By score, how much worse a model may be. It is empty if no margin was given.
    higher_is_better : dict
        By score, False for a loss.
    kind : {"asymptotic", "certified"}
        The kind of number that the decision and the limits are. Only `anytime` can certify them.
    anytime : bool
        Whether they hold at every look.
    stop : bool or None
        With `anytime`, whether the matter is settled: some check is shown to be worse than the baseline, by
        more than any margin, or all are shown not to be.
    rows_needed : float or None
        With `anytime`, an estimate of the further rows that would settle it at the present gaps. It may be
        ``inf``.
    assumptions : tuple of str
        What they rest on.
    n : int
        The number of items.
    n_groups : int or None
        The number of groups that they were taken to come in.
    delta : float
        The chance of a wrong failure, or with margins twice that of a wrong pass.
    seed : int or None
        Give it as `rng` to repeat the resamples of a function. It is None if there were none.
    input_hash : str
        A SHA-256 digest of the scores or predictions, the true values and the slices.

    Notes
    -----
    The columns of `table` are these. Its index names the slice, after the model and the score if there are
    several of those. Where several columns give slices, a name reads ``topic=legal``.

    `slice`, `model`, `scoring`, `n`
        What was checked, and on how many items.
    `baseline`, `score`, `gap`
        Exact: the baseline's score, the model's, and the second less the first.
    `gap_lower`, `gap_upper`
        Asymptotic: limits on the true gap. All the lower ones hold at once, and so do all the upper ones. With
        a margin, each pair is a confidence interval on its own.
    `p_value`, `worse`
        Asymptotic: for the null hypothesis of no drop, adjusted for all the checks, and whether it shows one.
    `detectable`, `too_small`
        As above, and whether the slice is too small to tell.
    `failed`
        Whether this check fails the gate. A slice that is too small and did not fail is not known to be fine.
    `n_worse`, `n_better`
        Exact: how many items flipped each way.

    The codes of its notes are these, besides those of `Leaderboard` about the rows.

    `too_small`
        The slices that it names are too small to tell.
    `not_sliced`, `not_checked`
        The table has a column of labels, or one that is named like a score, which the gate was not given.

    Examples
    --------
    >>> import numpy as np
    >>> import rademacher as rd
    >>> right = np.random.default_rng(0).random((2, 2000)) < 0.8
    >>> result = rd.gate({"old": right[0], "new": right[1]}, baseline="old")
    >>> result.passed, round(float(result.detectable["overall"]), 2)
    (True, 0.04)
    """

    question = "gate"

    passed: bool
    table: "pd.DataFrame"
    baseline: str
    margins: dict[str, float]
    higher_is_better: dict[str, bool]
    kind: Literal["asymptotic", "certified"]
    assumptions: tuple[str, ...]
    n: int
    n_groups: int | None
    delta: float
    seed: int | None
    input_hash: str
    judge: "pd.DataFrame | None" = None
    anytime: bool = False
    stop: bool | None = None
    rows_needed: float | None = None
    _flipped: "pd.DataFrame | None" = None
    _path: Path | None = None
    _path_of: tuple[str, ...] = ()  # its score and its slice

    @property
    def detectable(self) -> "pd.Series[float]":
        """The smallest drop that each check would show with 80% power."""
        return self.table["detectable"]

    @property
    def flipped(self) -> "pd.DataFrame":
        """The items whose score changed."""
        if self._flipped is None:
            return by_name(dict.fromkeys((*_NAMES, "baseline", "score", "worse"), ()), []).astype(
                {"worse": bool}
            )
        return self._flipped

    def to_markdown(
        self, *, title: str | None = None, author: str | None = None, remarks: str | None = None
    ) -> str:
        """Give a summary for a pull request: the decision, the rule, the checks and the items that flipped.

        Names from your data stay plain text, and neither link to anything nor notify anyone.

        Parameters
        ----------
        title, author, remarks : str, optional
            Its heading, who it is from, and your own words, as for `report`.

        Returns
        -------
        str
            GitHub-flavoured Markdown. It shows up to 50 checks, with those that failed first.

        Raises
        ------
        InputError
            If one of the texts is not a string.

        Examples
        --------
        >>> import rademacher as rd
        >>> result = rd.gate({"old": [1, 1, 0] * 20, "new": [0, 0, 0] * 20}, baseline="old")
        >>> result.to_markdown().splitlines()[0]
        '### Release gate'
        """
        from rademacher._display.markdown import summary

        return summary(as_saved(self), **checked_cover(title, author, remarks))

    def __bool__(self) -> bool:
        return self.passed

    def _rules(self) -> Rules:
        table = self.table
        yield from consistency.numeric_columns(table, _NUMBERS)
        yield from _typed_columns(table, ("worse", "too_small", "failed"), "table")
        yield from consistency.probabilities(table, "p_value")
        yield not (table["gap_lower"] > table["gap_upper"]).any(), "a gap_lower is above its gap_upper"
        scores = set(table["scoring"])
        yield scores == set(self.higher_is_better), "higher_is_better and its table have different scores"
        yield not self.margins or scores == set(self.margins), "margins and its table have different scores"
        yield (
            all(0 <= margin < float("inf") for margin in self.margins.values()),
            "a margin is negative or endless",
        )
        is_clear = not (self.withheld or table["failed"].any())
        yield self.passed == is_clear, "passed is not what its checks say"
        if self.judge is not None:
            yield from consistency.numeric_columns(self.judge, _OF_JUDGE, "judge")
        if self._path:
            is_named = len(self._path_of) == 2 and self._path_of[0] in scores
            yield self._path.is_whole and is_named, "its path lacks a part"
        if (flipped := self._flipped) is not None:
            yield from _typed_columns(flipped, ("worse",), "flipped")
            yield from consistency.numeric_columns(flipped.reset_index(), ("baseline", "score"), "flipped")


def _typed_columns(table: "pd.DataFrame", switches: tuple[str, ...], called: str) -> Rules:
    for name in (*_NAMES, *switches):
        kind = bool if name in switches else str
        is_typed = name in table and all(isinstance(cell, kind) for cell in table[name].tolist())
        yield is_typed, f"its {called} lacks the column {name!r}, or has a wrong cell in it"
