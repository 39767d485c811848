# Go builds everything; these are the commands worth remembering.

.PHONY: build install test test-go fuzz lint

build:
	go build -o bin/codeintel ./cmd/codeintel

install:
	go install ./cmd/codeintel

test: test-go

# The tests install the pinned servers themselves, once, in the user's cache.
test-go:
	go test -timeout 18m ./...

# Runs each fuzz target in turn. `make test` runs only their seeds.
FUZZTIME ?= 15s
fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		echo "$$name"; \
		go test "$${file%/*}" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s -parallel 1 || exit 1; \
	done

lint:
	go vet ./...
	golangci-lint run ./...

-include plugin/plugin.mk
