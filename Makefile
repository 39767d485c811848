# Go builds everything; these are the commands worth remembering.

.PHONY: build install test test-go lint

build:
	go build -o bin/codeintel ./cmd/codeintel

install:
	go install ./cmd/codeintel

test: test-go

# The tests install the pinned servers themselves, once, in the user's cache.
test-go:
	go test -timeout 18m ./...

lint:
	go vet ./...
	golangci-lint run ./...

-include plugin/plugin.mk
