"""A certified limit as a `Bound`."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rademacher._questions.bound.losses import Loss
from rademacher._questions.bound.result import Bound


def limit_of(
    terms: dict[str, float],
    method: str,
    *,
    n: int,
    train_error: float,
    assumes: Iterable[str],
    loss_range: tuple[float, float] | None = None,
) -> Bound:
    """`Issuer` fills in what belongs to the call."""
    return Bound(
        value=math.fsum(terms.values()),
        kind="certified",
        terms=terms,
        method=method,
        certified=True,
        vacuous=False,
        textbook=None,
        union=None,
        rows_needed=None,
        train_error=train_error,
        loss_range=loss_range,
        n=n,
        delta=math.nan,
        assumptions=tuple(assumes),
        complexity=None,
        seed=None,
        input_hash=None,
    )


@dataclass(frozen=True)
class Issuer:
    """What all of one model's certificates have in common."""

    delta: float
    seed: int
    input_hash: str

    def issued(self, limit: Bound, n_classes: int, assumes: Iterable[str] = ()) -> Bound:
        return replace(
            limit,
            vacuous=limit.value >= Loss(limit.loss_range, n_classes=max(2, n_classes)).trivial,
            textbook=None,
            delta=self.delta,
            assumptions=(*assumes, *limit.assumptions),
            seed=self.seed,
            input_hash=self.input_hash,
            notes=(),
        )
