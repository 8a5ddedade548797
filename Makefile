# make            build into build/bin
# make deps       install the packages that building and testing need
# make demo       run the main job on generated events; V=1 shows the compiler's lines too
# make test       the tests; test-servers: those that start databases, Slurm and sshd
# make lint       formatting, static analysis, the layers and the man pages
# make bench      time csvtape beside its peers; fuzz: run the fuzzer
# make install, uninstall, dist, deb

VERSION = 0.2.0
BUILD = build
BIN = $(BUILD)/bin

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wno-format-nonliteral -Wno-missing-field-initializers
HARDENING = -fstack-protector-strong -fstack-clash-protection -fPIE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
# The sanitized builds set this to nothing, and so check the assertions.
RELEASE = -DNDEBUG
DEFINES = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DCSVTAPE_VERSION='"$(VERSION)"' -I. -Icmd/common -Icmd
COMPILE = $(CC) $(DEFINES) $(RELEASE) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) -pthread
LINK = $(CC) $(CFLAGS) -pthread -pie -Wl,-z,relro,-z,now,--as-needed $(LDFLAGS)
LIBRARIES = -lcsv -lutf8proc -lzstd $(if $(ISAL),-lisal) -lz -lxxhash -lm

# ISA-L reads and writes gzip several times as fast as zlib, which stands in where it is missing.
ISAL = $(shell $(PKG_CONFIG) --exists libisal 2>/dev/null && echo -DWITH_ISAL)

# csvload gets a back end for each client library that is installed. These are asked only when they
# are used, since "make deps" may have just installed them.
BACKENDS = SQLITE:sqlite3 POSTGRESQL:libpq MARIADB:libmariadb
library_of = $(lastword $(subst :, ,$(1)))
FOUND = $(foreach each,$(BACKENDS), \
	$(shell $(PKG_CONFIG) --exists $(call library_of,$(each)) 2>/dev/null && echo $(each)))
ask_pkg_config = $(foreach each,$(FOUND),$(shell $(PKG_CONFIG) $(1) $(call library_of,$(each))))
BACKEND_CFLAGS = $(foreach each,$(FOUND),-DWITH_$(firstword $(subst :, ,$(each)))) \
	$(patsubst -I%,-isystem %,$(call ask_pkg_config,--cflags))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

