# Release archives. The root Makefile includes this file.

VERSION := $(shell sed -n 's/^version: *//p' plugin.yaml)
# A release is for both architectures. Anything else is for this machine, and needs no cross compiler.
NATIVE_ARCH := $(if $(filter aarch64 arm64,$(shell uname -m)),arm64,amd64)
ARCHS ?= $(if $(filter dist,$(MAKECMDGOALS)),amd64 arm64,$(NATIVE_ARCH))
DIST ?= dist

BINARIES := $(ARCHS:%=$(DIST)/codeintel-linux-%)
COMPILERS := $(ARCHS:%=compiler-%)
ARCHIVES := $(ARCHS:%=$(DIST)/codeintel-$(VERSION)-linux-%.tar.gz)
PLUGIN_ZIP := $(DIST)/code_intelligence-$(VERSION).zip
NOTICES := $(DIST)/THIRD-PARTY-NOTICES.txt

# Debian: gcc, and gcc-aarch64-linux-gnu with libc6-dev-arm64-cross (or the reverse pair on Arm).
ifeq ($(shell uname -s),Linux)
CC_$(NATIVE_ARCH) ?= $(CC)
endif
CC_amd64 ?= x86_64-linux-gnu-gcc
CC_arm64 ?= aarch64-linux-gnu-gcc
# The terms of the C library that those compilers link in.
LIBC_LICENCES ?= /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1
# These keep the static binary from loading glibc's name services at run time.
RELEASE_TAGS := netgo,osusergo
SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct 2>/dev/null || date +%s)

.PHONY: dist plugin $(COMPILERS) $(BINARIES) $(ARCHIVES) $(NOTICES)

dist: $(ARCHIVES) plugin ## Build the archives, the plugin's ZIP and their checksums
	cd $(DIST) && sha256sum $(notdir $(ARCHIVES) $(PLUGIN_ZIP)) >SHA256SUMS && cat SHA256SUMS

plugin: $(NOTICES) $(BINARIES) ## Build the Agent Zero ZIP for this machine's architecture
	python3 plugin/release/package.py $(PLUGIN_ZIP) $(NOTICES) $(BINARIES)
	@echo $(PLUGIN_ZIP)

$(ARCHIVES): $(DIST)/%.tar.gz: $(NOTICES) $(BINARIES)
	rm -rf $(DIST)/$* && mkdir $(DIST)/$*
	install $(DIST)/$(subst -$(VERSION),,$*) $(DIST)/$*/codeintel
	cp -R LICENSE README.md CHANGELOG.md docs $(NOTICES) $(DIST)/$*
	tar --create --gzip --file $@ --directory $(DIST) --remove-files \
		--sort=name --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX --mtime=@$(SOURCE_DATE_EPOCH) $*

$(NOTICES):
	go run ./release/notices -o $@ -archs '$(ARCHS)' -tags $(RELEASE_TAGS) $(LIBC_LICENCES)

# A build takes minutes, so every compiler is looked for before the first one starts.
$(COMPILERS): compiler-%:
	@command -v $(firstword $(CC_$*)) >/dev/null || \
		{ echo "no C compiler for $*: install $(CC_$*), set CC_$*, or leave $* out with ARCHS=$(filter-out $*,amd64 arm64)" >&2; exit 1; }

$(BINARIES): $(DIST)/codeintel-linux-%: | $(COMPILERS)
	CGO_ENABLED=1 GOOS=linux GOARCH=$* CC='$(CC_$*)' go build -trimpath -tags $(RELEASE_TAGS) \
		-ldflags '-s -w -X main.version=$(VERSION) -linkmode external -extldflags -static' -o $@ ./cmd/codeintel
