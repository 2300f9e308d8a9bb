"""Units that are folds of cross-validation, and so share their training rows."""

from dataclasses import dataclass
from typing import ClassVar

from rademacher._inference.designs.clusters import Design, like


@dataclass(frozen=True, eq=False, kw_only=True)
class Folds(Design):
    folds_a_repeat: float
    can_resample: ClassVar[bool] = False

    @property
    def inflation(self) -> float:
        """Nadeau and Bengio's: a mean of J folds has 1/J + n_test/n_train of one fold's variance."""
        return 1 + len(self.sizes) / (self.folds_a_repeat - 1)

    @property
    def is_independent(self) -> bool:
        return False


def as_folds(design: Design, folds_a_repeat: float) -> Folds:
    return like(Folds, design, folds_a_repeat=folds_a_repeat)
