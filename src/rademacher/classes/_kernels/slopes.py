"""Sampled sup of Lipschitz functions with a range."""

from rademacher.classes._kernels.vectors import kernel
from rademacher.classes._slopes import find_best_paths

compiled_best_paths = kernel(find_best_paths)
