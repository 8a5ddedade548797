# make fuzz: libFuzzer on the scanner, the reader and the key encoder, for FUZZ_SECONDS.
# make fuzz-expressions: the same on csvcalc's parser, type check and evaluator.

FUZZ_SECONDS = 600
FUZZ_CC = clang
FUZZ = $(BUILD)/fuzz

.PHONY: fuzz fuzz-expressions

$(FUZZ)/fuzz: tests/fuzz/fuzz.c $(wildcard lib/*.[ch] $(patsubst %,cmd/common/%/*.[ch],sys value key) tests/unit/*.h)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(DEFINES) $(WARNINGS) -O1 -g -fsanitize=fuzzer,address,undefined \
		-fno-sanitize-recover=all -o $@ $(filter %.c,$^) $(LIBRARIES)

fuzz: $(FUZZ)/fuzz
	@mkdir -p $(FUZZ)/corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=600 -timeout=20 -print_final_stats=1 \
		-dict=tests/fuzz/words.dict -artifact_prefix=$(FUZZ)/ $(FUZZ)/corpus

# The shared code is many files, so these objects are kept apart and built only when they change.
FUZZ_SANITIZERS = -O1 -g -fno-sanitize-recover=all -fsanitize=address,undefined

$(BUILD)/fuzz-expressions: $(call objects,tests/fuzz/expressions.c) \
		$(filter-out %/main.o,$(call objects,cmd/csvcalc/*.c)) $(ARCHIVES)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES) -lpcre2-8

fuzz-expressions:
	$(MAKE) BUILD=$(FUZZ) CC=$(FUZZ_CC) HARDENING=-fPIE RELEASE= \
		CFLAGS='$(FUZZ_SANITIZERS) -fsanitize=fuzzer-no-link' $(FUZZ)/fuzz-expressions
	@mkdir -p $(FUZZ)/expressions
	$(FUZZ)/fuzz-expressions -max_total_time=$(FUZZ_SECONDS) -max_len=400 -timeout=20 \
		-print_final_stats=1 -dict=tests/fuzz/expressions.dict -artifact_prefix=$(FUZZ)/ \
		$(FUZZ)/expressions
