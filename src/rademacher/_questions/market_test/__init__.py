"""A research process's real score beside its scores on markets with nothing to find."""

from rademacher._questions.market_test import view  # which tells the display how to show a result
from rademacher._questions.market_test.call import market_test
from rademacher._questions.market_test.result import MarketTest

__all__ = ["MarketTest", "market_test", "view"]
