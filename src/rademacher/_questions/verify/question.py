"""`verify` on the command line."""

from rademacher._questions.question import Question
from rademacher._questions.verify.call import verify
from rademacher._questions.verify.options import OPTIONS

QUESTION = Question(
    call=verify,
    options=OPTIONS,
    command="verify",
    help="Recompute known answers through the real engine. Exits 1 if any is wrong.",
    files="none",
    has_csv=False,
    has_failed=lambda result: not result.passed,
)
