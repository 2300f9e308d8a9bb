"""One recorded integer stands behind every random choice in a run."""

import secrets

import numpy as np
from numpy.typing import NDArray

from rademacher._core import options

Seed = int | np.integer | np.random.Generator | np.random.SeedSequence | None
_SEED_BITS = 32  # short enough to retype


def as_seed(rng: Seed) -> int:
    if rng is None:
        return secrets.randbits(_SEED_BITS)
    if isinstance(rng, np.random.Generator):
        return int(rng.integers(1 << _SEED_BITS))
    if isinstance(rng, np.random.SeedSequence):
        return int(rng.generate_state(1)[0])
    return options.whole_number("rng", rng, 0)


def real_seed(seed: int) -> int:
    """The learner's seed on the real labels: one more of the same kind as the draws'."""
    return int(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(2,))).random_raw() >> 33)


def learner_seeds(seed: int, start: int, stop: int) -> NDArray[np.uint32]:
    """A seed for each draw, from a stream apart from the noise. 31 bits, which every learner accepts."""
    stream = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(1,))).advance(start)
    return (stream.random_raw(stop - start) >> np.uint64(33)).astype(np.uint32)
