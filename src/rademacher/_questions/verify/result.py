"""The result of `verify`."""

from dataclasses import dataclass

from rademacher._results.consistency import Rules
from rademacher._results.result import Result


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    claim: str
    found: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Verification(Result):
    """The outcome of the self-check. `verify` makes it.

    Each check sets an answer that is known beforehand against what this installation computed.

    Its figure for `plot` is ``"checks"``: what each check found.

    Attributes
    ----------
    passed : bool
        Whether every check passed.
    checks : tuple of records
        Each has a `name`, whether it `passed`, and in words its `claim` and what was `found`.
    tamper : str or None
        The fault that was planted, if any.
    seed : int
        The seed of the checks' data, which is always the same.

    Examples
    --------
    >>> import rademacher as rd
    >>> result = rd.verify(tamper="abs")
    >>> failed = next(check for check in result.checks if not check.passed)
    >>> result.passed, failed.claim
    (False, 'One hypothesis has R = 0')
    """

    question = "verify"

    passed: bool
    tamper: str | None
    seed: int
    checks: tuple[Check, ...]

    def _rules(self) -> Rules:
        yield self.checks, "it has no checks"
        yield self.passed == all(check.passed for check in self.checks), "passed and its checks disagree"
