from rademacher._questions.question import Page, Question

from .call import spread
from .options import OPTIONS

QUESTION = Question(
    call=spread,
    options=OPTIONS,
    command="spread",
    help="Find the widest column of FILE.",
    page=Page("Spread", "Numbers, one column a candidate"),
)
