# Testing, linting and fuzzing. Included by the Makefile.

.PHONY: test test-programs test-servers test-sanitized test-threads test-arm test-portable test-musl
.PHONY: lint lint-parts lint-format lint-shell lint-man lint-statics lint-gcc lint-layers objects

CPUS := $(shell getconf _NPROCESSORS_ONLN)
TESTS = $(wildcard tests/*.bats)
SERVER_TESTS = $(wildcard tests/servers/*.bats)
UNITS = $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/unit/*.c))

# Files run side by side where GNU parallel is installed. Within a file, bats would poll for a free
# slot once a second, which is longer than most tests take.
BATS_FLAGS = $(if $(findstring GNU,$(shell parallel --version 2>/dev/null </dev/null)), \
	--jobs $(CPUS) --no-parallelize-within-files)
BATS = CSVTAPE_BUILD=$(abspath $(BUILD)) bats --print-output-on-failure

$(UNITS): $(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

test-programs: all $(BUILD)/generate $(UNITS)

# bats refuses these flags for one file, and for one CPU.
test: test-programs
	$(BATS) $(if $(and $(word 2,$(TESTS)),$(filter-out 1,$(CPUS))),$(BATS_FLAGS)) $(TESTS)

test-servers: test-programs
	$(call install_packages,$(TEST_PACKAGES) $(SERVER_PACKAGES))
	$(BATS) $(if $(filter-out 1,$(CPUS)),$(BATS_FLAGS)) $(SERVER_TESTS)

# Without always_inline, since sanitizing every copy of the fast paths is slow to compile.
SANITIZED_CFLAGS = -O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all -Dalways_inline=

# $(call sanitized,FOLDER,SANITIZERS,TESTS). Reports go to files, and any file fails the run, since a
# test that expects a failure would hide one. With gcc, UBSan beside ASan ignores log_path.
define sanitized
	+@reports=$(abspath $(BUILD))/$(1)/reports; rm -rf "$$reports"; mkdir -p "$$reports"; \
	export CSVTAPE_SANITIZED=$(2) ASAN_OPTIONS="log_path=$$reports/report" \
		UBSAN_OPTIONS="log_path=$$reports/report:print_stacktrace=1" \
		TSAN_OPTIONS="log_path=$$reports/report:atexit_sleep_ms=0:report_thread_leaks=0"; \
	$(MAKE) test BUILD=$(BUILD)/$(1) TESTS='$(3)' CC=clang HARDENING=-fPIE RELEASE= \
		CFLAGS='$(SANITIZED_CFLAGS) -fsanitize=$(2)'; \
	status=$$?; \
	for report in "$$reports"/*; do [ ! -e "$$report" ] || { cat "$$report"; status=1; }; done; \
	exit $$status
endef

ADDRESS_SANITIZERS = address,undefined

# These try the Makefile and the shells, and reach no C that the others do not.
SCRIPT_TESTS = $(patsubst %,tests/%.bats,install layers shells)

test-sanitized:
	$(call sanitized,sanitized,$(ADDRESS_SANITIZERS),$(filter-out $(SCRIPT_TESTS),$(TESTS)))

# A tool that stops early exits without joining its threads, which is no leak.
THREADED_TESTS = $(patsubst %,tests/%.bats,invariance pipeline anyorder settling csvsplit)

test-threads:
	$(call sanitized,threads,thread,$(THREADED_TESTS))

# The scanner's and the keys' property tests on NEON, under emulation, and on no vector instructions.
ARM_PACKAGES = gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
ARM_LIBRARIES = libcsv-dev:arm64 libutf8proc-dev:arm64
ARM = $(BUILD)/arm
PORTABLE = $(BUILD)/portable

$(ARM)/root:
	$(call install_packages,$(ARM_PACKAGES))
	mkdir -p $(ARM)/lists/partial
	cd $(ARM) && apt="apt-get -qq -o APT::Architectures::=arm64 -o Dir::State::Lists=$$PWD/lists \
		-o Dir::Cache=$$PWD -o APT::Sandbox::User=$$(id -un)" && $$apt update && $$apt download $(ARM_LIBRARIES)
	for package in $(ARM)/*.deb; do dpkg-deb -x "$$package" $@ || exit; done

test-arm: $(ARM)/root
	$(MAKE) BUILD=$(ARM) CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS='-O2 -Werror' \
		CPPFLAGS=-I$</usr/include LDFLAGS=-L$</usr/lib/aarch64-linux-gnu \
		LINK='$$(CC) -static $$(LDFLAGS)' LIBRARIES='-lcsv -lutf8proc' $(ARM)/unit/scan $(ARM)/unit/keys
	qemu-aarch64 $(ARM)/unit/scan
	qemu-aarch64 $(ARM)/unit/keys

test-portable:
	CSVTAPE_SCANNER=portable $(MAKE) test BUILD=$(PORTABLE) CPPFLAGS=-DCSVTAPE_PORTABLE ISAL= \
		TESTS='tests/compression.bats tests/input.bats tests/unit.bats tests/keys.bats tests/invariance.bats'

# The tests with musl as the C library. Debian builds no other library for musl, so its static ones
# are linked, with tests/musl/glibc_names.c. csvload gets no back end but SQLite.
MUSL = $(BUILD)/musl
MUSL_HEADERS = csv.h utf8proc.h xxhash.h zstd.h zstd_errors.h zlib.h zconf.h pcre2.h sqlite3.h \
	linux asm-generic $(shell gcc -print-multiarch)/asm
MUSL_LIBRARIES = csv utf8proc xxhash zstd z pcre2-8 sqlite3

$(MUSL)/root/glibc_names.o: tests/musl/glibc_names.c
	$(call install_packages,$(BUILD_PACKAGES) $(TEST_PACKAGES) musl-tools)
	mkdir -p $(@D)
	ln -sf $(addprefix /usr/include/,$(MUSL_HEADERS)) \
		$(foreach each,$(MUSL_LIBRARIES),$$(gcc -print-file-name=lib$(each).a)) $(@D)
	musl-gcc -O2 -fPIE -c -o $@ $<

test-musl: $(MUSL)/root/glibc_names.o
	CSVTAPE_MUSL=$(abspath $(<D)) $(MAKE) test BUILD=$(MUSL) CC=musl-gcc ISAL= \
		BACKENDS=SQLITE:sqlite3 CPPFLAGS='-isystem $(<D)' LDFLAGS=-L$(<D) LDLIBS=$<

C_FILES = $(shell find cmd lib tests -name '*.c' | sort)
H_FILES = $(shell find cmd lib tests -name '*.h' | sort)
SHELL_FILES = $(shell find . \( -path ./.git -o -path ./$(BUILD) -o -path ./build \) -prune -o \
	\( -name '*.sh' -o -name '*.bash' -o -name '*.bats' \) -print | sort) .ci/run
LINT_FLAGS = $(DEFINES) $(ISAL) $(BACKEND_CFLAGS)

lint:
	@$(MAKE) --no-print-directory --keep-going $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CPUS)) lint-parts

lint-parts: lint-format lint-layers lint-statics lint-shell lint-man lint-gcc $$(addprefix lint-tidy/,$$(C_FILES))

lint-format:
	@clang-format --dry-run -Werror $(C_FILES) $(H_FILES)

lint-shell:
	@shellcheck $(SHELL_FILES)

# -Wstyle leaves out the conventions of the BSD base systems. mandoc looks for the pages referred to
# among those installed, so those complaints say nothing about ours.
lint-man:
	@! { mandoc -Tlint -Wstyle man/* 2>/dev/null || [ $$? = 1 ] || echo 'mandoc failed'; } | \
		grep -v 'referenced manual not found'

# An indented static is inside a function. It must be const, and if it is a pointer, a const pointer.
lint-statics:
	@! grep -HnE '^[[:space:]]+static .*[^\\]$$' $(filter cmd/% lib/%,$(C_FILES) $(H_FILES)) | \
		grep -vE '^[^ ]* +static (const [^*=]*[={;]|[^=]*\*const [[:alnum:]_]+[[ ;])' | \
		sed 's/$$/ <- a mutable static in a function; keep it in a struct/' | grep .

# strict-TARGET makes TARGET in a release build where gcc's warnings are errors. Tests and lint can
# share it, as with "make strict-test lint".
STRICT = $(BUILD)/strict

strict-%:
	@$(MAKE) --no-print-directory $* BUILD=$(STRICT) CC=gcc CFLAGS='-O2 -Werror'

objects: $(call objects,$(C_FILES))

# gcc finds some faults only while it optimises. It sees the release build, and clang the assertions.
lint-gcc: strict-objects

lint-layers: strict-objects
	@sh tests/layers.sh $(STRICT)/obj

# How far the analyzer follows the paths of one function. Its own default, 225000, takes minutes.
ANALYZER_NODES = 25000

# This reports clang's own warnings too.
lint-tidy/%:
	@clang-tidy --quiet $* -- $(LINT_FLAGS) $(WARNINGS) -Werror -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

-include tests/fuzz/fuzz.mk
