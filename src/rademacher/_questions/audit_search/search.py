"""A search of any kind, as a list of named estimators."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rademacher._core import Note
from rademacher._core.digests import digest
from rademacher._core.model_text import setting_text

_LONGEST_VALUE = 60
_MOST_REACHABLE = 1e250  # delta over this must not underflow


@dataclass(frozen=True, eq=False, kw_only=True)
class Search:
    description: str
    names: list[str]
    estimators: list[Any]
    settings: list[Mapping[str, Any]]
    cv: Any = None
    may_stratify: bool = True  # scikit-learn does only if the estimator classifies before any setting is made
    scoring: Any = None
    is_adaptive: bool | None = False  # whether it chose candidates by earlier scores. None if nothing says
    is_unseeded: bool = False  # whether its candidates were drawn here, with the seed of the run
    own_best: int | None = None  # what it found itself, if it has been run
    own_scores: list[float] = field(default_factory=list)  # where they are on the scale of `scoring`
    own_objectives: list[list[float]] = field(default_factory=list)  # by each objective, where higher is better
    infeasible: list[Mapping[str, Any]] = field(default_factory=list)  # settings that were tried and ruled out
    notes: tuple[Note, ...] = ()

    @cached_property
    def n_reachable(self) -> float | None:
        """For a search that may have adapted, the size of the grid that its settings' values span.

        It may have climbed to the luckiest point of that grid, though it tried few of them. A constraint may
        rule out the unlucky, so those count too.
        """
        tried = [*self.settings, *self.infeasible]
        if self.is_adaptive is False:
            return len(tried) if self.infeasible else None
        names = {name for settings in tried for name in settings}
        sizes = [len({digest(settings.get(name)) for settings in tried}) for name in names]
        return max(len(tried), min(math.prod(sizes), _MOST_REACHABLE))


def spelt(settings: Mapping[str, Any], estimator: Any) -> str:
    """Without a pipeline's steps, unless two settings would then have one name. It is safe to save."""
    short = [name.rpartition("__")[2] for name in settings]
    names = short if len(set(short)) == len(short) else list(settings)
    values = (_short_value(value, estimator) for value in settings.values())
    return ", ".join(f"{name}={value}" for name, value in zip(names, values, strict=True)) or "defaults"


def _short_value(value: Any, estimator: Any) -> str:
    if isinstance(value, int | float | None):  # without the wait for the estimator's choices
        return f"{value:.4g}" if isinstance(value, float) else setting_text(value)
    text = setting_text(value, estimator)
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"
