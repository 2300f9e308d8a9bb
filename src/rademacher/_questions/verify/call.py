"""Does this installation, on this machine, give answers that are known to be right?"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Sup
from rademacher._questions.bound.call import bound
from rademacher._questions.complexity.call import complexity
from rademacher._questions.verify.options import OPTIONS
from rademacher._questions.verify.planted_faults import TAMPERS
from rademacher._questions.verify.result import Check, Verification
from rademacher._results.call_options import with_options
from rademacher.classes import Finite, Stumps, Thresholds
from rademacher.noise import Signs

_SEED = 2002
_ROUNDING = 1e-12
# A class's values, and the class if it is not just their list, to the Sup under test.
_Subject = Callable[..., Sup]


@with_options(OPTIONS, recorded=False)
def verify(*, tamper: str | None = None) -> Verification:
    """Check this installation by recomputing answers that are known to be right.

    The checks go through the same code as your own calls, and take a few seconds. They cover complexities that
    are known in closed form, Massart's ceiling, and the compiled code against plain matrix products. They also
    count how often a bound holds on simulated data whose true errors are known.

    Parameters
    ----------
    tamper : {"mean", "abs", "half"}, optional
        Plant a fault, to see that the checks catch it. ``"mean"`` takes the average hypothesis in place of the
        best, ``"abs"`` takes the absolute value of each fit, and ``"half"`` uses half the patterns of signs.

    Returns
    -------
    Verification
        Whether all passed, and what each check found. A failed check raises nothing.

    Raises
    ------
    InputError
        If `tamper` is not one of those names.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.verify().passed
    True
    """

    def subject(values: NDArray[Any], honest: Sup | None = None) -> Sup:
        honest = honest or Finite(values)
        return TAMPERS[tamper](honest, values) if tamper else honest

    checks = tuple(
        check
        for group in (_anchors, _massart, _exact_kernels, _sampled_kernels, _coverage)
        for check in group(subject, np.random.default_rng(_SEED))
    )
    return Verification(passed=all(check.passed for check in checks), tamper=tamper, seed=_SEED, checks=checks)


def _exact(sup: Sup) -> float:
    return complexity(sup, method="exact", rng=_SEED).value


def _equal(name: str, claim: str, found: float, expected: float) -> Check:
    return Check(name, abs(found - expected) <= _ROUNDING, claim, f"{found:.6g}, expected {expected:.6g}")


def _coins(rng: np.random.Generator, *shape: int) -> NDArray[np.int8]:
    return 2 * rng.integers(2, size=shape, dtype=np.int8) - 1


def _all_patterns(n: int) -> FloatArray:
    return 1.0 - 2 * (np.arange(2**n)[:, None] >> np.arange(n)[::-1] & 1)


def _plain_best(signs: NDArray[Any], values: NDArray[Any]) -> FloatArray:
    blocks = np.array_split(signs.astype(np.float64), 16)
    return np.asarray(np.concatenate([(block @ values).max(axis=1) for block in blocks]) / len(values))


def _rules(features: NDArray[Any], *, two_sided: bool) -> FloatArray:
    """Every threshold rule on every feature, written out."""
    rising = np.hstack([np.where(x[:, None] > np.append(np.unique(x), -np.inf), 1.0, -1.0) for x in features.T])
    return np.hstack([rising, -rising]) if two_sided else rising


def _anchors(subject: _Subject, rng: np.random.Generator) -> Iterator[Check]:
    yield _equal("shattering", "A shattering class has R = 1", _exact(subject(_all_patterns(11).T)), 1)
    yield _equal("one_hypothesis", "One hypothesis has R = 0", _exact(subject(np.ones((11, 1)))), 0)
    x = np.arange(4.0)[:, None]
    found = _exact(subject(_rules(x, two_sided=False), Thresholds(x)))
    yield _equal("thresholds", "Thresholds on 4 points have R = 19/32", found, 19 / 32)


def _massart(subject: _Subject, rng: np.random.Generator) -> Iterator[Check]:
    n = 16
    pairs = [
        (_exact(subject(_coins(rng, n, size))), math.sqrt(2 * math.log(size) / n)) for size in (1, 4, 32, 256)
    ]
    held = sum(value <= ceiling + _ROUNDING for value, ceiling in pairs)
    found = f"{held} of {len(pairs)} classes; last {pairs[-1][0]:.3f} against {pairs[-1][1]:.3f}"
    yield Check("massart", held == len(pairs), "R stays under Massart's ceiling", found)


def _exact_kernels(subject: _Subject, rng: np.random.Generator) -> Iterator[Check]:
    """Sizes are past those that plain NumPy handles, so the compiled kernels run."""
    n = 17
    tied = np.append(np.arange(n - 1.0), 7)[:, None]
    cases: list[tuple[str, str, NDArray[Any], Sup | None]] = [
        ("exact_binary", "±1 kernel", _coins(rng, n, 300), None),
        ("exact_real", "real kernel", rng.normal(size=(n, 100)), None),
        ("exact_ties", "tied thresholds", _rules(tied, two_sided=False), Thresholds(tied)),
    ]
    patterns = _all_patterns(n)
    for name, label, values, honest in cases:
        found, expected = _exact(subject(values, honest)), float(_plain_best(patterns, values).mean())
        yield _equal(name, f"Exact {label} = plain enumeration", found, expected)


def _sampled_kernels(subject: _Subject, rng: np.random.Generator) -> Iterator[Check]:
    n, n_draws = 333, 1001
    features, real = rng.integers(30, size=(n, 20)), rng.normal(size=(n, 37))
    cases: list[tuple[str, str, NDArray[Any], Sup | None]] = [
        ("sampled_binary", "±1 kernel", _coins(rng, n, 301), None),
        ("sampled_real", "real kernel", real - real.mean(axis=1, keepdims=True), None),
        ("sampled_stumps", "stumps", _rules(features, two_sided=True), Stumps(features)),
    ]
    signs = Signs().draw(_SEED, 0, n_draws, n)
    for name, label, values, honest in cases:
        draws = complexity(subject(values, honest), method="sample", n_draws=n_draws, rng=_SEED).draws
        agree = int(np.count_nonzero(abs(draws - _plain_best(signs, values)) <= _ROUNDING))
        yield Check(name, agree == n_draws, f"Sampled {label} = plain product", f"{agree} of {n_draws} draws")


def _coverage(subject: _Subject, rng: np.random.Generator) -> Iterator[Check]:
    """Points are uniform on a finite set and labels follow one classifier, so true errors are known.

    With so many classifiers the worst gap outgrows the bound's other terms: a wrong R cannot hide.
    """
    n_points, n_classifiers, n, n_samples, flip_rate, delta = 2048, 8192, 2000, 20, 0.2, 0.1
    classifiers = _coins(rng, n_points, n_classifiers)
    disagreement = (classifiers != classifiers[:, :1]).mean(axis=0)
    true_errors = flip_rate + (1 - 2 * flip_rate) * disagreement
    gaps, widths, twice_loss_complexity = np.empty((3, n_samples))
    for sample in range(n_samples):
        predictions = classifiers[rng.integers(n_points, size=n)]
        labels = np.where(rng.random(n) < flip_rate, -predictions[:, 0], predictions[:, 0])
        train_errors = (predictions != labels[:, None]).sum(axis=0, dtype=np.int16) / n
        measured = complexity(subject(predictions), method="sample", n_draws=1000, rng=_SEED + sample)
        gaps[sample] = (true_errors - train_errors).max()
        widths[sample] = bound(measured, train_error=0, delta=delta).value
        twice_loss_complexity[sample] = measured.value
    covered = int(np.count_nonzero(gaps <= widths))
    yield Check(
        "coverage",
        covered >= (1 - delta) * n_samples,
        f"The true gap is under the {1 - delta:.0%} bound",
        f"{covered} of {n_samples} samples",
    )
    yield Check(
        "symmetrisation",
        bool(gaps.mean() <= twice_loss_complexity.mean()),
        "The mean gap is under 2R of the loss",
        f"{gaps.mean():z.4f} against {twice_loss_complexity.mean():z.4f}",
    )
