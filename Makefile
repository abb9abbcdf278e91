# Each target installs what it needs, so any of them works in a fresh clone.

TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/xmlproof
export PATH := $(TOOLS)/bin:$(TOOLS)/toolchain/bin:$(PATH)
# Some versions of make look a plain command up on the PATH that they started with.
SHELL := /usr/bin/env sh

FAST_PATH_SWITCH := --features xmlproof-diagnostics/fast-path-switch
NPM_PACKAGES := node_modules/.package-lock.json

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help serve build test lint package dev site site-dev engine command test-rust test-plain tools browser

help: ## Lists these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /\t/' | expand -t 14

serve: site ## Builds the page and serves it on 127.0.0.1, with the zipped schema sets in the folder LIBRARY
	node scripts/site/serve.js

build: site command ## Builds dist/ and target/release/xmlproof

test: test-rust test-plain ## Runs every test

lint: tools $(NPM_PACKAGES) ## Checks formatting, lints, documentation and types, and that the fuzz targets compile
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps
	cargo check --manifest-path fuzz/Cargo.toml --target-dir target
	npx eslint --max-warnings 0
	npx tsc && npx tsc --project www/service-worker

package: ## Writes the npm package, the site, and the command as a wheel and an archive to release/

dev: tools $(NPM_PACKAGES) ## Serves an unoptimised page, and reloads it on each change
	trunk serve

site: tools $(NPM_PACKAGES)
	trunk build --release

site-dev: tools $(NPM_PACKAGES) ## Builds an unoptimised page in dist/
	trunk build

engine: tools
	scripts/build-engine release

command: tools
	cargo build --release --package xmlproof-cli

test-rust: tools
	cargo test --workspace $(FAST_PATH_SWITCH)

# The same build serves, so this costs only the time of the tests.
test-plain: tools ## Runs the Rust tests with every fast path turned off
	XMLPROOF_NO_FAST_PATHS=1 cargo test --workspace $(FAST_PATH_SWITCH) --tests

tools:
	@scripts/setup/toolchain "$(TOOLS)"

browser: $(NPM_PACKAGES)
	@scripts/setup/browser

$(NPM_PACKAGES): package-lock.json
	npm ci --ignore-scripts

# Features add their own targets, and prerequisites to those above.
include $(wildcard make/*.mk)
