"""Decision stumps."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from rademacher._core import InputError, Profile, Sup
from rademacher._core.arrays import as_matrix, row_labels
from rademacher._core.labels import two_classes
from rademacher._core.phrases import counted
from rademacher._core.repeats import repeated_rows_note
from rademacher._core.types import Labels, Numbers
from rademacher.classes._cuts import Cuts


@dataclass(frozen=True, kw_only=True)
class Stump:
    """One decision stump, as `Stumps.best_stump` gives it.

    It predicts `above` where the feature exceeds `threshold`, and `below` elsewhere. It prints as that rule.

    Attributes
    ----------
    feature : str or None
        The name of the feature. None for a rule that always predicts the same label.
    threshold : float or None
        Where the feature is cut. None for a constant rule.
    above : hashable
        The label predicted above the threshold.
    below : hashable
        The label predicted at or below it.
    n_errors : int
        How many training rows the rule gets wrong.
    train_error : float
        That count as a share of the rows.

    Examples
    --------
    >>> import pandas as pd
    >>> import rademacher as rd
    >>> X = pd.DataFrame({"size": [1, 2, 3, 4]})
    >>> stump = rd.Stumps(X).best_stump(["benign", "benign", "malignant", "malignant"])
    >>> stump.feature, stump.above, stump.n_errors
    ('size', 'malignant', 0)
    """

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
    """Decision stumps: rules that compare one feature with one threshold.

    The rules say ±1, either way round. Each feature is sorted once. The best stump for a draw is then found
    exactly from running sums, where a fitted tree of depth 1 picks its split by impurity and can fall short.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
        The features. Only the order within each column matters, so scaling changes nothing.

    Raises
    ------
    InputError
        If `X` is empty, has a cell that is not a finite number, or has 2³¹ rows or more.

    See Also
    --------
    Trees : Deeper trees.

    Examples
    --------
    >>> import rademacher as rd
    >>> from sklearn.datasets import load_breast_cancer
    >>> measured = rd.complexity(rd.Stumps(load_breast_cancer().data), rng=0)
    >>> round(measured.value, 3), measured.kind
    (0.123, 'sampled')
    """

    def __init__(self, X: Numbers) -> None:
        self._row_labels = row_labels(X)
        features = as_matrix(X, "X")
        width = features.values.shape[1]
        description = f"stumps on {counted(width, 'feature')}"
        super().__init__(features, two_sided=True, description=description)

    def best_stump(self, y: Labels) -> Stump:
        """Find the stump with the fewest errors on the real labels.

        Every cut of every feature is tried. The training error that it returns is the one to give to `bound`.

        Parameters
        ----------
        y : array-like of shape (n_rows,)
            Labels of two classes, as numbers or text.

        Returns
        -------
        Stump
            The rule and its training error.

        Raises
        ------
        InputError
            If there are not exactly two classes, or not one label a row.

        Examples
        --------
        >>> import rademacher as rd
        >>> rd.Stumps([[1], [2], [3], [4], [5]]).best_stump([0, 1, 0, 1, 1]).train_error
        0.2
        """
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
