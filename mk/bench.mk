.PHONY: bench bench-archive

bench: bench-archive bench-runner ## Run every benchmark, and print the ratios

bench-archive: build ## Measure the commands against their targets of speed and size
	python3 tools/bench.py $(BENCHFLAGS)
