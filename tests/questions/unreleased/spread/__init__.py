"""The least that a question needs. test_adding.py puts this folder beside the real ones."""

from . import view
from .call import spread
from .result import Spread

__all__ = ["Spread", "spread", "view"]
