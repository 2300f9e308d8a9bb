"""The options of `bound`. Its command may first measure a file's complexity, and so takes those of a run."""

from rademacher._options import Choice, Number, Option, Options, Range, WholeNumber
from rademacher._questions.bound.rademacher_bound import MOST_ROWS
from rademacher._questions.complexity.options import GOAL, INDEPENDENT, OF_CLASSES
from rademacher._questions.shared_options import RUN
from rademacher._tables.options import READING

LABELS = {"mcdiarmid": "B3", "bousquet": "B4", "union": "U1"}  # as a result calls them
_ABOVE_ZERO = Number(1e-100, 1e100)

OPTIONS = Options(
    Option("train_error", Number(), "Error rate, or mean loss, on the same rows.", is_required=True),
    Option("complexity", Number(), "R of the classifiers as ±1, or of the losses.", is_keyword=False),
    Option("noise_accuracy", Number(), "Training accuracy a on coin flips, for R = 2a − 1.", is_keyword=False),
    Option("n", WholeNumber(1, MOST_ROWS), "Number of rows, for a plain number.", alias="-n"),
    Option(
        "method",
        Choice(("auto", "textbook", *LABELS, *LABELS.values())),
        "auto is mcdiarmid (B3) for a FILE and textbook for a number. bousquet is B4. union (U1) is for a FILE "
        "of classifiers.",
    ),
    Option(
        "loss_range",
        Range(),
        "For a bounded loss in place of 0-1: the range it can ever take. FILE or R is then of losses.",
    ),
    Option("lipschitz", _ABOVE_ZERO, "With --loss-range: the loss's slope. FILE or R is of predictions."),
    Option("margin", _ABOVE_ZERO, "For real-valued scores. Rows with a smaller margin count as errors."),
    Option(
        "n_classes", WholeNumber(2, 10**9), "With --margin: for a classifier with one score for each class."
    ),
    *OF_CLASSES,
    GOAL,
    INDEPENDENT,
    *READING,
    *RUN,
)
