PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

.PHONY: demo quick test lint docs bench data options pins

demo: .venv/demo
	$(BIN)/isogloss demo

quick: .venv/test
	$(PYTEST) -m 'not slow' $(TESTS)

test: .venv/dev
	$(PYTEST) $(TESTS)

lint: .venv/dev
	$(BIN)/ruff check src tests benchmarks scripts docs
	$(BIN)/ruff format --check src tests benchmarks scripts docs/*.py
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/docs
	$(BIN)/mkdocs build --strict

# `make bench ONLY="speed quality"` runs just those. `quick` needs no data, and few packages.
bench: .venv/$(if $(filter-out quick,$(or $(ONLY),all)),bench,quick)
	$(BIN)/python -m benchmarks $(ONLY)

data: .venv/demo
	$(BIN)/python -m benchmarks.data $(ONLY)

options: .venv/dev
	$(BIN)/python -m scripts.write_options

pins: $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --all-extras --python-version 3.11 \
		--no-header --no-annotate pyproject.toml -o constraints.txt

$(addprefix .venv/,demo quick docs test dev bench): .venv/%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[$*]'
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
