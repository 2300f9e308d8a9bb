"""How much of this result could noise alone have produced?"""

from rademacher import classes, noise, theory
from rademacher._core import InputError, Note
from rademacher._questions.assess import Assessment, Comparison, assess
from rademacher._questions.audit import Audit, audit
from rademacher._questions.bound import Bound, bound
from rademacher._questions.complexity import Complexity, complexity
from rademacher._questions.leaderboard import Leaderboard, leaderboard
from rademacher._questions.loading import load
from rademacher._questions.result import report
from rademacher._questions.shuffle_test import ShuffleTest, shuffle_test
from rademacher._questions.verify import Verification, verify
from rademacher.classes import Finite, Fitted, Stumps, Thresholds
from rademacher.noise import Shift, Shuffle, Signs

__all__ = [
    "Assessment",
    "Audit",
    "Bound",
    "Comparison",
    "Complexity",
    "Finite",
    "Fitted",
    "InputError",
    "Leaderboard",
    "Note",
    "Shift",
    "Shuffle",
    "ShuffleTest",
    "Signs",
    "Stumps",
    "Thresholds",
    "Verification",
    "assess",
    "audit",
    "bound",
    "classes",
    "complexity",
    "leaderboard",
    "load",
    "noise",
    "report",
    "shuffle_test",
    "theory",
    "verify",
]
