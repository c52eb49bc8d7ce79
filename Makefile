PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALL := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check -c requirements.txt -c requirements-dev.txt

.PHONY: install audit demo test quick lint scrapyd deploy bench bench-migration bench-million bench-nightly bench-peers bench-rewrites bench-scaling bench-workers pins

install: $(VENV)/.base

# START reaches the shell as a variable, so the & and ? of a URL need no escaping here.
export START
audit: $(VENV)/.base
	@test -n "$$START" || { echo "Name the site: make audit START=https://example.org/" >&2; exit 2; }
	@"$(BIN)/scrapy" crawl site -a start="$$START" $(ARGS)

demo: $(VENV)/.base
	@"$(BIN)/dupcrawl" demo

# Three workers fill two cores, since crawls wait for much of their time.
test: $(VENV)/.dev
	"$(BIN)/python" -m compileall -q dupcrawl
	"$(BIN)/pytest" -q -rs -n 3 --dist loadfile --no-loadscope-reorder $(ARGS)

# The tests that start no process.
quick: $(VENV)/.dev
	"$(BIN)/python" -m compileall -q dupcrawl
	"$(BIN)/pytest" -q -n auto --maxprocesses 4 --dist worksteal --ignore tests/end_to_end $(ARGS)

lint: $(VENV)/.dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

scrapyd: $(VENV)/.scrapyd
	mkdir -p .scrapyd && cp scrapyd.conf .scrapyd/
	cd .scrapyd && exec "$(BIN)/scrapyd" --pidfile=

deploy: $(VENV)/.scrapyd
	"$(BIN)/scrapyd-deploy" $(TARGET)

bench: bench-migration bench-million bench-nightly bench-peers bench-rewrites bench-scaling bench-workers

bench-migration bench-million bench-nightly bench-peers bench-rewrites bench-scaling bench-workers: bench-%: $(VENV)/.bench
	"$(BIN)/python" -m compileall -q dupcrawl
	"$(BIN)/python" -m benchmarks.$* $(ARGS)

# Needs uv. Keeps the versions that are pinned already; ARGS=--upgrade moves them on.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pins:
	$(PIN) -o requirements.txt $(ARGS)
	$(PIN) --extra dev -c requirements.txt -o requirements-dev.txt $(ARGS)

$(VENV)/.base: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "dupcrawl needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	@touch $@

$(VENV)/.dev $(VENV)/.scrapyd $(VENV)/.bench: $(VENV)/.%: $(VENV)/.base requirements-dev.txt
	$(INSTALL) -e '.[$*]'
	@touch $@
