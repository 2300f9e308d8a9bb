"""A search's audit in words."""

import math
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context

from rademacher._core import Note
from rademacher._core.messages import no_verdict
from rademacher._core.phrases import no_clear_winner
from rademacher._inference.designs.blocks import Blocks
from rademacher._pipelines.rows import Rows
from rademacher._questions.audit_search.selection import Winner
from rademacher._questions.audit_search.splits import Splits


def withheld(winner: Winner, scoring: str, reason: Note) -> str:
    return f"{no_verdict(reason)} The best {scoring} is {_short(winner.score)}, which may mislead."


def verdict(winner: Winner, scoring: str, names: Sequence[str], n_scored: int, *, is_alone: bool) -> str:
    """`is_alone` if nothing else was tried."""
    score, corrected, best = _short(winner.score), _short(winner.corrected), names[winner.best]
    limit = (
        f" Its true value is likely to be at least {_floor(winner.lower)}."
        if math.isfinite(winner.lower)
        else ""
    )
    if winner.weak_fit is not None:
        worse = f"The fit to all the rows may be worse: its training score suggests {_short(winner.weak_fit)}."
        limit = f" {worse}{limit}"
    if n_scored == 1 and not is_alone:
        return f"{best} is the only candidate left, and its {scoring} is {score}.{limit}"
    if n_scored == 1:
        return f"{best} has no rival, so its {scoring} of {score} owes nothing to a search.{limit}"
    change = "still about that" if score == corrected else f"about {corrected}"
    said = f"The best {scoring} is {score}, and {change} without the luck of the search.{limit}"
    if winner.is_clear:
        return f"{said} {best} is the clear winner: it leads the rest by more than luck explains."
    leaders = [names[at] for at in winner.level]
    return f"{said} {no_clear_winner(leaders, len(winner.tied), n_scored, 'candidate')}"


def _floor(limit: float) -> str:
    return _short(float(Context(prec=3, rounding=ROUND_FLOOR).create_decimal(repr(limit))))


def _short(score: float) -> str:
    return f"{score:,.0f}" if 100 <= abs(score) < 1e12 else f"{score:#.3g}"


def assumptions(rows: Rows, splits: Splits, blocks: Blocks | None) -> tuple[str, ...]:
    units = "rows" if rows.groups is None else "groups"
    if blocks:
        units = units if rows.dates is None else "dates"
        independence = (
            f"The rows are a time series, blocks of {round(blocks.length * splits.periods_a_unit):,} "
            f"successive {units} are about independent, and the future is like them."
        )
    else:
        independence = f"The {units} are independent draws from the kind you care about."
    return independence, "Every candidate that was tried is here, with every step that looked at the labels."
