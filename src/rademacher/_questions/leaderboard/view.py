"""A leaderboard, shown."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rademacher._core.phrases import counted, named, roll_call
from rademacher._display.figures.canvas import BLUE, INK, Mark, is_narrow
from rademacher._display.figures.histogram import histogram
from rademacher._display.figures.intervals import MOST_NAMED, intervals
from rademacher._display.layout import Paragraph, confidence, figure, table, with_error
from rademacher._display.ranking import (
    TIED_OR_BEATEN,
    Column,
    Part,
    Ranking,
    column,
    first_place,
    span,
    standings,
)
from rademacher._display.view import Figure, Kind, View, register
from rademacher._display.withheld import scores_alone
from rademacher._questions.leaderboard import judge_view, pairs_view
from rademacher._questions.leaderboard.aggregates import noun_of
from rademacher._questions.leaderboard.anytime.view import LOOKS
from rademacher._questions.leaderboard.result import Leaderboard

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SMALL = 1e-3  # below this, `figure` gives four digits in place of four decimals


def _opening(result: Leaderboard) -> str:
    return f"{_compared(result)}."


def _compared(result: Leaderboard) -> str:
    return f"{counted(len(result.table), 'model')} on {_rows_used(result)}"


def _numbers(result: Leaderboard) -> Iterator[Part]:
    how = "Valid at every look." if result.anytime else f"{result.n_draws:,} draws, seed {result.seed}."
    yield Paragraph(f"{_compared(result)}, {'highest' if result.higher_is_better else 'lowest'} first. {how}")
    yield from _models(result) if result.baseline is None else _against_baseline(result)
    yield from _about_seeds(result)
    if result.winners:
        yield from ("", _benchmarks(result))
    yield from judge_view.about_judge(result)


def _details(result: Leaderboard) -> Iterator[Part]:
    if len(result.table) == 1:
        if _is_certified(result):
            yield Paragraph(f"The certified interval holds at any sample size, {_certified_scope(result)}.")
        return
    if result.winners:
        yield Paragraph(
            "Every benchmark counts equally in a score. The clear winners hold all at once with "
            f"{confidence(result.delta)} confidence ({result.kind})."
        )
    if result.baseline is not None:
        yield from ("", *_models(result))
    yield Paragraph(_meaning(result))
    yield from pairs_view.pairs_table(result)
    if result.complexity is not None and result.stderr is not None:
        luck = with_error(result.complexity, result.stderr)
        yield table([("Complexity", luck, "sampled: the leader's luck, if all were equally good")])


def _score_name(result: Leaderboard) -> str:
    """Of a table of scores, each model's is their mean."""
    if result.aggregate:
        return "IQM" if result.aggregate == "iqm" else "mean rank"
    return result.scoring or f"{'corrected' if result.n_labels else 'mean'} {result._score_name or 'score'}"


def _kind_of_score(result: Leaderboard) -> Kind:
    return "estimate" if result.n_labels else "exact"


def _rows_used(result: Leaderboard) -> str:
    parts = [counted(result.n, _row_noun(result))] * (result.n > 1)
    if result.n_groups:
        parts.append(f"in {result.n_groups:,} {'folds' if result._in_folds else 'groups'}")
    if result.block and result.block > 1:
        parts.append("and " * bool(result.n_groups) + f"in blocks of {result.block:,} periods")
    if "n_seeds" in result.table:
        counts = dict.fromkeys(f"{count:,.0f}" for count in result.table["n_seeds"].agg(["min", "max"]))
        parts.append("by " * bool(parts) + f"{' to '.join(counts)} seeds")
    rows = " ".join(parts)
    return rows + (f" from {counted(len(result.winners), 'benchmark')}" if result.winners else "")


def _row_noun(result: Leaderboard) -> str:
    if result._are_seeds:
        return "seed"
    return "fold" if result.folds and not (result.n_groups or result.block) else noun_of(result.aggregate)


def _about_seeds(result: Leaderboard) -> Iterator[Part]:
    if result.seed_share is None:
        return
    (first, one), (second, other) = result._ranked()["score"].iloc[:2].items()
    said = []
    if result.n > 1 and not result._are_seeds:
        shares = f"Seeds make {result.seed_share:.0%} and items {1 - result.seed_share:.0%}"
        said.append(f"{shares} of the variance of the gap between {first} and {second} (estimate).")
    if result.winner is None and one != other:
        if (needed := result.seeds_needed()) < math.inf:
            said.append(f"A true lead of this size needs about {needed:,} seeds a model, for 80% power.")
        else:
            said.append("No number of seeds would show a true lead of this size: it needs more items.")
    yield from [Paragraph(" ".join(said))] * bool(said)


