# Each target sets up .venv first if it needs to. book/contributing.md describes them.

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

# Notebooks must run on .venv's Python, even where the user has another kernel named python3.
export PATH := $(CURDIR)/$(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1

# Handed to the shell as a variable, so that a folder's name is never read as a command.
override SUBMISSIONS := $(value SUBMISSIONS)
override MASTERS := $(value MASTERS)
override ROSTER := $(value ROSTER)
override COLUMN := $(value COLUMN)
export SUBMISSIONS MASTERS ROSTER COLUMN

# Tests run one to a core, so their libraries must not start threads of their own.
ON_EACH_CORE := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
SHARE_FILES := --numprocesses auto --maxprocesses 4 --dist loadfile
LOWEST := _build/lowest/bin/python
NEWEST := _build/newest/bin/python
# The package's tests, and what the book runs on a student's computer: the chapters and their checks.
PACKAGE_TESTS := --ignore tests/book --ignore tests/coursework --ignore tests/test_install.py
CHAPTER_TESTS := --nbval-lax --nbval-current-env book/[0-9][0-9]*.ipynb \
	tests/book/test_exercises.py tests/book/test_keys.py tests/book/test_project.py tests/book/test_slider.py
# Libraries' deprecations are errors: in the notebooks' kernels by the first, and in pytest by the second.
STRICT_KERNELS := PYTHONSTARTUP="$(CURDIR)/tests/strict_kernel.py"
STRICT := -W error::DeprecationWarning -W error::PendingDeprecationWarning -W error::FutureWarning

.PHONY: book site kit slides test test-lowest test-newest test-kit lab pdf browser-test bench lint refresh coursework marks pins clean

# Builds from the stored outputs. With EXECUTE=1, which site_hooks.py reads, it runs every notebook.
book: kit
	$(BIN)/jupyter-book build . --warningiserror --nitpick
	@echo
	@echo "Open the book at file://$$PWD/_build/html/index.html"

# The book with the decks and the PDF in it. MATERIALS=1, which site_materials.py reads, links to them.
site: slides
	$(MAKE) pdf MATERIALS=1
	$(BIN)/python -m book._tools.site_materials

kit: coursework
	$(BIN)/python -m book._tools.kit

slides: $(READY)
	$(BIN)/python -m book._tools.slides

test: $(READY)
	$(ON_EACH_CORE) $(BIN)/python -m pytest -q $(SHARE_FILES)
	$(ON_EACH_CORE) PYTEST_ADDOPTS="$(SHARE_FILES)" $(BIN)/python -m tests.book.run_chapters

# Older libraries print other digits, so the chapters need only run without an error.
test-lowest: $(READY)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python _build/lowest
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --only-binary :all: -r pyproject.toml
	$(BIN)/uv pip install --quiet --python $(LOWEST) --group test -e .
	$(ON_EACH_CORE) $(LOWEST) -m pytest -q $(SHARE_FILES) $(PACKAGE_TESTS)
	$(ON_EACH_CORE) $(LOWEST) -m pytest -q $(SHARE_FILES) $(CHAPTER_TESTS)

# What `pip install` and the kit give today, with the problem sets as well.
test-newest: $(READY)
	python=$$(.ci/newest-python "$$PWD/_build/newest-python") && \
		$(BIN)/uv venv --clear --python "$$python" _build/newest
	$(BIN)/uv pip install --python $(NEWEST) --only-binary :all: -r pyproject.toml
	$(BIN)/uv pip install --quiet --python $(NEWEST) --group test --group marking -e .
	$(ON_EACH_CORE) $(NEWEST) -m pytest -q $(SHARE_FILES) $(STRICT) $(PACKAGE_TESTS)
	$(ON_EACH_CORE) $(STRICT_KERNELS) $(NEWEST) -m pytest -q $(SHARE_FILES) $(STRICT) $(CHAPTER_TESTS) \
		tests/coursework tests/book/test_strict_kernel.py

# Apart from `test`, because it installs the kit as a student does, which needs a network.
test-kit: kit
	$(BIN)/python -m pytest -q tests/kit_install

lab: coursework
	$(BIN)/python -m book._tools.start_page
	$(BIN)/python book/start.py $(OPTIONS)

pdf: $(READY)
	@$(BIN)/python -m book._tools.chromium
	$(MAKE) book
	$(BIN)/python -m book._tools.pdf

browser-test: site
	$(BIN)/python -m pytest -q tests/browser

bench: $(READY)
	$(BIN)/python -m tests.benchmarks

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

refresh: $(READY)
	@ls book/$(CHAPTER)*.ipynb >/dev/null 2>&1 || { echo "No such chapter. Try: make refresh CHAPTER=06"; exit 1; }
	$(BIN)/python book/_tools/refresh.py book/$(CHAPTER)*.ipynb

coursework: $(READY)
	$(BIN)/python -m book.coursework.course release $${MASTERS:+--masters="$$MASTERS"}

marks: $(READY)
	@test -n "$$SUBMISSIONS" || { echo "Name the folder: make marks SUBMISSIONS=folder"; exit 1; }
	$(BIN)/python -m book.coursework.course mark $${MASTERS:+--masters="$$MASTERS"} \
		$${ROSTER:+--roster="$$ROSTER"} $${COLUMN:+--column="$$COLUMN"} \
		$(if $(filter yes 1,$(REPLACE)),--replace) -- "$$SUBMISSIONS"

pins: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --group book --universal --fork-strategy fewest --python-version 3.11 \
		--no-annotate --custom-compile-command "make pins" -o requirements.txt

clean:
	rm -rf _build dist .mypy_cache .pytest_cache .ruff_cache
	find book learnq tests -name __pycache__ -prune -exec rm -rf {} +

$(READY): requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check -r requirements.txt -e .
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "learnq needs Python 3.11 or later, and '$(PYTHON)' is older or missing."; \
		echo "Install one and name it, as in: make book PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv
