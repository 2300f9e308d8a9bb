"""`market_test` on the command line. The explorer runs no code of a user's, so it has no page."""

from rademacher._questions.market_test.call import market_test
from rademacher._questions.market_test.options import OPTIONS
from rademacher._questions.model_inputs import read_features
from rademacher._questions.question import Question

QUESTION = Question(
    call=market_test,
    options=OPTIONS,
    command="market",
    help="Run your research on FILE's prices and on noise markets, and see how often noise scores as well.",
    has_csv=False,
    read=read_features,
)
