"""How much of this result could noise alone have produced?"""

from rademacher import classes, noise, theory
from rademacher._core import InputError, Note
from rademacher._questions.assess import Assessment, Comparison, assess
from rademacher._questions.audit import Audit, audit
from rademacher._questions.audit_search import SearchAudit, audit_search
from rademacher._questions.bound import Bound, bound
from rademacher._questions.complexity import Complexity, complexity
from rademacher._questions.leaderboard import Leaderboard, leaderboard
from rademacher._questions.market_test import MarketTest, market_test
from rademacher._questions.shuffle_test import ShuffleTest, shuffle_test
from rademacher._questions.verify import Verification, verify
from rademacher._results.loading import load
from rademacher._results.report import report
from rademacher._tables import read_runs, read_table
from rademacher.classes import (
    Finite,
    Fitted,
    Halfplanes,
    Intervals,
    Kernel,
    Linear,
    Lipschitz,
    Monotone,
    Stumps,
    Thresholds,
    Trees,
)
from rademacher.noise import Gaussian, Halves, Shift, Shuffle, Signs

__version__ = "0.1.0"

__all__ = [
    "Assessment",
    "Audit",
    "Bound",
    "Comparison",
    "Complexity",
    "Finite",
    "Fitted",
    "Gaussian",
    "Halfplanes",
    "Halves",
    "InputError",
    "Intervals",
    "Kernel",
    "Leaderboard",
    "Linear",
    "Lipschitz",
    "MarketTest",
    "Monotone",
    "Note",
    "SearchAudit",
    "Shift",
    "Shuffle",
    "ShuffleTest",
    "Signs",
    "Stumps",
    "Thresholds",
    "Trees",
    "Verification",
    "assess",
    "audit",
    "audit_search",
    "bound",
    "classes",
    "complexity",
    "leaderboard",
    "load",
    "market_test",
    "noise",
    "read_runs",
    "read_table",
    "report",
    "shuffle_test",
    "theory",
    "verify",
]
