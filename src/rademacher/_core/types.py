"""What the public calls accept. They are protocols, so that naming them imports no heavy library."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from numpy.typing import ArrayLike

from rademacher._core.contracts import Sup


class Sparse(Protocol):
    """A SciPy sparse matrix or array."""

    def toarray(self) -> Any: ...


class Estimator(Protocol):
    """A model with scikit-learn's interface."""

    @property
    def fit(self) -> Callable[..., Any]: ...


class Splitter(Protocol):
    """A scikit-learn cross-validator."""

    @property
    def split(self) -> Callable[..., Iterator[Any]]: ...


class Study(Protocol):
    """An Optuna study."""

    @property
    def get_trials(self) -> Callable[..., Any]: ...


# One row an observation: an array, nested lists, or a pandas or polars frame. `Numbers` may be one column.
Numbers: TypeAlias = ArrayLike
# A class, or a table with one column a hypothesis.
Hypotheses: TypeAlias = Sup | Numbers
# Numbers, perhaps with names for the columns, where None is a gap.
_Gappy: TypeAlias = Sequence[float | None]
Candidates: TypeAlias = Numbers | _Gappy | Sequence[_Gappy] | Mapping[Any, Numbers | _Gappy]
# Returns in one table or file, or in a folder, a list or a mapping of them.
_Table: TypeAlias = Candidates | str | os.PathLike[str]
Backtests: TypeAlias = _Table | Sequence[_Table] | Mapping[Any, _Table]
# Scores or predictions, which may be labels in words, or a frame of them for each benchmark.
Entrants: TypeAlias = Candidates | Mapping[Any, Sequence[Hashable]]
# One value a period, the name of a column that holds them, or one value for every period.
Series: TypeAlias = Candidates | str
# One column a factor, or the names of the columns that hold them.
Factors: TypeAlias = Candidates | str | Sequence[str]
# Whatever the model can be fitted to, such as a list of documents.
Features: TypeAlias = ArrayLike | Sparse | Sequence[object]
# One class, target or group a row.
Labels: TypeAlias = ArrayLike | Sequence[Hashable]
# The names of columns, or labels for the rows, perhaps several sets of them by name.
SliceLabels: TypeAlias = str | Labels | Mapping[Any, Labels | str]
HeldOut: TypeAlias = tuple[Features, Labels] | tuple[Features, Labels, Labels]
# Several models, in a list or by name.
Estimators: TypeAlias = Mapping[Any, Estimator] | Sequence[Estimator]
# One setting of a model, and its values.
Sweep: TypeAlias = Mapping[str, Iterable[object]]
# A number of folds, a splitter, or (train, test) pairs of row numbers.
CrossValidation: TypeAlias = int | Splitter | Iterable[tuple[ArrayLike, ArrayLike]]
# A scikit-learn scorer, or its name.
Scoring: TypeAlias = str | Callable[..., float]
# A function of (X, y) that runs a whole pipeline and gives its score.
ScoreFunction: TypeAlias = Callable[..., float]
# Spellings of a cell, such as "NA" or -999.
Cells: TypeAlias = str | float | Iterable[str | float]
