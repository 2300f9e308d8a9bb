"""Decision stumps."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from rademacher._core import InputError, Profile, Sup
from rademacher._core.arrays import as_matrix
from rademacher._core.labels import two_classes
from rademacher._core.phrases import counted
from rademacher._core.repeats import repeated_rows_note
from rademacher._core.types import Labels, Numbers
from rademacher.classes._helpers.cuts import Cuts


@dataclass(frozen=True, kw_only=True)
class Stump:
    """Predicts `above` where the feature exceeds `threshold`, else `below`. A constant rule has neither."""

    feature: str | None
    threshold: float | None
    above: Hashable
    below: Hashable
    n_errors: int
    train_error: float

    def __str__(self) -> str:
        if self.feature is None:
            return f"always {self.above}"
        return f"{self.above} if {self.feature} > {self.threshold}, else {self.below}"


class Stumps(Cuts):
    """Every ±1 rule that compares one feature with one threshold, either way round."""

    def __init__(self, X: Numbers) -> None:
        features = as_matrix(X, "X")
        width = features.values.shape[1]
        description = f"stumps on {counted(width, 'feature')}"
        super().__init__(features, two_sided=True, description=description)

    def best_stump(self, y: Labels) -> Stump:
        """The stump with the fewest errors on labels of two classes."""
        labels, signs = two_classes(y)
        if len(signs) != self.n:
            raise InputError(
                f"There are {len(signs):,} labels for {self.n:,} rows. Give one label a row.", code="mismatch"
            )
        (cut,), (agreement,) = self._best_cuts(signs[None])
        below, above = labels[:: cut.sign]
        n_errors = (self.n - int(agreement)) // 2
        return Stump(
            feature=self._name(cut.feature) if cut.below else None,
            threshold=self._threshold(cut) if cut.below else None,
            above=above,
            below=below if cut.below else above,
            n_errors=n_errors,
            train_error=n_errors / self.n,
        )

    def profile(self) -> Profile:
        notes = repeated_rows_note(self._repeated_rows(), self.n, "no bound holds: keep one row a subject")
        return replace(super().profile(), notes=notes)

    def _repeated_rows(self) -> int:
        if self._is_cut.all(axis=1).any():
            return 0
        group = np.zeros(self.n, np.int64)
        for order, is_cut in zip(self._order, self._is_cut, strict=True):
            group[order] = group[order] * self.n + np.cumsum(is_cut) - is_cut
            distinct, group = np.unique(group, return_inverse=True)
            if len(distinct) == self.n:
                break
        return self.n - len(distinct)

    def with_negations(self) -> Sup:
        return self
