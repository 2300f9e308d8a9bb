"""Hypothesis classes: each knows how well its best member fits a draw of noise."""

from rademacher._core import Draws, Profile, Sup
from rademacher.classes._finite import Finite
from rademacher.classes._fitted import Fitted
from rademacher.classes._intervals import Intervals
from rademacher.classes._stumps import Stump, Stumps
from rademacher.classes._thresholds import Thresholds

__all__ = ["Draws", "Finite", "Fitted", "Intervals", "Profile", "Stump", "Stumps", "Sup", "Thresholds"]
