"""Upper limits on R that need no draws."""

import math

from rademacher._core import options


def massart(n_hypotheses: int, n: int, *, norm: float | None = None) -> float:
    """Give Massart's ceiling on the Rademacher complexity of a finite class.

    The ceiling is `norm`·√(2 ln N)/n for N hypotheses on n rows [1]_. For ±1 hypotheses that is √(2 ln N / n).

    Parameters
    ----------
    n_hypotheses : int
        N. Hypotheses that agree on every row may count as one.
    n : int
        The number of rows.
    norm : float, optional
        The largest Euclidean length of a hypothesis's values on the rows. The default is √n, as for ±1 values.

    Returns
    -------
    float
        A proven upper limit on the complexity.

    Raises
    ------
    InputError
        If a count is not a whole number of at least 1, or `norm` is negative.

    References
    ----------
    .. [1] Massart (2000). Some applications of concentration inequalities to statistics. *Annales de la
       Faculté des Sciences de Toulouse* 9, 245–303.

    Examples
    --------
    >>> import rademacher as rd
    >>> round(rd.theory.massart(500, 2000), 4)
    0.0788
    """
    n_hypotheses, n = options.whole_number("n_hypotheses", n_hypotheses, 1), options.whole_number("n", n, 1)
    norm = math.sqrt(n) if norm is None else options.number("norm", norm, 0)
    return norm * math.sqrt(2 * math.log(n_hypotheses)) / n


def sauer(vc_dimension: int, n: int) -> float:
    """Give the ceiling on Rademacher complexity that follows from a VC dimension.

    By the Sauer–Shelah lemma [1]_, a class of VC dimension d labels n rows in at most C(n, 0) + … + C(n, d)
    ways. The ceiling is `massart` for that many ±1 hypotheses. Halve it for hypotheses written as 0/1.

    Parameters
    ----------
    vc_dimension : int
        The most points that the class can label in every possible way.
    n : int
        The number of rows.

    Returns
    -------
    float
        A proven upper limit on the complexity, of at most 1.

    Raises
    ------
    InputError
        If either is not a whole number, `vc_dimension` is negative, or `n` is below 1.

    References
    ----------
    .. [1] Sauer (1972). On the density of families of sets. *Journal of Combinatorial Theory A* 13,
       145–147.

    Examples
    --------
    Linear classifiers on 10 features have VC dimension 11:

    >>> import rademacher as rd
    >>> round(rd.theory.sauer(11, 10_000), 4)
    0.1295
    """
    vc_dimension, n = options.whole_number("vc_dimension", vc_dimension, 0), options.whole_number("n", n, 1)
    labellings = of_size = 1
    for size in range(min(vc_dimension, n)):
        of_size = of_size * (n - size) // (size + 1)
        labellings += of_size
    return min(1.0, massart(labellings, n))


def norm_ball(radius: float, longest_row: float, n: int) -> float:
    """Give the ceiling on the Rademacher complexity of linear or kernel scores.

    The ceiling is B·X/√n, for weights of Euclidean norm at most B and n rows of length at most X [1]_. It
    does not depend on the number of features.

    Parameters
    ----------
    radius : float
        B, the largest norm of the weights.
    longest_row : float
        X, the largest Euclidean length of a row. For a kernel it is the root of the largest diagonal entry.
    n : int
        The number of rows.

    Returns
    -------
    float
        A proven upper limit on the complexity of the scores. To bound an error rate with it, you need a margin.

    Raises
    ------
    InputError
        If `radius` or `longest_row` is negative, or `n` is not a whole number of at least 1.

    See Also
    --------
    rademacher.classes.Linear : The complexity itself, measured on the rows.

    References
    ----------
    .. [1] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.theory.norm_ball(2, 5, 10_000)
    0.1
    """
    radius, longest_row = options.number("radius", radius, 0), options.number("longest_row", longest_row, 0)
    return radius * longest_row / math.sqrt(options.whole_number("n", n, 1))
