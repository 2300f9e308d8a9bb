"""What a saved result must agree with in itself. Only what has held in every release is asked."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._core.phrases import quoted
from rademacher._questions.assess.result import Assessment, Comparison
from rademacher._questions.audit.result import Audit
from rademacher._questions.audit_search.result import SearchAudit
from rademacher._questions.bound.result import Bound
from rademacher._questions.complexity.result import Complexity
from rademacher._questions.leaderboard.result import Leaderboard
from rademacher._questions.shuffle_test.result import ShuffleTest
from rademacher._questions.verify.result import Verification
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd

# Each rule, as whether it holds and what to say if not. A rule may rest on those before it.
_Rules = Iterator[tuple[object, str]]
_ROUNDING = 1e-9
_LARGEST = 1e306  # beyond it, a figure's axis overflows
_MOST_COUNTED = 2**63
_TERMS = {
    "train_error",
    "test_error",
    "margin_loss",
    "twin_error",
    "disagreement",
    "complexity",
    "sampling",
    "sample_variation",
    "confidence",
    "union",
}
_CEILINGS = {"counting", "trace", "longest_row", "moments", "parts", "peeling"}
_ERRORS = ("train_error", "noise_fit", "cv_error", "test_error", "baseline_error")
_SCORES = ("train_score", "noise_score", "cv_score", "test_score", "baseline_score")


def contradiction(result: Result) -> str | None:
    """The first that is found, in words."""
    for rules in (_any_result, _BY_QUESTION[result.question]):
        for holds, problem in rules(result):
            if not holds:
                return problem
    return None


def _any_result(result: Any) -> _Rules:
    if hasattr(result, "delta"):
        yield 0 < result.delta < 1, f"delta is {result.delta:g}, which is not between 0 and 1"
    for field in fields(result):
        value = getattr(result, field.name)
        if field.name in ("n", "n_draws", "n_failed", "n_reached", "n_tested", "n_test", "n_groups"):
            fewest = int(field.name in ("n", "n_test", "n_groups"))
            yield value is None or fewest <= value < _MOST_COUNTED, f"{field.name} cannot be {quoted(value)}"
        elif field.name == "stderr":
            yield value is None or 0 <= value < math.inf, f"stderr cannot be {value}"
        yield not any(map(_is_vast, _floats(value))), f"{field.name} holds a number beyond {_LARGEST:g}"


def _floats(value: Any) -> Iterator[Any]:
    """The numbers, and arrays of them, that a field holds."""
    if isinstance(value, float | np.ndarray):
        yield value
    elif is_dataclass(value) and not isinstance(value, Result):
        yield from _floats(tuple(vars(value).values()))
    elif isinstance(value, tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _floats(part)
    elif hasattr(value, "columns"):
        yield value.select_dtypes("float").to_numpy()


def _is_vast(numbers: Any) -> bool:
    return bool((np.isfinite(numbers) & (np.abs(numbers) > _LARGEST)).any())


def _finite(record: object, *names: str) -> _Rules:
    for name in names:
        value = getattr(record, name)
        yield value is None or np.isfinite(value).all(), f"{name} is not a finite number"


def _chances(**chances: Any) -> _Rules:
    for name, values in chances.items():
        values = np.asarray(values, float)
        yield not ((values < 0) | (values > 1 + _ROUNDING)).any(), f"{name} is outside 0 to 1"


def _agree(first: float | None, second: float | None) -> bool:
    """A table has NaN for None."""
    first, second = (math.nan if one is None else float(one) for one in (first, second))
    return math.isclose(first, second, rel_tol=_ROUNDING) or (math.isnan(first) and math.isnan(second))


def _draws(result: Any) -> _Rules:
    n_held = len(result.draws)
    yield n_held == result.n_draws, f"n_draws is {result.n_draws:,}, and it holds {n_held:,} draws"


def _columns(table: "pd.DataFrame", names: Iterable[str], called: str = "table") -> _Rules:
    yield table.index.is_unique, f"its {called} has a name twice"
    for name in names:
        yield name in table, f"its {called} lacks the column {quoted(name)}"
        yield table[name].dtype.kind in "iuf", f"the column {quoted(name)} of its {called} is not all numbers"


def _listed(result: Any, *roles: str) -> _Rules:
    """Each of these fields is a name, several or None."""
    for role in roles:
        value = getattr(result, role)
        names = () if value is None else (value,) if isinstance(value, str) else value
        yield len(set(names)) == len(names), f"{role} has a name twice"
        for name in names:
            yield name in result.table.index, f"{quoted(name)} stands in {role}, and is not in its table"


def _best(result: Any, column: str) -> _Rules:
    yield from _finite(result, "score")
    in_table = result.table.loc[result.best, column]
    yield _agree(result.score, in_table), f"score is not the one that its table gives {quoted(result.best)}"


def _first_place(result: Leaderboard | SearchAudit, scores: "pd.Series[float]") -> _Rules:
    """`scores` are better if higher."""
    yield from _listed(result, "best", "tied", "winner")
    yield from _best(result, "score")
    top, slack = scores.max(), _ROUNDING * scores.abs().max()
    yield scores[result.best] >= top - slack, f"{quoted(result.best)} is best, and another scores better"
    yield result.best in result.tied, f"{quoted(result.best)} is best, and is not among the tied"
    yield result.winner in (None, result.best), f"{quoted(result.winner)} is the winner, and is not the best"
    yield result.winner is None or len(result.tied) == 1, "it has a winner, and others are tied with it"


def _audit(result: Audit) -> _Rules:
    table = result.table
    yield from _columns(table, ("n", result.metric, "lower", "hurdle", "p_adjusted"))
    yield from _listed(result, "best", "survivors")
    yield from _best(result, result.metric)
    yield from _finite(result, "p_value", "periods_per_year")
    yield from _chances(p_value=result.p_value, p_adjusted=table["p_adjusted"])
    yield from _draws(result)
    tested = table[table["p_adjusted"].notna()]
    yield len(tested) == result.n_tested, f"n_tested is {result.n_tested:,}, and its table has {len(tested):,}"
    for name in (result.best, *result.survivors):
        yield name in tested.index, f"{quoted(name)} is best or survives, and has no p-value"
    yield np.isfinite(tested[result.metric]).all(), "a strategy that was tested has no score"
    yield table["n"].between(0, result.n).all(), "a strategy's number of periods is not within n"
    yield 1 <= result.block < _MOST_COUNTED, f"block cannot be {quoted(result.block)}"
    yield from _finite(result, "optimism", "benchmark_score")
    yield not (result.withheld and result.survivors), "its verdict is withheld, and it has survivors"
    members = sorted(name for idea in result.ideas for name in idea)
    yield (
        not result.ideas or (all(result.ideas) and members == sorted(result.survivors)),
        "ideas and survivors disagree",
    )
    yield result.control == "fwer" or "t" in table, "its table lacks the column 't'"
    if others := result.compare:
        yield others.strategy in table.index, f"{quoted(others.strategy)} is compared, and is not in its table"
        yield from _chances(spa_p_value=others.spa_p_value, deflated_sharpe=others.deflated_sharpe)
        yield from _chances(overfitting=others.overfitting)


def _leaderboard(result: Leaderboard) -> _Rules:
    table = result.table
    yield from _columns(table, ("score", "lower", "upper", "p_value"))
    gaps = ("gap", "gap_lower", "gap_upper")
    for group in (("certified_lower", "certified_upper"), ("rank_lower", "rank_upper"), gaps):
        if any(name in table for name in group) or (group is gaps and result.baseline is not None):
            yield from _columns(table, group)
    for name in (name for name in ("score", "gap", "rank_lower", "rank_upper") if name in table):
        yield np.isfinite(table[name]).all(), f"the column {name!r} of its table is not all finite"
    for low in (name for name in ("lower", "certified_lower", "rank_lower", "gap_lower") if name in table):
        high = low.replace("lower", "upper")
        slack = _ROUNDING * table[high].abs().clip(upper=_LARGEST)
        yield not (table[low] > table[high] + slack).any(), f"a model's {low} is above its {high}"
    yield from _first_place(result, table["score"] * (1 if result.higher_is_better else -1))
    yield from _finite(result, "optimism", "complexity", "margin")
    yield from _chances(p_value=table["p_value"])
    yield from _draws(result)
    claims = result.winner, result.better, result.worse, result.no_worse, *(result.winners or {}).values()
    has_claim = any(claims) or len(result.tied) < len(table)
    yield not (result.withheld and has_claim), "its verdict is withheld, and it sets models apart"
    yield from _against_baseline(result)
    yield from _benchmarks(result)
    if gap_errors := result._gap_errors:
        n_paired = len(gap_errors.names)
        yield set(gap_errors.names) <= set(table.index), "a name in gap_errors is not in its table"
        yield len(gap_errors.errors) == math.comb(n_paired, 2), "gap_errors lacks a pair, or has one too many"


def _against_baseline(result: Leaderboard) -> _Rules:
    yield from _listed(result, "baseline", "better", "worse", "no_worse")
    if result.baseline is None:
        is_compared = result.better or result.worse or result.no_worse or "gap" in result.table
        yield not is_compared, "it compares models with a baseline, and names none"
        return
    table = result.table
    yield len(table) > 1, "the baseline is its only model"
    least = table["gap_lower"] if result.higher_is_better else -table["gap_upper"]
    most = table["gap_upper"] if result.higher_is_better else -table["gap_lower"]
    is_shown = {"better": least > 0, "worse": most < 0, "no_worse": least > -(result.margin or 0)}
    for role, shown in is_shown.items():
        for name in getattr(result, role):
            yield shown[name], f"{quoted(name)} stands in {role}, which its limits do not show"


def _benchmarks(result: Leaderboard) -> _Rules:
    if (scores := result.by_benchmark) is not None:
        yield set(scores.index) == set(result.table.index), "by_benchmark and its table have different models"
        yield from _columns(scores, [*scores.columns, *(result.winners or ())], "by_benchmark")
    yield scores is not None or not result.winners, "it has winners of benchmarks, and no by_benchmark"
    for name in filter(None, (result.winners or {}).values()):
        yield name in result.table.index, f"{quoted(name)} stands in winners, and is not in its table"


def _search(result: SearchAudit) -> _Rules:
    table = result.table
    yield from _columns(table, ("score", "stderr", "wins"))
    for name in ("tied", "remark"):
        yield name in table, f"its table lacks the column {name!r}"
    yield not np.isinf(table[["score", "stderr"]].to_numpy()).any(), "a score or its stderr is infinite"
    yield from _first_place(result, table["score"])
    yield from () if result.withheld else _finite(result, "corrected")
    yield from _chances(wins=table["wins"])
    is_tied = table.index.isin(result.tied)
    yield table["tied"].dtype == bool and (table["tied"] == is_tied).all(), "tied and its table disagree"
    n_failed = int(table["score"].isna().sum())
    yield n_failed == result.n_failed, f"n_failed is {result.n_failed:,}, and its table has {n_failed:,}"
    yield from _draws(result)


def _shuffle_test(result: ShuffleTest) -> _Rules:
    yield from _finite(result, "score", "p_value", "p_interval", "resolution")
    yield from _chances(p_value=result.p_value, p_interval=result.p_interval, resolution=result.resolution)
    yield result.p_interval[0] <= result.p_interval[1], "p_interval runs backwards"
    yield from _draws(result)
    n_reached, n_draws, n_failed = result.n_reached, result.n_draws, int(np.isnan(result.draws).sum())
    yield n_failed == result.n_failed, f"n_failed is {result.n_failed:,}, and its draws show {n_failed:,}"
    compared = result.score if result.compared_score is None else result.compared_score
    n_surely = n_failed + int((result.draws > compared).sum())
    yield n_surely <= n_reached <= n_draws, f"n_reached is {n_reached:,}, which its draws do not bear out"
    expected = n_reached / max(n_draws, 1) if result.stopped_early else (n_reached + 1) / (n_draws + 1)
    yield (
        result.sequential or result.extended or _agree(result.p_value, expected),
        "p_value does not follow from n_reached and n_draws",
    )
    if result.withheld:
        yield not result.significant, "its verdict is withheld, and it is significant"
    elif result.significant:
        yield result.p_value <= result.delta * (1 + _ROUNDING), "it is significant, with a p-value above delta"
    elif not any(note.code == "unfair_coins" for note in result.notes):
        yield result.p_value > result.delta, "it is not significant, with a p-value below delta"


def _bound(result: Bound) -> _Rules:
    yield from _finite(result, "value", "train_error", "loss_range", "margin")
    yield result.method.isprintable(), f"there is no method {quoted(result.method)}"
    for name in result.terms:
        yield name in _TERMS, f"there is no term {quoted(name)}"
    terms = list(result.terms.values())
    slack = _ROUNDING * sum(map(abs, terms))
    yield terms and abs(sum(terms) - result.value) <= slack < math.inf, "value is not the sum of its terms"
    yield result.certified == (result.kind == "certified"), "certified and kind disagree"
    yield result.n_classes is None or 2 <= result.n_classes < _MOST_COUNTED, "n_classes is not 2 or more"
    # A model's certificate does not say how many classes there were, and a guess among many errs nearly always.
    least, most = (1 - 1 / result.n_classes,) * 2 if result.n_classes else (0.5, 1)
    least, most = (result.loss_range[1],) * 2 if result.loss_range else (least, most)
    follows = result.value >= least if result.vacuous else result.value < most
    yield follows, "vacuous does not follow from its value"


def _complexity(result: Complexity) -> _Rules:
    yield from _finite(result, "value", "upper", "massart", "sauer")
    yield from _draws(result)
    for name, ceiling in result.ceilings.items():
        yield name in _CEILINGS, f"there is no ceiling {quoted(name)}"
        yield math.isfinite(ceiling), f"the ceiling {quoted(name)} is not a finite number"
    proven = "sampled" if result.n_draws else "exact" if result.sup == "exact" else "certified"
    yield (
        result.kind == ("estimate" if result.sup == "lower" else proven),
        "kind does not follow from its draws",
    )
    yield not (result.exact and result.n_draws), "it is exact, and has draws"
    yield result.exact or result.kind != "exact", "exact and kind disagree"
    if result.fraction is not None:
        gap = abs(result.fraction - Fraction(result.value))
        yield gap <= _ROUNDING * max(1, abs(result.value)), "value and fraction disagree"
    if result.n_draws:
        slack = _ROUNDING * np.abs(result.draws).max()
        is_mean = np.isfinite(result.draws).all() and abs(result.draws.mean() - result.value) <= slack
        yield is_mean, "value is not the mean of its draws"
    if result._patterns is not None:
        yield result.n < 64 and len(result._patterns) == 2**result.n, "patterns does not have 2^n rows"
        yield all(math.isfinite(one.score) for one in result._patterns), "a pattern has no score"
    is_small = result.exact and result.sup != "upper" and result.n <= 4
    yield result._patterns is not None or not is_small, "it is exact on few rows, and lacks its patterns"


def _assessment(result: Assessment) -> _Rules:
    yield from _finite(result, *_ERRORS, "estimate")
    yield from _draws(result)
    yield result.n_failed < result.n_draws or result.noise_fit is None, "n_failed leaves no draws"
    yield from _finite(result, *_SCORES)
    if limit := result.score_certificate:
        yield result.scoring, "it has a score_certificate, and no scoring"
        yield (
            math.isfinite(limit.lower) and 0 < limit.delta < 1,
            "its score_certificate has no limit or no delta",
        )
        if (measured := result.test_score) is not None:
            slack = _ROUNDING * max(1, abs(measured))
            yield limit.lower <= measured + slack, "its score_certificate is above the held-out score"
    if other := result.rademacher_bound:
        yield (
            result.certificate and result.certificate.value <= other.value,
            "certificate is not the least limit",
        )
    yield (result.loss == "squared") == (result.n_classes is None), "loss and n_classes disagree"
    yield (result.test_error is None) == (result.n_test is None), "it has only one of test_error and n_test"
    if result.loss == "0-1":
        yield from _chances(**{name: getattr(result, name) for name in _ERRORS if name != "noise_fit"})


def _comparison(result: Comparison) -> _Rules:
    table = result.table
    yield from _columns(table, ("n", *_ERRORS, "stderr", "estimate", "certificate"))
    yield list(table.index) == list(result.assessments), "its table and its assessments have different names"
    yield len({one.scoring for one in result.assessments.values()}) == 1, "its models have different scores"
    if any(one.scoring for one in result.assessments.values()):
        yield from _columns(table, (*_SCORES, "score_lower"))
    yield result.sweep is None or "value" in table, "its table lacks the column 'value'"
    for name, one in result.assessments.items():
        figures = {column: getattr(one, column) for column in ("n", *_ERRORS, "stderr", "estimate")}
        figures["certificate"] = one.certificate and one.certificate.value
        for column, figure in figures.items():
            problem = f"its table and the assessment of {quoted(name)} disagree on {column}"
            yield _agree(figure, table[column][name]), problem


def _verification(result: Verification) -> _Rules:
    yield result.checks, "it has no checks"
    yield result.passed == all(check.passed for check in result.checks), "passed and its checks disagree"


_BY_QUESTION: dict[str, Callable[[Any], _Rules]] = {
    "assess": _assessment,
    "audit": _audit,
    "audit_search": _search,
    "bound": _bound,
    "compare": _comparison,
    "complexity": _complexity,
    "leaderboard": _leaderboard,
    "shuffle_test": _shuffle_test,
    "verify": _verification,
}
