"""Sampled sup of Lipschitz functions with a range."""

from rademacher.classes._kernels.best_paths import find_best_paths
from rademacher.classes._kernels.vectors import kernel

compiled_best_paths = kernel(find_best_paths)
