"""Other ways of stating a complexity."""

from rademacher._core import options


def to_bartlett_mendelson(complexity_with_negations: float) -> float:
    """Bartlett and Mendelson's E sup |(2/n) Σ σᵢ f(xᵢ)|, from R(F ∪ −F).

    R(F) itself will do only if F holds each member's negation.
    """
    return 2 * options.number("complexity_with_negations", complexity_with_negations, 0)


def from_noise_accuracy(accuracy: float) -> float:
    """2·accuracy − 1, for a classifier's training accuracy on coin flips. From a refit it is an estimate."""
    return (
        2 * options.number("accuracy", accuracy, 0.5, 1, "For 62%, give 0.62.", label="The accuracy on noise")
        - 1
    )
