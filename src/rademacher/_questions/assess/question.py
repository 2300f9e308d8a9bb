"""`assess` on the command line."""

from rademacher._questions.assess.call import assess
from rademacher._questions.assess.options import OPTIONS
from rademacher._questions.question import Question

QUESTION = Question(
    call=assess,
    options=OPTIONS,
    command="assess",
    help="Certify each model's true error or score, beside its errors on FILE and its fit to noise.",
)
