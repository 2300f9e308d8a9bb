"""The kernels against NumPy in CPU time, on each set of instructions that this processor has.

The other instructions are switched off on both sides, so a real processor without them may differ.
"""

import os
import subprocess
import sys
import time

import numpy as np
from llvmlite.binding import get_host_cpu_features
from markdown_tables import heading, row
from speed import coins, enumerate_by_matmul, rng, sample_by_matmul, timed
from threadpoolctl import threadpool_limits

import rademacher as rd

DRAWS = 5000
# The feature that it takes, the prefixes of those that numba may not use, and the OpenBLAS kernel that it gets.
PROCESSORS = {
    "AVX-512 with vector popcount": ("avx512vpopcntdq", (), "SkylakeX"),
    "AVX-512 without it": ("avx512f", ("avx512vpopcntdq", "avx512bitalg", "avx512vbmi", "gfni"), "SkylakeX"),
    "AVX2": ("avx2", ("avx512", "gfni"), "Haswell"),
}


def ratio(ours, peer):
    ours()
    return f"{timed(peer, 2, time.process_time)[0] / timed(ours, 5, time.process_time)[0]:.1f}×"


def sampled(matrix):
    return ratio(
        lambda: rd.complexity(matrix, method="sample", n_draws=DRAWS),
        lambda: sample_by_matmul(matrix, matrix.dtype, DRAWS),
    )


def exact(matrix):
    return ratio(
        lambda: rd.complexity(matrix, method="exact"), lambda: enumerate_by_matmul(matrix, matrix.dtype)
    )


if __name__ == "__main__" and sys.argv[1:]:
    with threadpool_limits(1):
        signs, reals = coins(10_000, 5000).astype(np.float32), rng.normal(size=(2500, 2000))
        row(sys.argv[1], sampled(signs), sampled(reals), exact(rng.normal(size=(23, 200))))
elif __name__ == "__main__":
    heading("Instructions", "Sampled, ±1", "Sampled, real", "Exact, real")
    for name, (needed, lacking, blas) in PROCESSORS.items():
        if not get_host_cpu_features().get(needed):
            continue
        features = [
            f"{'+' if has and not feature.startswith(lacking) else '-'}{feature}"
            for feature, has in get_host_cpu_features().items()
        ]
        settings = {"NUMBA_CPU_FEATURES": ",".join(features), "OPENBLAS_CORETYPE": blas}
        subprocess.run([sys.executable, __file__, name], env=os.environ | settings, check=True)
