"""How well a hypothesis class fits random labels."""

from rademacher._questions.complexity import view  # which tells the display how to show a result
from rademacher._questions.complexity.call import complexity
from rademacher._questions.complexity.result import Complexity

__all__ = ["Complexity", "complexity", "view"]
