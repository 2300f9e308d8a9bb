"""An audit, shown."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._core.phrases import counted, roll_call
from rademacher._display.figures.canvas import Mark
from rademacher._display.figures.histogram import histogram, hurdle_mark, score_mark
from rademacher._display.figures.intervals import intervals
from rademacher._display.figures.narrowing import narrowing
from rademacher._display.layout import Paragraph, cell, confidence, figure, table
from rademacher._display.ranking import USUAL_ROWS, Column, Part, Ranking, column
from rademacher._display.view import Figure, Kind, View, register
from rademacher._display.withheld import scores_alone
from rademacher._inference.anytime.advice import roughly
from rademacher._questions.audit.result import Audit, OtherMethods, spelt_trials

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_METRICS = {
    "sharpe": "Sharpe ratio",
    "sharpe_difference": "Sharpe difference",
    "mean": "mean return",
    "ic": "mean information coefficient",
}
_WITHOUT_DRAWS: set[Kind] = {"exact", "asymptotic", "estimate"}
_FAR_BELOW = 10  # usual margins. Drawn to scale, an erratic strategy's limit would squeeze the rest to a dot


def _metric(result: Audit) -> str:
    return "information ratio" if _is_information_ratio(result) else _METRICS[result.metric]


def _is_information_ratio(result: Audit) -> bool:
    return result.metric == "sharpe" and result.benchmark_score is not None


def _opening(result: Audit) -> str:
    return (
        f"{_strategies(result)} over {result.n:,} periods, against {result.against}. Scores are the "
        f"{_what_is_scored(result)}, {'net of costs, ' * result.net_of_costs}{_units(result)}. "
        + (
            "Its claims hold at every look."
            if result.anytime
            else f"{result.n_draws:,} draws, seed {result.seed}."
        )
    )


def _numbers(result: Audit) -> Iterator[Part]:
    yield Paragraph(_opening(result))
    yield Paragraph(result.best, "Strongest evidence: ")
    yield table(_about_the_best(result))
    yield ""
    yield (ranking := _ranking(result))
    survivors = ranking.rows.head(min(len(result.survivors), USUAL_ROWS))
    if result.control == "fwer" and (survivors[result.metric] < survivors["hurdle"]).any():
        yield "A strategy just below its hurdle can survive, once stronger survivors are out of the race."
    if result.compare:
        yield from _other_methods(result.compare, _metric(result), result.trials)


def _details(result: Audit) -> Iterator[Part]:
    yield ""
    yield Paragraph(_how_to_read(result))
    yield ""
    block = "Block length", f"{result.block:,}", "periods that are kept together, for the strongest"
    yield table([*([] if result.anytime else _about_luck(result)), block])
    if 0 < len(result.ideas) < len(result.survivors):
        yield ""
        yield from _ideas(result.ideas)
    if result.compare:
        yield ""
        yield from _more_on_other_methods(result.compare)


def _about_luck(result: Audit) -> Iterator[tuple[str, str, str]]:
    kind, tried = ("estimate", "tries") if result.trials else ("sampled", f"{result.n_tested:,} tested")
    yield "Best of noise", figure(result.noise_best), f"{kind}: the highest score that luck reaches, on average"
    trials = f"estimate: the {tried} are as lucky as this many unrelated ones"
    yield "Effective trials", spelt_trials(round(result.effective_trials, 0)), trials


def _what_is_scored(result: Audit) -> str:
    if "alpha" in result.table:
        is_ratio = result.metric == "sharpe"
        return f"{_metric(result)} after hedging (alpha over residual volatility)" if is_ratio else "alpha"
    if _is_information_ratio(result):
        return "information ratio (mean lead over tracking error)"
    if result.against == "zero":
        return _METRICS[result.metric]
    return {
        "sharpe": "Sharpe ratio of the excess return",
        "sharpe_difference": "Sharpe ratio less the benchmark's",
        "mean": "mean excess return",
        "ic": "mean excess information coefficient",
    }[result.metric]


def _strategies(result: Audit) -> str:
    return f"{len(result.table):,} {'strategies' if len(result.table) > 1 else 'strategy'}"


def _about_the_best(result: Audit) -> Iterator[tuple[str, str, str]]:
    metric = _metric(result)
    yield metric[0].upper() + metric[1:], figure(result.score), "exact, on its own history"
    if result.optimism is not None and result.n_tested > 1:
        yield (
            "Optimism",
            figure(result.optimism),
            "estimate: its selection bias, for having won. It is no forecast",
        )
    needed = f"{confidence(result.delta)} confidence"
    chance = f"the chance that luck {'ever ' * result.anytime}gives any strategy such evidence"
    if result.control == "fdr":
        needed, chance = _rate(result), "the least false discovery rate at which it survives"
    yield "Hurdle", cell(result.hurdle, up=True), f"asymptotic: what it needs for {needed}, given its history"
    yield "p-value", figure(result.p_value), f"asymptotic: {chance}"
    if result.benchmark_score is not None:
        own = _METRICS[result.metric.removesuffix("_difference")]
        meaning = f"exact: its {own} over all the periods, net of any risk-free rate"
        yield "Benchmark", figure(result.benchmark_score), meaning


def _ranked(result: Audit) -> "pd.DataFrame":
    strategies = result._with_recent()
    evidence = strategies["t"] if result.control == "fdr" else strategies[result.metric] / strategies["hurdle"]
    return (
        strategies.assign(weakness=-evidence).sort_values(["p_adjusted", "weakness"]).drop(columns="weakness")
    )


def _scores(result: Audit) -> "pd.Series[float]":
    return result.table[result.metric].sort_values(ascending=False, kind="stable")


def _ranking(result: Audit) -> Ranking:
    ranked, survivors = _ranked(result), set(result.survivors)
    columns = {
        "n": Column("periods", lambda row: f"{row['n']:,.0f}", is_detail=True),
        "alpha": column("alpha", "alpha"),
        "sharpe": column("Sharpe ratio", "sharpe", is_detail=True),  # replaced, if it is the metric
        result.metric: column(_metric(result), result.metric),
        "recent": column("faded to", "recent"),
        "lower": column("lower limit", "lower", down=True),
        "hurdle": column("hurdle", "hurdle", up=True),
        "t": Column("t", lambda row: "" if math.isnan(row["t"]) else f"{row['t']:.2f}", is_detail=True),
        "p_adjusted": column("p-value", "p_adjusted"),
        "rows_needed": Column("more rows", lambda row: _rows_needed(row["rows_needed"])),
        "break_even_cost": column("break-even cost", "break_even_cost"),
    }
    standings = [
        "survives" if name in survivors else _short_of_surviving(score, p_value)
        for name, score, p_value in ranked[[result.metric, "p_adjusted"]].itertuples()
    ]
    return Ranking("strategy", ranked, [one for name, one in columns.items() if name in ranked], standings)


def _rows_needed(rows: float) -> str:
    return f"{roughly(rows):,}" if 0 < rows < math.inf else ""


def _short_of_surviving(score: float, p_value: float) -> str:
    if math.isnan(p_value):
        return "untested"
    return "could be luck" if score > 0 else "no edge"


def _how_to_read(result: Audit) -> str:
    if result.control == "fdr":
        limits = (
            f"On average, at most about {100 * result.delta:g}% of the survivors' lower limits are too high."
        )
    else:
        when = "all at once" + " and at every look" * result.anytime
        limits = f"The lower limits hold {when} with about {confidence(result.delta)} confidence."
    optimism = "" if result.optimism is None else " Nor does optimism, which is selection bias alone."
    return (
        f"{limits} They are about these periods, and forecast nothing.{optimism} "
        "The p-values are adjusted for all the tries. Each hurdle suits that strategy's own "
        "history and noise. A score above it survives, and has a limit above zero. Asymptotic figures grow "
        "more accurate with a longer history."
    ) + " The rows that a strategy still needs are an estimate." * result.anytime


def _ideas(ideas: tuple[tuple[str, ...], ...]) -> Iterator[Part]:
    shared = [idea for idea in ideas if len(idea) > 1]
    n_alone = len(ideas) - len(shared)
    yield Paragraph(
        f"The survivors' {counted(len(ideas), 'distinct idea')}. Each is named for its strongest member, with "
        "which the others share half of their variance or more."
        + f" Not listed: {counted(n_alone, 'idea')} with only one member."
        * bool(n_alone)
    )
    rows = [(leader, f"{1 + len(others):,}", roll_call(others)) for leader, *others in shared]
    yield table([("idea", "survivors", "other members"), *rows], right=[1], headings=1)


def _rate(result: Audit) -> str:
    return f"a false discovery rate of {100 * result.delta:g}%"


def _other_methods(others: OtherMethods, metric: str, trials: float | None) -> Iterator[Part]:
    allowed = " Only they allow for the trials that were not kept." * bool(trials)
    yield Paragraph(f"Other methods. The first two are about the highest {metric}, {others.strategy}.{allowed}")
    spa, overfitting = figure(others.spa_p_value), cell(others.overfitting) or "none"
    rows = [
        ("Anti-Serum limit", figure(others.anti_serum.lower), "estimate: a lower limit, and a very wide one"),
        ("Deflated Sharpe ratio", figure(others.deflated_sharpe), "estimate: a confidence, so high is good"),
        ("Superior predictive ability", spa, "asymptotic: the p-value of Hansen's test (SPA)"),
        ("Probability of overfitting", overfitting, f"exact, over {others.n_splits:,} splits"),
    ]
    yield table(rows, right=[1])


def _more_on_other_methods(others: OtherMethods) -> Iterator[Part]:
    serum = others.anti_serum
    yield Paragraph(
        "The Anti-Serum limit, term by term, for N strategies and T periods. The formulas are for one period, "
        "and the figures are in the score's units. Its theorem does not cover unbounded returns."
    )
    yield table(
        [
            ("Sharpe ratio", figure(serum.sharpe), ""),
            ("less search", figure(serum.search), "twice the best of noise"),
            ("less estimation", figure(serum.estimation), "3·√(2 ln(2/δ)/T)"),
            ("less union", figure(serum.union), "√(2 ln(2N/δ)/T), which pays for the search again"),
        ],
        right=[1],
    )
    yield Paragraph(
        "The deflated Sharpe ratio takes trials and periods to be independent, and all spread among Sharpe "
        "ratios to be luck. Hansen's test discounts plainly bad strategies, and names no survivor. The "
        "probability of overfitting is how often one half's winner is below the median in the other: it "
        "judges the ranking, not the profit."
    )


def _units(result: Audit) -> str:
    if result.metric == "ic":
        return "a period"
    if result.periods_per_year is None:
        return "a period, not annualised"
    rates = sorted(set(result.table.get("periods_per_year", [result.periods_per_year])))
    if len(rates) > 1:
        return f"each annualised on its own calendar, at {rates[0]:,.10g} to {rates[-1]:,.10g} periods a year"
    return f"annualised at {result.periods_per_year:,.10g} periods a year"


def _score_name(result: Audit) -> str:
    annualised = result.periods_per_year is not None and result.metric != "ic"
    return f"{_metric(result)}, {'annualised' if annualised else 'a period'}"


def _draw_noise(ax: "Axes", result: Audit) -> None:
    hurdle = hurdle_mark(result.hurdle, result.delta)
    if result.control == "fdr":  # whose hurdle is no quantile of these draws
        hurdle = hurdle._replace(label=f"Hurdle {cell(result.hurdle, up=True)}")
    marks = hurdle, score_mark(f"Its {_metric(result)}", result.score)
    histogram(ax, result.draws, marks, f"{result.best} beside the best that noise finds", _score_name(result))


def _draw_looks(ax: "Axes", result: Audit) -> None:
    assert result._path is not None
    title = f"The strongest, with {confidence(result.delta)} lower limits at every look"
    labels = "periods so far", _score_name(result)
    narrowing(ax, result._path.rows, result._path.bands(), title, labels, [Mark(0, "no edge")])


def _draw_candidates(ax: "Axes", result: Audit) -> None:
    table = result.table.dropna(subset="p_adjusted")
    scores, lower = table[result.metric], table["lower"]
    is_far = lower < scores.min() - _FAR_BELOW * (scores - lower).median()
    table = table.assign(score=scores, upper=scores, lower=lower.mask(is_far, -math.inf))
    title = f"Strategies, with simultaneous {confidence(result.delta)} lower limits"
    if result.control == "fdr":
        title = f"Strategies, with lower limits at {_rate(result)}"
    ranked = table.sort_values("score", ascending=False, kind="stable")
    labels = "survives", "could be luck"
    intervals(ax, ranked, result.survivors, labels, title, _score_name(result), [Mark(0, "no edge")])


VIEW: View[Audit] = View(
    title="Backtest audit",
    numbers=_numbers,
    kinds=lambda result: _WITHOUT_DRAWS if result.anytime else _WITHOUT_DRAWS | {"sampled"},
    figures={
        "noise": Figure(
            _draw_noise,
            "The bars are the best that a search like this one finds on resampled histories in which no "
            "strategy has an edge. The solid line is the strategy with the strongest evidence. Past the "
            "dashed hurdle, luck is an unlikely explanation.",
            lambda result: not result.anytime,
        ),
        "looks": Figure(
            _draw_looks,
            "The top of a band is a strategy's score after so many periods, and the bottom is its lower "
            "limit. It survives once that is above zero. The earlier limits use the serial dependence and skew "
            "of the whole history, so they can differ a little from those of an audit made then.",
            lambda result: result._path is not None,
        ),
        "candidates": Figure(
            _draw_candidates,
            "A dot is a strategy's score on its own history, and its line runs down to the lower limit on its "
            "true score in these periods. A limit far below all the scores is drawn as none. Filled dots "
            "survive.",
        ),
    },
    details=_details,
    subject=lambda result: {"Tested": f"{_strategies(result)}, against {result.against}"},
    rows=lambda result: f"{result.n:,} periods",
    passed=lambda result: {"Survivors": roll_call(result.survivors)},
    commentary={"ragged", "resolution", "shared_dependence"},
    if_there_is_room={"uncertain_volatility"},  # it is about the lower limits, on which no verdict rests
)
_WITHHELD = scores_alone(
    VIEW,
    nouns=("strategy", "strategies"),
    opening=_opening,
    scores=_scores,
    score_name=_score_name,
    caption="A dot is a strategy's score on its own history. Any of them may be luck.",
)
register(Audit, VIEW, withheld=_WITHHELD)
