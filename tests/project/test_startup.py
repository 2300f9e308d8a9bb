"""What an installation holds, and what a fresh process loads and says."""

import ast
import os
import re
import subprocess
import sys
import tomllib

import pytest
from paths import ROOT

import rademacher as rd
from rademacher._cli import SUMMARIES, main

HEAVY = {"numba", "pandas", "scipy", "sklearn", "matplotlib", "jinja2", "starlette", "distributed", "pyarrow"}
SAMPLED = "rd.complexity(rd.Stumps(np.random.rand(3000, 9)))"


def python(code, **settings):
    return subprocess.run(
        [sys.executable, "-c", f"import sys, numpy as np, rademacher as rd\n{code}"],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=True,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "from rademacher._cli import main; main(['--help'], standalone_mode=False)",
        "print(rd.complexity(rd.Thresholds([1, 2, 2, 3])), rd.complexity(rd.Intervals([1, 2, 3])))",
        "print(*map(rd.complexity, [np.eye(10), np.random.rand(10, 5), rd.Stumps([[1, 2], [2, 1], [3, 3]])]))",
    ],
)
def test_help_and_small_exact_jobs_load_nothing_heavy(code):
    assert not HEAVY & set(python(f"{code}\nprint(*sys.modules)").stdout.splitlines()[-1].split())


def test_importing_loads_nothing_that_draws_or_parses_flags():
    assert not {*HEAVY, "rich", "click"} & set(python("rd.leaderboard; print(*sys.modules)").stdout.split())


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_listing_the_commands_loads_none_of_them(flag):
    line = [sys.executable, "-X", "importtime", "-m", "rademacher", flag]
    timings = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    loaded = {row.split()[-1] for row in timings.splitlines()}
    assert {name for name in loaded if name.startswith(("rademacher", "numpy"))} == {
        "rademacher",
        "rademacher._cli",
    }


def test_every_command_is_listed():
    assert list(SUMMARIES) == sorted(main.commands)


def test_the_names_that_load_on_first_use_are_those_that_a_type_checker_sees():
    tree = ast.parse((ROOT / "src" / "rademacher" / "__init__.py").read_text(encoding="utf-8"))
    block, seen = next(node for node in tree.body if isinstance(node, ast.If)), {}
    exec(compile(ast.Module(block.body, []), "imports", "exec"), {}, seen)
    assert seen == {name: getattr(rd, name) for name in rd.__all__}
    assert [name for name in dir(rd) if not name.startswith("_")] == sorted(seen)
    assert not hasattr(rd, "leader_board")


@pytest.mark.slow
def test_load_knows_every_result_when_it_is_the_first_name_used():
    saved = [str(path) for path in (ROOT / "tests" / "samples").glob("*.json")]
    found = python(f"print(*(type(rd.load(path)).__name__ for path in {saved!r}))").stdout.split()
    assert found == [type(rd.load(path)).__name__ for path in saved]


@pytest.mark.slow
def test_only_a_first_compile_says_so(tmp_path):
    first, second = (python(SAMPLED, NUMBA_CACHE_DIR=str(tmp_path)).stderr for _ in range(2))
    assert (first.count("Compiling"), second) == (1, "")


@pytest.mark.slow
def test_kernels_run_with_nowhere_to_keep_them():
    nowhere = "from numba.core.caching import CacheImpl; CacheImpl._locator_classes = []"
    assert "NUMBA_CACHE_DIR" in python(f"{nowhere}\n{SAMPLED}").stderr


def test_a_wheel_would_hold_every_file_that_is_not_code():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    shipped = {
        path
        for package, patterns in settings["package-data"].items()
        for pattern in patterns
        for path in ROOT.joinpath("src", *package.split(".")).glob(pattern)
    }
    others = {path for path in (ROOT / "src" / "rademacher").rglob("*.*") if "__pycache__" not in path.parts}
    assert shipped == {path for path in others if path.suffix != ".py"}


def test_the_oldest_libraries_under_test_are_the_declared_lower_limits():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints-oldest.txt").read_text(), re.MULTILINE))
    for requirement in [*project["dependencies"], *extras["dask"], *extras["explore"]]:
        name, limit = re.fullmatch(r"([\w.-]+).*?>=([^;]*).*", requirement).groups()
        assert pins[name] in (limit, f"{limit}.0")
