PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench pins platforms

demo: .venv/.product
	@ENGINE='$(ENGINE)' $(BIN)/python examples/demo.py

test: .venv/.dev node_modules/.installed
	$(BIN)/pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev node_modules/.installed
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python -m benchmarks.targets

# The versions that the Action, the demo and the tests install. Run it after changing a dependency.
pins: .venv/.uv
	echo hatchling | $(BIN)/uv pip compile pyproject.toml - --quiet --universal \
		--python-version 3.11 --no-header --no-annotate -o action-requirements.txt

# Whether the package and the pins install with no compiler on each platform and Python.
platforms: .venv/.uv
	$(BIN)/python benchmarks/platforms.py

.venv/.uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	@touch $@

.venv/.product: pyproject.toml action-requirements.txt | .venv/.uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -c action-requirements.txt -e .
	@touch $@

.venv/.dev: pyproject.toml action-requirements.txt | .venv/.uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -c action-requirements.txt -e '.[browser]' --group dev
	@touch $@ .venv/.product

node_modules/.installed: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@
