# shellcheck shell=bash
# The macOS code, which nothing here can run.
go run ./release/darwin
