# The benchmark. For example: make bench ONLY='sort merge' ROUNDS=5 SCALE=0.1 WARM=0

.PHONY: bench

PEERS = $(BUILD)/peers
BENCH_DATA = $(BUILD)/bench
ROUNDS = 3
SCALE = 1

$(PEERS)/bin/duckdb:
	@command -v micromamba >/dev/null || \
		{ echo 'The peers come from conda-forge: install micromamba first.'; exit 1; }
	micromamba create -y -q -p $(abspath $(PEERS)) -c conda-forge duckdb-cli polars xsv coreutils

bench: all $(BUILD)/generate $(PEERS)/bin/duckdb
	$(call install_packages,python3 time mawk pigz sqlite3 procps $(if $(filter load,$(or $(ONLY),load)),postgresql mariadb-server))
	PATH="$(abspath $(BIN)):$(abspath $(BUILD)):$(abspath $(PEERS))/bin:$$PATH" \
		python3 -B tests/bench/bench.py $(BENCH_DATA) $(ROUNDS) $(SCALE) $(ONLY)
