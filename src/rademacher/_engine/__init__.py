"""The mean: the one loop over draws, with its seeds, batches, workers and progress."""

from rademacher._engine.enumerate import all_signs, as_sums, enumeration
from rademacher._engine.loop import Run, add_up
from rademacher._engine.progress import Progress
from rademacher._engine.sample import MOST_DRAWS, sample
from rademacher._engine.seeds import Seed, as_seed

__all__ = [
    "MOST_DRAWS",
    "Progress",
    "Run",
    "Seed",
    "add_up",
    "all_signs",
    "as_seed",
    "as_sums",
    "enumeration",
    "sample",
]
