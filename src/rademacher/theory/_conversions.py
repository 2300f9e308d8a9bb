"""Other ways of stating a complexity."""

from rademacher._core import options


def to_bartlett_mendelson(complexity_with_negations: float) -> float:
    """Convert a complexity to the convention of Bartlett and Mendelson.

    Their definition [1]_ has an absolute value, and 2/n where ours has 1/n. It equals twice our complexity of
    the class together with its members' negations.

    Parameters
    ----------
    complexity_with_negations : float
        R(F ∪ −F). R(F) itself will do only if F holds each member's negation.

    Returns
    -------
    float
        The complexity in their convention.

    Raises
    ------
    InputError
        If the complexity is negative, or not a finite number.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    Two-sided thresholds are the one-sided ones with their negations:

    >>> import rademacher as rd
    >>> with_negations = rd.complexity(rd.Thresholds([1, 2, 3, 4], two_sided=True))
    >>> rd.theory.to_bartlett_mendelson(with_negations.value)
    1.5
    """
    return 2 * options.number("complexity_with_negations", complexity_with_negations, 0)


def from_noise_accuracy(accuracy: float) -> float:
    """Convert a training accuracy on random labels to a Rademacher complexity.

    The result is 2·accuracy − 1. If the accuracy comes from refitting a learner, this is an estimate from
    below, as the learner may have missed a better fit.

    Parameters
    ----------
    accuracy : float
        The mean training accuracy on fair coin flips, from 0.5 to 1. Shuffled labels will not do, as they keep
        the balance of the classes.

    Returns
    -------
    float
        The complexity of the classifiers, written as ±1.

    Raises
    ------
    InputError
        If `accuracy` is outside 0.5 to 1.

    Examples
    --------
    >>> import rademacher as rd
    >>> round(rd.theory.from_noise_accuracy(0.62), 2)
    0.24
    """
    return (
        2 * options.number("accuracy", accuracy, 0.5, 1, "For 62%, give 0.62.", label="The accuracy on noise")
        - 1
    )
