"""How well can this class fit coin flips?"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rademacher import _engine, theory
from rademacher._complexity import costs
from rademacher._core import ExactMean, FloatArray, InputError, Noise, Note, Profile, Sup, SupKind, options
from rademacher._core.contracts import ONE_SECOND, Reordering, full_profile
from rademacher._core.digests import digest
from rademacher._results.result import Result
from rademacher.classes._helpers.parts import as_sup, least_ceiling, sauer_ceiling
from rademacher.noise import Gaussian, Halves, Signs
from rademacher.theory._certificates import sampling_margin

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["exact", "sampled", "certified", "estimate"]
METHODS = ("auto", "exact", "sample", "ceiling")
_MOST_ROWS_IN_TABLE = 10
_SERIES = "class", "class with negations"

_REFIT = Note(
    "refit",
    "A fitted learner can only fall short of the best fit in its class, so this is a lower estimate of the "
    "Rademacher complexity: a diagnostic, not a guarantee.",
)
_ROUNDED = Note("no_fraction", "The exact mean was added up in floating point, so no fraction is given.")


@dataclass(frozen=True)
class _Pattern:
    name: str
    winner: str | None
    score: float


@dataclass(frozen=True, kw_only=True)
class _Basis:
    """What only `bound` reads. `Profile` explains the fields."""

    coin_flips: bool
    always_exact: bool
    draw_scale: float | None
    mean_range: tuple[float, float] | None
    largest_variance: float | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Complexity(Result):
    """The mean over noise of the best fit. docs/reference.md describes each field."""

    question = "complexity"

    value: float
    kind: Kind
    exact: bool
    fraction: Fraction | None
    sup: SupKind
    stderr: float | None
    upper: float | None
    delta: float
    n: int
    n_draws: int
    massart: float | None
    vc_dimension: int | None
    sauer: float | None
    ceilings: dict[str, float]
    bartlett_mendelson: float | None
    discrepancy: float | None
    hypotheses: str
    n_hypotheses: int | None
    outputs: Literal["±1", "0/1", "real"]
    value_range: tuple[float, float] | None
    noise: str
    seed: int
    input_hash: str | None
    _basis: _Basis
    _patterns: tuple[_Pattern, ...] | None
    draws: FloatArray

    @property
    def patterns(self) -> "pd.DataFrame | None":
        """For an exact run on at most 10 rows: each sign pattern's `winner` and its `score` Σ σᵢ f(xᵢ)."""
        if self._patterns is None:
            return None
        import pandas as pd

        return pd.DataFrame(self._patterns).set_index("name").rename_axis("pattern")