def _against_baseline(result: Leaderboard) -> Iterator[Part]:
    others, score = result._ranked().drop(index=result.baseline), _score_name(result)
    base = result.table["score"][str(result.baseline)]
    yield Paragraph(
        f"The {score} of the baseline, {result.baseline}, is {figure(base)} ({_kind_of_score(result)}). A gap "
        f"is a model's score less that. The limits hold all at once with {confidence(result.delta)} confidence "
        f"({result.kind})."
    )
    yield ""
    columns = [
        column(score, "score"),
        column("gap", "gap"),
        span("limits of the gap", "gap_lower", "gap_upper"),
    ]
    yield Ranking("model", others, columns, [_beside_baseline(result, name) for name in others.index])


def _beside_baseline(result: Leaderboard, name: str) -> str:
    if name in result.better:
        return "better"
    if name in result.no_worse:
        return "worse, within the margin" if name in result.worse else "no worse"
    return "worse" if name in result.worse else "undecided"


def _models(result: Leaderboard) -> Iterator[Part]:
    rows = [
        (
            f"Best {_score_name(result)}",
            figure(result.score),
            f"{_kind_of_score(result)}, on these {noun_of(result.aggregate)}s",
        )
    ]
    if (has_rivals := len(result.table) > 1) and not result.anytime:
        rows.append(("Optimism", _optimism(result), "estimate: how much of it is luck, given the real gaps"))
    yield table(rows)
    hold = "intervals hold all at once" if has_rivals else "interval holds"
    yield f"The {hold} with {confidence(result.delta)} confidence ({result.kind})."
    yield ""
    columns = [
        column(_score_name(result), "score"),
        span(f"{confidence(result.delta)} interval", "lower", "upper"),
    ]
    if _is_certified(result):
        columns.append(span("certified", "certified_lower", "certified_upper", is_detail=True))
    if has_rivals and _has_ranks(result):
        columns.append(Column("rank", _ranks))
    if "seed_sd" in result.table:
        columns.append(column("SD of seeds", "seed_sd", is_detail=True))
    if has_rivals:
        columns.append(column("p-value", "p_value", is_detail=True))
    ranked = result._ranked()
    yield Ranking("model", ranked, columns, standings(ranked.index, result.tied, result.winner))


def _optimism(result: Leaderboard) -> str:
    """It is a part of the best score, so it needs no more decimals than that has."""
    assert result.optimism is not None
    is_slight = result.optimism < _SMALL <= abs(result.score)
    return f"{result.optimism:.4f}" if is_slight else figure(result.optimism)


def _ranks(row: Any) -> str:
    return "-".join(dict.fromkeys(f"{row[end]:.0f}" for end in ("rank_lower", "rank_upper")))


def _meaning(result: Leaderboard) -> str:
    ranks = " The ranks hold all at once, with the same confidence." * _has_ranks(result)
    meaning = (
        f"The tied set holds the truly best model with {confidence(result.delta)} confidence ({result.kind})."
        f"{ranks} Ties come from comparing models item by item, which can separate two whose intervals "
        "overlap. A small p-value is evidence that the model is not the best."
    )
    if not _is_certified(result):
        return meaning
    return f"{meaning} The certified intervals hold all at once at any sample size, {_certified_scope(result)}."


def _certified_scope(result: Leaderboard) -> str:
    if result.n_groups:
        return "for the score expected of groups of just these sizes"
    return "if the items are independent draws"


def _benchmarks(result: Leaderboard) -> Ranking:
    assert result.winners is not None
    assert result.by_benchmark is not None
    scores = result.by_benchmark[list(result.winners)]
    best = scores.max() if result.higher_is_better else scores.min()
    leaders = [named(scores.index[scores[name] == score].tolist()) for name, score in best.items()]
    return Ranking(
        "benchmark",
        best.to_frame("score").assign(leaders=leaders),
        [
            column(f"best {_score_name(result)}", "score"),
            Column("led by", lambda row: row["leaders"], is_text=True),
        ],
        ["no clear winner" if winner is None else "clear winner" for winner in result.winners.values()],
    )


def _passed(result: Leaderboard) -> dict[str, str]:
    if result.baseline is None:
        return first_place(len(result.table), result.tied, result.winner)
    passed = {"Baseline": result.baseline, "Better": roll_call(result.better)}
    return passed if result.margin is None else passed | {"No worse": roll_call(result.no_worse)}


def _is_certified(result: Leaderboard) -> bool:
    return "certified_lower" in result.table


def _kinds(result: Leaderboard) -> set[Kind]:
    if result.anytime:
        return {"exact", result.kind, "estimate"}
    always: set[Kind] = {"exact", "sampled", "asymptotic", "estimate"}
    return always | {"certified"} if _is_certified(result) else always


