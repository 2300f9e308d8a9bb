"""Fixtures and settings that several test files share. Plain helpers are in helpers/."""

import gc
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

import rademacher as rd

pytest.register_assert_rewrite("support")

# The same examples on every run, and no check on speed.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a test that is marked `mostly_slow`, every fifth case is left unmarked."""
    seen = Counter()
    for item in items:
        if item.get_closest_marker("mostly_slow"):
            if seen[item.function] % 5:
                item.add_marker(pytest.mark.slow)
            seen[item.function] += 1


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk every library and every test again


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """`read_table` on a file that holds this text or these bytes."""
    path = tmp_path_factory.mktemp("read") / "table.csv"

    def read(data, **options):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return rd.read_table(path, **options)

    return read


@pytest.fixture
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def site(pytestconfig):
    """A browser and the explorer's address. Playwright is imported only by the tests that need it."""
    from explorer_support import running_site

    with running_site(pytestconfig) as running:
        yield running


@pytest.fixture
def page(site):
    from explorer_support import watched_page

    with watched_page(*site) as opened:
        yield opened
