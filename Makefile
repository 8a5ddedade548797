# make            build into build/bin
# make deps       install the packages that building and testing need
# make demo       run the main job on generated events
# make test       the tests; test-servers: those that start databases, Slurm and sshd
# make lint       formatting, static analysis and the man pages
# make bench      time csvtape beside its peers; fuzz: run the fuzzer
# make install, uninstall, dist, deb

VERSION = 0.1.0
BUILD = build
BIN = $(BUILD)/bin

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wno-format-nonliteral -Wno-missing-field-initializers
HARDENING = -fstack-protector-strong -fstack-clash-protection -fPIE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
DEFINES = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DCSVTAPE_VERSION='"$(VERSION)"' -Ilib -Icmd
COMPILE = $(CC) $(DEFINES) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) -pthread
LINK = $(CC) $(CFLAGS) -pthread -pie -Wl,-z,relro,-z,now,--as-needed $(LDFLAGS)
LIBRARIES = -lcsv -lutf8proc -lzstd -lz -lxxhash -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

# A tool is cmd/NAME.c, or the folder cmd/NAME if it has several jobs.
PROGRAMS = $(patsubst cmd/%.c,%,$(wildcard cmd/*.c)) $(patsubst cmd/%/main.c,%,$(wildcard cmd/*/main.c))
SCRIPTS = csvxsort
ARCHIVES = $(BUILD)/libcommon.a $(BUILD)/libcsvtape.a

.PHONY: all clean
.SECONDARY:
.SECONDEXPANSION:
.DELETE_ON_ERROR:

all: $(addprefix $(BIN)/,$(PROGRAMS) $(SCRIPTS) csvtape.sh)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/libcsvtape.a: $(call objects,lib/*/*.c)
$(BUILD)/libcommon.a: $(call objects,cmd/common/*.c)
$(ARCHIVES):
	@rm -f $@
	$(AR) rcs $@ $^

$(addprefix $(BIN)/,$(PROGRAMS)): $(BIN)/%: $$(call objects,cmd/$$*.c cmd/$$*/*.c) $(ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(BUILD)/libcommon.a $(LIBRARIES) $(LDLIBS)

$(addprefix $(BIN)/,$(SCRIPTS)): $(BIN)/%: cmd/%.sh
	@mkdir -p $(@D)
	install -m 755 $< $@

$(BIN)/csvtape.sh: cmd/csvtape.sh
	@mkdir -p $(@D)
	install -m 644 $< $@

$(BUILD)/generate: $(BUILD)/obj/tests/bench/generate.o
	$(LINK) -o $@ $^

clean:
	rm -rf $(BUILD)

include tests/tests.mk

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