# A tool is a folder with a main.c.
PROGRAMS = $(patsubst cmd/%/main.c,%,$(wildcard cmd/*/main.c))
SCRIPTS = csvxsort csvdsort
TOOLS = $(filter-out csvtape-args,$(PROGRAMS) $(SCRIPTS))
COMPLETIONS = $(addprefix $(BUILD)/completion.,bash zsh fish)
ARCHIVES = $(BUILD)/libcommon.a $(BUILD)/libcsvtape.a

.PHONY: all clean deps ci-deps demo install uninstall dist deb FORCE

.SECONDEXPANSION:
.DELETE_ON_ERROR:

all: $(addprefix $(BIN)/,$(PROGRAMS) $(SCRIPTS) csvtape.sh) $(COMPLETIONS)
	@$(foreach each,$(filter-out $(FOUND),$(BACKENDS)), \
		echo 'csvload is built without $(call library_of,$(each)), which is not installed.';) :

# Rewritten only when the optional libraries change, which then rebuilds their users.
$(BUILD)/backends: FORCE | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo $(FOUND) $(ISAL) | cmp -s - $@ || echo $(FOUND) $(ISAL) >$@

$(call objects,cmd/csvload/*.c cmd/common/io/deflate_*.c): $(BUILD)/backends
$(BUILD)/obj/cmd/common/io/deflate_%.o: DEFINES += $(ISAL)
$(BUILD)/obj/cmd/csvload/%.o: DEFINES += $(BACKEND_CFLAGS)
$(BIN)/csvload: LIBRARIES += $(call ask_pkg_config,--libs)
$(BIN)/csvcalc: LIBRARIES += -lpcre2-8

# The installed library may be linked into a shared object.
$(BUILD)/obj/lib/%.o: COMPILE += -fPIC -fno-semantic-interposition

$(BUILD)/obj/%.o: %.c Makefile | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/libcsvtape.a: $(call objects,lib/*.c)
$(BUILD)/libcommon.a: $(call objects,cmd/common/*/*.c)
$(ARCHIVES):
	@rm -f $@
	$(AR) rcs $@ $^

$(addprefix $(BIN)/,$(PROGRAMS)): $(BIN)/%: $$(call objects,cmd/$$*/*.c) $(ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(addprefix $(BIN)/,$(SCRIPTS)): $(BIN)/%: cmd/scripts/%.sh
	@mkdir -p $(@D)
	install -m 755 $< $@

$(BIN)/csvtape.sh: cmd/scripts/csvtape.sh
	@mkdir -p $(@D)
	install -m 644 $< $@

$(COMPLETIONS): $(BUILD)/%: cmd/scripts/% $(wildcard cmd/*/main.c)
	@mkdir -p $(@D)
	sed 's/@TOOLS@/$(TOOLS)/' $< >$@

$(BUILD)/generate: $(BUILD)/obj/tests/bench/generate.o
	$(LINK) -o $@ $^

clean:
	rm -rf $(BUILD)

# Packages

BUILD_PACKAGES = gcc libc6-dev pkgconf libcsv-dev libutf8proc-dev libxxhash-dev libzstd-dev \
	libisal-dev zlib1g-dev libpcre2-dev libsqlite3-dev libpq-dev libmariadb-dev tzdata
TEST_PACKAGES = bats parallel python3 sqlite3 strace procps util-linux mount time zstd gzip \
	acl mandoc gnuplot-nox bash-completion zsh fish tmux mksh busybox
LINT_PACKAGES = clang libclang-rt-dev clang-tidy clang-format shellcheck
SERVER_PACKAGES = openssl postgresql mariadb-server slurmctld slurmd slurm-client munge openssh-server \
	openssh-client

# Installs those of $(1) that are missing. Without apt, it lists them and goes on.
define install_packages
	@if ! command -v apt-get >/dev/null; then \
		echo 'There is no apt-get. Install what Debian calls: $(strip $(1))'; \
	elif [ "$$(dpkg-query -W -f '$${db:Status-Status}\n' $(1) 2>&1 | sort -u)" != installed ]; then \
		as_root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$as_root apt-get update -qq && $$as_root env DEBIAN_FRONTEND=noninteractive \
			apt-get install -y -qq --no-install-recommends $(1); \
	fi
endef

deps:
	$(call install_packages,$(BUILD_PACKAGES) $(if $(filter demo,$(MAKECMDGOALS)),,$(TEST_PACKAGES)))

# The rest of what .ci/run needs, at once, since its stages run side by side.
ci-deps:
	$(call install_packages,$(LINT_PACKAGES) $(SERVER_PACKAGES))

ifeq ($(filter demo,$(MAKECMDGOALS))$(V),demo)
.SILENT:
endif

demo: all $(BUILD)/generate
	$(BUILD)/generate events 2000000 >$(BUILD)/events.csv
	@echo 'Generated events, in no order:'
	@head -n 4 $(BUILD)/events.csv
	@printf '\n%s\n' 'csvxsort -k id,timestamp events.csv | csvresample --by id --time timestamp --thin 5min'
	$(BIN)/csvxsort -k id,timestamp $(BUILD)/events.csv | \
		$(BIN)/csvresample --by id --time timestamp --thin 5min >$(BUILD)/thinned.csv
	@head -n 4 $(BUILD)/thinned.csv
	@printf '\nLines before and after:\n'
	@wc -l $(BUILD)/events.csv $(BUILD)/thinned.csv | head -n 2

# Installing

PREFIX ?= /usr/local
bindir = $(DESTDIR)$(PREFIX)/bin
includedir = $(DESTDIR)$(PREFIX)/include
libdir = $(DESTDIR)$(PREFIX)/lib
mandir = $(DESTDIR)$(PREFIX)/share/man
completiondir = $(DESTDIR)$(PREFIX)/share/bash-completion/completions
zshdir = $(DESTDIR)$(PREFIX)/share/zsh/site-functions
fishdir = $(DESTDIR)$(PREFIX)/share/fish/vendor_completions.d

install: all
	install -d "$(bindir)" "$(includedir)" "$(libdir)/pkgconfig" "$(completiondir)" \
		"$(mandir)/man1" "$(mandir)/man3" "$(mandir)/man5" "$(mandir)/man7"
	install -m 755 $(addprefix $(BIN)/,$(PROGRAMS) $(SCRIPTS)) "$(bindir)"
	install -m 644 cmd/scripts/csvtape.sh "$(bindir)"
	install -m 644 lib/csvtape.h "$(includedir)"
	install -m 644 $(BUILD)/libcsvtape.a "$(libdir)"
	printf '%s\n' "prefix=$(PREFIX)" 'Name: csvtape' 'Version: $(VERSION)' \
		'Description: Read CSV records, and quote values' 'Cflags: -I"$${prefix}/include"' \
		'Libs: -L"$${prefix}/lib" -lcsvtape -lcsv' >"$(libdir)/pkgconfig/csvtape.pc"
	chmod 644 "$(libdir)/pkgconfig/csvtape.pc"
	install -m 644 man/*.1 "$(mandir)/man1"
	install -m 644 man/*.3 "$(mandir)/man3"
	install -m 644 man/*.5 "$(mandir)/man5"
	install -m 644 man/*.7 "$(mandir)/man7"
	install -d "$(zshdir)" "$(fishdir)"
	install -m 644 $(BUILD)/completion.bash "$(completiondir)/csvtape"
	install -m 644 $(BUILD)/completion.zsh "$(zshdir)/_csvtape"
	install -m 644 $(BUILD)/completion.fish "$(fishdir)/csvtape.fish"
	for tool in $(TOOLS); do \
		ln -sf csvtape "$(completiondir)/$$tool" && ln -sf csvtape.fish "$(fishdir)/$$tool.fish" || exit; \
	done

uninstall:
	rm -f $(foreach file,$(PROGRAMS) $(SCRIPTS) csvtape.sh,"$(bindir)/$(file)") \
		"$(includedir)/csvtape.h" "$(libdir)/libcsvtape.a" "$(libdir)/pkgconfig/csvtape.pc" \
		$(foreach page,$(notdir $(wildcard man/*)),"$(mandir)/man$(subst .,,$(suffix $(page)))/$(page)") \
		$(foreach tool,csvtape $(TOOLS),"$(completiondir)/$(tool)" "$(fishdir)/$(tool).fish") \
		"$(zshdir)/_csvtape"

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=csvtape-$(VERSION)/ -o $(BUILD)/csvtape-$(VERSION).tar.gz HEAD

deb:
	$(call install_packages,$(BUILD_PACKAGES) dpkg-dev)
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/csvtape PREFIX=/usr
	sh .debian/build.sh $(BUILD)/deb $(VERSION) $(BUILD)

include tests/tests.mk tests/bench/bench.mk

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
