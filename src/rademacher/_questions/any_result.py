"""Any question's result."""

from typing import TypeAlias

from rademacher._questions.assess.result import Assessment, Comparison
from rademacher._questions.audit.result import Audit
from rademacher._questions.audit_search.result import SearchAudit
from rademacher._questions.bound.result import Bound
from rademacher._questions.complexity.result import Complexity
from rademacher._questions.leaderboard.result import Leaderboard
from rademacher._questions.shuffle_test.result import ShuffleTest
from rademacher._questions.verify.result import Verification

AnyResult: TypeAlias = (
    Assessment
    | Audit
    | Bound
    | Comparison
    | Complexity
    | Leaderboard
    | SearchAudit
    | ShuffleTest
    | Verification
)
