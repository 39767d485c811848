# Go builds everything; these are the commands worth remembering.

.PHONY: build install test test-go fuzz soak soak-short soak-build lint

build:
	go build -o bin/codeintel ./cmd/codeintel

install:
	@cc=$$(go env CC) && $$cc --version >/dev/null 2>&1 || \
		{ echo "Go and a C compiler are needed; on macOS: xcode-select --install && brew install go" >&2; exit 1; }
	CGO_ENABLED=1 go install ./cmd/codeintel
	@program=$$(go list -f '{{.Target}}' ./cmd/codeintel); echo "installed $$program"; \
		[ "$$(command -v codeintel)" -ef "$$program" ] || echo "to run it by name: export PATH=\"$${program%/*}:\$$PATH\""

test: test-go

# The tests install the pinned servers themselves, once, in the user's cache.
test-go:
	go test -timeout 28m ./...

# Runs each fuzz target in turn. `make test` runs only their seeds.
FUZZTIME ?= 15s
FUZZDIR ?= .
fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' ./$(FUZZDIR) | while IFS=': ' read -r file _ name; do \
		echo "$$name"; \
		go test "$${file%/*}" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x -parallel 1 || exit 1; \
	done

# BENCH_FLAGS takes -only SECTIONS, -model NAME, -peers=false and -release PROGRAM.
.PHONY: bench
bench: build
	mkdir -p .cache/bench
	go run ./bench/speed $(BENCH_FLAGS)

# A stress run under the race detector; see bench/soak/doc.go. The short form is one round of it.
SOAK_SEED ?= 1
SOAK_LENGTH ?= 10m
SOAK = go test -race -vet=off -tags soak -count=1 -v ./bench/soak -seed $(SOAK_SEED)
soak:
	$(SOAK) -timeout 0 -length $(SOAK_LENGTH)

soak-short:
	$(SOAK) -timeout 15m

soak-build:
	go test -race -vet=off -tags soak -c -o /dev/null ./bench/soak

lint:
	go vet ./...
	golangci-lint run ./...

# After a change to a tool's declaration. `make prompts` does this too.
.PHONY: reference
reference:
	go test ./core -run ToolsReference -update

include plugin/plugin.mk release/release.mk
