FUZZTIME ?= 2m

.PHONY: fuzz

fuzz: ## Fuzz each parser in turn, for FUZZTIME
	@set -e; for package in $$($(GO) list ./...); do \
	  for target in $$($(GO) test -list '^Fuzz' $$package | grep '^Fuzz' || true); do \
	    echo "== $$target"; \
	    $(GO) test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x $(FUZZFLAGS); \
	  done; \
	done
