"""`bound` on the command line."""

from rademacher._questions.bound.call import bound
from rademacher._questions.bound.options import OPTIONS
from rademacher._questions.question import Question

QUESTION = Question(
    call=bound,
    options=OPTIONS,
    command="bound",
    help="Bound the true error, term by term.\n\n"
    "Give a FILE with one column a hypothesis, or of features with --class. Its complexity is then measured "
    "and the bound certified. Or give --n with --complexity or --noise-accuracy.",
    files="optional",
    has_csv=False,
)
