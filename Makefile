# Needs only Python 3.11 or later: each target installs what it uses into .venv. Tests and lint also need Node.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# Only what gets imported is compiled, and then kept: that shortens both the install and the start of each process.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable
unexport PYTHONDONTWRITEBYTECODE

# Where we may, install a missing program from Debian. The lock is there because two runs of apt cannot overlap.
APT_INSTALL = command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ] && echo "Installing $(lastword $(1))" >&2 \
  && flock Makefile sh -c 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(1) >/dev/null'
VENDOR := bailli/web/static/vendor

.PHONY: help demo table browser test lint lint-python lint-js bench soak clean

help:
	@echo "make demo    tell a whole game of Caylus"
	@echo "make table   play in the browser"
	@echo "make test    run the tests"
	@echo "make lint    check style, types and the direction of imports, in Python and JavaScript"
	@echo "make bench   measure speed and memory against their targets"
	@echo "make soak    play 1,000 random games of every game, checking invariants"
	@echo "make clean   remove $(VENV), node_modules and the tools' caches"

demo: $(VENV)/has-bailli
	@$(BIN)/bailli run examples/caylus_game.play

table: $(VENV)/has-web
	@$(BIN)/bailli serve $(GAME)

# The table's tests drive a real browser. Without one they fail, and the other tests still run.
browser:
	@command -v chromium >/dev/null \
	  || { $(call APT_INSTALL,chromium); } \
	  || echo "The table's tests need chromium on PATH: on Debian, run sudo apt-get install chromium" >&2

# With worksteal, neighbouring tests stay in one process, and share the games that it has compiled.
test: $(VENV)/has-dev browser node_modules/has-tools
	@$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: lint-python lint-js

lint-python: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: node_modules/has-tools
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc
	cmp node_modules/preact/dist/preact.module.js $(VENDOR)/preact.module.js
	cmp node_modules/preact/LICENSE $(VENDOR)/preact.LICENSE.txt

bench: $(VENV)/has-bench
	@$(BIN)/python -m benchmarks

soak: $(VENV)/has-bailli
	@$(BIN)/python -m benchmarks.soak

clean:
	rm -rf $(VENV) node_modules .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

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

node_modules/has-tools: package.json
	@command -v npm >/dev/null \
	  || { $(call APT_INSTALL,--no-install-recommends nodejs npm); } \
	  || { echo "Tests and lint need Node 18 or later: on Debian, run sudo apt-get install npm" >&2; exit 1; }
	@echo "Installing Biome, TypeScript and Pyodide into node_modules" >&2
	@npm install --loglevel=error --include=dev --no-package-lock --ignore-scripts --no-audit --no-fund >/dev/null
	@touch $@
