RELEASE_PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: serve validate-staged hook dist

serve: build ## Preview the site, and rebuild it on every change
	bin/benchbook serve --archive '$(ARCHIVE)'

dist: ## Build release archives into dist/; PLATFORMS="linux/amd64 ..." picks some
	mkdir -p dist && rm -f dist/benchbook_* dist/checksums.txt
	$(GO) run tools/dist/main.go $(or $(PLATFORMS),$(RELEASE_PLATFORMS))

validate-staged: ## Check the archive as the next commit holds it
	$(GO) run ./cmd/benchbook validate --archive '$(ARCHIVE)' --staged

hook: ## Check every commit, without the pre-commit framework
	@folder=$$(git rev-parse --show-prefix) && if [ -n "$$folder" ]; then \
		echo "No hook was installed: this is the folder $$folder of the repository $$(git rev-parse --show-toplevel)." >&2; \
		echo "Run 'git init -b main' here first, or have that repository's hook run 'make -C $$folder validate-staged'." >&2; exit 1; \
	fi
	@hooks=$$(git rev-parse --git-path hooks) && hook="$$hooks/pre-commit" && \
	line='exec make --silent validate-staged' && \
	if [ ! -e "$$hook" ]; then \
		mkdir -p "$$hooks" && printf '#!/bin/sh\n%s\n' "$$line" >"$$hook" && chmod +x "$$hook"; \
	elif ! grep -q validate-staged "$$hook"; then \
		echo "$$hook is there already and was left alone; end it with: $$line" >&2; exit 1; \
	fi && echo "$$hook checks every commit."
