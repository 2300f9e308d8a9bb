"""An upper limit on a true error, from a complexity."""

from rademacher._questions.bound import view  # which tells the display how to show a result
from rademacher._questions.bound.call import bound
from rademacher._questions.bound.result import Bound

__all__ = ["Bound", "bound", "view"]
