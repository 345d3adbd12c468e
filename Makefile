GO ?= go
ARCHIVE ?= archive
OUT ?= public

.DEFAULT_GOAL := help
.PHONY: help site build test lint

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

site: build ## Build the site from archive/ into public/
	bin/benchbook site --archive '$(ARCHIVE)' --out '$(OUT)'

build: ## Build bin/benchbook
	$(GO) build -o bin/ ./cmd/benchbook

test: ## Run the tests
	$(GO) test $(TESTFLAGS) ./...

# The linter's cache names files by their full path, so each checkout needs its own.
lint: ## Run go vet and golangci-lint
	$(GO) vet ./...
	GOLANGCI_LINT_CACHE='$(CURDIR)/.cache/lint' golangci-lint run --allow-serial-runners

include $(wildcard mk/*.mk)
