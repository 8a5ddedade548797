# make fuzz: libFuzzer on the scanner, the reader and the key encoder, for FUZZ_SECONDS.

FUZZ_SECONDS = 600
FUZZ_CC = clang
FUZZ = $(BUILD)/fuzz

.PHONY: fuzz

$(FUZZ)/fuzz: tests/fuzz/fuzz.c $(wildcard lib/*.[ch] $(patsubst %,cmd/common/%/*.[ch],sys value key) tests/unit/*.h)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(DEFINES) $(WARNINGS) -O1 -g -fsanitize=fuzzer,address,undefined \
		-fno-sanitize-recover=all -o $@ $(filter %.c,$^) $(LIBRARIES)

fuzz: $(FUZZ)/fuzz
	@mkdir -p $(FUZZ)/corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=600 -timeout=20 -print_final_stats=1 \
		-dict=tests/fuzz/words.dict -artifact_prefix=$(FUZZ)/ $(FUZZ)/corpus
