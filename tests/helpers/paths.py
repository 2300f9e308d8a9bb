"""Where the files that tests read are kept."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
FAULTS = ROOT / "tests" / "faults"
RUNS = ROOT / "tests" / "runs"
SAMPLES = ROOT / "tests" / "samples"
# Real tables that are too large to commit. A test that needs one is skipped without it.
SHARED = ROOT.parent / "shared" / "data"
