"""The options of `verify`."""

from rademacher._options import Choice, Option, Options
from rademacher._questions.verify.planted_faults import TAMPERS

OPTIONS = Options(
    Option(
        "tamper",
        Choice(TAMPERS),
        "Plant a fault for the checks to catch: the mean over hypotheses in place of the sup, an absolute "
        "value, or half the sign patterns.",
    )
)
