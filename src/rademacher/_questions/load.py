"""A saved result, opened again."""

from typing import cast

from rademacher._core.writing import FilePath
from rademacher._questions.any_result import AnyResult
from rademacher._results import loading


def load(path: FilePath) -> AnyResult:
    """Open a result that was saved by this version or an earlier one.

    The file is plain JSON, and nothing in it is run. It is checked for damage, such as a missing column or a
    winner that is not the best model. That check is no signature: it does not show that nobody edited the file.

    Parameters
    ----------
    path : str or path
        A file that a result's `save` or a command's ``--json`` wrote.

    Returns
    -------
    result
        Of the class that was saved. An `Assessment` comes back without its fitted model.

    Raises
    ------
    InputError
        If the file cannot be read, is not one saved result, is damaged, or has a newer format.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.complexity(rd.Thresholds([1, 2, 3])).save("thresholds.json")
    >>> rd.load("thresholds.json").fraction
    Fraction(2, 3)
    """
    return cast(AnyResult, loading.load_one(path))
