"""The self-check."""

from rademacher._questions.verify import view  # which tells the display how to show a result
from rademacher._questions.verify.call import verify
from rademacher._questions.verify.result import Verification

__all__ = ["Verification", "verify", "view"]
