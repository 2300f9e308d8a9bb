"""What "nothing to find" looks like."""

from rademacher._core import Noise
from rademacher.noise._gaussian import Gaussian
from rademacher.noise._halves import Halves
from rademacher.noise._shift import Shift
from rademacher.noise._shuffle import Shuffle
from rademacher.noise._signs import Signs

__all__ = ["Gaussian", "Halves", "Noise", "Shift", "Shuffle", "Signs"]
