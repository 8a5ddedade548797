# Testing, linting and fuzzing. Included by the Makefile.

.PHONY: test

test: all $(BUILD)/generate
	CSVTAPE_BUILD=$(abspath $(BUILD)) bats tests
