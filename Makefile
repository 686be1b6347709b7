# Given Rust and Node.js (and micromamba, for `conformance`), every target installs whatever else it needs.

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/nodeyard
export CARGO_TARGET_DIR ?= $(CACHE)/target
VENV := $(CACHE)/venv
PYTHON := $(VENV)/bin/python
CLIENTS := $(CACHE)/clients
SETUP := scripts/setup
NPM := npm --prefix ui

.PHONY: run install bindings fmt lint test conformance build-tools test-tools
.NOTPARALLEL:

run: build-tools
	cargo run -- $(ARGS)

install: build-tools
	cargo install --locked --path .
	cargo install --locked --path src-tauri/cli

bindings: build-tools
	cargo run --quiet -- --write-bindings ui/src/bindings.ts

fmt:
	$(SETUP) rust
	$(SETUP) ui
	$(SETUP) python "$(VENV)" tests/requirements.txt
	cargo fmt --all
	$(NPM) run fmt
	"$(PYTHON)" -m ruff check --fix-only tests
	"$(PYTHON)" -m ruff format tests

lint: test-tools
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	$(NPM) run lint
	$(NPM) run typecheck
	"$(PYTHON)" -m ruff check tests
	"$(PYTHON)" -m ruff format --check tests
	"$(VENV)/bin/shellcheck" scripts/* .ci/run

test: lint
	scripts/check-bindings
	$(NPM) test
	cargo test --locked --workspace
	cargo build --locked --workspace
	"$(PYTHON)" -m pytest tests --ignore tests/conformance

conformance:
	@test -n "$(SAMPLES)" || { echo "Name a folder of sample cloud replies: make conformance SAMPLES=DIR" >&2; exit 2; }
	@test -d "$(SAMPLES)" || { echo "SAMPLES must be a folder of sample cloud replies; $(SAMPLES) is not a folder." >&2; exit 2; }
	$(SETUP) conda "$(CLIENTS)" tests/conformance/clients.txt
	$(SETUP) namespaces
	$(MAKE) test-tools
	$(SETUP) python "$(VENV)" tests/conformance/requirements.txt
	cargo build --locked --workspace
	NODEYARD_SAMPLES="$$(cd "$(SAMPLES)" && pwd)" NODEYARD_CLIENTS="$(CLIENTS)" \
		scripts/loopback-only "$(PYTHON)" -m pytest tests/conformance

build-tools:
	@$(SETUP) build
	@$(SETUP) ui

test-tools: build-tools
	@$(SETUP) desktop
	@$(SETUP) rust
	@$(SETUP) python "$(VENV)" tests/requirements.txt
