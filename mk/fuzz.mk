FUZZTIME ?= 2m

.PHONY: fuzz try-limits

fuzz: ## Fuzz each parser in turn, for FUZZTIME
	@set -e; for package in $$($(GO) list ./...); do \
	  for target in $$($(GO) test -list '^Fuzz' $$package | grep '^Fuzz' || true); do \
	    echo "== $$target"; \
	    $(GO) test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x $(FUZZFLAGS); \
	  done; \
	done

try-limits: build ## Try oversized and lopsided archives, under a cap on memory and time
	python3 tools/try-limits.py bin/benchbook
