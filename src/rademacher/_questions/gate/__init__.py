"""Whether a new model may ship in place of the old one."""

from rademacher._questions.gate import view  # which tells the display how to show a result
from rademacher._questions.gate.call import gate
from rademacher._questions.gate.result import Gate

__all__ = ["Gate", "gate", "view"]
