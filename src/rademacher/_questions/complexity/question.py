"""`complexity` on the command line."""

from rademacher._questions.complexity.call import complexity
from rademacher._questions.complexity.options import OPTIONS
from rademacher._questions.question import Question

QUESTION = Question(
    call=complexity,
    options=OPTIONS,
    command="complexity",
    help="Measure how well a class fits coin flips on the rows of a FILE (- for standard input).",
    has_csv=False,
)
