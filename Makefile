PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo check test pytest test-oldest test-newest lint docs printouts bench bench-speed bench-errors bench-peers

demo: .venv/installed
	$(BIN)/rademacher demo --html

PYTEST := -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Each process keeps to one core, as threads of its own would only slow the others. `test-newest` has threads.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

check: lint
	$(ONE_THREAD) LOKY_MAX_CPU_COUNT=1 $(BIN)/python $(PYTEST) -m 'not slow'

test: lint docs pytest

pytest: .venv/installed-dev
	$(ONE_THREAD) $(BIN)/python $(PYTEST)

# At the lower limits of the dependencies. Each version of numba would throw out the other's kernels.
test-oldest: .venv-oldest/installed
	$(ONE_THREAD) NUMBA_CACHE_DIR=$(CURDIR)/.venv-oldest/kernels .venv-oldest/bin/python $(PYTEST)

# With the latest of everything, as in: make test-newest PYTHON=python3.15
test-newest:
	$(PYTHON) -m venv --clear .venv-newest
	.venv-newest/bin/python -m pip install --quiet --editable '.[test]'
	.venv-newest/bin/python $(PYTEST)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Always from scratch, as Sphinx warns only about the pages that it reads again.
docs: .venv/installed-dev
	rm -rf build/site build/doctrees
	$(BIN)/python -m sphinx --quiet --fail-on-warning --jobs auto --conf-dir docs --doctree-dir build/doctrees . build/site
	@echo "Open build/site/index.html"

# Rewrites each text block in the manual with what the example above it prints.
printouts: .venv/installed-dev
	REFRESH_PRINTOUTS=1 $(BIN)/python -m pytest tests/project/test_docs.py -k examples

bench: bench-speed bench-errors bench-peers

# A pinned OpenBLAS kernel would slow the peers and flatter the ratios.
UNPINNED := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE
BENCH := $(UNPINNED) $(BIN)/python

bench-speed: .venv/installed-dev
	$(BENCH) benchmarks/speed.py
	$(BENCH) benchmarks/processors.py
	$(BENCH) benchmarks/shuffles.py
	$(BENCH) benchmarks/market_tests.py cost
	$(BENCH) benchmarks/fast_paths.py speed
	$(BENCH) benchmarks/selection_speed.py
	$(BENCH) benchmarks/audit_searches.py files
	$(BENCH) benchmarks/searches.py cost
	$(BENCH) benchmarks/classes.py
	$(BENCH) benchmarks/kernels.py
	$(BENCH) benchmarks/growth.py
	$(BENCH) benchmarks/resources.py
	$(BENCH) benchmarks/startup.py
	$(BENCH) benchmarks/reading.py
	$(BENCH) benchmarks/reading_runs.py
	$(BENCH) benchmarks/explorer.py

bench-errors: .venv/installed-dev
	$(BENCH) benchmarks/false_alarms.py
	$(BENCH) benchmarks/time_series.py
	$(BENCH) benchmarks/panels.py
	$(BENCH) benchmarks/stopping_rules.py
	$(BENCH) benchmarks/anytime.py
	$(BENCH) benchmarks/forward.py
	$(BENCH) benchmarks/market_tests.py errors panels trials
	$(BENCH) benchmarks/selection_errors.py
	$(BENCH) benchmarks/audit_blocks.py
	$(BENCH) benchmarks/audit_cases.py
	$(BENCH) benchmarks/audit_searches.py trials anytime together
	$(BENCH) benchmarks/searches.py bias
	$(BENCH) benchmarks/searches.py others
	$(BENCH) benchmarks/searches.py adaptive
	$(BENCH) benchmarks/comparisons.py
	$(BENCH) benchmarks/scores.py
	$(BENCH) benchmarks/sources_of_noise.py
	$(BENCH) benchmarks/aggregates.py
	$(BENCH) benchmarks/gates.py
	$(BENCH) benchmarks/judges.py
	$(BENCH) benchmarks/certificates.py
	$(BENCH) benchmarks/certificate_coverage.py

bench-peers: .venv-peers/installed
	$(UNPINNED) .venv-peers/bin/python benchmarks/peers.py

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch .venv/installed $@

.venv-peers/installed: pyproject.toml constraints.txt benchmarks/peers.txt
	$(PYTHON) -m venv --clear .venv-peers
	.venv-peers/bin/python -m pip install --quiet --constraint constraints.txt --requirement benchmarks/peers.txt --editable .
	touch $@

.venv-oldest/installed: pyproject.toml constraints-oldest.txt
	$(PYTHON) -m venv --clear .venv-oldest
	.venv-oldest/bin/python -m pip install --quiet --constraint constraints-oldest.txt --editable '.[test]'
	touch $@
