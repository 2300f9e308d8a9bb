"""A search's best score, with and without its luck."""

from rademacher._questions.audit_search import view  # which tells the display how to show a result
from rademacher._questions.audit_search.call import audit_search
from rademacher._questions.audit_search.result import SearchAudit

__all__ = ["SearchAudit", "audit_search", "view"]
