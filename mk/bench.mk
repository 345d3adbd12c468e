.PHONY: bench bench-archive

bench: bench-archive bench-runner ## Run every benchmark, and print the ratios

bench-archive: build ## Time validate and site against check-jsonschema and Hugo
	python3 tools/bench.py $(BENCHFLAGS)
