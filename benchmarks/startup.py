"""The CPU time of a fresh process, beside one that only imports NumPy. The best of ten turns each."""

import compileall
import os
import resource
import subprocess
import sys
import tempfile
from importlib.util import find_spec

from speed import timed

SMALL_JOB = "import rademacher as rd; print(rd.complexity(rd.Thresholds([1, 2, 2, 3])))"
KERNEL = "import numpy as np, rademacher as rd; rd.complexity(rd.Stumps(np.random.rand(3000, 9)))"


def children_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def seconds(*words, turns=10):
    line = [sys.executable, *words]
    return timed(lambda: subprocess.run(line, capture_output=True, check=True), turns, children_seconds)[0]


if __name__ == "__main__":
    # As pip does on installing. Where Python may not write bytecode, a checkout would otherwise have none.
    compileall.compile_dir(*find_spec("rademacher").submodule_search_locations, quiet=1)
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        times = {
            "`import numpy`": seconds("-c", "import numpy"),
            "`rademacher --help`": seconds("-m", "rademacher", "--help"),
            "A small exact job, with nothing compiled": seconds("-c", SMALL_JOB),
            "Stumps, compiling": seconds("-c", KERNEL, turns=1),
            "Stumps, compiled": seconds("-c", KERNEL),
        }
    print("| Process | Time | Against NumPy |\n|---|---|---|")
    for name, taken in times.items():
        print(f"| {name} | {taken:.2f} s | {taken / times['`import numpy`']:.1f}× |")