def complexity(
    hypotheses: Any,
    *,
    noise: Noise | None = None,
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

    Args:
        noise: Coin flips by default. `Gaussian()` gives the Gaussian complexity, and `Halves()` the maximum
            discrepancy.
        method: "exact" averages over all 2ⁿ sign patterns and "sample" over `n_draws` of them. "auto" is
            exact if a count of operations says that takes about a second. "ceiling" makes no draws and gives
            the least of the class's proven ceilings.
        delta: The chance that a sampled result's `upper` is below R.
        bartlett_mendelson: Also measure 2·R(F ∪ −F), their convention, which takes a second run. A class
            known to hold its negations reports it without being asked.
        n_draws: By default 10,000, or fewer where that would be slow, and 30 for a refit.
        rng: A seed or a NumPy generator. The result records the seed, also when none is given.
        n_jobs: Workers, or -1 for every core. The draws are the same for any number. By default one, or
            what an enclosing `joblib.parallel_config` says.
        checkpoint: A file that keeps finished work, so that the same call resumes or extends the run.
        progress: True for a bar on standard error, or a function of (done, total).
    """
    method = options.one_of("method", method, METHODS)
    delta = options.failure_chance(delta)
    if n_draws is not None:
        n_draws = options.whole_number("n_draws", n_draws, 1, _engine.MOST_DRAWS)
    run = _engine.Run(rng, n_jobs, progress)
    noise = Signs() if noise is None else noise
    if not isinstance(noise, Noise):
        raise InputError(f"noise must be a Noise, such as rademacher.Signs(), not {noise!r:.60}.")
    if isinstance(noise, Reordering):
        raise InputError(
            "Complexity is the fit to coin flips. Shuffled labels keep the class balance, so even a majority "
            "guesser would seem to fit them. Leave out noise, or use shuffle_test."
        )
    coin_flips = type(noise) is Signs
    if method in ("exact", "ceiling") and not coin_flips:
        raise InputError(f"method={method!r} is for coin flips, not {noise.name}. Use method='sample'.")

    sup = as_sup(hypotheses)
    profile = full_profile(sup)
    if not (sup.per_draw or coin_flips or type(noise) is Gaussian):
        raise InputError(f"The ceiling for {profile.description} is not proven for {noise.name} as noise.")
    by_ceiling = method == "ceiling" or (profile.only_ceilings and coin_flips)
    if by_ceiling and bartlett_mendelson and not profile.has_negations:
        raise InputError("A ceiling on F says nothing of F ∪ −F. Measure AbsoluteHull(F), and double it.")
    sups = [sup, sup.with_negations()] if bartlett_mendelson and not profile.has_negations else [sup]
    run.resume(
        checkpoint,
        lambda: {
            "question": "complexity",
            "class or data": digest(type(sup), profile.input_hash or sup),
            "noise": digest(noise),
        },
    )
    seed = run.seed
    may_count = coin_flips and method != "sample" and not by_ceiling
    means = _exact_means(sups, profile, method, seed) if may_count else None

    fraction, draws, notes = None, np.empty(0), profile.notes
    if by_ceiling:
        values = [_ceiling(sup, profile)]
    elif means:
        totals = [
            _engine.add_up(series, mean, run, threads=sup.releases_gil)
            for series, mean in zip(_SERIES, means, strict=False)
        ]
        values = [max(0.0, float(total)) if sup.kind != "lower" else float(total) for total in totals]
        if profile.outputs == "±1" and sup.kind != "upper":
            fraction, notes = (None, (*notes, _ROUNDED)) if means[0].rounded else (totals[0], notes)
    else:
        _require_resolvable(profile, sup.n)
        n_draws = n_draws or costs.default_draws(sup)
        costs.require_affordable(sups, n_draws, run.workers, least_ceiling(profile, sup.n))
        draws = _engine.sample(_SERIES[0], sups[0], noise, n_draws, run, profile.centre if coin_flips else None)
        values = [float(draws.mean())]
        values += [
            float(_engine.sample(_SERIES[1], both, noise, n_draws, run, None).mean()) for both in sups[1:]
        ]
    draws.flags.writeable = False

    exact, limited = means is not None, coin_flips and sup.kind != "lower"
    sampled = len(draws) > 0
    sup_kind: SupKind = "upper" if by_ceiling else sup.kind
    draw_scale = profile.draw_scale if limited else None
    tail_scale = _gaussian_scale(sup, profile) if type(noise) is Gaussian else draw_scale
    return Complexity(
        value=values[0],
        kind=_kind(sup_kind, sampled=sampled),
        exact=exact,
        fraction=fraction,
        sup=sup_kind,
        stderr=_standard_error(draws),
        upper=values[0]
        if limited and not sampled
        else _upper(values[0], tail_scale, len(draws), delta, profile),
        delta=delta,
        n=sup.n,
        n_draws=len(draws),
        massart=profile.massart if coin_flips else None,
        vc_dimension=profile.vc_dimension,
        sauer=sauer_ceiling(profile, sup.n) if coin_flips else None,
        ceilings=dict(profile.ceilings) if coin_flips else {},
        bartlett_mendelson=(
            theory.to_bartlett_mendelson(max(0.0, values[-1]))
            if bartlett_mendelson or (profile.has_negations and type(noise) is not Halves)
            else None
        ),
        discrepancy=2 * values[0] if type(noise) is Halves else None,
        hypotheses=profile.description,
        n_hypotheses=profile.n_listed,
        outputs=profile.outputs,
        value_range=profile.value_range,
        noise=noise.name,
        _basis=_Basis(
            coin_flips=coin_flips,
            always_exact=by_ceiling
            or (exact and (method == "exact" or (profile.always_exact and len(sups) == 1))),
            draw_scale=draw_scale,
            mean_range=profile.mean_range,
            largest_variance=profile.largest_variance,
        ),
        seed=seed,
        input_hash=profile.input_hash,
        _patterns=_patterns(sup, seed) if exact and sup.per_draw and sup.n <= _MOST_ROWS_IN_TABLE else None,
        draws=draws,
        notes=(*notes, _REFIT) if sup.kind == "lower" else notes,
    )


def _kind(sup: SupKind, *, sampled: bool) -> Kind:
    if sup == "lower":
        return "estimate"
    return "sampled" if sampled else "exact" if sup == "exact" else "certified"


def _standard_error(draws: FloatArray) -> float | None:
    if len(draws) < 2:
        return None if len(draws) else 0.0
    return float(draws.std(ddof=1)) / math.sqrt(len(draws))


def _ceiling(sup: Sup, profile: Profile) -> float:
    ceiling = least_ceiling(profile, sup.n)
    if ceiling is None or sup.kind == "lower":
        raise InputError(f"No ceiling is known for {profile.description}. Leave out method.")
    return ceiling


def _gaussian_scale(sup: Sup, profile: Profile) -> float | None:
    """A Lipschitz function of standard normals is sub-Gaussian with its Lipschitz constant for scale."""
    known = profile.largest_rms is not None and sup.kind != "lower"
    return (profile.largest_rms or 0.0) / math.sqrt(sup.n) if known else None


def _exact_means(sups: list[Sup], profile: Profile, method: str, seed: int) -> list[ExactMean] | None:
    """A way to each exact mean, or None to sample."""
    whole_sums = profile.whole_sums and profile.outputs != "real" and sups[0].kind != "upper"
    shortcuts = [sup.exact_mean() for sup in sups]
    if not all(shortcuts):
        _require_resolvable(profile, sups[0].n)
    found = [
        shortcut or _engine.enumeration(sup, seed, whole_sums=whole_sums)
        for shortcut, sup in zip(shortcuts, sups, strict=True)
    ]
    operations = sum(mean.operations if mean else math.inf for mean in found)
    if operations <= (1.5 * ONE_SECOND if method == "auto" else costs.LONGEST_RUN):
        return [mean for mean in found if mean]
    if method == "auto":
        return None
    duration = costs.duration(operations)
    raise InputError(
        f"An exact mean over the 2^{sups[0].n} sign patterns of {sups[0].n:,} rows would take {duration}, and "
        "the limit is about 3 hours of one core. Use method='sample' (--method sample), which gives a "
        "standard error and an upper limit."
    )


def _require_resolvable(profile: Profile, n: int) -> None:
    """A draw is a difference of two sums, which rounding would swamp beside a huge shared part."""
    if profile.draw_scale:
        shared = () if profile.centre is None else (float(abs(profile.centre).max()),)
        size = max(map(abs, (*(profile.value_range or ()), *shared)), default=0.0)
        if size > 1e9 * profile.draw_scale * math.sqrt(n):
            raise InputError(
                f"The columns differ by too little, beside values of size {size:.3g}, to be scored without "
                "rounding error. Subtract the first column from every column: the complexity stays the same."
            )


def _upper(
    value: float, draw_scale: float | None, n_draws: int, delta: float, profile: Profile
) -> float | None:
    if draw_scale is None:
        return None
    upper = max(0.0, value + sampling_margin(draw_scale, n_draws, delta))
    return min(upper, {"±1": 1.0, "0/1": 0.5, "real": math.inf}[profile.outputs])


def _patterns(sup: Sup, seed: int) -> tuple[_Pattern, ...]:
    signs = _engine.all_signs(sup.n, seed, 0, 2**sup.n)
    winners, scores = sup.winners(signs)
    sums = _engine.as_sums(scores, sup.n)
    return tuple(
        _Pattern("".join("+" if sign > 0 else "-" for sign in row), winners[index] if winners else None, total)
        for index, (row, total) in enumerate(zip(signs.values.tolist(), sums.tolist(), strict=True))
    )
