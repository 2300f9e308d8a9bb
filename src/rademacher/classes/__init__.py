"""Hypothesis classes: each knows how well its best member fits a draw of noise."""

from rademacher._core import Draws, Profile, Sup
from rademacher.classes._algebra import AbsoluteHull, ConvexHull, Scaled, Shifted, Sum, Union
from rademacher.classes._contractions import Boolean, Composed, Network, TwoLayer
from rademacher.classes._finite import Finite
from rademacher.classes._fitted import Fitted
from rademacher.classes._halfplanes import Halfplanes
from rademacher.classes._intervals import Intervals
from rademacher.classes._kernel import Kernel
from rademacher.classes._linear import Linear
from rademacher.classes._lipschitz import Lipschitz
from rademacher.classes._monotone import Monotone
from rademacher.classes._stumps import Stump, Stumps
from rademacher.classes._thresholds import Thresholds
from rademacher.classes._trees import Trees

__all__ = [
    "AbsoluteHull",
    "Boolean",
    "Composed",
    "ConvexHull",
    "Draws",
    "Finite",
    "Fitted",
    "Halfplanes",
    "Intervals",
    "Kernel",
    "Linear",
    "Lipschitz",
    "Monotone",
    "Network",
    "Profile",
    "Scaled",
    "Shifted",
    "Stump",
    "Stumps",
    "Sum",
    "Sup",
    "Thresholds",
    "Trees",
    "TwoLayer",
    "Union",
]
