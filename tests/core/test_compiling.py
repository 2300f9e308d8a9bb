"""A kernel that is kept on disk is never stale."""

import os
import subprocess
import sys

import pytest


@pytest.mark.slow
def test_a_kernels_cache_follows_what_it_imports_and_may_be_broken(tmp_path):
    (package := tmp_path / "toy").mkdir()
    (package / "__init__.py").write_text("")
    (package / "between.py").write_text("from toy.constants import (\n    STEP,\n)\n")
    (package / "loop.py").write_text(
        "from rademacher._core.compiling import kernel\nfrom toy.between import STEP\n"
        "@kernel\ndef add(x):\n    return x + STEP\n"
    )

    def answer(step):
        (package / "constants.py").write_text(f"STEP = {step}\n")
        program = "from toy.loop import add; print(add(1), len(add.stats.cache_hits))"
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(
            [sys.executable, "-B", "-c", program], cwd=tmp_path, env=settings
        ).split()

    assert [answer(1), answer(1), answer(2)] == [[b"2", b"0"], [b"2", b"1"], [b"3", b"0"]]
    for file in tmp_path.glob("cache/**/*.nb*"):
        file.write_bytes(b"")
    assert [answer(2), answer(2)] == [[b"3", b"0"], [b"3", b"1"]]
