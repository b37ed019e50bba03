# Every target sets up what it needs in its own virtual environment, .venv.
PYTHON ?= python3
BIN := .venv/bin
C_FILES := $(shell find csrc tests bench -name '*.[ch]' -o -name '*.inc')
NATIVE := $(filter csrc/%,$(C_FILES)) $(wildcard fastembed/_native/*.p[yx][xd]) setup.py

.PHONY: demo test gensim-tests lint format docs wheels fuzz bench bench-tools clean

demo: .venv/built
	$(BIN)/fastembed demo

# JOBS=0 keeps the tests in one process. Tests start threads of their own, hence the limit.
JOBS ?= auto
test: .venv/built .venv/has-test
	$(BIN)/python -m pytest --numprocesses=$(JOBS) --maxprocesses=4 --dist=worksteal $(ARGS)

# The installed gensim's own tests, against fastembed.compat.gensim. ARGS="word2vec -k load" picks.
gensim-tests: .venv/built .venv/has-test
	$(BIN)/python -m tests.compat.gensim_suite $(ARGS)

# Any warning of the C compiler fails. It gets the build's own command, which a cache can answer.
lint: .venv/built .venv/has-lint .venv/has-build .venv/has-neural .venv/has-ray
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	PATH=$(BIN):$$PATH cython-lint fastembed/_native
	$(BIN)/clang-format --dry-run -Werror $(C_FILES)
	warnings=$$($(BIN)/python -W ignore setup.py --quiet build_clib 2>&1 >/dev/null) && \
	    test -z "$$warnings" || { echo "$$warnings"; exit 1; }

format: .venv/has-lint
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/clang-format -i $(C_FILES)

# Writes docs/reference/ from the code, and builds the site in build/site.
docs: .venv/built .venv/has-docs
	$(BIN)/python -m tools.reference
	$(BIN)/mkdocs build --strict

# Needs micromamba. TARGETS="x86_64-3.14 aarch64-3.11" builds only those.
wheels:
	tools/wheels $(TARGETS)

# Needs clang with libFuzzer. Each parser runs for SECONDS.
SECONDS ?= 120
fuzz:
	mkdir -p build/fuzz
	for parser in $(basename $(notdir $(wildcard tests/fuzz/*.c))); do \
	    clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Icsrc \
	        tests/fuzz/$$parser.c csrc/*.c csrc/corpus/*.c csrc/vectors/*.c \
	        -o build/fuzz/$$parser && \
	    (cd build/fuzz && ./$$parser -max_total_time=$(SECONDS) -max_len=600) || exit 1; done

# Measures every headline figure, and rewrites the tables and the chart. DATA is the data's folder.
bench: bench-tools
	$(BIN)/python -m bench $(DATA) $(ARGS)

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