def _has_ranks(result: Leaderboard) -> bool:
    return "rank_lower" in result.table


def _quantity(result: Leaderboard, lead: str = "") -> str:
    return f"{lead}{_score_name(result)} ({'higher' if result.higher_is_better else 'lower'} is better)"


def _draw_gaps(ax: "Axes", result: Leaderboard) -> None:
    others = result._ranked().drop(index=result.baseline)
    gaps = others[["gap_lower", "gap", "gap_upper"]].set_axis(["lower", "score", "upper"], axis=1)
    title = f"Gaps to the baseline, with simultaneous {confidence(result.delta)} limits"
    marks = [Mark(0, "the baseline", INK, "-")]
    if margin := result.margin:
        marks.append(Mark(-margin if result.higher_is_better else margin, f"margin {margin:g}"))
    intervals(
        ax, gaps, result.better, ("better", "not shown better"), title, _quantity(result, "gap in "), marks
    )


def _draw_candidates(ax: "Axes", result: Leaderboard) -> None:
    title, ranked = f"Models, with simultaneous {confidence(result.delta)} intervals", result._ranked()
    intervals(ax, ranked, result.tied, TIED_OR_BEATEN, title, _quantity(result))
    if len(ranked) <= MOST_NAMED and _has_ranks(result) and not is_narrow(ax):
        low, high = ax.get_xlim()
        ax.set_xlim(low, high + (high - low) / 4)
        for at, (_, row) in enumerate(ranked.iterrows()):
            label, edge = f"rank {_ranks(row)}", ax.get_yaxis_transform()
            ax.text(1, at, label, transform=edge, ha="right", va="center", fontsize="small")


def _draw_ranks(ax: "Axes", result: Leaderboard) -> None:
    ranked = result._ranked()
    places = ranked["score"].rank(method="min", ascending=not result.higher_is_better)
    ranks = ranked.assign(lower=ranked["rank_lower"], score=places, upper=ranked["rank_upper"])
    title = f"Ranks, with simultaneous {confidence(result.delta)} intervals"
    intervals(ax, ranks, result.tied, TIED_OR_BEATEN, title, "true rank (1 is the best)")
    axis = ax.xaxis if len(ranked) <= MOST_NAMED else ax.yaxis
    axis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]


def _draw_noise(ax: "Axes", result: Leaderboard) -> None:
    assert result.complexity is not None
    assert result.optimism is not None
    marks = (
        Mark(result.complexity, f"Complexity {figure(result.complexity)}\n(sampled)"),
        Mark(result.optimism, f"Optimism {_optimism(result)}\n(estimate)", BLUE, "-"),
    )
    histogram(
        ax, result.draws, marks, "The winner's luck", "the luckiest model's gain, if all were equally good"
    )


VIEW: View[Leaderboard] = View(
    title="Leaderboard",
    numbers=_numbers,
    kinds=_kinds,
    figures={
        "looks": LOOKS,
        "gaps": Figure(
            _draw_gaps,
            "A dot is a model's score less the baseline's, and its line holds the true gap. A model is shown "
            "to be better only if its whole line is on the better side of the baseline.",
            lambda result: "gap" in result.table,
        ),
        "candidates": Figure(
            _draw_candidates,
            "A dot is a model's score on these items, and its line holds its true score. Filled dots could be "
            "the best. Two models can be told apart item by item even where their lines overlap.",
        ),
        "ranks": Figure(
            _draw_ranks,
            "A dot is a model's place on these items, and its line holds its true place.",
            _has_ranks,
        ),
        "bias": judge_view.BIAS,
        "critical_difference": Figure(
            lambda ax, result: pairs_view.draw_critical_difference(ax, result, _quantity(result)),
            pairs_view.CAPTION,
            lambda result: bool(result._pairs),
        ),
        "noise": Figure(
            _draw_noise,
            "The bars show how far luck alone would lift the leader if all the models were equally good. The "
            "optimism is how far it probably did, given the real gaps.",
            lambda result: not result.anytime,
        ),
    },
    details=_details,
    subject=lambda result: {"Compared": f"{counted(len(result.table), 'model')}, by {_score_name(result)}"},
    rows=_rows_used,
    passed=_passed,
)
_WITHHELD = scores_alone(
    VIEW,
    nouns=("model", "models"),
    opening=_opening,
    scores=lambda result: result._ranked()["score"],
    score_name=_score_name,
    kind=_kind_of_score,
    caption="A dot is a model's score on these items. Any gap between two may be luck.",
)
register(Leaderboard, VIEW, withheld=_WITHHELD)
