"""An audit, shown."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._results.audit import Audit, OtherMethods
from rademacher._views.candidates import USUAL_ROWS, cell, rest
from rademacher._views.figures.canvas import (
    VERMILION,
    frame,
    key,
    mark,
)
from rademacher._views.figures.histogram import against_noise
from rademacher._views.figures.intervals import MOST_NAMED, intervals
from rademacher._views.layout import Block, confidence, figure, paragraph, table
from rademacher._views.view import View

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_METRICS = {"sharpe": "Sharpe ratio", "mean": "mean return", "ic": "mean IC"}


def _numbers(result: Audit) -> Iterator[Block]:
    level, metric, strategies = confidence(result.delta), _METRICS[result.metric], result.table
    excess = "" if result.against == "zero" else " of the excess"
    yield paragraph(
        f"Audit of {len(strategies):,} {'strategies' if len(strategies) > 1 else 'strategy'} over {result.n:,} "
        f"periods, against {result.against}. Scores are the {metric}{excess}, {_units(result)}."
    )
    yield paragraph(result.best, "Strongest evidence: ")
    yield table(
        [
            ("Its score", figure(result.score), "exact, on its own history"),
            (
                "Its hurdle",
                cell(result.hurdle, up=True),
                f"approximate: the score it needs for {level} confidence, given its history and all the tries",
            ),
            (
                "p-value",
                figure(result.p_value),
                "approximate: the chance that luck gives some strategy evidence this strong",
            ),
            (
                "Noise best",
                figure(result.noise_best),
                "simulated: the highest score that pure luck reaches, on average",
            ),
            (
                "Effective trials",
                f"{result.effective_trials:,.0f}",
                f"estimate: the {result.n_tested:,} tested are as lucky as this many unrelated ones",
            ),
            (
                "Block",
                f"{result.block:,}",
                f"periods resampled together; bootstrap-t, {result.n_draws:,} draws, seed {result.seed}",
            ),
        ]
    )
    margin = strategies[result.metric] / strategies["hurdle"]
    ranked = strategies.assign(margin=-margin).sort_values(["p_adjusted", "margin"]).head(USUAL_ROWS)
    rows = [
        (
            str(name),
            f"{row['n']:,.0f}",
            cell(row[result.metric]),
            cell(row["lower"], down=True),
            cell(row["hurdle"], up=True),
            cell(row["p_adjusted"]),
            "survives" if name in result.survivors else "untested" if math.isnan(row["p_adjusted"]) else "",
        )
        for name, row in ranked.iterrows()
    ]
    yield ""
    yield table([("", *strategies.columns, ""), *rows], right=range(1, 6), headings=1)
    yield from rest(len(strategies))
    yield paragraph(
        f"The lower limits hold all at once with about {level} confidence. Each hurdle suits that "
        "strategy's own history and noise. A score above it survives; one just below it can too, once stronger "
        "survivors are out of the race. The adjusted p-value decides. Approximate figures (asymptotic ones) "
        "grow more accurate with a longer history."
    )
    if result.compare:
        yield ""
        yield from _other_lines(result.compare)


def _other_lines(others: OtherMethods) -> Iterator[Block]:
    serum = others.anti_serum
    yield paragraph(f"Other methods. The first two are about the highest Sharpe ratio, {others.strategy}.")
    yield table(
        [
            (
                "Anti-Serum limit",
                figure(serum.lower),
                "estimate: no theorem for unbounded returns, and very wide",
            ),
            ("  Sharpe ratio", figure(serum.sharpe), ""),
            ("  less search", figure(serum.search), "twice the noise best"),
            ("  less estimation", figure(serum.estimation), "3·√(2 ln(2/δ)/T)"),
            ("  less union", figure(serum.union), "√(2 ln(2N/δ)/T), which pays for the search again"),
            (
                "Deflated Sharpe",
                figure(others.deflated_sharpe),
                "estimate: a confidence, so high is good. It takes trials and periods to be independent, and "
                "all spread among Sharpe ratios to be luck",
            ),
            (
                "SPA p-value",
                figure(others.spa_p_value),
                "approximate: like our p-value, but it discounts plainly bad strategies and names no survivor",
            ),
            (
                "Overfitting",
                cell(others.overfitting) or "none",
                f"exact over {others.n_splits:,} splits: how often one half's winner is below the median in "
                "the other. It judges the ranking, not the profit",
            ),
        ],
        right=[1],
    )


def _units(result: Audit) -> str:
    if result.metric == "ic":
        return "a period"
    if result.periods_per_year is None:
        return "a period, not annualised"
    return f"annualised at {result.periods_per_year:,.10g} periods a year"


def _score_name(result: Audit) -> str:
    annualised = result.periods_per_year is not None and result.metric != "ic"
    return f"{_METRICS[result.metric]}, {'annualised' if annualised else 'a period'}"


def _draw_noise(ax: "Axes", result: Audit) -> None:
    against_noise(ax, result.draws, real=("Its score", result.score), hurdle=result.hurdle, delta=result.delta)
    frame(ax, f"{result.best} beside the best that noise finds", _score_name(result), "draws")
    key(ax)


def _draw_candidates(ax: "Axes", result: Audit) -> None:
    table = result.table.dropna(subset="p_adjusted")
    table = table.assign(score=table[result.metric], upper=table[result.metric])
    title = f"Strategies, with simultaneous {confidence(result.delta)} lower limits"
    ranked = table.sort_values("score", ascending=False, kind="stable")
    intervals(ax, ranked, result.survivors, ("survives", "could be luck"), title, _score_name(result))
    mark(ax, 0, "no edge", VERMILION, "--", level=len(table) > MOST_NAMED)
    key(ax)


VIEW: View[Audit] = View(
    title="Backtest audit",
    verdict=lambda result: result.verdict,
    numbers=_numbers,
    kinds=lambda result: {"exact", "sampled", "asymptotic", "estimate"},
    figures={"noise": _draw_noise, "candidates": _draw_candidates},
    assumptions=lambda result: result.assumptions,
)
