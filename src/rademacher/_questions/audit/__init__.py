"""Which of many strategies beat what noise makes of as many tries."""

from rademacher._questions.audit import view  # which tells the display how to show a result
from rademacher._questions.audit.call import audit
from rademacher._questions.audit.result import Audit

__all__ = ["Audit", "audit", "view"]
