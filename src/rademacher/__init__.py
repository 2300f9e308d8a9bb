"""How much of this result could noise alone have produced?"""

from rademacher import classes, noise, theory
from rademacher._core import InputError, Note
from rademacher._questions.assess.call import assess
from rademacher._questions.assess.result import Assessment, Comparison
from rademacher._questions.audit.call import audit
from rademacher._questions.audit.result import Audit
from rademacher._questions.audit_search.call import audit_search
from rademacher._questions.audit_search.result import SearchAudit
from rademacher._questions.bound.call import bound
from rademacher._questions.bound.result import Bound
from rademacher._questions.complexity.call import complexity
from rademacher._questions.complexity.result import Complexity
from rademacher._questions.leaderboard.call import leaderboard
from rademacher._questions.leaderboard.result import Leaderboard
from rademacher._questions.load import load
from rademacher._questions.report import report
from rademacher._questions.shuffle_test.call import shuffle_test
from rademacher._questions.shuffle_test.result import ShuffleTest
from rademacher._questions.verify.call import verify
from rademacher._questions.verify.result import Verification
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
    "noise",
    "read_runs",
    "read_table",
    "report",
    "shuffle_test",
    "theory",
    "verify",
]
