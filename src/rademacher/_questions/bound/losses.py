"""The loss that a bound is about, and how a class's complexity carries over to it."""

from dataclasses import dataclass

from rademacher._core import InputError, Note, info, option
from rademacher._core.options import checked_range


@dataclass(frozen=True)
class Loss:
    """With nothing set, the 0-1 loss of two classes."""

    range: tuple[float, float] | None = None
    margin: float | None = None
    lipschitz: float | None = None
    n_classes: int | None = None

    @classmethod
    def checked(
        cls,
        loss_range: tuple[float, float] | None,
        margin: float | None,
        lipschitz: float | None,
        n_classes: int | None,
    ) -> "Loss":
        if margin is not None and (loss_range is not None or lipschitz is not None):
            raise InputError(
                option("margin")
                + " is for classifiers, and sets its own loss. Leave out "
                + option("loss_range")
                + " and "
                + option("lipschitz")
                + ".",
                code="conflicting_options",
            )
        if lipschitz is not None and loss_range is None:
            raise InputError(
                option("lipschitz")
                + " needs "
                + option("loss_range")
                + ", the range that the loss can ever take.",
                code="conflicting_options",
            )
        if n_classes is not None and margin is None:
            raise InputError(
                option("n_classes")
                + " goes with "
                + option("margin")
                + ". For a list of models, measure their 0/1 losses.",
                code="conflicting_options",
            )
        ends = None if loss_range is None else checked_range("loss_range", loss_range)
        return cls(ends, margin, lipschitz, n_classes)

    @property
    def ends(self) -> tuple[float, float]:
        return self.range or (0.0, 1.0)

    @property
    def span(self) -> float:
        return self.ends[1] - self.ends[0]

    @property
    def contraction(self) -> float | None:
        """The loss's complexity is at most this times that of the scores. None if it was not of scores."""
        if self.margin is None:
            return self.lipschitz
        # One score less the best of the others moves twice as fast as the scores, and each class adds its R.
        return (2 * self.n_classes if self.n_classes else 1) / self.margin

    @property
    def is_measured(self) -> bool:
        """Whether the complexity is that of the losses themselves."""
        return self.range is not None and self.lipschitz is None

    @property
    def trivial(self) -> float:
        """A bound from here up is vacuous."""
        return self.range[1] if self.range else 1 - 1 / (self.n_classes or 2)

    @property
    def trivial_name(self) -> str:
        if self.range:
            return "the highest possible loss"
        return "a random guess's error" if (self.n_classes or 2) > 2 else "a coin flip's error"

    def vacuous_note(self) -> Note:
        return info(
            "vacuous",
            f"Vacuous: not below {self.trivial_name}, {self.trivial:g}. That says nothing about the model, "
            "good or bad.",
        )

    def assumption(self, outputs: str | None) -> str:
        limits = f"can never fall outside {self.ends[0]:.15g} to {self.ends[1]:.15g}"
        if self.margin:
            gap = "the true class's score less the best other" if self.n_classes else "label × score"
            return (
                f"There are {self.n_classes or 'two'} classes, and the margin {self.margin:g} was fixed in "
                f"advance. The training error is at least the mean of clip(1 − m/{self.margin:g}, 0, 1), "
                f"where m is {gap}."
            )
        if self.lipschitz:
            return (
                f"The loss moves by at most {self.lipschitz:g} times as much as the prediction, and {limits}."
            )
        if self.range:
            return f"The complexity is that of the losses, which {limits}."
        if outputs == "0/1":
            return (
                "The loss is 0-1, and the columns are predictions of two classes or mark right and wrong "
                "answers."
            )
        return "The loss is 0-1, and there are two classes."
