"""What every layer shares: the Noise and Sup contracts, notes and input checks."""

from rademacher._core.contracts import ExactMean, FloatArray, Noise, Profile, Sup, SupKind
from rademacher._core.draws import Draws
from rademacher._core.messages import InputError, Note, doubt, fault, info, option

__all__ = [
    "Draws",
    "ExactMean",
    "FloatArray",
    "InputError",
    "Noise",
    "Note",
    "Profile",
    "Sup",
    "SupKind",
    "doubt",
    "fault",
    "info",
    "option",
]
