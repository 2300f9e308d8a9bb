"""Audits and leaderboards as text."""

import math
from collections.abc import Iterator

from rademacher._backtests.other_methods import OtherMethods
from rademacher._questions.audit import Audit
from rademacher._questions.leaderboard import Leaderboard
from rademacher._views.layout import Block, confidence, figure, paragraph, table, with_error

USUAL_ROWS = 20
_METRICS = {"sharpe": "Sharpe ratio", "mean": "mean return", "ic": "mean IC"}


def _number(value: float) -> str:
    return "" if math.isnan(value) else figure(value) if math.isfinite(value) else "none"


def _limit(value: float, *, up: bool) -> str:
    """Rounded outwards, so that the printed limit is true."""
    if not math.isfinite(value) or value == 0:
        return _number(value)
    return figure(value, up=True) if up else f"-{figure(-value, up=True)}".removeprefix("--")


def _rest(n_rows: int, rows: int) -> Iterator[Block]:
    if n_rows > rows:
        yield f"  … and {n_rows - rows:,} more, in .table, --csv or --json."


def _units(result: Audit) -> str:
    if result.metric == "ic":
        return "a period"
    if result.periods_per_year is None:
        return "a period, not annualised"
    return f"annualised at {result.periods_per_year:,.10g} periods a year"


def score_name(result: Audit) -> str:
    annualised = result.periods_per_year is not None and result.metric != "ic"
    return f"{_METRICS[result.metric]}, {'annualised' if annualised else 'a period'}"


def audit_lines(result: Audit) -> Iterator[Block]:
    level, metric, strategies = confidence(result.delta), _METRICS[result.metric], result.table
    excess = "" if result.against == "zero" else " of the excess"
    yield paragraph(result.verdict)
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
                _limit(result.hurdle, up=True),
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
            _number(row[result.metric]),
            _limit(row["lower"], up=False),
            _limit(row["hurdle"], up=True),
            _number(row["p_adjusted"]),
            "survives" if name in result.survivors else "untested" if math.isnan(row["p_adjusted"]) else "",
        )
        for name, row in ranked.iterrows()
    ]
    yield ""
    yield table([("", *strategies.columns, ""), *rows], right=range(1, 6), headings=1)
    yield from _rest(len(strategies), USUAL_ROWS)
    yield paragraph(
        f"The lower limits hold all at once with about {level} confidence. Each hurdle suits that "
        "strategy's own history and noise. A score above it survives; one just below it can too, once stronger "
        "survivors are out of the race. The adjusted p-value decides. Approximate figures (asymptotic ones) "
        "grow more accurate with a longer history."
    )
    if result.compare:
        yield ""
        yield from _other_lines(result.compare)
    yield paragraph(" ".join(result.assumptions), "Assumes: ")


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
                _number(others.overfitting) or "none",
                f"exact over {others.n_splits:,} splits: how often one half's winner is below the median in "
                "the other. It judges the ranking, not the profit",
            ),
        ],
        right=[1],
    )


def leaderboard_lines(result: Leaderboard) -> Iterator[Block]:
    level, models = confidence(result.delta), result.table
    groups = f" in {result.n_groups:,} groups" if result.n_groups else ""
    yield paragraph(result.verdict)
    yield paragraph(
        f"Leaderboard of {len(models):,} model{'s' * (len(models) > 1)} on {result.n:,} items{groups}. "
        f"{'Higher' if result.higher_is_better else 'Lower'} is better. "
        f"{result.n_draws:,} draws, seed {result.seed}."
    )
    yield table(
        [
            ("Best score", figure(result.score), "exact, on these items"),
            ("Optimism", figure(result.optimism), "estimate: how much of it is luck, given the real gaps"),
            (
                "Complexity",
                with_error(result.complexity, result.stderr),
                "sampled: how much would be, if all were equally good",
            ),
        ]
    )
    certified = "certified_lower" in models
    ranked = models.sort_values("score", ascending=not result.higher_is_better, kind="stable").head(USUAL_ROWS)
    rows = [["", "score", "interval", *["certified"] * certified, "p_value", ""]]
    for name, row in ranked.iterrows():
        spans = [
            f"{_limit(row[f'{kind}lower'], up=False)} to {_limit(row[f'{kind}upper'], up=True)}"
            for kind in ["", *["certified_"] * certified]
        ]
        rows.append(
            [str(name), figure(row["score"]), *spans, figure(row["p_value"]), "tied" * (name in result.tied)]
        )
    yield ""
    yield table(rows, right=range(1, len(rows[0]) - 1), headings=1)
    yield from _rest(len(models), USUAL_ROWS)
    scope = (
        "for the score expected of groups of just these sizes"
        if result.n_groups
        else "if the items are independent draws"
    )
    yield paragraph(
        f"The intervals hold all at once, and the tied set holds the truly best model, each with {level} "
        "confidence (asymptotic). Ties come from comparing models item by item, which can separate two whose "
        "intervals overlap."
        + f" The certified intervals hold all at once at any sample size, {scope}."
        * certified
    )
    yield paragraph(" ".join(result.assumptions), "Assumes: ")
