"""What is to be measured: a class, a noise and a method that suit one another."""

from dataclasses import dataclass

from rademacher._core import InputError, Noise, Profile, Sup, option, options
from rademacher._core.contracts import Reordering, full_profile
from rademacher._core.digests import digest
from rademacher.noise import Gaussian, Halves, Signs

METHODS = ("auto", "exact", "sample", "ceiling")
NOISES: dict[str, Noise] = {noise.name: noise for noise in (Signs(), Gaussian(), Halves())}


def checked_noise(noise: Noise | str | None, method: str) -> Noise:
    if isinstance(noise, str | None):
        noise = NOISES[options.one_of("noise", "signs" if noise is None else noise, NOISES)]
    if not isinstance(noise, Noise):
        options.refuse("noise", f"a Noise, such as rademacher.Signs(), or the name of one, not {noise!r:.60}.")
    if isinstance(noise, Reordering):
        raise InputError(
            "Complexity is the fit to coin flips. Shuffled labels keep the class balance, so even a majority "
            "guesser would seem to fit them. Leave out " + option("noise") + ", or use shuffle_test.",
            code="unsupported",
        )
    if method in ("exact", "ceiling") and type(noise) is not Signs:
        raise InputError(
            option("method", method)
            + f" is for coin flips, not {noise.name}. Use "
            + option("method", "sample")
            + ".",
            code="conflicting_options",
        )
    return noise


@dataclass(frozen=True, eq=False)
class Problem:
    sup: Sup
    profile: Profile
    noise: Noise
    method: str
    with_negations: bool  # whether R(F ∪ −F) was asked for

    @classmethod
    def checked(cls, sup: Sup, noise: Noise, method: str, *, with_negations: bool = False) -> "Problem":
        problem = cls(sup, profile := full_profile(sup), noise, method, with_negations)
        if not (sup.per_draw or type(noise) in (Signs, Gaussian)):
            raise InputError(
                f"The ceiling for {profile.description} is not proven for {noise.name} as noise.",
                code="unsupported",
            )
        if problem.by_ceiling and with_negations and not profile.has_negations:
            raise InputError(
                "A ceiling on F says nothing of F ∪ −F. Measure AbsoluteHull(F), and double it.",
                code="unsupported",
            )
        return problem

    @property
    def coin_flips(self) -> bool:
        return type(self.noise) is Signs

    @property
    def by_ceiling(self) -> bool:
        return self.method == "ceiling" or (self.profile.only_ceilings and self.coin_flips)

    def classes(self) -> list[Sup]:
        """F, and then F ∪ −F if that takes a run of its own."""
        if self.with_negations and not self.profile.has_negations:
            return [self.sup, self.sup.with_negations()]
        return [self.sup]

    def checkpoint_settings(self) -> dict[str, str]:
        return {
            "question": "complexity",
            "class or data": digest(type(self.sup), self.profile.input_hash or self.sup),
            "noise": digest(self.noise),
        }
