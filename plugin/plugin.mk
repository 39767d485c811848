# The Agent Zero plugin. The root Makefile includes this file.

PLUGIN_VERSION := $(shell sed -n 's/^version: *//p' plugin.yaml)
PLUGIN_ARCHS ?= amd64 arm64
PLUGIN_ZIP := dist/code_intelligence-$(PLUGIN_VERSION).zip
PLUGIN_BINARIES := $(PLUGIN_ARCHS:%=dist/codeintel-linux-%)

# Debian: gcc, and gcc-aarch64-linux-gnu with libc6-dev-arm64-cross (or the reverse pair on Arm).
CC_amd64 ?= x86_64-linux-gnu-gcc
CC_arm64 ?= aarch64-linux-gnu-gcc

PLUGIN_VENV := .cache/plugin-venv
PLUGIN_PYTHON ?= $(PLUGIN_VENV)/bin/python
BIOME ?= biome

.PHONY: plugin test-plugin lint-plugin prompts $(PLUGIN_BINARIES)

plugin: $(PLUGIN_BINARIES) ## Build the Agent Zero release ZIP in dist/
	python3 plugin/release/package.py $(PLUGIN_ZIP) $(PLUGIN_BINARIES)
	@echo $(PLUGIN_ZIP)

# netgo and osusergo keep the static binary from loading glibc's name services at run time.
$(PLUGIN_BINARIES): dist/codeintel-linux-%:
	@command -v $(firstword $(CC_$*)) >/dev/null || { echo "no C compiler for $*: install $(CC_$*), or set CC_$*" >&2; exit 1; }
	CGO_ENABLED=1 GOOS=linux GOARCH=$* CC='$(CC_$*)' go build -trimpath -tags netgo,osusergo \
		-ldflags '-s -w -X main.version=$(PLUGIN_VERSION) -linkmode external -extldflags -static' -o $@ ./cmd/codeintel

test: test-plugin

# Unless PLUGIN_PYTHON names another, the tests get an environment of their own.
$(PLUGIN_VENV)/ready: plugin/requirements-dev.txt
	python3 -m venv $(PLUGIN_VENV)
	$(PLUGIN_VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

test-plugin lint-plugin: $(if $(filter $(PLUGIN_VENV)/%,$(PLUGIN_PYTHON)),$(PLUGIN_VENV)/ready)

test-plugin: ## Test the shim and the panel; with AGENT_ZERO_ROOT, in the real host too
	$(PLUGIN_PYTHON) -m pytest -c plugin/pyproject.toml plugin/tests $(PYTEST_ARGS)

# Every hook file has the same name, which mypy cannot take; they hold no logic.
lint-plugin: ## Lint and type-check the plugin's Python and JavaScript
	$(PLUGIN_PYTHON) -m ruff check --config plugin/pyproject.toml hooks.py plugin
	$(PLUGIN_PYTHON) -m ruff format --config plugin/pyproject.toml --check hooks.py plugin
	$(PLUGIN_PYTHON) -m mypy --config-file plugin/pyproject.toml hooks.py plugin/shim plugin/api plugin/tools plugin/release
	$(BIOME) ci --error-on-warnings webui plugin

prompts: ## Copy the tools' schemas into the plugin's prompts
	go run ./cmd/codeintel schema | python3 plugin/release/prompts.py
