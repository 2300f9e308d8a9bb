"""`audit_search` on the command line."""

from rademacher._questions.audit_search.call import audit_search
from rademacher._questions.audit_search.options import OPTIONS
from rademacher._questions.question import Question

QUESTION = Question(
    call=audit_search,
    options=OPTIONS,
    command="search",
    help="Cross-validate a search's candidates on FILE, and take the luck of the choice out of the best score.",
)
