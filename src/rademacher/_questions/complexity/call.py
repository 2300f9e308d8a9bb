"""How well can this class fit coin flips?"""

from dataclasses import replace
from typing import Any

from rademacher import _engine
from rademacher._core import InputError, Noise
from rademacher._core.types import Hypotheses
from rademacher._questions.complexity import means
from rademacher._questions.complexity.options import OPTIONS
from rademacher._questions.complexity.problem import Problem, checked_noise
from rademacher._questions.complexity.result import Complexity
from rademacher._questions.complexity.summary import summarised
from rademacher._results import provenance
from rademacher._results.call_options import with_options
from rademacher.classes import Fitted
from rademacher.classes._parts import as_sup


@with_options(OPTIONS, recorded=False)
def complexity(
    hypotheses: Hypotheses,
    *,
    noise: Noise | str | None = None,
    method: str = "auto",
    delta: float = 0.05,
    bartlett_mendelson: bool = False,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Complexity:
    """Measure the empirical Rademacher complexity of a hypothesis class: how well it fits random labels.

    A *draw* gives each of the n rows a fair coin flip σᵢ = ±1. The *sup* is the best fit to that draw in the
    class, and the complexity is its mean over draws [1]_:

    R = E sup (1/n) Σ σᵢ f(xᵢ).

    For ±1 classifiers, R runs from 0 for a single rule to 1 for a class that fits anything. The mean is taken
    over all 2ⁿ draws where that is quick, and otherwise over a Monte Carlo sample of them.

    Parameters
    ----------
    hypotheses : Sup, or array-like of shape (n_rows, n_hypotheses)
        A class from `rademacher.classes`, or a table of each hypothesis's predictions or losses on the rows.
    noise : Noise or {"signs", "gaussian", "halves"}, optional
        Coin flips by default. ``"gaussian"`` gives the Gaussian complexity, and ``"halves"`` the maximum
        discrepancy.
    method : {"auto", "exact", "sample", "ceiling"}, default "auto"
        ``"exact"`` averages over every draw, and ``"sample"`` over `n_draws` of them. ``"auto"`` is exact if
        that takes about a second. ``"ceiling"`` makes no draws, and gives the class's least proven upper limit.
    delta : float, default 0.05
        The chance that a sampled result's `upper` is below R.
    bartlett_mendelson : bool, default False
        Also measure 2·R(F ∪ −F), which is the complexity of the class F as they define it [2]_. That takes a
        second run. A class that is known to hold its negations reports it without being asked.
    n_draws : int, optional
        The size of the sample, at most ten million. By default it is 10,000, or fewer where that would be slow,
        and 30 for a refitted learner.
    rng : int, Generator or SeedSequence, optional
        The seed of the draws. By default it is new.
    n_jobs : int, optional
        The number of workers, or -1 for every core. The result does not depend on it. By default it is one, or
        what an enclosing `joblib.parallel_config` says.
    checkpoint : path, optional
        A file that keeps finished work, from which the same call resumes or extends the run.
    progress : bool or callable, default False
        True for a bar on standard error, or a function of (done, total).

    Returns
    -------
    Complexity
        R, the kind of number that it is, its sampling error and its ceilings.

    Raises
    ------
    InputError
        If the table is empty or has a cell that is not a finite number, the noise does not suit the method or
        the class, no ceiling is known when one is asked for, or the run would take over about three hours. Also
        if a matrix's values are over 10⁹ times the spread between its columns, as rounding would swamp a draw.

    See Also
    --------
    bound : Turn a complexity into a limit on the true error.

    Notes
    -----
    The method is chosen by counting operations and not by timing, so it is the same on every machine.
    ``"auto"`` is exact up to 1.5·10⁹ operations, and ``"exact"`` is refused past about 10¹³.

    Thresholds with no tied values are exact on any number of rows. With ties, ``"auto"`` is exact up to at
    least 200,000 rows if they are one-sided, and 1,200 if two-sided. ``"exact"`` takes one-sided ties on any
    number of rows, and two-sided ties on about 45,000.

    References
    ----------
    .. [1] Mohri, Rostamizadeh and Talwalkar (2018). *Foundations of Machine Learning*, second edition,
       chapter 3. MIT Press.
    .. [2] Bartlett and Mendelson (2002). Rademacher and Gaussian complexities: risk bounds and structural
       results. *Journal of Machine Learning Research* 3, 463–482.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.complexity(rd.Thresholds([1, 2, 3])).fraction
    Fraction(2, 3)
    >>> from sklearn.datasets import load_breast_cancer
    >>> result = rd.complexity(rd.Stumps(load_breast_cancer().data), rng=0)
    >>> round(result.value, 3), result.kind
    (0.123, 'sampled')
    """
    run, noise = _engine.Run(rng, n_jobs, progress), checked_noise(noise, method)

    problem = Problem.checked(as_sup(hypotheses), noise, method, with_negations=bartlett_mendelson)
    run.resume(checkpoint, problem.checkpoint_settings)
    if problem.by_ceiling:
        mean = means.ceiling(problem)
    else:
        mean = means.exact(problem, run) or means.sampled(problem, n_draws, run)
    result = summarised(problem, mean, delta=delta, seed=run.seed)
    result = replace(result, _basis=replace(result._basis, dated=any(map(_are_dates, problem.sup._row_labels))))
    if isinstance(hypotheses, Fitted):
        models = {"model": hypotheses._learner.estimator}
        return replace(result, provenance=provenance.of_models(models, hypotheses._X, None))
    return result


def _are_dates(labels: Any) -> bool:
    import pandas as pd

    from rademacher._tables.roles.features import row_dates

    try:
        return row_dates(pd.Series(0, labels), None) is not None
    except InputError:  # they are dates, though some are absent or ambiguous
        return True
