# Every target sets up what it needs in its own virtual environment, .venv.
PYTHON ?= python3
BIN := .venv/bin
C_FILES := $(shell find csrc tests -name '*.[ch]' -o -name '*.inc')
NATIVE := $(filter csrc/%,$(C_FILES)) $(wildcard fastembed/_native/*.p[yx][xd]) setup.py

.PHONY: demo test lint format bench-tools clean

demo: .venv/built
	$(BIN)/fastembed demo

test: .venv/built .venv/has-test
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/built .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PATH=$(BIN):$$PATH cython-lint fastembed/_native
	$(BIN)/clang-format --dry-run -Werror $(C_FILES)
	for file in $$(find csrc -name '*.c'); do \
	    $(CC) -std=c11 -O3 -Wall -Wextra -Werror -c $$file -o /dev/null || exit 1; done

format: .venv/has-lint
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/clang-format -i $(C_FILES)

bench-tools: .venv/built .venv/has-bench

clean:
	rm -rf .venv build *.egg-info fastembed/_native/*.so

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml $(NATIVE) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# The extra's requirements are read from the installed package, so that it is not compiled again.
.venv/has-%: pyproject.toml | .venv/built
	$(BIN)/python -c "from importlib.metadata import requires; \
	    print(*(r.split(';')[0] for r in requires('fastembed-engine') if '\"$*\"' in r), sep='\n')" \
	    > $@.txt
	$(BIN)/python -m pip install --quiet --requirement $@.txt
	mv $@.txt $@
