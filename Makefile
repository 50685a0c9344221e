# Needs only Python 3.11 or later: each target installs what it uses into .venv.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# Only what gets imported is compiled, and then kept: that shortens both the install and the start of each process.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo table browser test lint bench soak clean

help:
	@echo "make demo    tell a whole game of Caylus"
	@echo "make table   play in the browser"
	@echo "make test    run the tests"
	@echo "make lint    check style, types and the direction of imports"
	@echo "make bench   measure speed and memory against their targets"
	@echo "make soak    play 1,000 random games of every game, checking invariants"
	@echo "make clean   remove $(VENV) and the tools' caches"

demo: $(VENV)/has-bailli
	@$(BIN)/bailli run examples/caylus_game.play

table: $(VENV)/has-web
	@$(BIN)/bailli serve $(GAME)

# The table's tests drive a real browser. Without one they fail, and the other tests still run.
browser:
	@command -v chromium >/dev/null \
	  || { command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ] && echo "Installing chromium" >&2 \
	       && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null; } \
	  || echo "The table's tests need chromium on PATH: on Debian, run sudo apt-get install chromium" >&2

test: $(VENV)/has-dev browser
	@$(BIN)/python -m pytest -q -n auto

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/has-bench
	@$(BIN)/python -m benchmarks

soak: $(VENV)/has-bailli
	@$(BIN)/python -m benchmarks.soak

clean:
	rm -rf $(VENV) .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

# Each stamp is written last, so an interrupted step is done again.
$(VENV)/has-pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bailli needs Python 3.11 or later: try make PYTHON=python3.11")'
	@$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/has-bailli: pyproject.toml $(VENV)/has-pip
	@echo "Installing bailli into $(VENV)" >&2
	@$(INSTALL) '.[native]'
	@touch $@

$(VENV)/has-dev $(VENV)/has-bench $(VENV)/has-web: $(VENV)/has-%: pyproject.toml $(VENV)/has-pip
	@echo "Installing bailli[$*] into $(VENV)" >&2
	@$(INSTALL) '.[native,$*]'
	@touch $@ $(VENV)/has-bailli
