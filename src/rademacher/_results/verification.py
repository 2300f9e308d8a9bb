"""The result of `verify`."""

from dataclasses import dataclass

from rademacher._results.result import Result


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    claim: str
    found: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Verification(Result):
    question = "verify"

    passed: bool
    tamper: str | None
    seed: int
    checks: tuple[Check, ...]
