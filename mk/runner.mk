.PHONY: bench-runner
bench-runner: ## Measure the runner's own error (needs llama-server and python3)
	BENCHBOOK_REQUIRE_TOOLS=1 $(GO) test ./internal/runner -run '^$$' -bench . -benchtime 1x
