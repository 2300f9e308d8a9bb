"""Whether an Optuna study chose its trials by the scores of earlier ones.

A storage does not keep the sampler. A study that is opened again has a new one, TPE unless another is given,
which says nothing about the trials that are there.
"""

from typing import Any, NamedTuple

import numpy as np

_NON_ADAPTIVE = ("BruteForceSampler", "GridSampler", "QMCSampler", "RandomSampler")
# The starts of the system attributes that a sampler leaves on a trial which it fitted to the earlier ones.
_MARKS = {"TPESampler": ("tpe:",), "CmaEsSampler": ("cma:", "cmawm:", "sepcma:"), "GPSampler": ("gp:",)}
_DEEPEST = 4  # a sampler's generator may be inside a second sampler, inside a wrapper


class Sampler(NamedTuple):
    name: str
    is_adaptive: bool | None


def sampler_of(study: Any, trials: list[Any]) -> Sampler:
    """What the trials record comes before what the study holds."""
    keys = {key for trial in trials for key in trial.system_attrs}
    for name, marks in _MARKS.items():
        if any(key.startswith(marks) for key in keys):
            return Sampler(name, True)
    # An enqueued trial has `fixed_params`, and is the user's own choice.
    if "grid_id" in keys and all({"grid_id", "fixed_params"} & trial.system_attrs.keys() for trial in trials):
        return Sampler("GridSampler", False)
    name = type(study.sampler).__name__
    # A grid marks every trial that it makes, so here some came from elsewhere.
    if name == "GridSampler" or not _has_drawn(study.sampler, _DEEPEST):
        return Sampler("sampler unknown", None)
    return Sampler(name, name not in _NON_ADAPTIVE)


def _has_drawn(thing: Any, depth: int) -> bool:
    """Whether it holds a generator that has moved on from its seed, which is the first word of its state."""
    if isinstance(thing, np.random.RandomState):
        words = thing.get_state(legacy=False)["state"]["key"]
        return not np.array_equal(
            words, np.random.RandomState(words[0]).get_state(legacy=False)["state"]["key"]
        )
    parts = getattr(thing, "__dict__", {}).values() if depth else ()
    return any(_has_drawn(part, depth - 1) for part in parts)
