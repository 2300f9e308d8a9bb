"""A search of any kind, as a list of named estimators."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rademacher._core import Note
from rademacher._core.secrets import masked, setting_text

_LONGEST_VALUE = 60


@dataclass(frozen=True, eq=False, kw_only=True)
class Search:
    description: str
    names: list[str]
    estimators: list[Any]
    settings: list[Mapping[str, Any]]
    cv: Any = None
    may_stratify: bool = True  # scikit-learn does only if the estimator classifies before any setting is made
    scoring: Any = None
    is_adaptive: bool = False  # whether it chose candidates by the scores of earlier ones
    is_unseeded: bool = False  # whether its candidates were drawn here, with the seed of the run
    own_best: int | None = None  # what it found itself, if it has been run
    own_scores: list[float] = field(default_factory=list)  # where they are on the scale of `scoring`
    own_merits: list[float] = field(default_factory=list)  # on any scale, where higher is better
    notes: tuple[Note, ...] = ()


def spelt(settings: Mapping[str, Any]) -> str:
    """Without a pipeline's steps, unless two settings would then have one name."""
    short = [name.rpartition("__")[2] for name in settings]
    names = short if len(set(short)) == len(short) else list(settings)
    pairs = zip(names, map(_short_value, settings, settings.values()), strict=True)
    return ", ".join(f"{name}={value}" for name, value in pairs) or "defaults"


def _short_value(name: str, value: Any) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else str(savable(name, value))
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"


def savable(name: str, value: Any) -> Any:
    """A setting as JSON can hold it. An object becomes its text, which must not change from run to run."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, str):
        return setting_text(name, value)
    if isinstance(value, int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    text = " ".join(repr(value).split())
    return str(getattr(value, "__name__", type(value).__name__)) if " at 0x" in text else masked(text)
