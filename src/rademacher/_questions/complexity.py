"""How well can this class fit coin flips?"""

from dataclasses import replace

from rademacher import _engine
from rademacher._complexity import means
from rademacher._complexity.problem import METHODS, Problem, checked_noise
from rademacher._complexity.summary import summarised
from rademacher._core import Noise, options
from rademacher._core.types import Hypotheses
from rademacher._results import Complexity, provenance
from rademacher.classes import Fitted
from rademacher.classes._helpers.parts import as_sup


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
    """Measure R = E sup (1/n) Σ σᵢ f(xᵢ) for a class, or for a matrix with one column a hypothesis.

    Parameters
    ----------
    hypotheses : Sup or table
        A class from `rademacher.classes`, or each hypothesis's values on the rows.
    noise : Noise or {"signs", "gaussian", "halves"}, optional
        Coin flips by default. "gaussian" gives the Gaussian complexity, and "halves" the maximum discrepancy.
    method : {"auto", "exact", "sample", "ceiling"}
        "exact" averages over all 2ⁿ sign patterns and "sample" over `n_draws` of them. "auto" is exact if a
        count of operations says that takes about a second. "ceiling" makes no draws and gives the least of
        the class's proven ceilings.
    delta : float
        The chance that a sampled result's `upper` is below R.
    bartlett_mendelson : bool
        Also measure 2·R(F ∪ −F), their convention, which takes a second run. A class known to hold its
        negations reports it without being asked.
    n_draws : int, optional
        By default 10,000, or fewer where that would be slow, and 30 for a refit.
    rng : int, numpy.random.Generator or numpy.random.SeedSequence, optional
        The result records the seed, also when none is given.
    n_jobs : int, optional
        Workers, or -1 for every core. The draws are the same for any number. By default one, or what an
        enclosing `joblib.parallel_config` says.
    checkpoint : path, optional
        A file that keeps finished work, so that the same call resumes or extends the run.
    progress : bool or callable
        True for a bar on standard error, or a function of (done, total).

    Returns
    -------
    Complexity
    """
    method, delta = options.one_of("method", method, METHODS), options.failure_chance(delta)
    with_negations = options.switch("bartlett_mendelson", bartlett_mendelson)
    if n_draws is not None:
        n_draws = options.whole_number("n_draws", n_draws, 1, _engine.MOST_DRAWS)
    run, noise = _engine.Run(rng, n_jobs, progress), checked_noise(noise, method)

    problem = Problem.checked(as_sup(hypotheses), noise, method, with_negations=with_negations)
    run.resume(checkpoint, problem.checkpoint_settings)
    if problem.by_ceiling:
        mean = means.ceiling(problem)
    else:
        mean = means.exact(problem, run) or means.sampled(problem, n_draws, run)
    result = summarised(problem, mean, delta=delta, seed=run.seed)
    if isinstance(hypotheses, Fitted):
        models = {"model": hypotheses._learner.estimator}
        return replace(result, provenance=provenance.of_models(models, hypotheses._X, None))
    return result
